"""The search for a fresh valid input on which a source differs from the model solution."""

import hashlib
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from mojlib.grading.assessment import sources_of
from mojlib.grading.build import CompileError, Executable, build
from mojlib.grading.cache import digest_of
from mojlib.grading.editing import with_files
from mojlib.grading.generate.commands import Command
from mojlib.grading.generate.variation import Change, Variant, Variations
from mojlib.grading.generate.workshop import JuryRunner, input_among
from mojlib.grading.job import Difference, Job, TestResult
from mojlib.grading.problem import Limits, Problem, Program, Test
from mojlib.grading.slot import CHECKER, INTERACTOR, SUBMISSION
from mojlib.grading.trial import ProgramTrial, TrialResult
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Verdict

SLACK = 1.5  # times the time limit, so that a source near it is not blamed for the machine's noise
GENERATOR_LIMITS = {  # a changed command may never end
    Change.SEED: Limits(10, 2048, 128),
    Change.TINY: Limits(0.5, 1024, 16),
    Change.SMALLER: Limits(2, 1024, 128),
    Change.LARGER: Limits(3, 1024, 64),
    Change.MIXED: Limits(2, 1024, 64),
}
KEPT_PROGRAMS = 64  # in memory; the others come from the cache each time
WITNESSES = 3  # other correct solutions, which must pass an edited input too
RIVALS = 3  # outputs that are tried as the answer, when most sources differ
DISSENT = (Verdict.WA, Verdict.PE, Verdict.JE)  # a checker fails when an output is better than the answer


@dataclass(frozen=True)
class Suspect:
    language: str
    filename: str
    source: bytes


@dataclass(frozen=True)
class FailedRun:
    suspect: int  # its place among them
    result: TestResult
    difference: Difference | None


@dataclass(frozen=True)
class Counterexample:
    test: Test  # with the name and settings of the test that it is modelled on
    failures: tuple[FailedRun, ...]
    disputed: bool = False  # most suspects agree against the model solution, and `failures` are theirs


def model_of(problem: Problem, test: Test) -> Program | None:
    return test.model_solution or next((one.program for one in problem.solutions if one.is_correct), None)


def can_be_searched(problem: Problem) -> bool:
    return bool(_variations(problem, Random()))


def _validators_of(problem: Problem, test: Test) -> list[int]:
    return [
        index
        for index, one in enumerate(problem.validators)
        if not one.program.name.endswith(".viva") and test.arguments_for_validator(index) is not None
    ]


def _variations(problem: Problem, random: Random, small_only: bool = False) -> Variations:
    judged = not problem.answer_only and not problem.open_ended
    tests = tuple(test for test in problem.tests if judged and model_of(problem, test))
    validated = tuple(test for test in tests if _validators_of(problem, test))
    usable = replace(problem, tests=validated) if validated else replace(problem, tests=tests, validators=())
    return Variations(usable, random, small_only=small_only)


def _kinds_of_test(problem: Problem) -> list[Test]:
    """One for each way of validating, the last subtask's first. A sample may count for nothing."""
    tests = [test for test in problem.tests if _validators_of(problem, test)] or problem.tests
    secret = [test for test in tests if not test.sample] or tests
    return list({test.validator_arguments: test for test in secret}.values())[::-1]


class Search:
    """Several runners may step at once. The files of what it finds are in `folder`."""

    def __init__(
        self,
        problem: Problem,
        suspects: Sequence[Suspect],
        folder: Path,
        seed: int,
        *,
        max_bytes: int | None = None,
        accept_presentation: bool = False,
    ) -> None:
        self.problem, self.suspects = problem, suspects
        self.max_bytes = max_bytes  # larger inputs are passed over
        self.tried = 0  # fresh valid inputs
        self.cleared: set[int] = set()  # suspects that are no longer tried first: caught already, or unfit
        self.obstacle: Refused | None = None  # why the last try gave no input
        self.variations = _variations(problem, Random(seed), small_only=max_bytes is not None)
        self._folder, self._kinds = folder, _kinds_of_test(problem)
        self._passing = (Verdict.AC, Verdict.PE) if accept_presentation else (Verdict.AC,)
        self._seen = {digest_of(test.input) for test in problem.tests}
        self._lock = threading.Lock()

    def step(self, runner: JuryRunner) -> Counterexample | None:
        """Tries one input."""
        with self._lock:
            variant = self.variations.next(self.max_bytes)
        started, test, found = time.monotonic(), None, None
        try:
            if isinstance(variant.recipe, Command):
                runner.tool(variant.recipe.generation.generator)
                started = time.monotonic()
            if test := self._fresh_test(runner, variant):
                results = self._results(runner, test)
                with self._lock:
                    self.tried += 1
                    self.variations.keep(variant, test, self._strain(results.values()))
                found = self._confirmed(runner, test, results)
                if found and not (found.disputed or test.generation or self._jury_agrees(runner, test)):
                    found = None
        except Refused as refusal:
            self.obstacle = refusal
            with self._lock:
                self.variations.refuse(variant, str(refusal))
        with self._lock:
            self.variations.report(variant, time.monotonic() - started, useful=bool(test))
        if test and not found:
            test.input.unlink(missing_ok=True)
            test.answer.unlink(missing_ok=True)
        return found

    def _strain(self, results: Iterable[TestResult]) -> float:
        limits = self.problem.limits
        shares = (
            one.cpu_seconds / limits.cpu_seconds + one.memory_mib / limits.memory_mib for one in results
        )
        return max(shares, default=0)

    def _fresh_test(self, runner: JuryRunner, variant: Variant) -> Test | None:
        recipe, generation, given = variant.recipe, None, None
        if isinstance(recipe, Command):
            generation = recipe.generation
            written = runner.generate(generation, GENERATOR_LIMITS[variant.strategy.change])
            content = input_among(written, generation)
            given = written.get(generation.answer_file) if generation.answer_file else None
        else:
            content = recipe.content
        digest = hashlib.sha256(content).hexdigest()
        with self._lock:
            if digest in self._seen or len(content) > (self.max_bytes or len(content)):
                return None
            self._seen.add(digest)
        (input := self._folder / digest).write_bytes(content)
        try:
            name = generation.command if generation else recipe.test.name
            like = self._valid_as(runner, recipe.test, input, name)
            test = with_files(like, input, input.with_suffix(".ans"), like.model_solution)
            test = replace(test, generation=generation, sample=False)
            test.answer.write_bytes(self._answer(runner, test) if given is None else given)
        except Refused:
            input.unlink()
            raise
        return test

    def _valid_as(self, runner: JuryRunner, origin: Test, input: Path, name: str) -> Test:
        """The test whose validators accept it: the one that it came from, or else one of another subtask."""
        complaints: dict[tuple[int, tuple[str, ...] | None], str] = {}

        def accepts(like: Test, index: int) -> bool:
            if (call := (index, like.arguments_for_validator(index))) not in complaints:
                complaints[call] = runner.rejection(replace(like, input=input), index)
            return not complaints[call]

        for like in self._kinds if origin.sample else (origin, *self._kinds):
            if all(accepts(like, index) for index in _validators_of(self.problem, like)):
                return like
        (index, _arguments), why = [each for each in complaints.items() if each[1]][-1]
        raise Refused(
            "invalid_input",
            "The input validator {name} rejects {tests}. {why}",
            name=self.problem.validators[index].program.name,
            tests=name,
            why=why,
        )

    def _answer(self, runner: JuryRunner, test: Test) -> bytes:
        """An input on which the model solution is too slow is no fair test."""
        problem, model = self.problem, model_of(self.problem, test)
        if model is None or (not test.model_solution and (problem.interactor or problem.max_passes > 1)):
            return b""
        return runner.answer(
            test, model, replace(problem.limits, cpu_seconds=test.cpu_seconds or problem.limits.cpu_seconds)
        )

    def examine(self, runner: JuryRunner, test: Test) -> Counterexample | None:
        return self._confirmed(runner, test, self._results(runner, test))

    def _results(self, runner: JuryRunner, test: Test) -> dict[int, TestResult]:
        tried = (index for index in range(len(self.suspects)) if index not in self.cleared)
        return {index: judged.result for index in tried if (judged := self._attempt(runner, test, index))}

    def _confirmed(
        self, runner: JuryRunner, test: Test, results: dict[int, TestResult]
    ) -> Counterexample | None:
        """A failure counts if it happens twice, and the model solution passes."""
        passed = {index for index, result in results.items() if result.verdict in self._passing}
        if len(passed) == len(results) or not self._model_passes(runner, test):
            return None
        others = (index for index in range(len(self.suspects)) if index not in passed)
        again = ((index, self._attempt(runner, test, index)) for index in others)
        failures = [
            FailedRun(index, judged.result, judged.difference)
            for index, judged in again
            if judged and judged.result.verdict not in self._passing
        ]
        if runner.cancelled() or not any(failure.suspect in results for failure in failures):
            return None
        if disputed := self._dispute(runner, test, failures):
            return disputed
        broken = tuple(failure for failure in failures if failure.result.verdict is not Verdict.JE)
        return Counterexample(test, broken) if broken and not runner.cancelled() else None

    def _model_passes(self, runner: JuryRunner, test: Test) -> bool:
        model = model_of(self.problem, test)
        return not model or _run(runner, test, runner.solution(model), slack=1).result.verdict is Verdict.AC

    def _jury_agrees(self, runner: JuryRunner, test: Test) -> bool:
        """An edit may break a promise that no validator checks. Correct solutions then tend to part ways."""
        sources, model = {suspect.source for suspect in self.suspects}, model_of(self.problem, test)
        others = (one.program for one in self.problem.solutions if one.is_correct and one.program != model)
        for program in [one for one in others if one.files[0].path.read_bytes() not in sources][:WITNESSES]:
            with suppress(Refused):  # it cannot be built here
                judged = _run(runner, test, runner.solution(program))
                if judged.result.verdict in (Verdict.WA, Verdict.RE, Verdict.JE):
                    return False
        return not runner.cancelled()

    def _dispute(self, runner: JuryRunner, test: Test, failures: list[FailedRun]) -> Counterexample | None:
        dissent = [failure for failure in failures if failure.result.verdict in DISSENT]
        majority = max(len(self.suspects) // 2 + 1, 2)
        if len(dissent) < majority or self.problem.interactor or self.problem.max_passes > 1:
            return None
        rival = replace(test, answer=self._folder / f"{test.input.name}.rival")
        for candidate in dissent[:RIVALS]:
            executable = self._executable(runner, candidate.suspect)
            rival.answer.write_bytes(trial_of(runner, test, executable, SLACK).for_an_answer().output)
            agreeing = tuple(
                one
                for one in dissent
                if self._judged(runner, rival, one.suspect).result.verdict in (Verdict.AC, Verdict.PE)
            )
            if len(agreeing) >= majority:
                return Counterexample(test, agreeing, disputed=True)
        return None

    def _attempt(self, runner: JuryRunner, test: Test, index: int) -> TrialResult | None:
        try:
            return None if runner.cancelled() else self._judged(runner, test, index)
        except CompileError:
            self.cleared.add(index)
            return None

    def _judged(self, runner: JuryRunner, test: Test, index: int) -> TrialResult:
        judged = _run(runner, test, self._executable(runner, index))
        runner.workshop.count(judged.result.cpu_seconds)
        return judged

    def _executable(self, runner: JuryRunner, index: int) -> Executable:
        return executable_of(runner, self.suspects[index], keep=index < KEPT_PROGRAMS)


def executable_of(runner: JuryRunner, suspect: Suspect, *, keep: bool = True) -> Executable:
    """As a submission. Raises `CompileError`."""

    def make() -> Executable:
        job = Job(runner.problem, suspect.language, suspect.filename, suspect.source)
        try:
            return build(runner.slot, sources_of(job), SUBMISSION)
        except Refused as refusal:  # its language is on another machine
            raise CompileError(str(refusal)) from refusal

    return runner.workshop.executable((suspect, runner.problem.language_settings), make) if keep else make()


def trial_of(runner: JuryRunner, test: Test, executable: Executable, slack: float) -> ProgramTrial:
    problem = replace(runner.problem, tests=(test,)).slowed(slack)
    referees = runner.referee(CHECKER), runner.referee(INTERACTOR)
    return ProgramTrial(runner.slot, problem, problem.tests[0], *referees, runner.cancelled, executable)


def _run(runner: JuryRunner, test: Test, executable: Executable, slack: float = SLACK) -> TrialResult:
    return trial_of(runner, test, executable, slack).run(nullcontext)
