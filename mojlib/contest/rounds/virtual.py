"""Virtual runs: a team sits a closed round on its own clock.

While it does, `all_rounds` gives that team the round as a live one, so every operation follows with no case of its own.
"""

from typing import Literal

from mojlib.contest.engine.arguments import Id, Name, Word
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import (
    Round,
    find_account,
    find_round,
    live_rounds,
    problems_of,
    rounds_where,
)
from mojlib.contest.engine.operations import command, view
from mojlib.contest.engine.round import own_virtual_run, virtual_runs
from mojlib.contest.engine.shared_tests import rounds_reusing
from mojlib.contest.rounds.lifecycle import lift_holds
from mojlib.record import Struct, Timestamp
from mojlib.rules.clock import Phase
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS, TEAMS, Role
from mojlib.store.rows import VirtualRunRow

ALLOWED = "id IN (SELECT round_id FROM virtual_rounds)"


class VirtualRun(Struct):
    login: str
    name: str
    starts_at: Timestamp
    ends_at: Timestamp
    running: bool
    counted: bool


class VirtualRuns(Struct):
    allowed: bool
    runs: list[VirtualRun]


class VirtualRound(Struct):
    id: int
    name: str
    length_seconds: float
    state: Literal["offered", "running", "done"]


@command(ADMINS)
def allow_virtual(tx: Tx, round: Id, allowed: bool = True) -> None:
    """Let each team that sent nothing to a closed round sit it once. Withdrawing that stops no run under way."""
    round_ = find_round(tx, round)
    if not allowed:
        tx.run("DELETE FROM virtual_rounds WHERE round_id = ?", round_.id)
    elif round_.state != "closed" or round_.clock.skipped or round_.homework:
        raise Refused("not_closed", "Only a contest that has run and is closed can be sat as a virtual run.")
    else:
        tx.run("INSERT OR IGNORE INTO virtual_rounds VALUES (?)", round_.id)
        lift_holds(tx, round_)
    tx.log("virtual_allowed", round=round_.id, allowed=allowed)


@command(TEAMS)
def start_virtual(tx: Tx, round: Id) -> None:
    """Sit a closed round from now, on your own clock. You can do it once, if you have sent nothing to that round."""
    round_ = next(iter(rounds_where(tx, f"id = ? AND {ALLOWED}", round)), None)
    if round_ is None:
        raise Refused("no_virtual", "This round is not offered as a virtual run. Ask the organisers.")
    if _run_of(tx, round_, tx.user.login):
        raise Refused(
            "already_sat", "You have started {name} already, and can sit it only once.", name=round_.name
        )
    if round_.id in _rounds_sent_to(tx):
        raise Refused("already_sat", "You have sent runs to {name}, so you cannot sit it.", name=round_.name)
    ends_at = tx.now + round_.clock.duration_seconds
    for other in live_rounds(tx):
        if _overlaps(tx, other, ends_at):
            raise Refused(
                "teams_busy",
                "This would overlap {other}, and a team sits one contest at a time. Start it afterwards.",
                other=other.name,
            )
    if any(rounds_reusing(tx, problem) for problem in problems_of(tx, round_)):
        raise Refused("in_play", "{name} cannot be sat at present. Ask the organisers.", name=round_.name)
    account = find_account(tx, tx.user.login).pick("login", "team_group", "guest")
    tx.insert("virtual_runs", round_id=round_.id, starts_at=tx.now, ends_at=ends_at, **account)
    tx.log("virtual_started", round=round_.id)


def _overlaps(tx: Tx, other: Round, ends_at: float) -> bool:
    if other.homework or other.phase(tx.now, tx.user.login) is Phase.ENDED:
        return False
    return other.clock.starts_at is not None and other.clock.starts_at < ends_at


def _rounds_sent_to(tx: Tx) -> set[int]:
    return {each.round_id for each in tx.find("submissions", login=tx.user.login)}


def _run_of(tx: Tx, round_: Round, login: str) -> VirtualRunRow | None:
    return next(
        (each for each in virtual_runs(tx) if (each.round_id, each.login) == (round_.id, login)), None
    )


def _find_run(tx: Tx, round_id: int, team: str) -> VirtualRunRow:
    round_, account = find_round(tx, round_id), find_account(tx, team)
    if (run := _run_of(tx, round_, account.login)) is None:
        raise Refused(
            "no_virtual", "{login} has no virtual run of {name}.", login=account.login, name=round_.name
        )
    return run


@command(TEAMS | ADMINS)
def end_virtual(tx: Tx, round: Id, team: Word = "") -> None:
    """End your virtual run before its time. The result stands. An admin names the `team`."""
    run = own_virtual_run(tx) if tx.user.role is Role.TEAM else _find_run(tx, round, team)
    if run is None or run.round_id != round or run.ends_at <= tx.now:
        raise Refused("wrong_phase", "This virtual run is not under way.")
    tx.update("virtual_runs", run.id, ends_at=tx.now)
    tx.log("virtual_ended", round=round, login=run.login)


@command(ADMINS)
def count_virtual(tx: Tx, round: Id, team: Name, counted: bool = True) -> None:
    """Rank a virtual result with the others, on the round's board and in the camp, from when it has ended."""
    run = _find_run(tx, round, team)
    tx.update("virtual_runs", run.id, counted=counted)
    tx.log("virtual_counted", round=round, login=run.login, counted=counted)


@view(ADMINS, shared=True)
def virtual_teams(tx: Tx, round: Id) -> VirtualRuns:
    """Whether a round is `allowed` as a virtual run, and the `runs` that teams have started."""
    round_, names = find_round(tx, round), dict(tx.tuples("SELECT login, name FROM accounts"))
    return VirtualRuns(
        allowed=bool(rounds_where(tx, f"id = ? AND {ALLOWED}", round_.id)),
        runs=[
            VirtualRun(
                each.pick("login", "starts_at", "ends_at", "counted"),
                name=names[each.login],
                running=tx.is_before(each.ends_at),
            )
            for each in virtual_runs(tx)
            if each.round_id == round_.id
        ],
    )


@view(TEAMS)
def virtual_rounds(tx: Tx) -> list[VirtualRound]:
    """The closed rounds that you may sit on your own clock, and those that you have."""
    allowed, sent = tx.column("SELECT round_id FROM virtual_rounds"), _rounds_sent_to(tx)
    return [
        VirtualRound(
            id=each.id,
            name=each.name,
            length_seconds=each.clock.duration_seconds,
            state="running" if each.virtual_login else "done" if run else "offered",
        )
        for each in rounds_where(tx, "state = 'closed' ORDER BY closed_at, id")
        if (run := _run_of(tx, each, tx.user.login)) or (each.id in allowed and each.id not in sent)
    ]
