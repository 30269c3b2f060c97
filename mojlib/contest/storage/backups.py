"""Backups: every few minutes while anything changes, around a round's closing, at a stop, and on request."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import duckdb
from pydantic import Field

from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.operations import command, view
from mojlib.contest.engine.state import ContestState
from mojlib.contest.storage.checking import damaged_files
from mojlib.contest.storage.dashboards import store_dashboards
from mojlib.i18n import _
from mojlib.paths import expand_home
from mojlib.record import Struct
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS
from mojlib.store.backups import AUTOMATIC, Backup, BackupFolder
from mojlib.store.layout import BACKUPS

CHECK_SECONDS = 20
EVERY_SECONDS = 300

Place = Annotated[str, Field(max_length=1000)]
log = logging.getLogger(__name__)


class BackupWarning(Struct):
    message: str
    remedy: str


def folders(tx: Tx) -> list[BackupFolder]:
    """The contest's own, and then the second, if there is one."""
    own = tx.contest.backup_folder(tx.contest.folder / BACKUPS)
    return [own, _within(tx, tx.settings.backup_folder)] if tx.settings.backup_folder else [own]


def _within(tx: Tx, place: str, home: Path | None = None) -> BackupFolder:
    """Each contest has a folder of its own there, so that two can share a disk. A restored one is another."""
    restored = tx.value("SELECT arg_max(logged_at, id) FROM events WHERE kind = ?", "restored")
    born = restored or tx.value("SELECT logged_at FROM events WHERE id = ?", 1)
    home = home or tx.contest.folder
    return tx.contest.backup_folder(home / expand_home(place) / f"{home.name}-{int(born * 1000):x}")


def last_backup(tx: Tx) -> Backup | None:
    """That of the place which is furthest behind. Views that use this follow the topic `backups`."""
    latest = [found[-1] if (found := folder.backups()) else None for folder in folders(tx)]
    return min(latest, key=lambda backup: backup.event if backup else -1)


def choose_second_folder(tx: Tx, home: Path | None = None) -> None:
    """For a setting that has just changed. `home` is where a contest that is being made will be."""
    if tx.settings.backup_folder:
        folder = _within(tx, tx.settings.backup_folder, home)
        with _refusing(folder):
            folder.path.mkdir(mode=0o700, exist_ok=True)
        folder.failure = None


@contextmanager
def _refusing(folder: BackupFolder) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, duckdb.Error) as error:
        raise Refused(
            "backup_failed",
            "Cannot back up to {folder}: {error}. Check that the disk is there and has room.",
            folder=folder.path.parent,
            error=getattr(error, "strerror", error),
        ) from None


@contextmanager
def _attempt(contest: ContestState, folder: BackupFolder) -> Iterator[None]:
    """A failure stands until a backup succeeds there."""
    try:
        with _refusing(folder):
            _reach(contest, folder.path)
            yield
    except Refused as refusal:
        if str(refusal) != str(folder.failure):
            log.warning("%s", refusal)
            folder.failure = refusal
            contest.topics.touch("backups")
        raise


def _reach(contest: ContestState, folder: Path) -> None:
    """An unmounted disk leaves its mount point behind, but takes our folder with it."""
    place = folder.parent
    if place != contest.folder and not folder.is_dir() and not _is_a_second_disk(contest, place.resolve()):
        raise Refused(
            "backup_failed",
            "The disk at {folder} is not there. Plug it in and mount it, or choose another folder.",
            folder=place,
        )
    folder.mkdir(mode=0o700, exist_ok=True)


def _is_a_second_disk(contest: ContestState, place: Path) -> bool:
    """A mount point that is left behind is empty, and may lie on any of the machine's partitions."""
    own_disks = (contest.folder.stat().st_dev, Path("/").stat().st_dev)
    return place.stat().st_dev not in own_disks and (place.is_mount() or any(place.iterdir()))


def _write(contest: ContestState, folder: BackupFolder, reason: str) -> Backup:
    with _attempt(contest, folder):
        backup = folder.write(contest.database, contest.files, reason, contest.clock())
        folder.lost = len(damaged_files(contest.database, contest.files))
    folder.failure = None
    contest.topics.touch("backups")
    return backup


def back_up_before(tx: Tx, step: str) -> None:
    """What was committed before this transaction. An absent second disk does not hold up the contest."""
    own, *others = folders(tx)
    _write(tx.contest, own, step)
    for folder in others:
        with suppress(Refused):
            _write(tx.contest, folder, step)


def back_up_if_due(contest: ContestState, *, stopping: bool = False) -> None:
    """It also notices a disk that has gone, though nothing is due."""
    store_dashboards(contest)
    with Caller(contest).reading() as tx:
        due = [(folder, _reason_due(tx, folder, stopping)) for folder in folders(tx)]
    for folder, reason in due:
        if reason:
            with suppress(Refused):
                _write(contest, folder, reason)
        else:
            probe(contest, folder)


def probe(contest: ContestState, folder: BackupFolder) -> None:
    with suppress(Refused), _attempt(contest, folder):
        pass


def _reason_due(tx: Tx, folder: BackupFolder, stopping: bool) -> str | None:
    if not (kept := folder.backups()):
        return AUTOMATIC
    unsaved = tx.column("SELECT DISTINCT kind FROM events WHERE id > ?", kept[-1].event)
    if "round_closed" in unsaved:
        return "closing"
    waited = abs(tx.now - kept[-1].at) >= EVERY_SECONDS
    return AUTOMATIC if folder.failure or (unsaved and (waited or stopping)) else None


@command(ADMINS, slow=True)
def back_up(caller: Caller, to: Place = "", backup_folder: Place | None = None) -> list[Backup]:
    """Back up now: to the usual places, or else into the folder `to` on the daemon's machine.

    A file that is damaged on one side is mended from the other. `backup_folder` changes that setting first.
    """
    with caller.writing() as tx:
        if backup_folder not in (None, tx.settings.backup_folder):
            tx.change_settings(backup_folder=backup_folder)
            choose_second_folder(tx)
        usual = folders(tx)
        chosen = [_within(tx, to)] if to else usual
    store_dashboards(caller.contest)
    for folder in chosen:
        folder.distrust()
        if folder not in usual:
            with _refusing(folder):
                folder.path.mkdir(mode=0o700, exist_ok=True)
    return [_write(caller.contest, folder, "manual") for folder in chosen]


@view(ADMINS, follows=["backups"], shared=True)
def backups(tx: Tx) -> list[Backup]:
    """The backups in the usual places, newest first."""
    found = [backup for folder in folders(tx) for backup in folder.backups()]
    return sorted(found, key=lambda backup: (backup.event, backup.at), reverse=True)


@view(ADMINS, follows=["backups"], shared=True)
def backup_failures(tx: Tx) -> list[str]:
    """Why a usual place gets no backups, as last seen. It asks no disk, since every page of an admin shows it."""
    failures = [folder.failure.sentence(_) for folder in folders(tx) if folder.failure]
    latest = tx.row(
        "SELECT kind, details->>'backup_folder' AS folder FROM events "
        "WHERE kind IN (?, ?) AND folder IS NOT NULL ORDER BY id DESC LIMIT 1",
        *("restored", "settings"),
    )
    if latest and latest.kind == "restored" and latest.folder:
        failures.append(
            _(
                "This restored contest no longer backs up to {folder}. Choose a folder, or save Settings with none."
            ).format(folder=latest.folder)
        )
    return failures


@view(ADMINS, follows=["backups"], shared=True)
def backup_warnings(tx: Tx) -> list[BackupWarning]:
    """What makes the backups worth less than they seem: each has a `message` and a `remedy`."""
    own, *others = folders(tx)
    found = []
    with suppress(OSError):  # which is a failure
        if any(each.path.stat().st_dev == tx.contest.folder.stat().st_dev for each in others):
            message = _("The second folder is on the contest's own disk.")
            found.append(BackupWarning(message=message, remedy=_("Choose a folder on another disk.")))
    if all(each.lost for each in (own, *others)):  # one may have mended what the other lacked
        message = _("Some files are damaged both in the contest and in a backup.")
        found.append(BackupWarning(message=message, remedy=_("Run mojlib check on the contest.")))
    return found
