"""Bringing a contest back from a backup, whole or not at all."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from mojlib.contest.engine.context import OWNER, Caller, Tx
from mojlib.contest.engine.core import Contest
from mojlib.contest.storage.checking import find_backups, naming_damage, needed_files
from mojlib.contest.storage.dashboards import restore_dashboards
from mojlib.contest.storage.folders import new_folder
from mojlib.rules.refusal import Refused
from mojlib.store.files import Files
from mojlib.store.layout import ACKNOWLEDGED, BACKUPS, DASHBOARDS, DATABASE, FILES, LOG

RECEIPT_GAP = 100_000  # as many runs as a contest is built for, so more than any backup can lack
RECEIPTS_A_MINUTE = 100  # on top of that, since an earlier restore of the same backup may have been in use
MAX_RECEIPT_GAP = 10_000_000


@dataclass(frozen=True)
class Restored:
    path: Path  # of the database that it came from
    at: float  # what happened later is missing
    next_run: int
    second_folder: str  # where the original backed up to
    lacking_files: int


def restore(source: Path, folder: Path, *, incomplete: bool = False) -> Restored:
    """`source` is what `find_backups` takes, or else a damaged contest, of which it saves what is left."""
    backup = None if (source / DATABASE).is_file() else find_backups(source)[-1]
    path = backup.path if backup else source / DATABASE
    with new_folder(folder) as draft, naming_damage(path):
        shutil.copyfile(path, draft / DATABASE)
        if not backup and (source / LOG).exists():
            shutil.copyfile(source / LOG, draft / LOG)
        with Contest(draft) as contest:
            contest.database.verify()
            lacking = _copy_files(contest, Files(path.with_name(FILES), create=False))
            if lacking and not incomplete:
                raise Refused(
                    "damaged_backup",
                    "Files missing or damaged in {path}: {count}. mojlib check names them. "
                    "Restore another copy, or add --incomplete to go without them.",
                    path=path.parent,
                    count=lacking,
                )
            restore_dashboards(contest)
            if not backup and (source / DASHBOARDS).is_dir():
                shutil.copytree(source / DASHBOARDS, draft / DASHBOARDS, dirs_exist_ok=True)
            with Caller(contest, OWNER).writing() as tx:
                at = (
                    backup.at
                    if backup
                    else tx.value("SELECT arg_max(logged_at, id) FROM events WHERE actor != ''")
                )
                second_folder, next_run = tx.settings.backup_folder, _skip_receipts(tx, at)
                tx.change_settings(backup_folder="")  # this may be a drill, which must stay off the real disk
                tx.log("restored", source=str(path), backup_folder=second_folder)
        (draft / ACKNOWLEDGED).unlink()
        shutil.rmtree(draft / BACKUPS, ignore_errors=True)  # from before a migration, and so without files
    return Restored(path, at, next_run, second_folder, lacking)


def _copy_files(contest: Contest, source: Files) -> int:
    """Returns how many of those that the contest needs it could not have."""
    contest.files.fetch(source)
    with contest.database.reading() as sql:
        return sum(not contest.files.has(digest) for digest in needed_files(sql, contest.files))


def _skip_receipts(tx: Tx, since: float) -> int:
    """Teams hold the numbers of runs that came after the backup. None may come to mean another run."""
    gap = min(RECEIPT_GAP + int(abs(tx.now - since) / 60 * RECEIPTS_A_MINUTE), MAX_RECEIPT_GAP)
    last = tx.run("SELECT nextval('submission_ids')").fetchall()[0][0] + gap
    tx.run("SELECT setval('submission_ids', ?)", last)
    return int(last + 1)
