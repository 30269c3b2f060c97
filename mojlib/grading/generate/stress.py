"""A small input that breaks one source."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mojlib.grading.build import CompileError
from mojlib.grading.generate.search import Counterexample, Search, Suspect, executable_of
from mojlib.grading.generate.workshop import JuryRunner, Workshop
from mojlib.grading.problem import Problem
from mojlib.i18n import N_
from mojlib.rules.refusal import Refused

SHRINKING_SECONDS = 3.0  # it ends once this long has brought nothing smaller,
MIN_TRIES, MAX_TRIES = 20, 300  # in so many commands


def size_of(found: Counterexample) -> int:
    return found.test.input.stat().st_size


def smallest_counterexample(
    search: Search,
    workshop: Workshop,
    seconds: float,
    on_step: Callable[[Counterexample | None], None] = lambda _best: None,
    best: Counterexample | None = None,
) -> Counterexample | None:
    """`best` is one that is known already. `on_step` gets the best so far, from other threads."""
    end = deadline = time.monotonic() + seconds
    fruitless = 0

    def improve(found: Counterexample) -> None:
        nonlocal best, deadline, fruitless
        best, fruitless = found, 0
        deadline = time.monotonic() + SHRINKING_SECONDS
        search.max_bytes = size_of(found) - 1
        search.variations.focus(found.test)

    def is_over() -> bool:
        tries = MIN_TRIES if time.monotonic() > deadline else MAX_TRIES
        return time.monotonic() > end or fruitless > tries or search.max_bytes == 0

    def work(runner: JuryRunner) -> None:
        nonlocal fruitless
        closing = runner.cancelled
        runner = replace(runner, cancelled=lambda: closing() or time.monotonic() > end)
        while not is_over() and not closing():
            found = search.step(runner)
            fruitless += best is not None
            if found and (best is None or size_of(found) < size_of(best)):
                improve(found)
            on_step(best)

    if best:
        improve(best)
    if search.variations:
        workshop.each(search.problem, [work] * workshop.capacity, N_("Inputs tried"))
    return best


def check_compiles(problem: Problem, suspect: Suspect, workshop: Workshop) -> None:
    try:
        workshop.each(problem, [partial(executable_of, suspect=suspect)], N_("Compiling"))
    except CompileError as error:
        raise Refused(
            "compile_error", "{name} does not compile: {output}", name=suspect.filename, output=str(error)
        ) from error


def first_failing_test(search: Search, workshop: Workshop) -> Counterexample | None:
    """Among the problem's own, from the smallest up."""
    found: list[Counterexample] = []

    def examine(index: int, runner: JuryRunner) -> None:
        if not found and (one := search.examine(runner, tests[index])):
            found.append(one)

    tests = sorted(search.problem.tests, key=lambda test: test.input.stat().st_size)
    workshop.each(
        search.problem, [partial(examine, index) for index in range(len(tests))], N_("Running the tests")
    )
    return min(found, key=size_of, default=None)
