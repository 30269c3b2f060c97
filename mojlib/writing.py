"""Writing where the user has asked."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mojlib.rules.refusal import Refused


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refused(
            "cannot_write", "Cannot write {path}: {error}.", path=path, error=error.strerror
        ) from None


@contextmanager
def creating(path: Path) -> Iterator[None]:
    """For a file or folder that is not there yet. If writing fails, no part of it is left."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        if path.is_file():
            path.unlink()
        shutil.rmtree(path, ignore_errors=True)
        raise Refused(
            "cannot_write",
            "{path} could not be written: {reason}. Choose another place.",
            path=path,
            reason=error.strerror,
        ) from error
