"""Rounds: planning them, and promoting the next. A closed round's rows stay where they are, as its archive."""

from typing import Annotated, Literal

from pydantic import Field
from pydantic_core import to_json

from mojlib.contest.engine.arguments import Id, Minutes, Name, Packages, Word
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.lookups import (
    Round,
    current_round,
    find_round,
    live_round,
    problems_of,
    rounds_where,
)
from mojlib.contest.engine.operations import command, view
from mojlib.contest.messages.clarifications import unanswered
from mojlib.contest.results.board import entrants
from mojlib.contest.review.claims import end_claims
from mojlib.contest.room.balloons import balloons
from mojlib.contest.room.printing import waiting_printouts
from mojlib.contest.rounds.packages import delete_problem, open_round
from mojlib.contest.rounds.problems import append_problems, import_packages
from mojlib.contest.rounds.timing import parse_start, set_length
from mojlib.contest.storage.backups import back_up_before
from mojlib.figures import date_and_time
from mojlib.i18n import _
from mojlib.record import Struct, Timestamp
from mojlib.rules import promotion
from mojlib.rules.clock import Phase
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS, CHIEFS, PLAYERS

ORDER = "coalesce(position, id)"


class ListedRound(Struct):
    id: int
    name: str
    warmup: bool
    state: Literal["planned", "live", "closed"]
    phase: Phase
    skipped: bool
    starts_at: Timestamp | None
    minutes: float


class RoundTotals(Struct):
    closed_at: Timestamp | None
    teams: int
    runs: int
    accepted: int
    late: int
    votes: int


class Blocker(Struct):
    code: str
    message: str


@command(ADMINS, slow=True)
def add_round(
    caller: Caller,
    name: Name,
    problems: Packages = [],  # noqa: B006 (pydantic copies it)
    minutes: Minutes = 300,
    start: Word | None = None,
    warmup: bool = False,
) -> int:
    """Plan a round, and return its id. With no `start` time, it waits for `start_round` once promoted."""
    digests = import_packages(caller, problems)
    with caller.writing() as tx:
        round_id: int = tx.insert(
            "rounds",
            name=name,
            warmup=warmup,
            state="planned" if tx.value("SELECT count(*) FROM rounds") else "live",
            starts_at=parse_start(tx, start) if start else None,
            duration_seconds=minutes * 60,
        )
        tx.log("round_added", round=round_id, name=name, minutes=minutes)
        append_problems(tx, find_round(tx, round_id), digests)
    return round_id


@command(ADMINS)
def edit_round(
    tx: Tx,
    round: Id | None = None,
    name: Name | None = None,
    minutes: Minutes | None = None,
    start: Word | None = None,
    warmup: bool | None = None,
) -> None:
    """Change a planned round or, by default, the live one. An empty `start` leaves it to be started by hand.

    Once a round has started, only its name and length can change.
    """
    round_ = open_round(tx, round)
    changes: dict[str, object] = {} if name is None else {"name": name}
    if start is not None:
        changes["starts_at"] = starts_at = parse_start(tx, start) if start else None
        if starts_at is not None and starts_at < tx.now and round_.state == "live":
            raise Refused("bad_time", "{text} has passed. Choose a later time, or start it now.", text=start)
    if warmup not in (None, round_.warmup):
        changes["warmup"] = warmup
    if changes.keys() - {"name"} and round_.phase(tx.now) is not Phase.WAITING:
        raise Refused("wrong_phase", "The round has started. Only its name and length can change now.")
    if minutes is not None and abs(minutes * 60 - round_.clock.duration_seconds) >= 0.5:  # a form rounds it
        set_length(tx, round_, minutes * 60)
    if changes:
        tx.update("rounds", round_.id, **changes)
        tx.log("round_edited", round=round_.id, **changes)


@command(ADMINS)
def move_round(tx: Tx, round: Id, place: Annotated[int, Field(ge=1)]) -> None:
    """Put a planned round in another place among the planned ones. Place 1 is promoted next."""
    moved = _planned_round(tx, round).id
    planned = tx.rows(f"SELECT id, {ORDER} AS position FROM rounds WHERE state = 'planned' ORDER BY {ORDER}")
    order = [each.id for each in planned if each.id != moved]
    order.insert(min(place - 1, len(order)), moved)
    for round_id, slot in zip(order, planned, strict=True):
        tx.update("rounds", round_id, position=slot.position)
    tx.log("rounds_ordered", rounds=order)


@command(ADMINS)
def delete_round(tx: Tx, round: Id) -> None:
    """Delete a planned round, with its problems and documents."""
    round_ = _planned_round(tx, round)
    for problem in problems_of(tx, round_):
        delete_problem(tx, problem)
    tx.run("DELETE FROM documents WHERE round_id = ?", round_.id)
    tx.run("DELETE FROM rounds WHERE id = ?", round_.id)
    tx.log("round_deleted", round=round_.id, name=round_.name)


def _planned_round(tx: Tx, round_id: int) -> Round:
    round_ = find_round(tx, round_id)
    if round_.state != "planned":
        raise Refused(
            "not_planned",
            "Only a planned round can be moved or deleted, and {name} is not.",
            name=round_.name,
        )
    return round_


@view(PLAYERS, shared=True)
def rounds(tx: Tx) -> list[ListedRound]:
    """The rounds in order. Only admins see those still planned."""
    return [
        ListedRound(
            id=each.id,
            name=each.name,
            warmup=each.warmup,
            state=each.state,
            phase=each.phase(tx.now),
            skipped=each.clock.skipped,
            starts_at=each.clock.starts_at,
            minutes=each.clock.duration_seconds / 60,
        )
        for each in rounds_where(tx, f"state != 'planned' OR ? ORDER BY {ORDER}", tx.user.role in ADMINS)
    ]


@view(ADMINS, shared=True)
def round_totals(tx: Tx, round: Id | None = None) -> RoundTotals:
    """How many teams, runs and votes a round had, and when it closed."""
    round_ = find_round(tx, round)
    [totals] = tx.rows(
        """
        WITH own AS (SELECT * FROM submissions WHERE round_id = $1 AND NOT practice)
        SELECT
            (SELECT closed_at FROM rounds WHERE id = $1) AS closed_at,
            (SELECT count(*) FROM own WHERE NOT late) AS runs,
            (SELECT count(*) FROM own WHERE NOT late AND verdict = 'AC') AS accepted,
            (SELECT count(*) FROM own WHERE late) AS late,
            (SELECT count(*) FROM votes v JOIN reviews r ON r.id = v.review_id
                WHERE r.submission_id IN (SELECT id FROM own)) AS votes
        """,
        round_.id,
    )
    return RoundTotals(totals, teams=len(entrants(tx, round_)))


def next_round(tx: Tx) -> Round | None:
    return next(iter(rounds_where(tx, f"state = 'planned' ORDER BY {ORDER} LIMIT 1")), None)


def _blockers(tx: Tx, *, has_successor: bool) -> list[Refused]:
    round_ = current_round(tx)
    counting = "round_id = $1 AND NOT late AND NOT practice"
    [(jobs, items, pending)] = tx.tuples(
        f"""
        SELECT
            (SELECT count(*) FROM judgings WHERE state = 'queued'
                AND submission_id IN (SELECT id FROM submissions WHERE {counting})),
            (SELECT count(*) FROM unreleased WHERE {counting} AND review_state = 'open'),
            (SELECT count(*) FROM submissions WHERE {counting} AND (verdict IS NULL
                OR id IN (SELECT submission_id FROM reviews WHERE state IN ('open', 'waiting'))
                OR id IN (SELECT submission_id FROM rejudging)))
        """,
        round_.id,
    )
    graders = tx.contest.graders
    situation = promotion.Situation(
        ended=round_.phase(tx.now) is Phase.ENDED,
        jobs_in_flight=jobs,
        open_items=items,
        pending_verdicts=pending,
        grading_alive=graders is not None and graders.capacity > 0,
        frozen=round_.frozen_since(tx.now) is not None,
        has_successor=has_successor,
    )
    return promotion.blockers(situation)


@view(CHIEFS, follows=["graders"], shared=True)
def blockers(tx: Tx) -> list[Blocker]:
    """Every reason why `promote` would be refused now."""
    found = _blockers(tx, has_successor=next_round(tx) is not None)
    return [Blocker(code=each.code, message=each.sentence(_)) for each in found]


def _check_blockers(tx: Tx, *, has_successor: bool) -> None:
    if found := _blockers(tx, has_successor=has_successor):
        reasons = " ".join(each.sentence(_) for each in found)
        raise Refused("blocked", "The round cannot be closed yet. {reasons}", reasons=reasons)


def _close(tx: Tx, *, has_successor: bool) -> None:
    _check_blockers(tx, has_successor=has_successor)
    back_up_before(tx, "promotion")
    round_ = current_round(tx)
    if round_.state == "live":
        end_claims(tx, "not_needed")
        closed_before = tx.value("SELECT coalesce(max(closed_at), 0) FROM rounds")
        tx.update(
            "rounds",
            round_.id,
            state="closed",
            closed_at=max(
                tx.now, closed_before + 0.001
            ),  # it orders the rounds, though the clock be set back
            final_settings=tx.settings.model_dump_json(),
            final_entrants=to_json(entrants(tx, round_)).decode(),
        )
        tx.log("round_closed", round=round_.id)


def _start_ahead(tx: Tx, round_: Round) -> float | None:
    starts_at = round_.clock.starts_at
    return starts_at if starts_at and starts_at > tx.now else None


def _loose_ends(tx: Tx) -> list[str]:
    """What blocks nothing, but is left undone when the current round is archived."""
    counts = {
        _("Questions with no answer: {count}."): len(unanswered(tx)),
        _("Printouts that will not be printed: {count}."): len(waiting_printouts(tx)),
        _("Balloons still to deliver, which stay listed until the next round starts: {count}."): sum(
            each.state == "due" for each in balloons(tx)
        ),
    }
    return [sentence.format(count=count) for sentence, count in counts.items() if count]


@view(ADMINS, follows=["time"])
def explain_promote(tx: Tx) -> str:
    """What `promote` would do now."""
    successor = next_round(tx)
    _check_blockers(tx, has_successor=successor is not None)
    assert successor is not None
    question = _("Archive {current} and make {next} live? This cannot be undone.")
    start = _("{next} then waits until you start it.")
    if starts_at := _start_ahead(tx, successor):
        start = _("{next} then starts by itself at {time}.")
    time = starts_at and date_and_time(tx.settings.local_time(starts_at))
    named = f"{question} {start}".format(current=current_round(tx).name, next=successor.name, time=time)
    return " ".join([named, *_loose_ends(tx)])


@view(ADMINS, follows=["time"])
def explain_close_round(tx: Tx) -> str:
    """What `close_round` would do now."""
    question = _("Archive {name}, and leave no round live? This cannot be undone.")
    _check_blockers(tx, has_successor=True)
    return " ".join([question.format(name=live_round(tx).name), *_loose_ends(tx)])


@command(ADMINS)
def promote(tx: Tx) -> Id:
    """Archive the current round and make the next one live. If its time has passed, it waits for `start_round`."""
    successor = next_round(tx)
    _close(tx, has_successor=successor is not None)
    assert successor is not None
    tx.update("rounds", successor.id, state="live", starts_at=_start_ahead(tx, successor))
    tx.log("round_promoted", round=successor.id)
    return successor.id


@command(ADMINS)
def close_round(tx: Tx) -> None:
    """Archive the live round with no successor."""
    live_round(tx)
    _close(tx, has_successor=True)
