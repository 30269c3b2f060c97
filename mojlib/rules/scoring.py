"""The one implementation of standings, for ICPC and for points."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from itertools import zip_longest
from typing import NamedTuple

from mojlib.rules.verdicts import Verdict

ZERO = Fraction(0)


class Mode(StrEnum):
    ICPC = "icpc"
    POINTS = "points"


class Rounding(StrEnum):
    PER_PROBLEM = "per-problem"
    TOTAL = "total"


class Counting(StrEnum):
    """Which of a team's runs give its points on a problem."""

    BEST = "best"
    LAST = "last"
    SUBTASK = "subtask"


@dataclass(frozen=True)
class Scoring:
    mode: Mode = Mode.ICPC
    penalty_minutes: int = 20
    rounding: Rounding = Rounding.PER_PROBLEM
    counting: Counting = Counting.BEST


class Run(NamedTuple):  # a tuple, since a board is built from tens of thousands
    team: str
    problem: str
    seconds: float
    verdict: Verdict | None  # None while pending, or hidden from this audience
    penalty: bool = False
    score: Fraction = ZERO
    subtask_scores: tuple[Fraction, ...] = ()

    def hidden(self) -> "Run":
        return Run(self.team, self.problem, self.seconds, None)


@dataclass(frozen=True)
class Cell:
    rejections: int  # those that cost a penalty
    pending: int
    solved_seconds: int | None
    score: Fraction | None  # None under ICPC scoring, and until a run counts
    first: bool


@dataclass(frozen=True)
class Row:
    team: str
    rank: int | None  # None for a guest
    solved: int
    penalty: int
    score: Fraction
    cells: dict[str, Cell]


def standings(
    teams: Iterable[str], runs: Sequence[Run], scoring: Scoring, guests: Collection[str] = ()
) -> list[Row]:
    """Best first; equal teams share a rank and keep the order given. `runs` are in submission order."""
    attempts: dict[str, dict[str, list[Run]]] = {team: defaultdict(list) for team in teams}
    first_claimant: dict[str, Run] = {}  # while this run is pending, nobody is first
    for run in runs:
        if run.team in attempts:
            attempts[run.team][run.problem].append(run)
            if run.verdict in (None, Verdict.AC) and run.team not in guests:
                first_claimant.setdefault(run.problem, run)
    firsts = {(run.team, problem) for problem, run in first_claimant.items() if run.verdict}

    totals = []
    for team, problems in attempts.items():
        cells = {name: _cell(tries, scoring, (team, name) in firsts) for name, tries in problems.items()}
        totals.append(_total(team, cells, scoring))
    totals.sort(key=lambda total: total.order)

    rows = []
    ranks: dict[tuple[Fraction | int, ...], int] = {}
    ranked = 0
    for total in totals:
        rank = None
        if total.team not in guests:
            ranked += 1
            rank = ranks.setdefault(total.order, ranked)
        rows.append(Row(total.team, rank, total.solved, total.penalty, total.score, total.cells))
    return rows


class _Total(NamedTuple):
    team: str
    order: tuple[Fraction | int, ...]
    solved: int
    penalty: int
    score: Fraction
    cells: dict[str, Cell]


def _total(team: str, cells: dict[str, Cell], scoring: Scoring) -> _Total:
    times = [cell.solved_seconds for cell in cells.values() if cell.solved_seconds is not None]
    if scoring.mode is Mode.POINTS:
        score = sum((cell.score for cell in cells.values() if cell.score), ZERO)
        return _Total(team, (-score,), len(times), 0, score, cells)
    minutes = sum(times) // 60 if scoring.rounding is Rounding.TOTAL else sum(time // 60 for time in times)
    rejections = sum(cell.rejections for cell in cells.values() if cell.solved_seconds is not None)
    penalty = minutes + rejections * scoring.penalty_minutes
    return _Total(team, (-len(times), penalty, max(times, default=0)), len(times), penalty, ZERO, cells)


def _cell(runs: list[Run], scoring: Scoring, first: bool) -> Cell:
    by_points = scoring.mode is Mode.POINTS
    last_counts = by_points and scoring.counting is Counting.LAST
    rejections = pending = 0
    solved_seconds = None
    for run in runs:
        if run.verdict is None:
            pending += 1
        elif run.verdict is Verdict.AC:
            solved_seconds = int(run.seconds)
            if not last_counts:
                break
        elif run.penalty:
            rejections += 1
            solved_seconds = None
    return Cell(
        rejections, pending, solved_seconds, _points(runs, scoring.counting) if by_points else None, first
    )


def _points(runs: list[Run], counting: Counting) -> Fraction | None:
    """A free verdict that earned nothing, such as CE, never displaces an earlier run."""
    counted = [run for run in runs if run.penalty or run.score or run.verdict is Verdict.AC]
    if not counted:
        return None
    if counting is Counting.LAST:
        return counted[-1].score
    best = max(run.score for run in counted)
    if counting is Counting.BEST:
        return best
    subtasks = zip_longest(*(run.subtask_scores for run in counted), fillvalue=ZERO)
    return max(best, sum(map(max, subtasks), ZERO))
