"""What a problem's tests and groups are worth, before anything has run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from mojlib.grading.problem import Aggregation, Group, Problem, Test

ZERO = Fraction(0)


def subtasks(problem: Problem) -> tuple[Group, ...]:
    """The groups whose scores add up to the problem's; empty if it has no such parts."""
    found = paying_groups(problem)
    return found if len(found) > 1 else ()


def paying_groups(problem: Problem) -> tuple[Group, ...]:
    """Its subtasks, or the one group that earns all its points. There are none if the tests share them equally."""
    tests = {test.name: test for test in problem.tests}

    def parts(group: Group) -> Iterator[Group]:
        inner = [member for member in group.members if isinstance(member, Group)]
        if group.aggregation is Aggregation.SUM and len(inner) == len(group.members):
            for member in inner:
                if not member.ignored:
                    yield from parts(member)
        elif problem.open_ended or full_marks(group, tests):
            yield group

    return tuple(parts(problem.scoring)) if problem.scoring else ()


def groups_in(group: Group | None) -> Iterator[Group]:
    if group:
        yield group
        for member in group.members:
            yield from groups_in(member if isinstance(member, Group) else None)


def full_marks(group: Group, tests: dict[str, Test]) -> Fraction:
    if group.points is not None:
        return group.points
    scores = [
        full_marks(member, tests) if isinstance(member, Group) else worth_of(tests[member])
        for member in group.members
        if not is_ignored(member)
    ]
    return combine(group.aggregation, scores)


def worth_of(test: Test) -> Fraction:
    return test.points if test.max_points is None else test.max_points


def is_ignored(member: str | Group) -> bool:
    return isinstance(member, Group) and member.ignored


def combine(aggregation: Aggregation, scores: Sequence[Fraction]) -> Fraction:
    match aggregation:
        case Aggregation.MIN:
            return min(scores, default=ZERO)
        case Aggregation.MAX:
            return max(scores, default=ZERO)
        case Aggregation.MEAN:
            return sum(scores, ZERO) / max(len(scores), 1)
        case _:
            return sum(scores, ZERO)


def with_equal_shares(problem: Problem) -> Problem:
    paying = {test.name for test in problem.tests if not test.sample} or {test.name for test in problem.tests}
    share = problem.points / max(len(paying), 1)
    tests = tuple(replace(test, points=share if test.name in paying else ZERO) for test in problem.tests)
    return replace(problem, tests=tests, scoring=Group("", tuple(test.name for test in tests)))


def with_twin(problem: Problem, name: str, twin: Test) -> Problem:
    """With one more test, which a run must pass to earn what the named one is worth. Full marks stay the same."""

    def joined(group: Group) -> Group:
        members: list[str | Group] = []
        for member in group.members:
            if member != name:
                members.append(joined(member) if isinstance(member, Group) else member)
            elif group.aggregation in (Aggregation.MIN, Aggregation.ALL_OR_NOTHING, Aggregation.PRODUCT):
                members += [name, twin.name]
            else:
                members.append(Group(f"{group.name}/{name}".lstrip("/"), (name, twin.name), Aggregation.MIN))
        return replace(group, members=tuple(members))

    return replace(problem, tests=(*problem.tests, twin), scoring=problem.scoring and joined(problem.scoring))


def essence(test: Test) -> tuple[object, ...]:
    """All of a test that bears on how a program fares."""
    run = (test.input, test.arguments, test.files, test.cpu_seconds, test.memory_mib, test.output_name)
    return (*run, test.answer, test.comparison, test.checker_arguments)


def identical_tests(problem: Problem) -> dict[str, Test]:
    """For each test's name, the first test on which any program fares the same."""
    first: dict[tuple[object, ...], Test] = {}
    return {test.name: first.setdefault(essence(test), test) for test in problem.tests}
