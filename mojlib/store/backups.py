"""A backup folder: a copy of the database for each backup, and one `files/` that they all share."""

import os
import re
import shutil
import tempfile
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from mojlib.rules.refusal import Refused
from mojlib.store.database import Database
from mojlib.store.layout import DATABASE, FILES

AUTOMATIC = "automatic"
KEPT_AUTOMATIC = 24  # the others are kept for good
STAMP = "%Y%m%dT%H%M%S.%fZ"
NAME = re.compile(r"(\d{8}T\d{6}\.\d{6}Z)-(\w+)\.duckdb")


@dataclass(frozen=True)
class Backup:
    at: float
    reason: str
    path: Path


def backups_in(folder: Path) -> list[Backup]:
    """Oldest first."""
    return [
        Backup(datetime.strptime(name[1], STAMP).replace(tzinfo=UTC).timestamp(), name[2], path)
        for path in sorted(folder.glob("*.duckdb"))
        if (name := NAME.fullmatch(path.name))
    ]


def write_backup(database: Database, files: Path, folder: Path, reason: str, now: float) -> Backup:
    """It gets its name last, so that one that has a name is whole."""
    folder.mkdir(mode=0o700, exist_ok=True)
    path = folder / f"{datetime.fromtimestamp(now, UTC).strftime(STAMP)}-{reason}.duckdb"
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        database.copy_to(draft := Path(scratch, DATABASE))
        _mirror(files, folder / FILES, Path(scratch))
        draft.chmod(0o600)
        draft.rename(path)
    for old in [each for each in backups_in(folder) if each.reason == AUTOMATIC][:-KEPT_AUTOMATIC]:
        old.path.unlink()
    return Backup(now, reason, path)


def restore(source: Path, folder: Path) -> Backup:
    """`source` is one backup's file, or a folder of backups, of which it takes the latest. `folder` is empty."""
    found = (
        backups_in(source) if source.is_dir() else [e for e in backups_in(source.parent) if e.path == source]
    )
    if not found or not (found[-1].path.parent / FILES).is_dir():
        raise Refused(
            "no_backup", "{path} is no backup. Give a backup folder, or a file in one.", path=source
        )
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        _mirror(found[-1].path.parent / FILES, folder / FILES, Path(scratch))
        _copy(found[-1].path, folder / DATABASE, Path(scratch))
    return found[-1]


def _mirror(source: Path, target: Path, scratch: Path) -> None:
    """Stored files never change, so on one disk a link does as well as a copy, and each is needed only once."""
    target.mkdir(mode=0o700, exist_ok=True)
    present = {entry.name for entry in os.scandir(target)}
    for entry in os.scandir(source):
        if entry.name not in present and entry.is_file():
            try:
                os.link(entry.path, target / entry.name)
            except OSError:
                _copy(Path(entry.path), target / entry.name, scratch)


def _copy(source: Path, target: Path, scratch: Path) -> None:
    draft = shutil.copyfile(source, scratch / "partial")
    with draft.open("rb") as written:
        os.fsync(written.fileno())
    draft.rename(target)
