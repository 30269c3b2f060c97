"""Planning rounds: their entrants, rules and times, and their order."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from math import inf
from typing import Annotated, Any, Literal

from pydantic import Field

from mojlib.contest.engine.arguments import Id, Minutes, Name, Packages, Word
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.entrants import entrants
from mojlib.contest.engine.entry import entry_of, refuse_clashes
from mojlib.contest.engine.lookups import (
    ORDER,
    Round,
    editable_round,
    find_round,
    may_read,
    problems_of,
    rounds_where,
)
from mojlib.contest.engine.operations import command, view
from mojlib.contest.engine.round import ENTRY
from mojlib.contest.engine.schema import FieldsOf
from mojlib.contest.engine.settings import Rules
from mojlib.contest.review.policy import changing_rules
from mojlib.contest.rounds.packages import delete_problem
from mojlib.contest.rounds.problems import append_problems, import_packages
from mojlib.contest.rounds.timing import parse_start, set_length
from mojlib.record import Struct, Timestamp
from mojlib.rules.clock import Phase
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS, CHIEFS, PLAYERS
from mojlib.validation import refusing_invalid

CONTEST_MINUTES = 300

Names = Annotated[list[Name], Field(max_length=2000)]
OwnRules = Annotated[Any, FieldsOf(Rules, nullable=True)]


class ListedRound(Struct):
    id: int
    name: str
    warmup: bool
    state: Literal["planned", "live", "closed"]
    phase: Phase
    skipped: bool
    starts_at: Timestamp | None
    minutes: float | None  # None with no deadline
    homework: bool


class RoundPlan(ListedRound):
    deadline_at: Timestamp | None
    groups: list[str]
    logins: list[str]
    teams: int
    rules: Rules
    own_rules: list[str]


class RoundTotals(Struct):
    closed_at: Timestamp | None
    teams: int
    runs: int
    accepted: int
    late: int
    votes: int


@command(ADMINS, slow=True)
def add_round(
    caller: Caller,
    name: Name,
    problems: Packages = [],  # noqa: B006 (pydantic copies it)
    minutes: Minutes | None = None,
    start: Word | None = None,
    warmup: bool = False,
    groups: Names = [],  # noqa: B006
    logins: Names = [],  # noqa: B006
    homework: bool = False,
    deadline: Word | None = None,
    **rules: OwnRules,
) -> int:
    """Plan a round, and return its id. With no `start` time, it waits for `start_round` once it is live.

    It is for the teams in `groups` and `logins`, or else for all. A contest lasts 300 `minutes` by default.
    `homework` runs beside anything until its `deadline`, if it has one, and by default skips review.
    Rules such as `scoring="points"` are its own; in the others it follows the settings.
    """
    _check_kind(warmup=warmup, homework=homework, deadline=deadline, minutes=minutes)
    digests = import_packages(caller, problems, _own_rules(Rules(), rules))
    with caller.writing() as tx:
        round_id: int = tx.insert(
            "rounds",
            name=name,
            warmup=warmup,
            homework=homework,
            state="planned" if tx.value("SELECT count(*) FROM rounds") else "live",
            starts_at=parse_start(tx, start) if start else None,
            duration_seconds=inf if homework and not minutes else (minutes or CONTEST_MINUTES) * 60,
        )
        tx.log("round_added", round=round_id, name=name, minutes=minutes, homework=homework)
        edit_round(tx, round_id, groups=groups, logins=logins, deadline=deadline or None, **rules)
        append_problems(tx, find_round(tx, round_id), digests)
    return round_id


def _check_kind(*, warmup: bool, homework: bool, deadline: str | None, minutes: float | None) -> None:
    if warmup and homework:
        raise Refused("bad_argument", "A round is a warm-up or homework, not both.")
    if deadline and (minutes or not homework):
        raise Refused("bad_argument", "Only homework has a deadline, and it takes the place of a length.")


@command(ADMINS)
def edit_round(
    tx: Tx,
    round: Id | None = None,
    name: Name | None = None,
    minutes: Minutes | None = None,
    start: Word | None = None,
    warmup: bool | None = None,
    groups: Names | None = None,
    logins: Names | None = None,
    deadline: Word | None = None,
    **rules: OwnRules,
) -> None:
    """Change a planned round or, by default, the only live one. What is left out stays.

    An empty `start` leaves it to be started by hand, and an empty `deadline` gives homework none. A rule that is
    None follows the settings again. Once a round has started, its start and `warmup` cannot change.
    """
    round_ = editable_round(tx, round)
    _check_kind(warmup=bool(warmup), homework=round_.homework, deadline=deadline, minutes=minutes)
    if name is not None:
        _change(tx, round_, name=name)
    if start is not None or warmup not in (None, round_.warmup):
        _set_start(tx, round_, start, warmup)
    if groups is not None or logins is not None:
        _set_entry(tx, round_, groups, logins)
    if rules:
        with changing_rules(tx):
            change_rules(tx, round_, rules)
    round_ = find_round(tx, round_.id)
    if minutes is not None:
        if abs(minutes * 60 - round_.clock.duration_seconds) >= 0.5:  # a form rounds it
            set_length(tx, round_, minutes * 60)
    elif deadline is not None and round_.homework:
        _set_deadline(tx, round_, parse_start(tx, deadline) if deadline else None)
    clock = find_round(tx, round_.id).clock
    if clock.deadline_at is not None and clock.duration_seconds <= 0:
        raise Refused("bad_time", "The deadline must come after the start.")


def _change(tx: Tx, round_: Round, **changes: object) -> None:
    tx.update("rounds", round_.id, **changes)
    tx.log("round_edited", round=round_.id, **changes)


def _set_start(tx: Tx, round_: Round, start: str | None, warmup: bool | None) -> None:
    if round_.phase(tx.now) is not Phase.WAITING:
        raise Refused("wrong_phase", "The round has started, so its start and its kind cannot change.")
    if warmup is not None:
        _change(tx, round_, warmup=warmup)
    if start is not None:
        starts_at = parse_start(tx, start) if start else None
        if starts_at is not None and starts_at < tx.now and round_.state == "live":
            raise Refused("bad_time", "{text} has passed. Choose a later time, or start it now.", text=start)
        tx.update("rounds", round_.id, **asdict(round_.clock.starting(starts_at)))
        tx.log("round_edited", round=round_.id, starts_at=starts_at)


def _set_deadline(tx: Tx, round_: Round, deadline_at: float | None) -> None:
    clock, shown = round_.clock, _deadline_at(tx, round_)
    if deadline_at == shown or (deadline_at and shown and 0 <= shown - deadline_at < 60):
        return  # a form drops seconds
    if deadline_at is not None and deadline_at < tx.now:
        raise Refused("bad_time", "That deadline has passed. Choose a later one, or end the round now.")
    if round_.has_started(tx.now):
        set_length(tx, round_, inf if deadline_at is None else clock.elapsed(tx.now) + deadline_at - tx.now)
    else:
        clock = replace(clock, deadline_at=deadline_at, duration_seconds=inf).starting(clock.starts_at)
        tx.update("rounds", round_.id, **asdict(clock))
        tx.log("round_edited", round=round_.id, deadline_at=deadline_at)


def _deadline_at(tx: Tx, round_: Round) -> float | None:
    """For paused homework, as if it were resumed now."""
    return round_.clock.resumed(tx.now).ends_at() or round_.clock.deadline_at if round_.homework else None


def _set_entry(tx: Tx, round_: Round, groups: list[str] | None, logins: list[str] | None) -> None:
    before = round_.entry
    entry = entry_of(
        tx, before.groups if groups is None else groups, before.logins if logins is None else logins
    )
    if entry != before:
        _change(tx, round_, entry=ENTRY.dump_json(entry).decode())
        refuse_clashes(tx)


def change_rules(tx: Tx, round_: Round, changes: Mapping[str, object]) -> None:
    own = _own_rules(round_.own_rules, changes).model_dump_json(exclude_unset=True)
    if own != round_.own_rules.model_dump_json(exclude_unset=True):
        _change(tx, round_, rules=own)


def _own_rules(before: Rules, changes: Mapping[str, object]) -> Rules:
    merged = before.model_dump(exclude_unset=True) | dict(changes)
    cleared = {name for name in Rules.model_fields if merged.get(name) in (None, [])}
    with refusing_invalid():
        return Rules.model_validate({name: value for name, value in merged.items() if name not in cleared})


@command(ADMINS)
def move_round(tx: Tx, round: Id, place: Annotated[int, Field(ge=1)]) -> None:
    """Put a planned round in another place among the planned ones. Place 1 is promoted first."""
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
    for table in ("documents", "round_files", "editorials", "line_ups", "ghost_imports"):
        tx.run(f"DELETE FROM {table} WHERE round_id = ?", round_.id)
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


def _listed(tx: Tx, round_: Round) -> ListedRound:
    seconds = round_.clock.length_seconds()
    return ListedRound(
        id=round_.id,
        name=round_.name,
        warmup=round_.warmup,
        state=round_.state,
        phase=round_.phase(tx.now),
        skipped=round_.clock.skipped,
        starts_at=round_.clock.starts_at,
        minutes=seconds and seconds / 60,
        homework=round_.homework,
    )


@view(PLAYERS, shared=True)
def rounds(tx: Tx) -> list[ListedRound]:
    """The rounds in order. Only admins see those still planned, and a team only its own and those open for practice."""
    return [_listed(tx, each) for each in rounds_where(tx, f"true ORDER BY {ORDER}") if may_read(tx, each)]


@view(CHIEFS, shared=True)
def round_plan(tx: Tx, round: Id | None = None) -> RoundPlan:
    """Whom a round is for, how many `teams` that is, the `rules` in force, and the names of its `own_rules`."""
    round_ = find_round(tx, round)
    return RoundPlan(
        _listed(tx, round_),
        deadline_at=_deadline_at(tx, round_),
        groups=list(round_.entry.groups),
        logins=list(round_.entry.logins),
        teams=len(entrants(tx, round_)),
        rules=Rules(**{name: getattr(round_.settings, name) for name in Rules.model_fields}),
        own_rules=sorted(round_.own_rules.model_fields_set),
    )


@view(ADMINS, shared=True)
def round_totals(tx: Tx, round: Id | None = None) -> RoundTotals:
    """How many teams, runs and votes a round had, and when it closed."""
    round_ = find_round(tx, round)
    [totals] = tx.rows(
        """
        WITH own AS (SELECT * FROM submissions WHERE round_id = $1 AND kind = 'official')
        SELECT
            (SELECT count(*) FROM own WHERE NOT late) AS runs,
            (SELECT count(*) FROM own WHERE NOT late AND verdict = 'AC') AS accepted,
            (SELECT count(*) FROM own WHERE late) AS late,
            (SELECT count(*) FROM votes v JOIN reviews r ON r.id = v.review_id
                WHERE r.submission_id IN (SELECT id FROM own)) AS votes
        """,
        round_.id,
    )
    return RoundTotals(totals, closed_at=round_.closed_at, teams=len(entrants(tx, round_)))
