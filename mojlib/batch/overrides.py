"""`batch.yaml`: what a coach sets on top of whatever the folder's format says."""

from dataclasses import replace
from fractions import Fraction

from mojlib.formats.exams.arbiter.comparators import STOCK, stock_comparison
from mojlib.formats.exams.exam import Task
from mojlib.formats.packages.package import Package
from mojlib.formats.packages.settings import Config
from mojlib.grading.problem import Comparison, Group, Mode, Problem, Test
from mojlib.grading.scoring_groups import full_marks
from mojlib.rules.refusal import Refused

FILE = "batch.yaml"
TEST_KEYS = ("time_limit", "memory_limit", "points")
TASK_KEYS = (*TEST_KEYS, "comparator", "stdio", "answer_only", "tests")
COMPARISONS = {"noi": Comparison(), "tokens": Comparison(Mode.TOKENS)}
COMPARATORS = [*COMPARISONS, *STOCK]


def read_overrides(package: Package, tasks: list[str]) -> Config:
    settings = package.yaml(package.folder / FILE)
    _only(settings, (*TASK_KEYS[:-1], "allow_pragmas", "tasks"))
    _only(settings.section("tasks"), tuple(tasks))
    return settings


def overridden(task: Task, everywhere: Config) -> Task:
    own = everywhere.section("tasks").section(task.name)
    _only(own, TASK_KEYS)
    settings = own.over(everywhere)
    problem = task.problem.with_limits(settings.positive("time_limit"), _mib(settings))
    if name := settings.text("comparator"):
        if not (comparison := COMPARISONS.get(name.lower()) or stock_comparison(name)):
            raise settings.invalid("comparator")
        problem = replace(problem, comparison=comparison, checker=None)
    if "answer_only" in settings:
        problem = replace(problem, answer_only=settings.is_on("answer_only"))
    if settings.is_on("stdio"):
        problem = replace(problem, input_file="", output_file="")
    if settings.positive("points") and problem.points:
        factor = (settings.number("points") or 0) / problem.points
        problem = _with_tests(problem, [replace(test, points=test.points * factor) for test in problem.tests])

    by_test = settings.section("tests")
    _only(by_test, tuple(test.name for test in problem.tests))
    problem = _with_tests(problem, [_test(test, by_test.section(test.name)) for test in problem.tests])
    return replace(task, problem=problem)


def _test(test: Test, settings: Config) -> Test:
    _only(settings, TEST_KEYS)
    points = settings.points("points")
    return replace(
        test,
        cpu_seconds=settings.positive("time_limit") or test.cpu_seconds,
        memory_mib=_mib(settings) or test.memory_mib,
        points=test.points if points is None else points,
    )


def _with_tests(problem: Problem, tests: list[Test]) -> Problem:
    """Full marks follow from the tests' points."""
    scoring = problem.scoring or Group("", ())
    points: Fraction = full_marks(scoring, {test.name: test for test in tests})
    return replace(problem, tests=tuple(tests), points=points)


def _mib(settings: Config) -> int | None:
    mib = settings.positive("memory_limit")
    return None if mib is None else max(1, round(mib))


def _only(settings: Config, known: tuple[str, ...]) -> None:
    if unknown := settings.other_than(known):
        raise Refused(
            "bad_setting",
            "In {file}, “{key}” is not known. Choose from: {known}.",
            file=settings.source,
            key=unknown[0],
            known=", ".join(known),
        )
