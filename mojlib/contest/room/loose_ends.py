"""What the admin is asked before a round is archived, with whatever it leaves undone in the room."""

from mojlib.contest.engine.arguments import Id
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import Round, live_round, live_rounds
from mojlib.contest.engine.operations import view
from mojlib.contest.messages.clarifications import unanswered
from mojlib.contest.room.balloons import balloons
from mojlib.contest.rounds.lifecycle import check_blockers, checked_promotion, how_it_starts
from mojlib.i18n import _
from mojlib.rules.roles import ADMINS


def _loose_ends(tx: Tx, round_: Round) -> list[str]:
    """What blocks nothing, but is left undone when a round is archived."""
    counts = {
        _("Questions with no answer: {count}."): sum(each.round_id == round_.id for each in unanswered(tx)),
        _("Printouts that will not be printed: {count}."): tx.value(
            "SELECT count(*) FROM printouts WHERE round_id = ? AND state = 'waiting'", round_.id
        ),
        _("Balloons still to deliver, which stay listed until the next round starts: {count}."): sum(
            each.state == "due" and each.round_id == round_.id for each in balloons(tx)
        ),
    }
    return [sentence.format(count=count) for sentence, count in counts.items() if count]


@view(ADMINS, follows=["time"])
def explain_promote(tx: Tx, round: Id | None = None) -> str:
    """What `promote` would do now."""
    round_, following = checked_promotion(tx, round)
    question = _("Archive {current} and make {next} live? This cannot be undone.")
    named = question.format(current=round_.name, next=following.name)
    return " ".join([named, how_it_starts(tx, following), *_loose_ends(tx, round_)])


@view(ADMINS, follows=["time"])
def explain_close_round(tx: Tx, round: Id | None = None) -> str:
    """What `close_round` would do now."""
    check_blockers(tx, round_ := live_round(tx, round), promoting=False)
    question = _("Archive {name}, and leave no round live? This cannot be undone.")
    if live_rounds(tx)[1:]:
        question = _("Archive {name}? The other live rounds go on. This cannot be undone.")
    return " ".join([question.format(name=round_.name), *_loose_ends(tx, round_)])
