from fractions import Fraction
from pathlib import Path

import pytest

from mojlib.grading import problem as model
from mojlib.grading.problem import Aggregation, Group, Problem
from mojlib.grading.scoring import Outcome, Scorecard
from mojlib.grading.scoring_groups import subtasks, with_twin
from mojlib.rules.verdicts import Verdict


def total(problem, failing):
    card = Scorecard(problem, partial_scores=True)
    for test in card.wanted():
        card.record(test, Outcome(Verdict.WA if test.name == failing else Verdict.AC))
    return card.total().verdict, card.total().score


@pytest.mark.parametrize("aggregation", [Aggregation.SUM, Aggregation.ALL_OR_NOTHING, Aggregation.MIN])
def test_failing_an_added_test_costs_what_failing_its_twin_does(aggregation):
    points = Fraction(25 if aggregation is Aggregation.SUM else 50)
    *tests, added = (model.Test(name, Path(name), Path(name), points=points) for name in "abcde")
    groups = tuple(Group(names, tuple(names), aggregation, Fraction(50)) for names in ("ab", "cd"))
    before = Problem("sum", "", tuple(tests), scoring=Group("", groups))
    after = with_twin(before, "c", added)
    assert total(after, "") == ("AC", 100)
    assert total(after, "e") == total(after, "c") == total(before, "c") != ("AC", 100)
    assert [group.name for group in subtasks(after)] == ["ab", "cd"]
