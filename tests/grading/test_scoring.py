from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mojlib.grading import problem as model
from mojlib.grading.problem import Aggregation, Group, Passes, Problem, Program
from mojlib.grading.scoring import Outcome, Scorecard
from mojlib.grading.scoring_groups import full_marks, subtasks
from mojlib.rules.verdicts import Verdict

AC, PE, WA, TLE, JE = (Outcome(Verdict(code)) for code in ("AC", "PE", "WA", "TLE", "JE"))


def case(name, points=0, data=None, **more):
    return model.Test(name, Path(data or name), Path(data or name), points=Fraction(points), **more)


def subtask(name, members, points, **more):
    return Group(name, tuple(members), Aggregation.ALL_OR_NOTHING, Fraction(points), **more)


def problem_of(tests, *groups, **more):
    tests = tuple(case(test) if isinstance(test, str) else test for test in tests)
    return Problem("p", "P", tests, scoring=Group("", groups) if groups else None, **more)


def play(problem, outcomes, partial_scores=True, **options):
    """The total, and the names of the tests that were run, one by one."""
    card, ran = Scorecard(problem, partial_scores, **options), ""
    while test := next(card.wanted(), None):
        ran += test.name
        card.record(test, outcomes.get(test.name, AC))
    return card.total(), ran


def test_tests_share_the_points_exactly_and_samples_earn_none():
    problem = problem_of([case("s", sample=True), *"abc"])
    assert play(problem, {})[0].score == 100
    total, ran = play(problem, {"a": TLE, "b": WA})
    assert (total.verdict, total.score, total.first_failure.name, ran) == (
        "TLE",
        Fraction(100, 3),
        "a",
        "sabc",
    )


def test_without_partial_scores_the_first_failure_ends_the_run():
    total, ran = play(problem_of("abc"), {"b": WA}, partial_scores=False)
    assert (total.verdict, ran) == ("WA", "ab")


def test_three_equal_subtasks_total_exactly_100():
    total, _ran = play(problem_of("abc", *(subtask(name, name, Fraction(100, 3)) for name in "abc")), {})
    assert (total.verdict, total.score, total.subtask_scores) == ("AC", 100, (Fraction(100, 3),) * 3)


def test_a_lost_subtask_and_those_that_need_it_are_skipped():
    groups = subtask("1", "ab", 20), subtask("2", "c", 30, requires=("1",)), subtask("3", "d", 40)
    total, ran = play(problem_of("abcde", *groups, subtask("4", "e", 10, requires=("2",))), {"a": WA})
    assert (total.score, total.subtask_scores, ran) == (40, (0, 0, 40, 0), "ad")


def test_a_test_in_several_groups_runs_once_and_earns_in_each():
    tests = [case("a", 30), case("b", 70, data="a"), case("c", 70)]
    problem = problem_of(tests, Group("1", ("a",), Aggregation.MIN), Group("2", ("b", "c"), Aggregation.MIN))
    total, ran = play(problem, {"a": Outcome(Verdict.AC, share=Fraction(1, 2))})
    assert (total.verdict, total.subtask_scores, total.first_failure.name, ran) == ("WA", (15, 35), "a", "ac")


@pytest.mark.parametrize(("aggregation", "score"), [("sum", 10), ("min", 4), ("max", 6), ("mean", 5)])
def test_aggregations(aggregation, score):
    problem = problem_of([case("a", 10), case("b", 10)], Group("g", ("a", "b"), Aggregation(aggregation)))
    awards = {"a": Outcome(Verdict.AC, Fraction(4)), "b": Outcome(Verdict.AC, Fraction(6))}
    assert play(problem, awards)[0].score == score


@pytest.mark.parametrize("partial_scores", [True, False])
def test_a_sample_that_does_not_count_gives_no_verdict(partial_scores):
    problem = problem_of("sa", Group("sample", ("s",), ignored=True), subtask("secret", "a", 100))
    assert play(problem, {"s": WA}, partial_scores)[0].verdict == "AC"
    assert play(problem, {"s": WA, "a": TLE}, partial_scores)[0].verdict == "TLE"


@pytest.mark.parametrize(
    "outcome",
    [
        Outcome(Verdict.AC, Fraction(100)),
        Outcome(Verdict.AC, Fraction(-1)),
        Outcome(Verdict.AC, share=Fraction(2)),
    ],
)
def test_a_score_outside_a_tests_range_is_the_jurys_fault(outcome):
    total, _ran = play(problem_of([case("a", 5), case("b", 95)], Group("g", ("a", "b"))), {"a": outcome})
    assert (total.verdict, total.score, total.counted) == ("JE", 0, {"a"})
    assert "which is worth 5" in total.message


def test_a_judge_error_wins_over_partial_points():
    assert play(problem_of("abc"), {"a": WA, "b": JE})[0].verdict == "JE"


def test_an_accepted_presentation_error_hides_no_later_fault():
    assert play(problem_of("ab"), {"a": PE}, False, accept_presentation=True)[0].score == 100
    assert play(problem_of("ab"), {"a": PE, "b": WA}, False, accept_presentation=True)[0].verdict == "WA"


def test_with_no_full_marks_any_passing_run_is_accepted():
    problem = problem_of("a", Group("g", ("a",)), open_ended=True)
    total, _ran = play(problem, {"a": Outcome(Verdict.AC, Fraction(12345))})
    assert (total.verdict, total.score) == ("AC", 12345)


CUSTOM = problem_of(
    [case("a", 1), case("b", 1)],
    Group("g", ("a", "b"), Aggregation.CUSTOM, Fraction(100), grader_arguments=("x",)),
    custom_grader=Program("grader", ()),
)


def test_a_custom_grader_is_asked_once_in_the_kattis_protocol():
    asked = []

    def grader(arguments, listing):
        asked.append((arguments, listing))
        return b"AC 62.5\n"

    total, _ran = play(CUSTOM, {"b": Outcome(Verdict.MLE)}, run_grader=grader)
    assert asked == [(("x",), b"AC 1.0\nRTE 0.0\n")]
    assert (total.verdict, total.score) == ("MLE", Fraction(125, 2))


@pytest.mark.parametrize("reply", [b"", b"AC", b"FINE 1", b"AC nan", b"AC 101", b"JE 0", b"AC 1e999999999"])
def test_a_custom_graders_nonsense_is_the_jurys_fault(reply):
    assert play(CUSTOM, {}, run_grader=lambda *_asked: reply)[0].verdict == "JE"


def test_subtasks_are_the_paying_groups_however_deep():
    secret = Group("secret", (subtask("1", "a", 40), subtask("2", "b", 60)))
    problem = problem_of("sab", Group("sample", ("s",)), secret)
    assert [group.name for group in subtasks(problem)] == ["1", "2"]
    assert subtasks(problem_of("a", subtask("only", "a", 100))) == ()


@st.composite
def problems(draw):
    tests = {
        name: case(name, draw(st.integers(0, 3)), draw(st.sampled_from([name, "a"]))) for name in "abcdefg"
    }
    groups = []
    special = (Aggregation.CUSTOM, Aggregation.PRODUCT)  # they need a grader, and members of equal worth
    for name in "1234":
        aggregation = draw(st.sampled_from([one for one in Aggregation if one not in special]))
        group = Group(
            name,
            tuple(draw(st.lists(st.sampled_from(list(tests)), min_size=1, max_size=4, unique=True))),
            aggregation,
            Fraction(5) if aggregation is Aggregation.ALL_OR_NOTHING else None,
            requires=tuple(earlier.name for earlier in groups if draw(st.booleans())),
            stop_at_failure=draw(st.booleans()),
            passes=draw(st.sampled_from(Passes)),
        )
        groups.append(group)
    return problem_of(tests.values(), *groups, points=full_marks(Group("", tuple(groups)), tests))


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(problem=problems(), partial_scores=st.booleans(), data=st.data())
def test_the_order_in_which_outcomes_arrive_changes_nothing(problem, partial_scores, data):
    outcomes = {test.name: data.draw(st.sampled_from([AC, AC, AC, WA, TLE])) for test in problem.tests}
    card = Scorecard(problem, partial_scores)
    while wanted := list(card.wanted()):
        test = data.draw(st.sampled_from(wanted))
        card.record(test, outcomes[test.name])
    total = card.total()
    assert total == play(problem, outcomes, partial_scores)[0]
    assert total.verdict == play(problem, outcomes, not partial_scores)[0].verdict
    assert not total.subtask_scores or sum(total.subtask_scores) == total.score
