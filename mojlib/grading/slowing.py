"""A problem with more time, to tell a slow solution from one that is near the limit."""

from dataclasses import replace

from mojlib.grading.problem import Problem


def slowed(problem: Problem, factor: float) -> Problem:
    """With every time limit multiplied."""

    def scaled(seconds: float | None) -> float | None:
        return seconds and seconds * factor

    return replace(
        problem,
        limits=replace(problem.limits, cpu_seconds=problem.limits.cpu_seconds * factor),
        tests=tuple(replace(test, cpu_seconds=scaled(test.cpu_seconds)) for test in problem.tests),
        language_settings=tuple(
            replace(one, cpu_seconds=scaled(one.cpu_seconds), extra_seconds=one.extra_seconds * factor)
            for one in problem.language_settings
        ),
    )
