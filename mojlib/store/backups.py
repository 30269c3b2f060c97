"""A backup folder: a copy of the database for each backup, and one `files/` that they all share."""

import os
import re
import shutil
import tempfile
import threading
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from mojlib.rules.refusal import Refused
from mojlib.store.database import Database
from mojlib.store.files import PARTIAL, Files, sync
from mojlib.store.layout import DATABASE, FILES

AUTOMATIC = "automatic"
KEPT_AUTOMATIC = 24  # the others are kept for good
STAMP = "%Y%m%dT%H%M%S.%fZ"
NAME = re.compile(r"(\d{8}T\d{6}\.\d{6}Z)(?:-(\d+))?-(\w+)\.duckdb")
OWNER = "contest.txt"  # the path of the contest that writes here


@dataclass(frozen=True)
class Backup:
    at: float
    reason: str
    path: Path
    event: int = 0  # it holds the log up to this one; 0 where the name does not say


def backups_in(folder: Path) -> list[Backup]:
    """Oldest first, by what they hold: the clock may have been set back between two."""
    found = [
        Backup(
            datetime.strptime(name[1], STAMP).replace(tzinfo=UTC).timestamp(),
            name[3],
            path,
            int(name[2] or 0),
        )
        for path in folder.glob("*.duckdb")
        if (name := NAME.fullmatch(path.name))
    ]
    return sorted(found, key=lambda backup: (backup.event, backup.at))


class BackupFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.failure: Refused | None = None  # of the latest attempt
        self.lost = 0  # files that the contest needs, and that the latest backup here found on neither side
        self._files = Files(path / FILES, create=False)
        self._lock = threading.Lock()

    def backups(self) -> list[Backup]:
        """A place that cannot be read has none. Writing to it says why."""
        try:
            return backups_in(self.path)
        except OSError:
            return []

    def write(self, database: Database, files: Files, reason: str, now: float) -> Backup:
        """It gets its name last, so that one that has a name is whole. Each side mends the other's files."""
        with self._lock, tempfile.TemporaryDirectory(dir=files.root / PARTIAL) as scratch:
            self._claim(files.root.parent)
            with database.reading() as sql:
                event = sql.value("SELECT coalesce(max(id), 0) FROM events")
            copy = Path(scratch, DATABASE)  # so that DuckDB never meets a disk that may be pulled out
            database.copy_to(copy)
            drafts = self._files.root / PARTIAL
            shutil.rmtree(drafts, ignore_errors=True)
            for folder in (self._files.root, drafts):
                folder.mkdir(mode=0o700, exist_ok=True)
            self._files.fetch(files)
            files.fetch(self._files)
            (draft := drafts / DATABASE).touch(mode=0o600)
            sync(shutil.copyfile(copy, draft))
            path = self.path / f"{datetime.fromtimestamp(now, UTC).strftime(STAMP)}-{event}-{reason}.duckdb"
            draft.rename(path)
            sync(self.path)
            for old in [each for each in self.backups() if each.reason == AUTOMATIC][:-KEPT_AUTOMATIC]:
                old.path.unlink()
        return Backup(now, reason, path, event)

    def distrust(self) -> None:
        """Has the next backup read every file here again."""
        self._files.forget_checks()

    def _claim(self, contest: Path) -> None:
        """A contest that has moved keeps its backups. A copy of one may not write among the original's."""
        if self.path.parent == contest:
            return
        note = self.path / OWNER
        owner = Path(os.fsdecode(note.read_bytes())) if note.exists() else None
        if owner == contest:
            return
        if owner and (owner / DATABASE).exists():
            raise Refused(
                "backup_failed",
                "{folder} holds the backups of another copy of this contest, {owner}. Choose another folder.",
                folder=self.path,
                owner=owner,
            )
        note.write_bytes(bytes(contest))
