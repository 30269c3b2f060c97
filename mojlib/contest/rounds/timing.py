"""A live round's clock: start, pause, resume, extend, end, and extra time."""

from contextlib import suppress
from dataclasses import asdict, replace
from datetime import datetime, time
from math import inf
from typing import Annotated

from pydantic import Field

from mojlib.contest.engine.arguments import Id, Minutes, Name
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import (
    Round,
    find_account,
    find_round,
    live_round,
    live_rounds,
    rounds_where,
    the_only,
)
from mojlib.contest.engine.operations import command, view
from mojlib.contest.engine.timekeeping import machine_step_seconds
from mojlib.contest.people.accounts import LoginList
from mojlib.contest.review.settling import settle_all
from mojlib.i18n import N_, _
from mojlib.record import Struct, Timestamp
from mojlib.rules.clock import Clock, Phase
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS, Role

MAX_ROUND_DAYS = 366
LATE_RUNS_SHOWN = 200
PHASES = {
    Phase.WAITING: N_("The round has not started."),
    Phase.RUNNING: N_("The round is running."),
    Phase.PAUSED: N_("The round is paused."),
    Phase.ENDED: N_("The round has ended."),
}


class HeldRound(Struct):
    id: int
    name: str
    since: Timestamp
    gap_seconds: float
    starts_at: Timestamp | None
    left_seconds: float | None


class ExtraTime(Struct):
    login: str
    name: str
    seconds: float


class LateRun(Struct):
    id: int
    login: str
    name: str
    problem: str
    submitted_at: Timestamp
    late_by_seconds: float


class RoundClock(Struct):
    starts_at: Timestamp | None
    ends_at: Timestamp | None
    length_seconds: float | None  # None with no deadline
    paused_seconds: float
    freeze_seconds: float | None
    freeze_minutes: int
    revealed: bool
    extra_time: list[ExtraTime]
    late_runs: list[LateRun]


def parse_start(tx: Tx, text: str) -> float:
    """`now`, a time of day today, or an ISO date and time; in the contest's time zone unless it has its own."""
    if text.lower() == "now":
        return tx.now
    if abs(step := machine_step_seconds(tx)) > 60:
        raise Refused(
            "clock_changed",
            "The machine's clock was moved by {minutes} minutes while mojlib ran, so {text} could mean two times. "
            "Restart mojlib serve, which then follows it, and try again.",
            minutes=round(abs(step) / 60),
            text=text,
        )
    moment = None
    with suppress(ValueError):
        today = tx.settings.local_time(tx.now).date()
        if ":" in text[:3]:
            moment = datetime.combine(today, time.fromisoformat(f"0{text}" if text.index(":") == 1 else text))
        elif ":" in text:
            moment = datetime.fromisoformat(text.replace("/", "-"))
    if moment is None or not 2000 < moment.year < 3000:
        raise Refused("bad_time", "Write “{text}” as now, as 14:30, or as 2027-01-31 14:30.", text=text)
    start = (moment if moment.tzinfo else moment.replace(tzinfo=tx.settings.zone)).timestamp()
    if ":" in text[:3] and start < tx.now - 60:  # perhaps tomorrow was meant, and a start cannot be undone
        raise Refused("bad_time", "{text} has passed today. Write now, or give the date too.", text=text)
    return start


def _round_in(tx: Tx, round_id: int | None, *phases: Phase) -> Round:
    round_ = live_round(tx, round_id)
    if (phase := round_.phase(tx.now)) not in phases:
        raise Refused("wrong_phase", "That cannot be done now. {why}", why=_(PHASES[phase]))
    return round_


def _set_clock(tx: Tx, round_: Round, clock: Clock, event: str) -> None:
    tx.update("rounds", round_.id, **asdict(clock))
    tx.log(event, round=round_.id, **asdict(clock) | {"duration_seconds": clock.length_seconds()})


def _reveal_has_begun(tx: Tx, round_: Round) -> bool:
    return round_.thawed or bool(tx.value("SELECT count(*) FROM revealed WHERE round_id = ?", round_.id))


def refuse_once_revealed(tx: Tx, round_: Round) -> None:
    if _reveal_has_begun(tx, round_):
        raise Refused(
            "revealed", "The reveal has begun. Freeze the scoreboard again before you change the time."
        )


def _move_deadlines(tx: Tx, round_: Round) -> None:
    """After a change of anyone's deadline. A run sent into a cell that is already revealed would show at once."""
    refuse_once_revealed(tx, round_)
    tx.run(
        """
        UPDATE submissions s SET late = NOT late
        FROM rounds r
        WHERE r.id = $1 AND s.round_id = $1 AND kind = 'official'
            AND login IN (SELECT login FROM accounts WHERE role = $2)
            AND late != (contest_seconds >= r.duration_seconds + coalesce(
                (SELECT max(seconds) FROM extra_time e WHERE e.round_id = $1 AND e.login = s.login), 0))
        """,
        round_.id,
        Role.TEAM,
    )
    settle_all(tx)


@command(ADMINS)
def start_round(tx: Tx, at: Name = "now", round: Id | None = None) -> None:
    """Start a live round now, or schedule it: `14:30` or `2027-01-31 14:30`."""
    round_ = live_round(tx, round)
    if not round_.clock.skipped:
        _round_in(tx, round, Phase.WAITING)
    clock = replace(round_.clock.starting(parse_start(tx, at)), skipped=False)
    if clock.phase(tx.now) is Phase.ENDED:  # a start cannot be undone
        raise Refused(
            "bad_time", "A round that started at {text} would be over already. Check the date.", text=at
        )
    _set_clock(tx, round_, clock, "round_scheduled")


@command(ADMINS)
def pause_round(tx: Tx, round: Id | None = None) -> None:
    """Stop the clock. Teams cannot submit until it is resumed."""
    round_ = _round_in(tx, round, Phase.RUNNING)
    _set_clock(tx, round_, round_.clock.paused(tx.now), "round_paused")


@command(ADMINS)
def resume_round(tx: Tx, round: Id | None = None) -> None:
    """Let the clock run again."""
    round_ = _round_in(tx, round, Phase.PAUSED)
    _set_clock(tx, round_, round_.clock.resumed(tx.now), "round_resumed")


@view(ADMINS, shared=True)
def held_rounds(tx: Tx) -> list[HeldRound]:
    """The rounds that wait for `release_clock`. `gap_seconds` is how long the machine's clock says it has been."""
    return [
        HeldRound(
            id=round_.id,
            name=round_.name,
            since=clock.held_at,
            gap_seconds=tx.now - clock.held_at,
            starts_at=clock.held_start,
            left_seconds=None if clock.endless else max(0, clock.duration_seconds - clock.elapsed(tx.now)),
        )
        for round_ in rounds_where(tx, "state = 'live' ORDER BY id")
        if (clock := round_.clock).is_held and clock.held_at
    ]


@command(ADMINS)
def release_clock(
    tx: Tx,
    minutes: Annotated[float, Field(ge=0, le=MAX_ROUND_DAYS * 1440)] | None = None,
    round: Id | None = None,
) -> None:
    """Say how many minutes have passed since a round's clock was held: by default, as the machine's clock says."""
    held = [each for each in live_rounds(tx) if each.clock.is_held]
    round_ = the_only(held) if held and round is None else find_round(tx, round)
    if not (round_.clock.is_held and round_.clock.held_at):
        raise Refused("not_held", "The clock of {name} is not held.", name=round_.name)
    passed = tx.now - round_.clock.held_at if minutes is None else minutes * 60
    if passed < 0:
        raise Refused("bad_time", "The machine's clock has gone back. Say how many minutes have passed.")
    _set_clock(tx, round_, round_.clock.released(tx.now, passed), "round_released")


@command(ADMINS)
def extend_round(tx: Tx, minutes: Minutes, round: Id | None = None) -> None:
    """Make a live round longer, even after its end. Late runs that now fit are counted."""
    round_ = live_round(tx, round)
    if round_.clock.endless:
        raise Refused(
            "no_deadline", "{name} has no end to move. Give it a deadline, or start it.", name=round_.name
        )
    set_length(tx, round_, round_.clock.duration_seconds + minutes * 60)


def set_length(tx: Tx, round_: Round, seconds: float) -> None:
    clock = round_.clock
    shorter = seconds < clock.duration_seconds
    if shorter and seconds < clock.elapsed(tx.now) and round_.phase(tx.now) is not Phase.WAITING:
        raise Refused(
            "too_short", "More time than that has passed. Choose a longer length, or end the round now."
        )
    if MAX_ROUND_DAYS * 86400 < seconds < inf:
        raise Refused("too_large", "A round may last up to {days} days.", days=MAX_ROUND_DAYS)
    freeze_minutes = round_.freeze_minutes if round_.state == "live" else 0
    event = "round_shortened" if shorter else "round_extended"
    _set_clock(tx, round_, clock.lasting(seconds, tx.now, freeze_minutes), event)
    _move_deadlines(tx, round_)


@command(ADMINS)
def end_round(tx: Tx, round: Id | None = None) -> None:
    """End a live round now, for teams with extra time too.

    Before its start, this skips it: no team ever sees its problems, unless it is started after all.
    """
    round_ = live_round(tx, round)
    if not round_.has_started(tx.now):
        _set_clock(tx, round_, round_.clock.skip(), "round_skipped")
        return
    clock = round_.clock.resumed(tx.now)
    seconds = min(clock.elapsed(tx.now), clock.duration_seconds)
    left = clock.elapsed(tx.now) - seconds
    tx.run("UPDATE extra_time SET seconds = least(seconds, ?) WHERE round_id = ?", left, round_.id)
    _set_clock(tx, round_, clock.lasting(seconds, tx.now, round_.freeze_minutes), "round_ended")


@command(ADMINS)
def give_extra_time(
    tx: Tx,
    logins: LoginList,
    minutes: Annotated[float, Field(ge=0, le=1440)],
    round: Id | None = None,
) -> None:
    """Let some teams go on after the end. It replaces what they had; 0 takes it away."""
    round_ = live_round(tx, round)
    for login in logins:
        account = find_account(tx, login)
        if account.role != Role.TEAM:
            raise Refused("not_a_team", "{login} is not a team. Only teams need extra time.", login=login)
        if minutes and not round_.admits(account.login, account.team_group):
            raise Refused("not_entered", "{login} is not in {name}.", login=account.login, name=round_.name)
        tx.run("DELETE FROM extra_time WHERE round_id = ? AND login = ?", round_.id, account.login)
        if minutes:
            tx.insert("extra_time", round_id=round_.id, login=account.login, seconds=minutes * 60)
        tx.log("extra_time", round=round_.id, login=account.login, minutes=minutes)
    _move_deadlines(tx, round_)


@view(ADMINS, shared=True)
def clock(tx: Tx, round: Id | None = None) -> RoundClock:
    """A round's start, freeze and end, who has extra time, and the runs that came too late."""
    round_ = find_round(tx, round)
    clock, freeze_seconds = round_.clock, round_.clock.freeze_seconds(round_.freeze_minutes)
    return RoundClock(
        starts_at=clock.starts_at,
        ends_at=clock.ends_at(),
        length_seconds=clock.length_seconds(),
        paused_seconds=clock.paused_seconds,
        freeze_seconds=freeze_seconds,
        freeze_minutes=round_.freeze_minutes,
        revealed=_reveal_has_begun(tx, round_),
        extra_time=tx.rows(
            "SELECT login, name, seconds FROM extra_time JOIN accounts USING (login) "
            "WHERE round_id = ? AND seconds > 0 ORDER BY login",
            round_.id,
        ),
        late_runs=[
            LateRun(
                run.pick("id", "login", "name", "problem", "submitted_at"),
                late_by_seconds=run.contest_seconds - clock.duration_seconds - round_.extra_for(run.login),
            )
            for run in tx.rows(
                "SELECT * FROM runs JOIN accounts USING (login) WHERE round_id = ? AND late ORDER BY id LIMIT ?",
                *(round_.id, LATE_RUNS_SHOWN),
            )
        ],
    )
