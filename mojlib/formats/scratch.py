"""Private folders for what is unpacked or derived from packages."""

import atexit
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_made: dict[Path, Path | None] = {}  # with the zip that each one holds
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


def new_folder(archive: Path | None = None) -> Path:
    """It lasts to the end of `removed_afterwards`, or of the process."""
    import tempfile

    folder = Path(tempfile.mkdtemp(prefix="mojlib-package-")).resolve()
    _made[folder] = archive
    if (folders := _made_in_block.get()) is not None:
        folders.append(folder)
    return folder


def folder_holding(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if folder in _made), None)


def archives_holding(path: Path) -> Iterator[Path]:
    """The zip that a path was unpacked from, then the zip that held that one, and so on."""
    while (folder := folder_holding(path)) and (archive := _made.get(folder)):
        yield (path := archive)


def _remove(folders: list[Path]) -> None:
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)
        _made.pop(folder, None)


atexit.register(lambda: _remove(list(_made)))
