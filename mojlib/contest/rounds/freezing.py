"""Moving the freeze of a round that has started, which can show or hide verdicts."""

from dataclasses import replace
from math import inf
from typing import Annotated

from pydantic import Field

from mojlib.contest.engine.arguments import Id
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import Round, live_round, live_rounds
from mojlib.contest.engine.operations import command, view
from mojlib.contest.rounds.planning import change_rules
from mojlib.contest.rounds.timing import refuse_once_revealed
from mojlib.contest.runs.visibility import board_runs
from mojlib.i18n import _
from mojlib.rules.roles import ADMINS

FreezeMinutes = Annotated[int, Field(ge=0, le=100_000)]


def _unrevealed_round(tx: Tx, round_id: int | None) -> Round:
    round_ = live_round(tx, round_id)
    refuse_once_revealed(tx, round_)
    return round_


@command(ADMINS)
def move_freeze(tx: Tx, minutes: FreezeMinutes, round: Id | None = None) -> None:
    """Set `freeze_minutes` even while the board is frozen. Verdicts that the freeze then leaves are shown at once.

    It changes the setting only if this round alone is live and follows it. Otherwise it is the round's own rule.
    """
    round_ = _unrevealed_round(tx, round)
    if round_.homework or live_rounds(tx)[1:] or "freeze_minutes" in round_.own_rules.model_fields_set:
        change_rules(tx, round_, {"freeze_minutes": minutes})
    else:
        tx.change_settings(freeze_minutes=minutes)
    tx.update("rounds", round_.id, freeze_pinned_seconds=None)
    tx.log("freeze_moved", round=round_.id, minutes=minutes)


@view(ADMINS, follows=["time"])
def explain_move_freeze(tx: Tx, minutes: FreezeMinutes, round: Id | None = None) -> str:
    """What `move_freeze` would do now."""
    round_ = _unrevealed_round(tx, round)
    moved = replace(round_.clock, freeze_pinned_seconds=None).freeze_seconds(minutes)
    old, new = (inf if each is None else each for each in (round_.frozen_since(tx.now), moved))
    judged = [run.seconds for run in board_runs(tx, round_, public=False) if run.verdict]
    question = (
        _("Have no freeze in {name}?")
        if moved is None
        else _("Freeze {name} from minute {minute} of {length}?")
    )
    effect = _("Frozen verdicts that everyone then sees: {shown}. Public verdicts that are hidden: {hidden}.")
    return f"{question} {effect}".format(
        name=round_.name,
        minute=int((moved or 0) // 60),
        length=int(round_.clock.duration_seconds // 60),
        shown=sum(old <= seconds < new for seconds in judged),
        hidden=sum(new <= seconds < old for seconds in judged),
    )
