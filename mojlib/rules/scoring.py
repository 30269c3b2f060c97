"""The one implementation of standings, for ICPC and for points."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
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


@dataclass(frozen=True)
class Cell:
    rejections: int  # those that cost a penalty
    pending: int
    solved_seconds: int | None
    score: Fraction | None  # None under ICPC scoring, and until a run counts
    first: bool = False


class Row(NamedTuple):
    team: str
    rank: int | None  # None for a guest
    solved: int
    penalty: int
    score: Fraction
    cells: dict[str, Cell]


class Contender(NamedTuple):
    """For a first solve: a team's first run on a problem that is or may be accepted."""

    number: int
    accepted: bool


class Tally(NamedTuple):
    """All that follows from one team's runs alone."""

    order: tuple[Fraction | int, ...]
    solved: int
    penalty: int
    score: Fraction
    cells: dict[str, Cell]
    contenders: dict[str, Contender]  # by problem


def standings(
    teams: Iterable[str], runs: Sequence[Run], scoring: Scoring, guests: Collection[str] = ()
) -> list[Row]:
    """Best first; equal teams share a rank and keep the order given. `runs` are in submission order."""
    own: dict[str, list[tuple[int, Run]]] = {team: [] for team in teams}
    for number, run in enumerate(runs):
        if run.team in own:
            own[run.team].append((number, run))
    return ranking({team: tally(numbered, scoring) for team, numbered in own.items()}, guests)


def ranking(tallies: Mapping[str, Tally], guests: Collection[str] = ()) -> list[Row]:
    firsts = _first_solves({team: each for team, each in tallies.items() if team not in guests})
    rows = []
    ranks: dict[tuple[Fraction | int, ...], int] = {}
    ranked = 0
    for team, own in sorted(tallies.items(), key=lambda pair: pair[1].order):
        rank, cells = None, own.cells
        if team not in guests:
            ranked += 1
            rank = ranks.setdefault(own.order, ranked)
        if team in firsts:
            cells = cells | {problem: replace(cells[problem], first=True) for problem in firsts[team]}
        rows.append(Row(team, rank, own.solved, own.penalty, own.score, cells))
    return rows


def _first_solves(tallies: Mapping[str, Tally]) -> dict[str, list[str]]:
    """Problems, by team. While the earliest run that may be accepted is pending, nobody is first."""
    earliest: dict[str, tuple[int, bool, str]] = {}
    for team, own in tallies.items():
        for problem, (number, accepted) in own.contenders.items():
            if problem not in earliest or number < earliest[problem][0]:
                earliest[problem] = number, accepted, team
    firsts = defaultdict(list)
    for problem, (_number, accepted, team) in earliest.items():
        if accepted:
            firsts[team].append(problem)
    return firsts


def tally(runs: Iterable[tuple[int, Run]], scoring: Scoring) -> Tally:
    """Of one team's runs, in submission order. Their numbers give that order among all teams."""
    attempts = defaultdict(list)
    contenders: dict[str, Contender] = {}
    for number, run in runs:
        attempts[run.problem].append(run)
        if run.verdict in (None, Verdict.AC):
            contenders.setdefault(run.problem, Contender(number, run.verdict is not None))
    cells = {problem: _cell(tries, scoring) for problem, tries in attempts.items()}
    times = [cell.solved_seconds for cell in cells.values() if cell.solved_seconds is not None]
    if scoring.mode is Mode.POINTS:
        score = sum((cell.score for cell in cells.values() if cell.score), ZERO)
        return Tally((-score,), len(times), 0, score, cells, contenders)
    minutes = sum(times) // 60 if scoring.rounding is Rounding.TOTAL else sum(time // 60 for time in times)
    rejections = sum(cell.rejections for cell in cells.values() if cell.solved_seconds is not None)
    penalty = minutes + rejections * scoring.penalty_minutes
    return Tally((-len(times), penalty, max(times, default=0)), len(times), penalty, ZERO, cells, contenders)


def _cell(runs: list[Run], scoring: Scoring) -> Cell:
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
    return Cell(rejections, pending, solved_seconds, _points(runs, scoring.counting) if by_points else None)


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
