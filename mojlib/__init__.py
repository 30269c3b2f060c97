"""A contest operations console for programming training camps.

The public names load on first use, so that `import mojlib` costs next to nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mojlib import analysis
    from mojlib.analysis import load
    from mojlib.client import attach, connect
    from mojlib.contest.creation import create_contest
    from mojlib.rules.refusal import Refused

__all__ = ["Refused", "analysis", "attach", "connect", "create_contest", "load"]

_HOMES = {
    "Refused": "mojlib.rules.refusal",
    "attach": "mojlib.client",
    "connect": "mojlib.client",
    "create_contest": "mojlib.contest.creation",
    "load": "mojlib.analysis",
}


def __getattr__(name: str) -> Any:
    if name == "analysis":
        return import_module("mojlib.analysis")
    if name not in _HOMES:
        raise AttributeError(f"module 'mojlib' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
