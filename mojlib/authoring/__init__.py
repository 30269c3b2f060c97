"""Writing a problem: what `mojlib new`, `build`, `verify` and `stress` do, for notebooks and scripts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mojlib.authoring.steps import Stress, build, new, stress, verify

if TYPE_CHECKING:
    from mojlib.authoring.grid import Grid
    from mojlib.authoring.times import plot_times

__all__ = ["Grid", "Stress", "build", "new", "plot_times", "stress", "verify"]

_HOMES = {"Grid": "grid", "plot_times": "times"}  # the commands need neither ipywidgets nor matplotlib


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
