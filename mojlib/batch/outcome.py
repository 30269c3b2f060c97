"""The outcome of a run: a ranking, with each test's detail fetched from the ledger when it is wanted."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from mojlib.batch.ledger import Ledger
from mojlib.batch.plan import Column, Plan
from mojlib.batch.players import Player
from mojlib.batch.slips import Slip
from mojlib.formats.tables.sheets import number_text
from mojlib.grading.job import Result, TestResult
from mojlib.grading.problem import Problem
from mojlib.rules.ranks import ranks_by
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Verdict


@dataclass(frozen=True, slots=True)
class Mark:
    """One player on one task, in brief."""

    score: Fraction
    verdict: Verdict | None  # None if no source was where the rules want it
    slips: tuple[Slip, ...]
    notes: tuple[Slip, ...]
    fixed_score: Fraction | None
    source_name: str
    likeness: str  # equal for sources that differ only in white space
    fresh: bool  # graded in this run
    key: str  # in the ledger
    work: str = ""  # the digest of what was handed in
    correction: str = ""  # the reason, if the score is the teacher's

    @property
    def explanation(self) -> str:
        return " ".join(map(str, self.slips + self.notes))

    @property
    def best_score(self) -> Fraction:
        return max(self.score, self.fixed_score or self.score)


@dataclass(frozen=True)
class Standing:
    rank: int
    player: Player
    marks: tuple[Mark, ...]  # one for each column
    day_totals: Mapping[int, Fraction]
    total: Fraction

    @property
    def fixed_total(self) -> Fraction:
        return sum((mark.best_score for mark in self.marks), Fraction(0))


class BatchOutcome:
    def __init__(self, plan: Plan, marks: Mapping[tuple[str, str], Mark], ledger: Ledger) -> None:
        self.plan = plan
        self.marks = marks  # by player's ID and column's label
        self.ledger = ledger

    @cached_property
    def standings(self) -> list[Standing]:
        """Equal totals share a rank."""
        columns = self.plan.columns
        marks = {
            one.id: tuple(self.marks[one.id, each.label] for each in columns) for one in self.plan.players
        }
        totals = {id: sum((mark.score for mark in own), Fraction(0)) for id, own in marks.items()}
        ranks = ranks_by(totals)
        rows = []
        for player in sorted(self.plan.players, key=lambda one: ranks[one.id]):
            by_day: dict[int, Fraction] = defaultdict(Fraction)
            for column, mark in zip(columns, marks[player.id], strict=True):
                by_day[column.day] += mark.score
            rows.append(Standing(ranks[player.id], player, marks[player.id], by_day, totals[player.id]))
        return rows

    def each_mark(self) -> Iterator[tuple[Player, Column, Mark]]:
        for player in self.plan.players:
            for column in self.plan.columns:
                yield player, column, self.marks[player.id, column.label]

    @cached_property
    def identical(self) -> list[tuple[str, list[str]]]:
        """Each task, with IDs whose sources for it are the same but for white space."""
        groups = defaultdict(list)
        for player, column, mark in self.each_mark():
            if mark.likeness:
                groups[column.label, mark.likeness].append(player.id)
        return [(label, ids) for (label, _likeness), ids in groups.items() if len(ids) > 1]

    @property
    def ungraded(self) -> int:
        """How many attempts ended in a judge error."""
        return sum(mark.verdict is Verdict.JE for mark in self.marks.values())

    def result(self, mark: Mark) -> Result | None:
        """The grader's own, with every test."""
        if (attempt := self.ledger.read(mark.key)) is None:
            raise Refused("results_gone", "The cache was emptied after grading. Grade the folder again.")
        return attempt.result


def shown(score: Fraction) -> str:
    return number_text(round(score, 2))


def tests_with_points(problem: Problem, result: Result) -> list[tuple[TestResult, Fraction]]:
    """Inside a subtask, a test's points are the most that it lets the subtask score."""
    worth = {test.name: test.points for test in problem.tests}

    def earned(test: TestResult) -> Fraction:
        if test.points is not None:
            return test.points
        return worth[test.name] * (Fraction(test.verdict is Verdict.AC) if test.share is None else test.share)

    return [(test, earned(test)) for test in result.tests]
