"""A package's folder as one file, to upload."""

import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def as_one_file(package: Path) -> Iterator[Path]:
    """Links are replaced by what they point to, since a package's links may lead to its neighbours."""
    package = package.resolve()
    if package.is_file():
        yield package
        return
    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch, f"{package.name}.zip")
        with zipfile.ZipFile(archive, "w", strict_timestamps=False) as output:
            for folder, folders, names in os.walk(package, followlinks=True):
                here = Path(folder)
                folders[:] = [
                    n
                    for n in folders
                    if n != ".git" and not here.resolve().is_relative_to((here / n).resolve())
                ]
                for path in filter(Path.is_file, (here / name for name in names)):
                    output.write(path, path.relative_to(package.parent))
        yield archive
