"""A contest operations console for programming training camps.

The public names load on first use, so that `import mojlib` costs next to nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mojlib import analysis, authoring, widgets
    from mojlib.analysis import load
    from mojlib.batch import check_folder, grade_folder
    from mojlib.client import attach, connect, session
    from mojlib.contest.creation import create_contest
    from mojlib.rules.refusal import Refused

__all__ = [
    "Refused",
    "analysis",
    "attach",
    "authoring",
    "check_folder",
    "connect",
    "create_contest",
    "grade_folder",
    "load",
    "session",
    "widgets",
]

_HOMES = {
    "Refused": "mojlib.rules.refusal",
    "attach": "mojlib.client",
    "check_folder": "mojlib.batch",
    "connect": "mojlib.client",
    "create_contest": "mojlib.contest.creation",
    "grade_folder": "mojlib.batch",
    "load": "mojlib.analysis",
    "session": "mojlib.client",
}


def __getattr__(name: str) -> Any:
    if name in ("analysis", "authoring", "widgets"):
        return import_module(f"mojlib.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'mojlib' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
