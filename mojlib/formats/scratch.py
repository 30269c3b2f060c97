"""Private folders for what is unpacked or derived from packages."""

import atexit
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_made: set[Path] = set()
_made_in_block: ContextVar[list[Path] | None] = ContextVar("scratch", default=None)


@contextmanager
def removed_afterwards() -> Iterator[None]:
    """For a long-lived process: a Problem read inside this block must be used, or copied, before it ends."""
    folders: list[Path] = []
    token = _made_in_block.set(folders)
    try:
        yield
    finally:
        _made_in_block.reset(token)
        _remove(folders)


def new_folder() -> Path:
    """It lasts to the end of `removed_afterwards`, or of the process."""
    import tempfile

    folder = Path(tempfile.mkdtemp(prefix="mojlib-package-")).resolve()
    _made.add(folder)
    if (folders := _made_in_block.get()) is not None:
        folders.append(folder)
    return folder


def folder_holding(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if folder in _made), None)


def _remove(folders: list[Path]) -> None:
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)
        _made.discard(folder)


atexit.register(lambda: _remove(list(_made)))
