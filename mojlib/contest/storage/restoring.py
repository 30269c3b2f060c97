"""Bringing a contest back from a backup, whole or not at all."""

import tempfile
from contextlib import suppress
from pathlib import Path

import duckdb

from mojlib.contest.engine.core import Contest
from mojlib.contest.storage.creation import new_folder
from mojlib.rules.refusal import Refused
from mojlib.store import backups
from mojlib.store.layout import DATABASE


def restore(source: Path, folder: Path) -> backups.Backup:
    """`source` is a backup's file, or the folder of a contest's backups, or the one above that."""
    with new_folder(folder) as draft:
        backup = backups.restore(_one_contest_in(source), draft)
        try:
            with Contest(draft) as contest, tempfile.TemporaryDirectory(dir=draft) as scratch:
                contest.database.copy_to(Path(scratch, DATABASE))  # reading a block checks its sum
        except duckdb.Error as error:
            raise Refused(
                "damaged_backup",
                "{path} cannot be read back: {error}. Name an earlier backup.",
                path=backup.path,
                error=str(error).partition("\n")[0],
            ) from None
    return backup


def _one_contest_in(source: Path) -> Path:
    if not source.is_dir() or backups.backups_in(source):
        return source
    found = []
    for folder in sorted(source.iterdir()):
        with suppress(OSError):  # such as a disk's lost+found
            if backups.backups_in(folder):
                found.append(folder)
    if len(found) > 1:
        raise Refused(
            "several_backups",
            "Several contests are backed up there. Choose one of these: {folders}",
            folders=", ".join(map(str, found)),
        )
    return found[0] if found else source
