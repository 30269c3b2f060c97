"""Finding what a request names, or refusing it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.settings import Settings, parse_settings
from mojlib.rules.clock import Clock, Phase
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS, JURY
from mojlib.store.rows import AccountRow, ExtraTimeRow, ProblemRow, RoundRow, RunRow, StoredSubmission
from mojlib.store.runs import run_row

CHANGEABLE = "(practice OR round_id IN (SELECT id FROM rounds WHERE state = 'live'))"
"""A condition on runs: they are not in an archive."""


@dataclass(frozen=True)
class Round:
    id: int
    name: str
    warmup: bool
    state: str  # planned, live or closed
    thawed: bool
    clock: Clock
    settings: Settings  # a closed round keeps those under which it closed
    extra_seconds: dict[str, float]  # by login

    @property
    def freeze_minutes(self) -> int:
        return 0 if self.warmup else self.settings.freeze_minutes

    def phase(self, now: float, login: str | None = None) -> Phase:
        """For one team, or else for the round as a whole, which lasts until the last team's time is up."""
        if self.state != "live":
            return Phase.WAITING if self.state == "planned" else Phase.ENDED
        return self.clock.phase(now, self.extra_for(login))

    def has_started(self, now: float) -> bool:
        """A skipped round has ended, but never started."""
        return self.phase(now) is not Phase.WAITING and not self.clock.skipped

    def extra_for(self, login: str | None) -> float:
        return (
            max(self.extra_seconds.values(), default=0.0)
            if login is None
            else self.extra_seconds.get(login, 0.0)
        )

    def frozen_since(self, now: float) -> float | None:
        """The contest time at which the board froze, for as long as it is frozen."""
        seconds = self.clock.freeze_seconds(self.freeze_minutes)
        if seconds is None or self.thawed or not self.has_started(now):
            return None
        return seconds if self.clock.elapsed(now) >= seconds else None


def rounds_where(tx: Tx, condition: str, *values: object) -> list[Round]:
    rows = tx.rows_as(RoundRow, f"SELECT * FROM rounds WHERE {condition}", *values)
    extra = tx.rows_as(ExtraTimeRow, "SELECT * FROM extra_time")
    return [
        Round(
            **row.pick("id", "name", "warmup", "state", "thawed"),
            clock=Clock(**row.pick(*(field.name for field in fields(Clock)))),
            settings=parse_settings(row.final_settings) if row.final_settings else tx.settings,
            extra_seconds={each.login: each.seconds for each in extra if each.round_id == row.id},
        )
        for row in rows
    ]


def current_round(tx: Tx) -> Round:
    """The live round or, between rounds, the one that closed last."""
    return rounds_where(tx, "state != 'planned' ORDER BY closed_at DESC NULLS FIRST, id DESC LIMIT 1")[0]


def latest_started_round(tx: Tx) -> Round:
    """The current round or, until that starts, the one that ran last."""
    rounds = rounds_where(tx, "state != 'planned' ORDER BY closed_at DESC NULLS FIRST, id DESC")
    return next((each for each in rounds if each.has_started(tx.now)), rounds[0])


def live_round(tx: Tx) -> Round:
    round_ = current_round(tx)
    if round_.state != "live":
        raise Refused("no_live_round", "No round is live. The organisers must promote the next one.")
    return round_


def find_round(tx: Tx, round_id: int | None) -> Round:
    """The current round by default. Only admins see one that is still being planned."""
    if round_id is None:
        return current_round(tx)
    found = rounds_where(tx, "id = ? AND (state != 'planned' OR ?)", round_id, tx.user.role in ADMINS)
    if not found:
        raise Refused("unknown_round", "There is no round {round}.", round=round_id)
    return found[0]


def sees_problems(tx: Tx, round_: Round) -> bool:
    return tx.user.role in JURY or round_.has_started(tx.now)


def problems_of(tx: Tx, round_: Round) -> list[ProblemRow]:
    return tx.rows_as(
        ProblemRow, "SELECT * FROM problems WHERE round_id = ? ORDER BY length(letter), letter", round_.id
    )


def find_problem(tx: Tx, round_: Round, problem: str) -> ProblemRow:
    """By its letter, its name, or `#` and its id, which no other problem ever takes over."""
    if not sees_problems(tx, round_):
        raise Refused("not_started", "The round has not started. Wait for the countdown.")
    rows = problems_of(tx, round_)
    if problem.startswith("#") and problem[1:].isdecimal():
        if same := next((row for row in rows if row.id == int(problem[1:])), None):
            return same
        raise Refused("unknown_problem", "That problem is not in {name}. Choose again.", name=round_.name)
    for key in ("letter", "name"):
        for row in rows:
            if row[key].casefold() == problem.casefold():
                return row
    raise Refused(
        "unknown_problem",
        "There is no problem {problem}. Choose one of: {letters}.",
        problem=problem,
        letters=", ".join(row.letter for row in rows),
    )


def runs_by_id(tx: Tx, ids: Collection[int]) -> list[RunRow]:
    """Those that exist, in the order given."""
    found = tx.find_each("submissions", id=ids)
    return as_runs(tx, [submission for each in ids for submission in found[each]])


def as_runs(tx: Tx, submissions: Sequence[StoredSubmission]) -> list[RunRow]:
    """Rows of the `runs` view, from memory. They are shared: to change one, copy it."""
    judgings = tx.find_each("judgings", submission_id=[each.id for each in submissions])
    problems = {row["id"]: row for row in tx.rows_as(ProblemRow, "SELECT * FROM problems")}
    return [
        tx.contest.memo(each.id, run_row, each, problems[each.problem_id], judgings[each.id])
        for each in submissions
    ]


def find_run(tx: Tx, submission: int) -> RunRow:
    """Another team's run is refused exactly as one that does not exist."""
    run = next(iter(runs_by_id(tx, [submission])), None)
    if run is None or (tx.user.role not in JURY and run.login != tx.user.login):
        raise Refused("unknown_submission", "There is no run {run} that you may see.", run=submission)
    return run


def find_account(tx: Tx, login: str) -> AccountRow:
    account = tx.row_as(AccountRow, "SELECT * FROM accounts WHERE lower(login) = lower(?)", login)
    if account is None:
        raise Refused("unknown_account", "There is no account {login}.", login=login)
    return account
