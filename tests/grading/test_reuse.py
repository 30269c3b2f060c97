"""Keeping results gives what grading afresh gives."""

import random
from dataclasses import replace
from fractions import Fraction

import pytest

from mojlib.grading.problem import Comparison, Group, Limits, Mode, Protocol
from mojlib.grading.reuse import ProblemChange
from tests.grading import kit

ECHO = '#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d %d\\n", n, n); return n == 0; }\n'
ANSWERS = {"AC": "{0} {0}\n", "PE": "{0}\n{0}\n", "WA": "other\n"}


@pytest.fixture
def version(tmp_path):
    """From each test's input and the verdict that `ECHO` is to get on it. It crashes on 0."""
    template = kit.problem(tmp_path)

    def stored(text):
        return kit.file(tmp_path, text.encode().hex(), text).path

    def version(cases, **fields):
        tests = (
            replace(
                template.tests[0],
                name=str(name),
                input=stored(f"{n}\n"),
                answer=stored(ANSWERS[verdict].format(n)),
            )
            for name, (n, verdict) in enumerate(cases, 1)
        )
        return replace(template, tests=tuple(tests), **fields)

    return version


def graded(grader, problem, **fields):
    return grader.submit(kit.job(problem, ECHO, "source.c", **fields)).result()


def worth(problem, points):
    """Of a problem with one test."""
    [test], points = problem.tests, Fraction(points)
    return replace(
        problem, points=points, tests=(replace(test, points=points),), scoring=Group("", (test.name,))
    )


def untimed(result):
    return replace(
        result, tests=[replace(each, cpu_seconds=0, memory_mib=0, kept=False) for each in result.tests]
    )


def test_any_change_of_tests_gives_the_result_of_a_full_run(grader, version):
    chance, kept_in_all = random.Random(21), 0

    def case():
        return chance.randrange(9), chance.choice(["AC", "AC", "AC", "PE", "WA"])

    def rules():
        return {"partial_scores": chance.random() < 0.6, "accept_presentation": chance.random() < 0.5}

    for _ in range(25):
        cases = [case() for _ in range(5)]
        changed = [each for each in cases if chance.random() < 0.8]
        changed.insert(chance.randint(0, len(changed)), case())
        before, after, now = version(cases), version(changed), rules()
        kept = ProblemChange(before, after).kept(graded(grader, before, **rules()))
        result = graded(grader, after, kept=kept, **now)
        assert untimed(result) == untimed(graded(grader, after, **now))
        kept_in_all += sum(each.kept for each in result.tests)
    assert kept_in_all > 25


def test_a_kept_result_does_not_flip_even_when_it_is_run_for_its_excerpts(grader, version):
    before, after = version([(1, "WA"), (2, "AC")]), version([(1, "AC"), (2, "AC")])
    earlier = graded(grader, before, partial_scores=True)
    slow = replace(earlier.tests[1], verdict=type(earlier.verdict).TLE, cpu_seconds=1.2)
    kept = ProblemChange(before, after).kept(replace(earlier, tests=(earlier.tests[0], slow)))
    result = graded(grader, after, partial_scores=True, kept=kept)
    assert [(each.verdict, each.kept) for each in result.tests] == [("AC", False), ("TLE", True)]
    assert (result.verdict, result.cpu_seconds, result.difference) == ("TLE", 1.2, None)


def test_nothing_is_kept_under_other_limits_or_another_checker(grader, version, tmp_path):
    before = version([(1, "AC")])
    earlier = graded(grader, before)
    for change in (
        {"limits": Limits(cpu_seconds=2)},
        {"comparison": Comparison(Mode.EXACT)},
        {"checker": kit.referee(tmp_path, Protocol.KATTIS, "exit(42)")},
        {"tests": (replace(before.tests[0], memory_mib=8),)},
    ):
        assert ProblemChange(before, replace(before, **change)).kept(earlier) is None
    worth_more = ProblemChange(before, worth(before, 200))
    assert worth_more.kept(earlier)
    assert worth_more.kept(replace(earlier, tests=(replace(earlier.tests[0], points=Fraction(100)),))) is None


def test_an_accept_is_not_kept_if_the_checker_is_told_another_worth(grader, version, tmp_path):
    always_ten = kit.referee(tmp_path, Protocol.LEMON, "import sys; open(sys.argv[5], 'w').write('10')")
    before = worth(version([(1, "AC")], checker=always_ten), 10)
    after, earlier = worth(before, 20), graded(grader, before)
    result = graded(grader, after, kept=ProblemChange(before, after).kept(earlier), partial_scores=True)
    assert (earlier.verdict, result.verdict, result.score) == ("AC", "WA", 10)


def test_a_lone_output_is_not_kept_once_there_are_two_tests(grader, version):
    before, after = (version([(1, "AC"), (2, "AC")][:count], answer_only=True) for count in (1, 2))
    earlier = grader.submit(kit.job(before, "1 1\n")).result()
    assert earlier.verdict == "AC"
    assert ProblemChange(before, after).kept(earlier) is None
