"""Subtasks as an organiser writes them, and a problem that is scored by them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from fractions import Fraction
from itertools import groupby

from mojlib.grading.editing import with_claims_that_hold
from mojlib.grading.problem import Aggregation, Group, Problem
from mojlib.grading.scoring_groups import full_marks, paying_groups, with_equal_shares
from mojlib.rules.refusal import Refused

RANGE = ".."
SAMPLES = "(samples)"  # the group of those that are in no subtask
NEAREST = {
    Aggregation.SUM: Aggregation.SUM,
    Aggregation.MEAN: Aggregation.SUM,
    Aggregation.MIN: Aggregation.MIN,
}


@dataclass(frozen=True)
class Subtask:
    name: str
    points: Fraction
    tests: tuple[str, ...]  # names, globs, and ranges such as `3..7`
    aggregation: Aggregation = Aggregation.ALL_OR_NOTHING  # or SUM, or MIN
    requires: tuple[str, ...] = ()


def subtasks_of(problem: Problem) -> list[Subtask]:
    """As `with_subtasks` would take them. A group that has no like there is all or nothing."""
    tests, groups = {test.name: test for test in problem.tests}, paying_groups(problem)
    names = {group.name for group in groups}
    return [
        Subtask(
            group.name,
            full_marks(group, tests),
            tuple(_ranges(problem, set(group.test_names()))),
            NEAREST.get(group.aggregation, Aggregation.ALL_OR_NOTHING),
            tuple(name for name in group.requires if name in names),
        )
        for group in groups
    ]


def _ranges(problem: Problem, names: set[str]) -> Iterator[str]:
    for inside, stretch in groupby((test.name for test in problem.tests), names.__contains__):
        if inside:
            first, *rest = stretch
            yield from [f"{first}{RANGE}{rest[-1]}"] if rest[1:] else [first, *rest]


def _matching(names: list[str], pattern: str) -> list[str]:
    if pattern in names:
        return [pattern]
    first, _sign, last = map(str.strip, pattern.partition(RANGE if RANGE in pattern else "-"))
    in_range = names[names.index(first) : names.index(last) + 1] if {first, last} <= set(names) else []
    if found := in_range or [name for name in names if fnmatchcase(name, pattern)]:
        return found
    raise Refused(
        "unknown_test",
        "No test fits “{pattern}”. Give names, ranges such as 3..7, or patterns such as big*.",
        pattern=pattern,
    )


def with_subtasks(problem: Problem, subtasks: Sequence[Subtask]) -> Problem:
    """In place of its scoring. With none, the tests that are not samples share the points equally."""
    if (
        problem.custom_grader
        or problem.open_ended
        or any(test.max_points is not None for test in problem.tests)
    ):
        raise Refused(
            "own_scoring", "This problem's own programs give its points. Change them in its package."
        )
    problem = with_claims_that_hold(
        problem if problem.scoring else with_equal_shares(problem), regrouped=True
    )
    if not subtasks:
        return replace(problem, scoring=None)
    names = [test.name for test in problem.tests]
    groups: dict[str, Group] = {}
    worth: dict[str, Fraction] = {}
    for subtask in subtasks:
        group = groups[subtask.name] = _group(subtask, names, list(groups))
        each = subtask.points / (len(group.members) if subtask.aggregation is Aggregation.SUM else 1)
        for name in group.test_names() if subtask.aggregation is not Aggregation.ALL_OR_NOTHING else ():
            if worth.setdefault(name, each) != each:
                raise Refused(
                    "two_worths",
                    "Test {test} would have two worths. Make one of its subtasks all or nothing.",
                    test=name,
                )
    grouped = {name for group in groups.values() for name in group.test_names()}
    left = [test for test in problem.tests if test.name not in grouped]
    if secret := [test.name for test in left if not test.sample]:
        raise Refused(
            "ungrouped_test", "Test {test} is in no subtask. Put it in one, or remove it.", test=secret[0]
        )
    if not (points := sum((each.points for each in subtasks), Fraction(0))):
        raise Refused("no_points", "No test of {name} earns points. Give its groups some.", name=problem.name)
    samples = [Group(SAMPLES, tuple(test.name for test in left), Aggregation.ALL_OR_NOTHING, Fraction(0))]
    return replace(
        problem,
        points=points,
        tests=tuple(
            replace(test, points=worth.get(test.name, test.points), whole_points=False)
            for test in problem.tests
        ),
        scoring=Group("", (*(samples if left else ()), *groups.values())),
    )


def _group(subtask: Subtask, names: list[str], earlier: list[str]) -> Group:
    if subtask.name in (*earlier, SAMPLES):
        raise Refused("same_subtask", "Two subtasks are called {name}. Rename one.", name=subtask.name)
    if unknown := [name for name in subtask.requires if name not in earlier]:
        raise Refused(
            "unknown_subtask",
            "No subtask above {name} is called {other}.",
            name=subtask.name,
            other=unknown[0],
        )
    members = dict.fromkeys(name for pattern in subtask.tests for name in _matching(names, pattern))
    return Group(subtask.name, tuple(members), subtask.aggregation, subtask.points, subtask.requires)
