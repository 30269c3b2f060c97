"""Backups: every few minutes while anything changes, before a promotion, and on request."""

import logging
import os
from pathlib import Path
from typing import Annotated

import duckdb
from pydantic import Field

from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.core import Contest
from mojlib.contest.engine.operations import command, view
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS
from mojlib.store.backups import AUTOMATIC, Backup, backups_in, write_backup
from mojlib.store.layout import BACKUPS

CHECK_SECONDS = 20
EVERY_SECONDS = 300

log = logging.getLogger(__name__)


def _folders(tx: Tx) -> list[Path]:
    own = tx.contest.folder / BACKUPS
    return [own, _within(tx, tx.settings.backup_folder)] if tx.settings.backup_folder else [own]


def _within(tx: Tx, place: str) -> Path:
    """Each contest has a folder of its own there, so that two can share a disk."""
    born = int(tx.value("SELECT logged_at FROM events WHERE id = 1") * 1000)
    place = os.path.expanduser(place)  # noqa: PTH111 (that raises on ~typo)
    return tx.contest.folder / place / f"{tx.contest.folder.name}-{born:x}"


def _kept_in(folder: Path) -> list[Backup]:
    """A place that cannot be read has none. Writing to it says why."""
    try:
        return backups_in(folder)
    except OSError:
        return []


def last_backup(tx: Tx) -> Backup | None:
    """That of the place which is furthest behind. Views that use this follow the topic `backups`."""
    latest = [found[-1] if (found := _kept_in(folder)) else None for folder in _folders(tx)]
    return min(latest, key=lambda backup: backup.at if backup else 0)


def _write(contest: Contest, folder: Path, reason: str) -> Backup:
    try:
        return write_backup(contest.database, contest.files.root, folder, reason, contest.clock())
    except (OSError, ValueError, duckdb.IOException) as error:
        raise Refused(
            "backup_failed",
            "Cannot back up to {folder}: {error}. Check that the disk is there and has room.",
            folder=folder,
            error=error,
        ) from None
    finally:
        contest.topics.touch("backups")


def back_up_before(tx: Tx, step: str) -> None:
    """What was committed before this transaction. An absent second disk does not hold up the contest."""
    own, *others = _folders(tx)
    _write(tx.contest, own, step)
    for folder in others:
        _try(tx.contest, folder, step)


def back_up_if_due(contest: Contest) -> None:
    with Caller(contest).reading() as tx:
        folders, changed_at = _folders(tx), tx.value("SELECT max(logged_at) FROM events")
    for folder in folders:
        last = max((backup.at for backup in _kept_in(folder)), default=0)
        if last <= changed_at and contest.clock() >= last + EVERY_SECONDS:
            _try(contest, folder, AUTOMATIC)


def _try(contest: Contest, folder: Path, reason: str) -> None:
    try:
        _write(contest, folder, reason)
    except Refused as refusal:
        log.warning("%s", refusal)


@command(ADMINS, slow=True, touches=())
def back_up(caller: Caller, to: Annotated[str, Field(max_length=1000)] = "") -> list[Backup]:
    """Back up now: to the usual places, or else into the folder `to` on the daemon's machine."""
    with caller.reading() as tx:
        folders = [_within(tx, to)] if to else _folders(tx)
    return [_write(caller.contest, folder, "manual") for folder in folders]


@view(ADMINS, follows=["backups"], shared=True)
def backups(tx: Tx) -> list[Backup]:
    """The backups in the usual places, newest first."""
    found = [backup for folder in _folders(tx) for backup in _kept_in(folder)]
    return sorted(found, key=lambda backup: -backup.at)
