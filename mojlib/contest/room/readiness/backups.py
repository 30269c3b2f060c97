"""Whether the contest would outlive its disk."""

from mojlib.contest.engine.context import Tx
from mojlib.contest.room.readiness.lines import Line, Scope, Status
from mojlib.contest.storage.backups import backup_failures, backup_warnings, folders, last_backup, probe
from mojlib.i18n import _

UNSAVED_SECONDS = 900  # three automatic backups missed


def backed_up(tx: Tx, scope: Scope) -> Line:
    remedy = _("Have the admin back up now, and check the backup folder.")
    for folder in folders(tx):
        probe(tx.contest, folder)
    if failures := backup_failures(tx):
        return Line(Status.FAIL, " ".join(failures), remedy)
    if (backup := last_backup(tx)) is None:
        return Line(Status.FAIL, _("There is no backup yet, in one place at least."), remedy)
    unsaved_since = tx.value("SELECT min(logged_at) FROM events WHERE id > ?", backup.event)
    if unsaved_since and tx.now > unsaved_since + UNSAVED_SECONDS:
        return Line(Status.FAIL, _("Changes made over 15 minutes ago are in no backup."), remedy, backup.at)
    if warnings := backup_warnings(tx):
        return Line(Status.WARN, warnings[0].message, warnings[0].remedy, backup.at)
    if not tx.settings.backup_folder:
        evidence = _("It would be lost with this disk: Settings names no second one.")
        return Line(Status.WARN, evidence, _("Choose a folder on another disk."), backup.at)
    return Line(Status.PASS, _("It holds all that is over 15 minutes old."), at=backup.at)
