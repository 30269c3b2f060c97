"""Which of a source's test results still stand once its problem has changed."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from mojlib.grading.job import Result, TestResult
from mojlib.grading.needs import graded_part
from mojlib.grading.problem import Problem, Protocol, Test
from mojlib.grading.scoring_groups import essence, identical_tests
from mojlib.rules.verdicts import Verdict


@dataclass(frozen=True)
class ProblemChange:
    """Both versions' files must be named by their content, as a contest's are."""

    before: Problem
    after: Problem

    @cached_property
    def _unchanged(self) -> dict[str, tuple[Test, Test]]:
        """By a test's old name: itself, and the one that is now run in its place."""
        if _conditions(self.before) != _conditions(self.after):
            return {}
        if self.after.answer_only:  # which test a lone output is meant for depends on how many there are
            return {}
        now = {essence(test): test for test in identical_tests(self.after).values()}
        return {test.name: (test, now[essence(test)]) for test in self.before.tests if essence(test) in now}

    def kept(self, earlier: Result) -> Result | None:
        """For `Job.kept`: with only the tests that stand, under their new names."""
        tests = []
        for result in earlier.tests if earlier.verdict is not Verdict.JE else ():
            if result.name in self._unchanged:
                old, new = self._unchanged[result.name]
                if old.points == new.points or not self._depends_on_worth(result):
                    verdict = Verdict.PE if result.was_presentation else result.verdict
                    tests.append(
                        replace(result, name=new.name, verdict=verdict, was_presentation=False, kept=True)
                    )
        return replace(earlier, tests=tuple(tests)) if tests else None

    def _depends_on_worth(self, result: TestResult) -> bool:
        """Points are weighed against a test's worth. Lemon's checkers are told it, so even their AC may not stand."""
        is_told = any(
            each and each.protocol is Protocol.LEMON for each in (self.after.checker, self.after.interactor)
        )
        return is_told or result.points is not None or result.share is not None


def _conditions(problem: Problem) -> Problem:
    """Without the tests, and how their outcomes add up. Any field that is not named here counts."""
    return replace(
        graded_part(problem),
        name="",
        tests=(),
        points=Fraction(0),
        scoring=None,
        custom_grader=None,
        scoreless_verdicts=(),
    )
