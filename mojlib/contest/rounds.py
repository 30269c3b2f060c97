"""Rounds: planning them, and promoting the next. A closed round's rows stay where they are, as its archive."""

from pydantic_core import to_json

from mojlib.contest.arguments import Id, Minutes, Name, Packages
from mojlib.contest.board import entrants
from mojlib.contest.context import Caller, Tx
from mojlib.contest.lookups import Round, current_round, find_round, live_round, rounds_where
from mojlib.contest.operations import command, view
from mojlib.contest.problems import append_problems, import_packages
from mojlib.contest.settling import end_claims
from mojlib.contest.timing import parse_start
from mojlib.i18n import _
from mojlib.record import Record
from mojlib.rules import promotion
from mojlib.rules.clock import Phase
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS, CHIEFS, PLAYERS


@command(ADMINS, slow=True)
def add_round(
    caller: Caller,
    name: Name,
    problems: Packages = [],  # noqa: B006 (pydantic copies it)
    minutes: Minutes = 300,
    start: Name | None = None,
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
            starts_at=None if start is None else parse_start(tx, start),
            duration_seconds=minutes * 60,
        )
        tx.log("round_added", round=round_id, name=name, minutes=minutes)
        append_problems(tx, find_round(tx, round_id), digests)
    return round_id


@view(PLAYERS, shared=True)
def rounds(tx: Tx) -> list[Record]:
    """The rounds in order. Only admins see those still planned."""
    return [
        Record(
            id=each.id,
            name=each.name,
            warmup=each.warmup,
            state=each.state,
            phase=each.phase(tx.now),
            starts_at=each.clock.starts_at,
            minutes=each.clock.duration_seconds / 60,
        )
        for each in rounds_where(tx, "state != 'planned' OR ? ORDER BY id", tx.user.role in ADMINS)
    ]


def next_round(tx: Tx) -> Round | None:
    return next(iter(rounds_where(tx, "state = 'planned' ORDER BY id LIMIT 1")), None)


def _blockers(tx: Tx, *, has_successor: bool) -> list[Refused]:
    round_ = current_round(tx)
    counting = "round_id = $1 AND NOT late AND NOT practice"
    [(jobs, items, pending)] = tx.run(
        f"""
        SELECT
            (SELECT count(*) FROM judgings WHERE state = 'queued'
                AND submission_id IN (SELECT id FROM submissions WHERE {counting})),
            (SELECT count(*) FROM unreleased WHERE {counting} AND review_state = 'open'),
            (SELECT count(*) FROM submissions WHERE {counting} AND (verdict IS NULL
                OR id IN (SELECT submission_id FROM reviews WHERE state IN ('open', 'waiting'))))
        """,
        round_.id,
    ).fetchall()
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


@view(CHIEFS, follows=["runs", "queue", "graders"], shared=True)
def blockers(tx: Tx) -> list[Record]:
    """Every reason why `promote` would be refused now."""
    found = _blockers(tx, has_successor=next_round(tx) is not None)
    return [Record(code=each.code, message=each.sentence(_)) for each in found]


def _close(tx: Tx, *, has_successor: bool) -> None:
    if found := _blockers(tx, has_successor=has_successor):
        reasons = " ".join(each.sentence(_) for each in found)
        raise Refused("blocked", "The round cannot be closed yet. {reasons}", reasons=reasons)
    round_ = current_round(tx)
    if round_.state == "live":
        end_claims(tx, "not_needed", "true")
        tx.update(
            "rounds",
            round_.id,
            state="closed",
            closed_at=tx.now,
            final_settings=tx.settings.model_dump_json(),
            final_entrants=to_json(entrants(tx, round_)).decode(),
        )
        tx.log("round_closed", round=round_.id)


@command(ADMINS)
def promote(tx: Tx) -> Id:
    """Archive the current round and make the next one live. If its time has come, it starts now, whole."""
    successor = next_round(tx)
    _close(tx, has_successor=successor is not None)
    assert successor is not None
    starts_at = successor.clock.starts_at
    tx.update("rounds", successor.id, state="live", starts_at=starts_at and max(starts_at, tx.now))
    tx.log("round_promoted", round=successor.id)
    return successor.id


@command(ADMINS)
def close_round(tx: Tx) -> None:
    """Archive the live round with no successor."""
    live_round(tx)
    _close(tx, has_successor=True)
