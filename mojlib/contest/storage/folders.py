"""A new folder for a contest, whole or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mojlib.rules.refusal import Refused
from mojlib.store.database import check_place
from mojlib.store.layout import DATABASE
from mojlib.writing import writing


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """An empty draft. What it holds moves to `folder`, which only its owner can open, if the block ends well."""
    if folder.is_file() or (folder.exists() and any(folder.iterdir())):
        raise Refused("not_empty", "{folder} is not an empty folder. Choose a new one.", folder=folder)
    check_place(folder)
    with writing(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(dir=folder if folder.exists() else folder.parent)
    with scratch:
        yield (draft := Path(scratch.name))
        folder.mkdir(exist_ok=True)
        folder.chmod(0o700)
        for entry in sorted(draft.iterdir(), key=lambda entry: entry.name == DATABASE):
            entry.rename(folder / entry.name)
