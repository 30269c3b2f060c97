"""The alarm drill: proof that a conflict would reach the chief's ears."""

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import logins_of
from mojlib.contest.engine.operations import command, view
from mojlib.contest.room.readiness.lines import FRESH_SECONDS, Line, Scope, Status
from mojlib.i18n import _
from mojlib.record import Record
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import CHIEFS, Role
from mojlib.store.rows import AlarmDrillRow

RINGING_SECONDS = 120


def _chiefs(tx: Tx) -> list[str]:
    return logins_of(tx, Role.CHIEF) or logins_of(tx, Role.ADMIN)


def _latest(tx: Tx) -> AlarmDrillRow | None:
    return tx.row_as(AlarmDrillRow, "SELECT * FROM alarm_drills ORDER BY id DESC LIMIT 1")


@command(CHIEFS)
def sound_alarm_drill(tx: Tx) -> None:
    """Raise the conflict alarm, marked as a drill, on every page that the chief has open."""
    tx.log("alarm_drill_sounded", drill=tx.insert("alarm_drills", sounded_at=tx.now))


@view(CHIEFS, follows=["time"])
def alarm_drill(tx: Tx) -> int | None:
    """The drill that is ringing for you, if any. It rings for an admin only where there is no chief."""
    drill = _latest(tx)
    if drill and drill.acknowledged_at is None and tx.now < drill.sounded_at + RINGING_SECONDS:
        return drill.id if tx.user.login in _chiefs(tx) else None
    return None


@command(CHIEFS)
def acknowledge_alarm_drill(tx: Tx, heard: bool) -> None:
    """End the drill, and say whether it could be heard. The banner asks only once sound is on."""
    if (drill := alarm_drill(tx)) is None:
        raise Refused(
            "no_alarm_drill", "No drill is ringing for you. Sound one, and have the chief answer it."
        )
    answer = Record(chief=tx.user.login, session=tx.user.session, acknowledged_at=tx.now, heard=heard)
    tx.update("alarm_drills", drill, **answer)
    tx.log("alarm_drill_acknowledged", drill=drill, heard=heard)


def alarm_heard(tx: Tx, scope: Scope) -> Line:
    """With manual verdicts off it still matters, for judge errors raise the same alarm."""
    drill, again = _latest(tx), _("Sound the drill, and have the chief acknowledge it.")
    if drill is None:
        return Line(Status.FAIL, _("No drill has been sounded."), again)
    if drill.acknowledged_at is None:
        return Line(Status.FAIL, _("The drill has not been acknowledged."), again, drill.sounded_at)
    at = drill.acknowledged_at
    if not drill.heard:
        remedy = _("Check the volume and the loudspeaker, then sound the drill again.")
        return Line(Status.FAIL, _("{chief} heard nothing.").format_map(drill), remedy, at)
    logged_out = drill.session and not tx.row("SELECT id FROM sessions WHERE id = ?", drill.session)
    if logged_out or drill.chief not in _chiefs(tx):
        return Line(Status.FAIL, _("{chief} heard it, but has since left.").format_map(drill), again, at)
    if tx.now > at + FRESH_SECONDS:
        return Line(Status.FAIL, _("The last drill is over 12 hours old."), again, at)
    evidence = _("{chief} heard it, and answered in {seconds} s.")
    return Line(Status.PASS, evidence.format(chief=drill.chief, seconds=round(at - drill.sounded_at)), at=at)
