"""Checks a problem against its own reference solutions and validators, and finds it a time limit."""

import math
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction
from functools import partial

from mojlib.grading.job import Executor
from mojlib.grading.problem import Problem, Solution
from mojlib.grading.verify.claims import examine, is_too_slow
from mojlib.grading.verify.data import inspect_files, only, probe_checker
from mojlib.grading.verify.report import Diagnostic, Level, ProblemReport, SolutionReport, State, Times
from mojlib.grading.verify.runner import Runner
from mojlib.i18n import _
from mojlib.priority import NICENESS
from mojlib.rules.verdicts import Verdict

MEASURING_SECONDS = 30.0  # what a correct solution may take on a test while there is no limit yet
SECOND_CHANCE = 4.0  # times the limit, to learn what a correct solution that ran out of time needs
TIGHT = 0.75  # of the limit


def verify(
    problem: Problem,
    graders: Executor,
    on_progress: Callable[[ProblemReport], None] | None = None,
    languages: Collection[str] | None = None,
) -> ProblemReport:
    """Waits until all is checked, with at most `graders.capacity` jobs in flight.

    `on_progress` gets the report so far, from other threads, one call at a time. `languages` are those
    that the graders have, if they are not the ones installed on this machine, where generators and
    input validators run.
    """
    return _Verification(problem, Runner(graders, languages), on_progress).run()


def with_time_limit(problem: Problem, graders: Executor, languages: Collection[str] | None = None) -> Problem:
    """The problem with the limit that its correct solutions call for here, if it states none.

    It stays as it is, with `timing.stated` false, if none of them works.
    """
    if problem.timing.stated:
        return problem
    verification = _Verification(problem, Runner(graders, languages), None)
    verification.measure_correct()
    return with_proposal(problem, verification.times())


def with_proposal(problem: Problem, times: Times) -> Problem:
    """The problem under the limits that `verify` proposed. What it fixes for a language stays."""
    if times.proposed is None:
        return problem
    settings = {one.language: one for one in problem.language_settings}
    for language, seconds in times.proposed_by_language.items():
        own = replace(problem.settings_for(language), language=language)
        settings[language] = replace(
            own, cpu_seconds=own.cpu_seconds or seconds * own.time_factor + own.extra_seconds
        )
    return replace(
        problem,
        limits=replace(problem.limits, cpu_seconds=times.proposed),
        language_settings=tuple(settings.values()),
        timing=replace(problem.timing, stated=True),
    )


def _caps_the_limit(solution: Solution) -> bool:
    return is_too_slow(solution) and solution.sets_time_limit


class _Verification:
    def __init__(
        self, problem: Problem, runner: Runner, on_progress: Callable[[ProblemReport], None] | None
    ) -> None:
        self.problem = problem
        self.stated = problem.timing.stated
        self.runner = runner
        self.on_progress = on_progress
        self.lock = threading.Lock()
        self.rows = {one: SolutionReport(one.program.name, one.label) for one in problem.solutions}
        self.measured: dict[Solution, SolutionReport] = {}  # correct solutions that passed, given the time
        self.finishers: dict[Solution, SolutionReport] = {}  # others, on their timed tests
        self.findings = [Diagnostic(Level.WARNING, "note", note) for note in problem.notes]

    def run(self) -> ProblemReport:
        self.findings += inspect_files(self.problem)
        self._check_inputs()
        if not self.stated:
            self.measure_correct()
            self.problem = with_proposal(self.problem, self.times())
        waiting = [solution for solution, row in self.rows.items() if row.state is State.WAITING]
        self._together([self._probe, *(partial(self._examine, one, self.problem) for one in waiting)])
        self.findings += self._timing_findings(self.times())
        return self._report()

    def _check_inputs(self) -> None:
        from mojlib.grading.generate.workshop import Workshop
        from mojlib.grading.grader import physical_cores
        from mojlib.grading.verify.generators import check_generators, check_inputs

        with Workshop(min(self.runner.graders.capacity, physical_cores()), niceness=NICENESS) as workshop:
            self.findings += check_generators(self.problem, self.problem.tests, workshop)
            self.findings += check_inputs(self.problem, workshop, if_unbuilt=Level.ERROR)

    def measure_correct(self) -> None:
        generous = replace(self.problem, limits=replace(self.problem.limits, cpu_seconds=MEASURING_SECONDS))
        setters = [one for one in self.problem.solutions if one.is_correct and one.sets_time_limit]
        others = [one for one in self.problem.solutions if one.timed_tests and one.sets_time_limit]
        self._together(
            [partial(self._examine, solution, generous) for solution in setters]
            + [partial(self._time, solution, generous) for solution in others if not solution.is_correct]
        )

    def _together(self, tasks: Sequence[Callable[[], None]]) -> None:
        threads = ThreadPoolExecutor(max(self.runner.graders.capacity, 1))
        try:
            for future in [threads.submit(task) for task in tasks]:
                future.result()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)  # Ctrl-C must not wait for the rest

    def _probe(self) -> None:
        self.findings += probe_checker(self.problem, self.runner)

    def _time(self, solution: Solution, problem: Problem) -> None:
        """On all its timed tests, whatever it answers. One that runs out of time even now bounds nothing."""
        if not (languages := self.runner.languages_for(solution.program)):
            return
        tests = [test for test in problem.tests if test.name in solution.timed_tests]
        language, seconds = languages[-1], 0.0
        while tests:
            result = self.runner.run(only(problem, tests, stop_at_failure=True), solution.program, language)
            if result.verdict in (Verdict.TLE, Verdict.JE) or not result.tests:
                return
            seconds, ran = max(seconds, result.cpu_seconds), {test.name for test in result.tests}
            tests = [] if result.verdict is Verdict.AC else [test for test in tests if test.name not in ran]
        with self.lock:
            self.finishers[solution] = replace(self.rows[solution], language=language, cpu_seconds=seconds)

    def _examine(self, solution: Solution, problem: Problem) -> None:
        self._show(solution, replace(self.rows[solution], state=State.RUNNING))
        row = timed = examine(problem, solution, self.runner)
        if solution.is_correct and row.verdict is Verdict.TLE and problem.timing.stated:
            timed = examine(problem.slowed(SECOND_CHANCE), solution, self.runner)
            if timed.state is State.AGREES:
                needs = _("With more time it passes, in {seconds:.2f} s.").format(seconds=timed.cpu_seconds)
                row = replace(row, message=f"{row.message} {needs}")
        if solution.is_correct and solution.sets_time_limit and timed.state is State.AGREES:
            with self.lock:
                self.measured[solution] = timed
        self._show(solution, row)

    def _show(self, solution: Solution, row: SolutionReport) -> None:
        with self.lock:
            self.rows[solution] = row
            if self.on_progress:
                self.on_progress(self._report())

    def _report(self) -> ProblemReport:
        problem = self.problem
        names, rows = tuple(test.name for test in problem.tests), tuple(self.rows.values())
        return ProblemReport(
            problem.name, problem.title, names, problem.points, self.times(), rows, tuple(self.findings)
        )

    def times(self) -> Times:
        timing = self.problem.timing
        too_slow = [
            row
            for solution, row in self.rows.items()
            if _caps_the_limit(solution) and row.tests and not self._was_idle(row)
        ]
        fastest = min(too_slow, key=lambda row: row.cpu_seconds, default=None)
        slowest = max(self.measured.values(), key=lambda row: row.cpu_seconds, default=None)
        by_language: dict[str, float] = {}
        for solution, row in (self.measured | self.finishers if self.measured else {}).items():
            for language in self.runner.languages_for(solution.program) if timing.per_language else [""]:
                by_language[language] = max(by_language.get(language, 0.0), self._limit_for(row))
        return Times(
            limit=self.problem.limits.cpu_seconds,
            stated=self.stated,
            slowest_correct=slowest.cpu_seconds if slowest else None,
            slowest_correct_language=slowest.language if slowest else "",
            fastest_too_slow=fastest.cpu_seconds if fastest else None,
            too_slow_was_stopped=fastest is not None and fastest.stopped,
            proposed=min(by_language.values(), default=None),
            proposed_by_language=by_language if timing.per_language else {},
        )

    def _limit_for(self, row: SolutionReport) -> float:
        timing = self.problem.timing
        steps = max(
            1, math.ceil((row.cpu_seconds * timing.factor + timing.extra_seconds) / timing.step_seconds)
        )
        return float(steps * Fraction(str(timing.step_seconds)))

    def _was_idle(self, row: SolutionReport) -> bool:
        """It ran out of time by waiting, which says nothing about the limit."""
        return (
            row.verdict is Verdict.TLE and row.cpu_seconds < self.problem.limits_for(row.language).cpu_seconds
        )

    def _timing_findings(self, times: Times) -> Iterator[Diagnostic]:
        if not any(
            solution.is_correct and row.state is not State.SKIPPED for solution, row in self.rows.items()
        ):
            sentence = _(
                "No correct solution could be run, so nothing confirms the answers or the time limit."
            )
            yield Diagnostic(Level.WARNING, "no_correct_solution", sentence)
        if not times.stated and times.proposed is None:
            sentence = _("It states no time limit and none could be derived; {seconds:g} s stands in.")
            yield Diagnostic(Level.WARNING, "no_time_limit", sentence.format(seconds=times.limit))
        for solution, row in self.rows.items():
            limit = self.problem.limits_for(row.language).cpu_seconds
            figures = {"name": row.name, "seconds": row.cpu_seconds, "limit": limit}
            if row.state is not State.AGREES:
                continue
            if solution in self.measured and times.stated and row.cpu_seconds > TIGHT * limit:
                sentence = _("{name} is correct, and takes {seconds:.2f} s of the {limit:g} s.")
                yield Diagnostic(Level.WARNING, "tight_limit", sentence.format(**figures))
            if _caps_the_limit(solution) and limit < row.cpu_seconds and not row.stopped:
                sentence = _(
                    "{name} is only just too slow: it takes {seconds:.2f} s, and the limit is {limit:g} s."
                )
                yield Diagnostic(Level.WARNING, "narrow_gap", sentence.format(**figures))
