"""A private folder for what is unpacked or derived from packages. It lasts as long as the process."""

import atexit
from pathlib import Path

_made: list[Path] = []


def new_folder() -> Path:
    import shutil
    import tempfile

    folder = Path(tempfile.mkdtemp(prefix="mojlib-package-")).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    _made.append(folder)
    return folder


def folder_holding(path: Path) -> Path | None:
    return next((folder for folder in _made if path.is_relative_to(folder)), None)
