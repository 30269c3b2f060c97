"""Paths as users type them."""

import os
from pathlib import Path


def expand_home(path: str | os.PathLike[str]) -> Path:
    """`~typo` stays as it is written, where `Path.expanduser` would raise."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
