"""Writing where the user has asked."""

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
