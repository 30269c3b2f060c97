"""Commands and views. Each module here publishes its operations as it is imported."""

import pkgutil
from importlib import import_module

from mojlib.contest.engine.core import Contest

__all__ = [
    "Contest",
    "creation",
    "engine",
    "people",
    "results",
    "review",
    "room",
    "rounds",
    "runs",
    "storage",
]

for _module in pkgutil.walk_packages(__path__, f"{__name__}."):
    import_module(_module.name)
