"""The one implementation of standings. Each way of scoring is one subclass of `Scoring`."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from fractions import Fraction
from itertools import zip_longest
from typing import ClassVar, NamedTuple

from mojlib.rules.ranks import shared_ranks
from mojlib.rules.verdicts import Verdict

ZERO = Fraction(0)
MAY_BE_ACCEPTED = (None, Verdict.AC)


class Mode(StrEnum):
    ICPC = "icpc"
    POINTS = "points"

    @property
    def rule(self) -> "type[Scoring]":
        return {Mode.ICPC: Icpc, Mode.POINTS: Points}[self]


class Rounding(StrEnum):
    PER_PROBLEM = "per-problem"
    TOTAL = "total"


class Counting(StrEnum):
    """Which of a team's runs give its points on a problem."""

    BEST = "best"
    LAST = "last"
    SUBTASK = "subtask"


class TieBreak(IntEnum):
    """How finely the times of the last accepts are compared. The value is in seconds."""

    SECOND = 1
    MINUTE = 60


class Run(NamedTuple):  # a tuple, since a board is built from tens of thousands
    team: str
    problem: str
    seconds: float
    verdict: Verdict | None  # None while pending, or hidden from this audience
    penalty: bool = False
    score: Fraction = ZERO
    subtask_scores: tuple[Fraction, ...] = ()


class Cell(NamedTuple):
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


@dataclass(frozen=True)
class Scoring(ABC):
    """Code elsewhere asks for one of these properties, and never which rule it has."""

    penalty_minutes: int = 20
    rounding: Rounding = Rounding.PER_PROBLEM
    counting: Counting = Counting.BEST
    tie_break: TieBreak = TieBreak.SECOND

    has_scores: ClassVar[bool]  # runs are graded for partial scores, which are shown and count as a change
    has_penalty: ClassVar[bool]
    totals: ClassVar[tuple[str, ...]]  # the fields of a `Row` that a board shows

    @abstractmethod
    def cell(self, runs: Sequence[Run]) -> Cell:
        """From one team's runs on one problem."""

    @abstractmethod
    def tally(self, cells: dict[str, Cell], contenders: dict[str, Contender]) -> Tally: ...

    @staticmethod
    @abstractmethod
    def worth(solved: int, score: Fraction) -> Fraction:
        """What a run, a cell or a row counts for in the camp's standings."""


class Icpc(Scoring):
    has_scores, has_penalty, totals = False, True, ("solved", "penalty")

    def cell(self, runs: Sequence[Run]) -> Cell:
        return Cell(*_attempts(runs, until_accepted=True), None)

    def tally(self, cells: dict[str, Cell], contenders: dict[str, Contender]) -> Tally:
        times = [cell.solved_seconds for cell in cells.values() if cell.solved_seconds is not None]
        minutes = sum(times) // 60 if self.rounding is Rounding.TOTAL else sum(time // 60 for time in times)
        rejections = sum(cell.rejections for cell in cells.values() if cell.solved_seconds is not None)
        penalty = minutes + rejections * self.penalty_minutes
        last_accept = max(times, default=0) // self.tie_break
        return Tally((-len(times), penalty, last_accept), len(times), penalty, ZERO, cells, contenders)

    @staticmethod
    def worth(solved: int, score: Fraction) -> Fraction:
        return Fraction(solved)


class Points(Scoring):
    has_scores, has_penalty, totals = True, False, ("score",)

    def cell(self, runs: Sequence[Run]) -> Cell:
        attempts = _attempts(runs, until_accepted=self.counting is not Counting.LAST)
        return Cell(*attempts, _points(runs, self.counting))

    def tally(self, cells: dict[str, Cell], contenders: dict[str, Contender]) -> Tally:
        solved = sum(cell.solved_seconds is not None for cell in cells.values())
        score = sum((cell.score for cell in cells.values() if cell.score), ZERO)
        return Tally((-score,), solved, 0, score, cells, contenders)

    @staticmethod
    def worth(solved: int, score: Fraction) -> Fraction:
        return score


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
    best_first = sorted(tallies.items(), key=lambda pair: pair[1].order)
    ranks = shared_ranks((own.order, team in guests) for team, own in best_first)
    for (team, own), rank in zip(best_first, ranks, strict=True):
        cells = own.cells
        if team in firsts:
            cells = cells | {problem: cells[problem]._replace(first=True) for problem in firsts[team]}
        rows.append(Row(team, None if team in guests else rank, own.solved, own.penalty, own.score, cells))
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
        if run.verdict in MAY_BE_ACCEPTED and run.problem not in contenders:
            contenders[run.problem] = Contender(number, run.verdict is not None)
    return scoring.tally({problem: scoring.cell(tries) for problem, tries in attempts.items()}, contenders)


def _attempts(runs: Sequence[Run], *, until_accepted: bool) -> tuple[int, int, int | None]:
    """The rejections, the pending runs, and the time of the accept."""
    rejections = pending = 0
    solved_seconds = None
    for run in runs:
        if run.verdict is None:
            pending += 1
        elif run.verdict is Verdict.AC:
            solved_seconds = int(run.seconds)
            if until_accepted:
                break
        elif run.penalty:
            rejections += 1
            solved_seconds = None
    return rejections, pending, solved_seconds


def _points(runs: Sequence[Run], counting: Counting) -> Fraction | None:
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
