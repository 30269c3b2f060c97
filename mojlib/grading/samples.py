"""Jobs that run a source on a few tests, to show what it does and not to score it."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from mojlib.grading.job import Job
from mojlib.grading.languages.definitions import find_language
from mojlib.grading.problem import Comparison, Group, Mode, Problem, Test


def samples_of(problem: Problem) -> list[Test]:
    return [test for test in problem.tests if test.sample]


def runs_alone(problem: Problem, language: str) -> bool:
    """Whether a program has only its input. If not, what it writes may be the jury's code or secrets."""
    settings = problem.settings_for(language)
    linked = any(find_language(file.name) for file in settings.files)
    return not (problem.interactor or problem.max_passes > 1 or linked or settings.run_files)


def only_on(job: Job, tests: Iterable[Test]) -> Job:
    """The outcomes are the result's `samples`. Its own verdict is AC, unless it is CE or JE."""
    problem = replace(
        job.problem,
        tests=tuple(replace(test, sample=True) for test in tests),
        scoring=Group("", ()),
        points=Fraction(0),
        custom_grader=None,
    )
    return replace(job, problem=problem, shows_samples=True)


def unjudged(job: Job) -> Job:
    """AC then says only that it ended well."""
    tests = tuple(replace(test, comparison=Comparison(Mode.ANYTHING)) for test in job.problem.tests)
    return replace(job, problem=replace(job.problem, tests=tests, checker=None))


def on_own_input(job: Job, content: bytes, folder: Path) -> Job:
    """The test's files are written to `folder`."""
    (input := folder / "input").write_bytes(content)
    (answer := folder / "answer").touch()
    model = next(iter(samples_of(job.problem)), Test("input", input, answer))
    return unjudged(
        only_on(job, [replace(model, input=input, answer=answer, shown_input=None, shown_answer=None)])
    )
