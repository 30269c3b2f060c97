"""The one filter between a stored run and whoever asks. Every view of runs passes through here.

| Audience | Of a run |
|---|---|
| its team | the released verdict, if the level of feedback allows; until then, under review, only "Pending" |
| other teams, the public | a mark on the board, pending while unreleased or frozen |
| judges | the machine's verdict too, and whether it is stale, but nothing that tells whose it is |
| chiefs and admins | everything |
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import Round
from mojlib.contest.engine.round import all_rounds
from mojlib.contest.engine.settings import Rules
from mojlib.contest.runs.stale import stale_among
from mojlib.record import Record, Restricted, Struct, Timestamp
from mojlib.rules.clock import Phase
from mojlib.rules.feedback import Feedback
from mojlib.rules.replay import Moment
from mojlib.rules.roles import CHIEFS, JURY, Role
from mojlib.rules.rounds import RunKind
from mojlib.rules.scoring import Mode, Run
from mojlib.rules.verdicts import Status, Verdict
from mojlib.store.changes import Topic
from mojlib.store.index import Group
from mojlib.store.rows import RunRow, StoredJudging, StoredSubmission


class ShownRun(Struct):
    id: int
    round_id: int
    problem: str
    language: str
    submitted_at: Timestamp
    late: bool
    practice: bool
    virtual: bool
    seconds: int
    status: str
    verdict: str | None
    label: str | None
    score: float | None
    partial: bool  # it has some points, and is not accepted
    machine: Restricted[str | None]
    machine_score: Restricted[float | None]
    cpu_seconds: Restricted[float | None]
    memory_mib: Restricted[float | None]
    held: Restricted[bool]
    stale: Restricted[bool]
    login: Restricted[str]
    name: Restricted[str]
    filename: Restricted[str]


def shown_runs(tx: Tx, runs: list[RunRow]) -> list[ShownRun]:
    """Rows of the `runs` view, which for a team must be its own."""
    role, login, memo = tx.user.role, tx.user.login, tx.contest.memo
    names = dict(tx.tuples("SELECT login, name FROM accounts")) if role in CHIEFS else {}
    rejudging = _in_open_rejudges(tx, runs)
    rules = {each.id: each.settings for each in all_rounds(tx).values()}
    levels = {each.id: feedback_in(tx, each) for each in all_rounds(tx).values()}
    stale = stale_among(tx, runs) if role in JURY else set()
    return [
        memo(
            (run["id"], role),
            _shown,
            *(run, role, run["login"] == login, names.get(run["login"])),
            *(rules[run["round_id"]].scoring, run["id"] in rejudging, run["id"] in stale),
            _progress(tx, run, rules[run["round_id"]]),
            levels[run["round_id"]],
        )
        for run in runs
    ]


def feedback_in(tx: Tx, round_: Round) -> Feedback:
    """The level now. It is the same for all teams, so that none learns a verdict while another has extra time."""
    return round_.settings.feedback_level(ended=round_.phase(tx.now) is Phase.ENDED)


def released_judging(tx: Tx, run: RunRow) -> StoredJudging | None:
    """The one whose verdict stands. A newer one may still be under review."""
    latest = tx.value("SELECT arg_max(review_id, id) FROM releases WHERE submission_id = ?", run.id)
    return tx.find("judgings", id=tx.find("reviews", id=latest)[0].judging_id)[0] if latest else None


def _in_open_rejudges(tx: Tx, runs: list[RunRow]) -> set[int]:
    """A team's page reads only its own judgings, or every other team's would have it drawn again."""
    if not (rejudges := tx.column("SELECT id FROM rejudges WHERE state = 'open'")):
        return set()
    if tx.user.role in JURY:
        return set(tx.column("SELECT submission_id FROM rejudging"))
    judgings = tx.find_each("judgings", submission_id=[run["id"] for run in runs])
    return {each.submission_id for each in chain(*judgings.values()) if each.rejudge_id in rejudges}


def _shown(
    run: RunRow,
    role: Role,
    own: bool,
    name: str | None,
    mode: Mode,
    rejudging: bool,
    stale: bool,
    progress: Status,
    level: Feedback,
) -> ShownRun:
    practice = run.kind == RunKind.PRACTICE
    scored = mode.rule.has_scores or practice
    verdict = None if run.late and role not in JURY else run.verdict
    if verdict and role not in JURY and not practice and not level.tells(verdict):
        verdict, progress = None, Status.COMPILED
    score = points(run.score) if verdict and scored else None
    awaits_rejudge = rejudging and (verdict or role in JURY)
    record = ShownRun(
        run.pick("id", "round_id", "problem", "language", "submitted_at", "late"),
        practice=practice,
        virtual=run.kind == RunKind.VIRTUAL,
        seconds=int(run.contest_seconds),
        status=Status.PENDING_REJUDGE if awaits_rejudge else verdict or progress,
        verdict=verdict,
        label=verdict and run.label,
        score=score,
        partial=bool(score) and verdict != Verdict.AC,
    )
    if role in JURY:
        record.update(run.pick("machine", "cpu_seconds", "memory_mib", "held"), stale=stale)
        record.update(machine_score=points(run.machine_score) if scored else None)
    if role in CHIEFS:
        record.update(login=run.login, name=name)
    if role in CHIEFS or own:
        record.update(filename=run.filename)
    return record


def progress_topic(judging: int) -> Topic:
    """Touched when a judging's status in `contest.in_flight` changes."""
    return f"progress:{judging}"


def _progress(tx: Tx, run: RunRow, rules: Rules) -> Status:
    """How far grading has come would tell a team whether it compiled, so under review it is not told."""
    if run["judging_state"] != "queued":
        return Status.PENDING
    withheld = (rules.manual_verdict and run.kind == RunKind.OFFICIAL) or run.held or run.late
    if withheld and tx.user.role not in JURY:
        return Status.PENDING
    tx.follow(progress_topic(run["judging_id"]))
    return tx.contest.in_flight.get(run["judging_id"], Status.PENDING)


def points(stored: str | None) -> float | None:
    return None if stored is None else float(_fraction(stored))


_fraction = lru_cache(maxsize=4096)(Fraction)


def board_is_hidden(tx: Tx, round_: Round, *, public: bool) -> bool:
    hidden = round_.settings.hidden_board or round_.settings.feedback.hides_verdicts
    until_the_end = hidden and round_.phase(tx.now) is not Phase.ENDED
    return public and (until_the_end or not round_.has_started(tx.now))


class Audience(NamedTuple):
    """What one audience may know of a round's runs."""

    round_id: int
    letters: dict[int, str]  # by problem id
    frozen_since: float | None
    virtual: bool = False  # whether it is of a virtual team that it is told

    def runs(self, submissions: Group[StoredSubmission], revealed: set[int]) -> Iterator[tuple[int, Run]]:
        """One team's counting runs, with their ids. `revealed` has the problems that the reveal has opened."""
        kinds = (RunKind.OFFICIAL, RunKind.VIRTUAL) if self.virtual else (RunKind.OFFICIAL,)
        for each in submissions:
            if each.round_id == self.round_id and not each.late and each.kind in kinds:
                team, letter, seconds = each.login, self.letters[each.problem_id], each.contest_seconds
                if each.verdict is None or (self._is_frozen(each) and each.problem_id not in revealed):
                    yield each.id, Run(team, letter, seconds, None)
                else:
                    outcome = run_outcome(each.verdict, each.penalty, each.score, each.subtask_scores)
                    yield each.id, Run(team, letter, seconds, *outcome)

    def _is_frozen(self, submission: StoredSubmission) -> bool:
        return self.frozen_since is not None and submission.contest_seconds >= self.frozen_since


def audience_of(tx: Tx, round_: Round, *, public: bool) -> Audience:
    """For the public, runs after the freeze are pending."""
    letters = dict(tx.tuples("SELECT id, letter FROM problems WHERE round_id = ?", round_.id))
    return Audience(round_.id, letters, round_.frozen_since(tx.now) if public else None)


def moment_of(tx: Tx, round_: Round, *, public: bool) -> Moment:
    """How far a replay has come on this round's clock."""
    seconds = round_.clock.elapsed(tx.now) if round_.state == "live" else math.inf
    return Moment(
        seconds if round_.has_started(tx.now) else -1, round_.frozen_since(tx.now) if public else None
    )


def follow_clock(tx: Tx, round_: Round, seconds: float) -> None:
    """Has a view computed again when the round's clock comes to this. Any start, pause or resumption does so too."""
    clock = round_.clock
    if (
        seconds < math.inf
        and round_.state == "live"
        and clock.starts_at is not None
        and clock.paused_at is None
    ):
        tx.is_before(clock.starts_at + clock.paused_seconds + seconds)


def as_they_came(tx: Tx, round_: Round, rows: list[Record]) -> list[Record]:
    """Of a round's answers or news, those that a virtual team's clock has reached."""
    if not round_.virtual_login:
        return rows
    seconds = round_.clock.elapsed(tx.now)
    later = [row.contest_seconds for row in rows if row.contest_seconds > seconds]
    follow_clock(tx, round_, min(later, default=math.inf))
    return [row for row in rows if row.contest_seconds <= seconds]


def revealed_problems(tx: Tx, round_: Round) -> dict[str, set[int]]:
    """By login."""
    revealed = defaultdict(set)
    for login, problem in tx.tuples("SELECT login, problem_id FROM revealed WHERE round_id = ?", round_.id):
        revealed[login].add(problem)
    return revealed


def board_runs(tx: Tx, round_: Round, *, public: bool) -> list[Run]:
    """A round's counting runs in submission order."""
    return list(board_runs_by_id(tx, round_, public=public).values())


def board_runs_by_id(tx: Tx, round_: Round, *, public: bool, virtual: Collection[str] = ()) -> dict[int, Run]:
    """With the `virtual` runs of these teams."""
    audience, revealed = audience_of(tx, round_, public=public), revealed_problems(tx, round_)
    logins = tx.column("SELECT DISTINCT login FROM submissions WHERE round_id = ?", round_.id)
    everyone = tx.find_each("submissions", login=logins)
    numbered = [
        pair
        for login, own in everyone.items()
        for pair in audience._replace(virtual=login in virtual).runs(own, revealed[login])
    ]
    return dict(sorted(numbered, key=itemgetter(0)))


@lru_cache(maxsize=4096)
def run_outcome(
    verdict: str, penalty: bool, score: str, subtask_scores: str | None
) -> tuple[Verdict, bool, Fraction, tuple[Fraction, ...]]:
    """A stored release as the last fields of a Run."""
    return Verdict(verdict), penalty, Fraction(score), tuple(map(Fraction, (subtask_scores or "").split()))
