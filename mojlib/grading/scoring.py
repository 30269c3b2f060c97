"""From the outcomes of tests to a verdict and a score, in exact arithmetic.

Outcomes may arrive in any order, from several cores. The total is always that of running the tests one by
one and skipping those that can no longer change it.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache

from mojlib.grading.messages import worded
from mojlib.grading.problem import Aggregation, Group, Passes, Problem, Test
from mojlib.grading.scoring_groups import (
    ZERO,
    combine,
    identical_tests,
    is_ignored,
    subtasks,
    with_equal_shares,
    worth_of,
)
from mojlib.i18n import N_
from mojlib.rules.verdicts import Verdict

ROUNDING = Fraction(1, 10_000)  # a jury's program prints floats, which may overshoot a maximum by this much
TO_GRADER = {Verdict.AC: "AC", Verdict.TLE: "TLE", Verdict.RE: "RTE", Verdict.MLE: "RTE"}  # otherwise WA
FROM_GRADER = {verdict.value: verdict for verdict in Verdict} | {"RTE": Verdict.RE}

RunGrader = Callable[[tuple[str, ...], bytes], bytes]
"""Runs the problem's custom grader with these arguments and this input, and gives its output."""


@dataclass(frozen=True)
class Outcome:
    """One test's verdict, with what the checker awarded, if it said: points, or a share of the test's."""

    verdict: Verdict
    points: Fraction | None = None
    share: Fraction | None = None


@dataclass(frozen=True)
class PartialResult:
    """How a test or a group stands. Either field is None while it depends on tests that have not run."""

    verdict: Verdict | None
    score: Fraction | None

    @property
    def failed(self) -> bool:
        return self.verdict not in (None, Verdict.AC)


UNKNOWN = PartialResult(None, None)
NOT_RUN = PartialResult(Verdict.WA, ZERO)


@dataclass(frozen=True)
class Total:
    verdict: Verdict
    score: Fraction
    subtask_scores: tuple[Fraction, ...]
    first_failure: Test | None  # the test that gives the verdict
    counted: frozenset[str]  # the tests that a one-by-one run would have run
    message: str = ""  # on JE, if the fault lies in the scores


class Scorecard:
    """Says which tests are worth running, takes their outcomes, and adds them up."""

    def __init__(
        self,
        problem: Problem,
        partial_scores: bool,
        run_grader: RunGrader = lambda _arguments, _listing: b"",
        accept_presentation: bool = False,
    ) -> None:
        self.problem = problem if problem.scoring else with_equal_shares(problem)
        self.partial_scores = partial_scores
        self.accept_presentation = accept_presentation
        self.tests = {test.name: test for test in self.problem.tests}
        self.run_as = identical_tests(problem)
        self.outcomes: dict[str, Outcome] = {}
        self.run_grader = cache(run_grader)  # each walk over the groups asks again
        self._wanted: dict[str, Test] | None = None
        self._runs_all = partial_scores and not _may_skip(self.problem.scoring or "")

    def wanted(self) -> Iterator[Test]:
        """In order, the tests that have no outcome and may still matter. Identical tests come once."""
        if self._wanted is None:
            self._wanted = self._walk().wanted
        return iter(tuple(self._wanted.values()))

    def record(self, test: Test, outcome: Outcome) -> None:
        name = self.run_as[test.name].name
        self.outcomes[name] = outcome
        plain_pass = outcome == Outcome(Verdict.AC) and not self.problem.custom_grader
        if self._wanted is not None and (
            plain_pass or (self._runs_all and outcome.verdict is not Verdict.JE)
        ):
            self._wanted.pop(name, None)  # it skips nothing, so the groups need not be walked again
        else:
            self._wanted = None

    def total(self) -> Total:
        """Call it once nothing is wanted."""
        walk = self._walk()
        counted, score = frozenset(walk.counted), walk.root.score or ZERO
        if walk.fault is not None:
            return Total(Verdict.JE, ZERO, (), walk.faulty_test, counted, walk.fault)
        scores = tuple(walk.groups.get(group.name, NOT_RUN).score or ZERO for group in subtasks(self.problem))
        if walk.root.verdict is Verdict.AC and (self.problem.open_ended or score >= self.problem.points):
            return Total(Verdict.AC, score, scores, None, counted)
        verdicts = {walk.root.verdict, *(verdict for _test, verdict in walk.failures)}
        if walk.root.failed and not verdicts.isdisjoint(self.problem.scoreless_verdicts):
            score, scores = ZERO, (ZERO,) * len(scores)
        if walk.failures:
            test, verdict = walk.failures[0]
            return Total(verdict, score, scores, test, counted)
        verdict = walk.root.verdict if walk.root.verdict and walk.root.failed else Verdict.WA
        return Total(verdict, score, scores, walk.first_short, counted)

    def _walk(self) -> "_Walk":
        assert self.problem.scoring
        walk = _Walk(self)
        walk.root = walk.group(self.problem.scoring, _Stakes(costs_points=not self.problem.open_ended))
        return walk


@dataclass(frozen=True)
class _Stakes:
    """What a failure at some place in the tree does to the whole."""

    counts: bool = True
    rejects: bool = True
    costs_points: bool = True

    def inside(self, group: Group) -> "_Stakes":
        plain = not group.ignored and group.aggregation is not Aggregation.CUSTOM
        return _Stakes(
            counts=self.counts and not group.ignored,
            rejects=self.rejects and plain and group.passes is Passes.IF_ALL,
            costs_points=self.costs_points and plain and group.aggregation is not Aggregation.MAX,
        )


@dataclass
class _Walk:
    """One pass over the groups in order, with the outcomes known so far."""

    card: Scorecard
    root: PartialResult = UNKNOWN
    groups: dict[str, PartialResult] = field(default_factory=dict)
    wanted: dict[str, Test] = field(default_factory=dict)
    counted: set[str] = field(default_factory=set)
    failures: list[tuple[Test, Verdict]] = field(default_factory=list)
    first_short: Test | None = None  # passed, with less than its points
    halted: bool = False
    fault: str | None = None
    faulty_test: Test | None = None

    def group(self, group: Group, stakes: _Stakes) -> PartialResult:
        if any(self.groups.get(name, NOT_RUN).failed for name in group.requires):
            mark = NOT_RUN
        else:
            stakes = stakes.inside(group)
            mark = self._aggregate(group, self._members(group, stakes))
        if group.points is not None and mark.score is not None and mark.score > group.points:
            if stakes.counts and mark.score > group.points + ROUNDING:
                sentence = N_("Group {group} scored {score:g}, above its maximum of {most:g}.")
                self._blame(
                    worded(sentence, group=group.name, score=float(mark.score), most=float(group.points))
                )
            mark = PartialResult(mark.verdict, group.points)
        self.groups[group.name] = mark
        return mark

    def _members(self, group: Group, stakes: _Stakes) -> list[PartialResult]:
        marks = []
        for member in group.members:
            if self.halted:
                mark = NOT_RUN
            elif isinstance(member, Group):
                mark = self.group(member, stakes)
            else:
                mark = self._test(self.card.tests[member], stakes)
            if not is_ignored(member):
                marks.append(mark)
                if mark.failed and _settles(group, mark):
                    break
        return marks

    def _test(self, test: Test, stakes: _Stakes) -> PartialResult:
        run = self.card.run_as[test.name]
        outcome = self.card.outcomes.get(run.name)
        if outcome is None:
            self.wanted[run.name] = run
            return UNKNOWN
        self.counted.add(run.name)
        if outcome.verdict is Verdict.JE:
            return self._blame("", run)

        score, worth = _earned(test, outcome, self.card.problem.open_ended), worth_of(test)
        if stakes.counts and not self.card.problem.open_ended and not _in_range(test, outcome, score):
            sentence = N_("The checker gave {score:g} points on test {test}, which is worth {most:g}.")
            return self._blame(worded(sentence, score=float(score), test=test.name, most=float(worth)), run)

        verdict = outcome.verdict
        if verdict is Verdict.PE and self.card.accept_presentation:
            verdict, score = Verdict.AC, test.points
        if verdict is not Verdict.AC and stakes.counts:
            self.failures.append((run, verdict))
            decisive = stakes.rejects or (stakes.costs_points and score < test.points)
            self.halted = decisive and not self.card.partial_scores
        elif score < worth and stakes.counts:
            self.first_short = self.first_short or run
        return PartialResult(verdict, score)

    def _aggregate(self, group: Group, marks: list[PartialResult]) -> PartialResult:
        scores = [mark.score for mark in marks if mark.score is not None]
        complete = len(scores) == len(marks)
        if group.aggregation is Aggregation.CUSTOM:
            return self._ask_grader(group, marks) if complete else UNKNOWN
        verdict = _verdict(group.passes, marks)
        if not complete:
            return PartialResult(verdict, None)
        if group.aggregation is Aggregation.ALL_OR_NOTHING:
            return PartialResult(
                verdict, ZERO if any(mark.failed for mark in marks) else group.points or ZERO
            )
        if group.aggregation is Aggregation.PRODUCT and (points := group.points):
            return PartialResult(verdict, points * math.prod(score / points for score in scores))
        return PartialResult(verdict, combine(group.aggregation, scores))

    def _ask_grader(self, group: Group, marks: list[PartialResult]) -> PartialResult:
        if self.halted:
            return NOT_RUN
        listing = "".join(
            f"{TO_GRADER.get(mark.verdict or Verdict.WA, 'WA')} {float(mark.score or 0)}\n" for mark in marks
        )
        reply = self.card.run_grader(group.grader_arguments, listing.encode()).decode(errors="replace")
        try:
            word, number = reply.split()
            mark = PartialResult(FROM_GRADER[word], Fraction(str(float(number))))
        except (ValueError, KeyError):
            mark = PartialResult(Verdict.JE, ZERO)
        if mark.verdict is Verdict.JE:
            sentence = N_("The custom grader gave no verdict and score for group {group}: {reply}")
            return self._blame(worded(sentence, group=group.name, reply=repr(reply[:200])))
        return mark

    def _blame(self, message: str, test: Test | None = None) -> PartialResult:
        """The jury is at fault, which ends the run."""
        if self.fault is None:
            self.fault, self.faulty_test = message, test
        self.halted = True
        return PartialResult(Verdict.JE, ZERO)


def _earned(test: Test, outcome: Outcome, open_ended: bool) -> Fraction:
    """What a checker awards on a test that is worth nothing, such as a sample, is left out."""
    if outcome.points is not None and (open_ended or test.points or test.max_points is not None):
        return outcome.points
    if outcome.share is not None and test.points:
        earned = outcome.share * test.points
        return Fraction(math.floor(earned)) if test.whole_points else earned
    return test.points if outcome.verdict is Verdict.AC else test.points_on_failure


def _in_range(test: Test, outcome: Outcome, score: Fraction) -> bool:
    if outcome.points is None and outcome.share is None:
        return True
    return min(ZERO, test.points_on_failure) <= score <= worth_of(test) + ROUNDING


def _may_skip(member: str | Group) -> bool:
    if not isinstance(member, Group):
        return False
    return bool(member.requires) or _settles(member, NOT_RUN) or any(map(_may_skip, member.members))


def _settles(group: Group, failure: PartialResult) -> bool:
    """Whether the members after this failure are not to be run, or could change nothing."""
    if group.stop_at_failure:
        return True
    at_zero = group.aggregation in (Aggregation.MIN, Aggregation.PRODUCT) and failure.score == 0
    return group.passes is not Passes.IF_ANY and (at_zero or group.aggregation is Aggregation.ALL_OR_NOTHING)


def _verdict(passes: Passes, marks: list[PartialResult]) -> Verdict | None:
    verdicts = [mark.verdict for mark in marks]
    if passes is Passes.ALWAYS or (passes is Passes.IF_ANY and Verdict.AC in verdicts):
        return Verdict.AC
    if passes is Passes.IF_ANY and None in verdicts:
        return None
    return next((mark.verdict for mark in marks if mark.failed), None if None in verdicts else Verdict.AC)


def total_if_all_pass(problem: Problem) -> Total:
    card = Scorecard(problem, partial_scores=True)
    for test in card.wanted():
        card.record(test, Outcome(Verdict.AC))
    return card.total()
