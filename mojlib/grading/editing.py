"""Changes to a problem's tests and judging. Each gives a new Problem whose parts still agree."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count
from pathlib import Path

from mojlib.grading.problem import Aggregation, Checker, Claim, Comparison, Group, Problem, Program, Test
from mojlib.grading.scoring import total_if_all_pass
from mojlib.grading.scoring_groups import groups_in, paying_groups, with_twin, worth_of
from mojlib.rules.refusal import Refused


def find_test(problem: Problem, name: str) -> Test:
    if (test := next((test for test in problem.tests if test.name == name), None)) is None:
        raise Refused("unknown_test", "{title} has no test {test}.", title=problem.title, test=name)
    return test


def free_name(problem: Problem, prefix: str) -> str:
    names = {test.name for test in problem.tests}
    return next(name for number in count(1) if (name := f"{prefix}{number}") not in names)


def find_subtask(problem: Problem, name: str) -> Group | None:
    """By default the last. There is none if the tests share the points equally."""
    found = [group for group in paying_groups(problem) if name in ("", group.name)]
    if name and not found:
        raise Refused("unknown_subtask", "There is no subtask {name}.", name=name)
    return found[-1] if found else None


def last_secret_test(problem: Problem, subtask: Group | None = None) -> Test:
    """A sample may count for nothing, so one is taken only if there is no other test."""
    names = set(subtask.test_names()) if subtask else None
    tests = [test for test in problem.tests if names is None or test.name in names]
    return ([test for test in tests if not test.sample] or tests)[-1]


def with_files(test: Test, input: Path, answer: Path, model_solution: Program | None = None) -> Test:
    """`model_solution` is what makes, or made, that answer."""
    return replace(
        test,
        input=input,
        answer=answer,
        shown_input=None,
        shown_answer=None,
        generation=test.generation if input == test.input else None,
        model_solution=model_solution,
    )


def with_added(
    problem: Problem, test: Test, name: str, sample: bool = False, subtask: Group | None = None
) -> Problem:
    """`test` is one of the problem's, `with_files` of its own. It joins that one's groups, or only the `subtask`."""
    if any(each.name == name for each in problem.tests):
        raise Refused("same_test", "There is a test {test} already. Choose another name.", test=name)
    output_name = test.output_name and f"{Path(name).name}.out"
    added = replace(test, name=name, sample=sample, output_name=output_name, added=True)
    if not (subtask and problem.scoring):
        return _samples_first(with_twin(problem, test.name, added))
    alone = replace(problem, scoring=subtask)
    adds_up = (
        subtask.aggregation is Aggregation.SUM and test.name in subtask.members and test.points and not sample
    )
    shared = _put_back(problem, _with_a_share(alone, added)) if adds_up and test.max_points is None else None
    if shared and _best_score(shared) == _best_score(problem):  # not if its tests earn points elsewhere too
        return shared
    return _put_back(problem, with_twin(alone, test.name, added))


def _with_a_share(problem: Problem, added: Test) -> Problem:
    """The tests whose points its scoring adds up each give some to the new one."""
    assert problem.scoring
    members = problem.scoring.members
    givers = {test.name: test.points for test in problem.tests if test.name in members and test.points}
    part = Fraction(1, len(givers) + 1)
    tests = (
        replace(test, points=test.points * (1 - part)) if test.name in givers else test
        for test in problem.tests
    )
    return replace(
        problem,
        tests=(*tests, replace(added, points=part * sum(givers.values()))),
        scoring=replace(problem.scoring, members=(*members, added.name)),
    )


def _put_back(whole: Problem, part: Problem) -> Problem:
    """`part` is scored by a new version of one of the groups of `whole`."""

    def with_it(group: Group) -> Group:
        if part.scoring and group.name == part.scoring.name:
            return part.scoring
        return replace(
            group, members=tuple(with_it(each) if isinstance(each, Group) else each for each in group.members)
        )

    return replace(part, scoring=whole.scoring and with_it(whole.scoring))


def with_replaced(problem: Problem, test: Test) -> Problem:
    find_test(problem, test.name)
    return replace(problem, tests=tuple(test if each.name == test.name else each for each in problem.tests))


def without_test(problem: Problem, name: str) -> Problem:
    """Where its points were added to those of other tests, these share them."""
    gone, tests = find_test(problem, name), {test.name: test for test in problem.tests if test.name != name}
    if not tests:
        raise Refused("last_test", "A problem needs a test. Add another first.")
    heirs: set[str] = set()
    emptied: set[str] = set()

    def pruned(group: Group) -> Group:
        members = [
            pruned(each) if isinstance(each, Group) else each for each in group.members if each != name
        ]
        members = [each for each in members if isinstance(each, str) or each.members]
        group = replace(
            group, members=tuple(members), requires=tuple(r for r in group.requires if r not in emptied)
        )
        if not members:
            emptied.add(group.name)
        return group

    for group in groups_in(problem.scoring):
        if group.aggregation is Aggregation.SUM and name in group.members:
            heirs.update(other for other, test in tests.items() if test.points and other in group.members)
    for heir in heirs:
        tests[heir] = replace(tests[heir], points=tests[heir].points + gone.points / len(heirs))
    after = replace(problem, tests=tuple(tests.values()), scoring=problem.scoring and pruned(problem.scoring))
    if _best_score(after) != _best_score(problem):
        raise Refused(
            "needed_test", "Without test {test}, no run could get full marks. Regroup first.", test=name
        )
    return with_claims_that_hold(after)


def _best_score(problem: Problem) -> Fraction:
    if problem.open_ended:
        return problem.points
    tests = tuple(replace(test, points=worth_of(test)) for test in problem.tests)
    return total_if_all_pass(replace(problem, tests=tests)).score


def with_claims_that_hold(problem: Problem, regrouped: bool = False) -> Problem:
    """Without what authors said of tests that are gone, or of scores that are now counted in another way."""
    names = {test.name for test in problem.tests}

    def kept(claims: Sequence[Claim]) -> Iterator[Claim]:
        for claim in claims:
            left = tuple(name for name in claim.tests if name in names)
            if (left or not claim.tests) and not (regrouped and claim.speaks_of_score):
                yield replace(claim, tests=left)

    solutions = (
        replace(
            each,
            claims=tuple(kept(each.claims)),
            timed_tests=tuple(name for name in each.timed_tests if name in names),
        )
        for each in problem.solutions
    )
    return replace(problem, solutions=tuple(each for each in solutions if each.claims))


def with_samples(problem: Problem, samples: Sequence[str]) -> Problem:
    chosen = {find_test(problem, name).name for name in samples}
    tests = tuple(replace(test, sample=test.name in chosen) for test in problem.tests)
    return problem if tests == problem.tests else _samples_first(replace(problem, tests=tests))


def _samples_first(problem: Problem) -> Problem:
    """Where there are groups, these give the order."""
    if problem.scoring:
        return problem
    return replace(problem, tests=tuple(sorted(problem.tests, key=lambda test: not test.sample)))


def with_judging(problem: Problem, judging: Comparison | Checker) -> Problem:
    """For every test. A new version of the problem's checker is given the same arguments."""
    if problem.max_passes > 1 or (problem.interactor and isinstance(judging, Comparison)):
        raise Refused("own_judging", "This problem's own programs judge it. Change them in its package.")
    checker = judging if isinstance(judging, Checker) else None
    same_kind = checker and problem.checker and checker.protocol is problem.checker.protocol
    if checker and problem.checker:
        checker = replace(checker, limits=problem.checker.limits)
    tests = (
        replace(
            test,
            comparison=None,
            checker_arguments=test.checker_arguments if same_kind or problem.interactor else (),
        )
        for test in problem.tests
    )
    comparison = judging if isinstance(judging, Comparison) else problem.comparison
    return replace(problem, tests=tuple(tests), checker=checker, comparison=comparison)
