"""Runs a problem's generators, validators and model solutions in the sandbox, on several cores."""

import os
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextvars import copy_context
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from typing import Self, TypeVar

from mojlib.grading import validators
from mojlib.grading.build import CompileError, Executable, build
from mojlib.grading.cache import key_of
from mojlib.grading.endings import describe, quota_for
from mojlib.grading.generate.progress import OnProgress, Progress
from mojlib.grading.grader import physical_cores
from mojlib.grading.jury import Referee
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.grading.languages.sources import Sources, jury_sources, solution_sources, submission_sources
from mojlib.grading.problem import (
    SEED,
    Generation,
    LanguageSettings,
    Limits,
    Problem,
    Program,
    Protocol,
    Test,
)
from mojlib.grading.slot import CHECKER, INTERACTOR, Slot, Workspace
from mojlib.grading.trial import ProgramTrial
from mojlib.grading.validators import KATTIS_VALID, MESSAGE_LETTERS, PORTING_ERROR
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Verdict
from mojlib.sandbox.runs import Content, Files, Report, SandboxError

T = TypeVar("T")
LIMITS = Limits(cpu_seconds=60, memory_mib=2048, output_mib=1024)  # for one run of any of them
JURY = "jury"  # the box that they share
STDOUT = ""  # its name among the files that a generator wrote


class SandboxFailed(Refused):
    """It says nothing about the problem, so it must not become a finding or a note."""


class Workshop:
    """`niceness` is for its own threads, and all that they start."""

    def __init__(
        self, workers: int | None = None, on_progress: OnProgress | None = None, niceness: int = 0
    ) -> None:
        self._on_progress = on_progress or (lambda _progress: None)
        self.capacity = workers or physical_cores()
        self.workspace = Workspace()
        self.cpu_seconds = 0.0  # of all that has run, compilers aside
        self._free: SimpleQueue[Slot] = SimpleQueue()
        for _worker in range(self.capacity):
            self._free.put(Slot(self.workspace))
        self._threads = ThreadPoolExecutor(self.capacity, "workshop", os.nice, (niceness,))
        self._executables: dict[object, Executable | str] = {}  # or what the compiler said
        self._building: dict[object, threading.Lock] = {}
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.workspace.closing.set()
        self._threads.shutdown(cancel_futures=True)
        while not self._free.empty():
            self._free.get().close()

    def each(self, problem: Problem, tasks: Sequence[Callable[["JuryRunner"], T]], stage: str) -> list[T]:
        """They start in order. The first that raises ends the wait."""

        def run(task: Callable[[JuryRunner], T]) -> T:
            slot = self._free.get()
            try:
                return task(JuryRunner(self, slot, problem, self.workspace.closing.is_set))
            except SandboxError as error:
                slot.close()
                raise SandboxFailed(
                    "no_sandbox", "The sandbox failed: {error}. Run mojlib doctor.", error=str(error)
                ) from error
            finally:
                self._free.put(slot)

        futures = [self._threads.submit(copy_context().run, run, task) for task in tasks]
        try:
            if futures:
                self._on_progress(Progress(problem.name, stage, 0, len(futures)))
            for done, future in enumerate(as_completed(futures), 1):
                future.result()
                self._on_progress(Progress(problem.name, stage, done, len(futures)))
        finally:
            for future in futures:
                future.cancel()
        return [future.result() for future in futures]

    def executable(self, key: object, make: Callable[[], Executable]) -> Executable:
        """Each is built once, also if that fails."""
        with self._lock:
            building = self._building.setdefault(key, threading.Lock())
        with building:
            if key not in self._executables:
                try:
                    self._executables[key] = make()
                except CompileError as error:
                    self._executables[key] = str(error)
        if isinstance(built := self._executables[key], str):
            raise CompileError(built)
        return built

    @cached_property
    def empty_file(self) -> Path:
        return self.workspace.cache.store_test_file(b"")

    def count(self, cpu_seconds: float) -> None:
        with self._lock:
            self.cpu_seconds += cpu_seconds


def fingerprint(program: Program) -> str:
    """Equal for programs that do the same."""
    return key_of(program.flags, [(file.name, file.path.read_bytes()) for file in program.files])


def command_key(generation: Generation, of_program: Callable[[Program], str] = fingerprint) -> str:
    """Equal for commands that make the same."""
    programs = generation.generator, Program("", generation.files)
    rest = replace(generation, generator=Program("", ()), files=())
    return key_of("input", *map(of_program, programs), repr(rest))


@dataclass(frozen=True)
class JuryRunner:
    """One core of a workshop, at work on one problem. A program that fails raises `Refused`."""

    workshop: Workshop
    slot: Slot
    problem: Problem
    cancelled: Callable[[], bool]

    def tool(self, program: Program, role: str = JURY) -> Executable:
        return self._built(program, role, _tool_sources)

    def solution(self, program: Program) -> Executable:
        return self._built(program, JURY, solution_sources)

    def _built(
        self, program: Program, role: str, sources: Callable[[Program, Problem], Sources]
    ) -> Executable:
        key = program, role, sources, self.problem.language_settings
        try:
            return self.workshop.executable(
                key, lambda: build(self.slot, sources(program, self.problem), role)
            )
        except CompileError as error:
            raise Refused(
                "jury_program_broken",
                "The jury's program {name} does not compile: {output}",
                name=program.name,
                output=str(error)[: 4 * MESSAGE_LETTERS],
            ) from error

    def referee(self, role: str) -> Referee | None:
        checker = {CHECKER: self.problem.checker, INTERACTOR: self.problem.interactor}[role]
        return Referee(checker, self.tool(checker.program, role)) if checker else None

    def _run(
        self, program: Program, arguments: Sequence[str], files: Files, stdin: Content, limits: Limits
    ) -> Report:
        executable = self.tool(program)
        command = executable.command(quota_for(limits), arguments, files, ("*",), may_fork=True)
        report = executable.installed(self.slot).run(command, stdin, cancelled=self.cancelled)
        self.workshop.count(report.cpu_seconds)
        return report

    def generate(self, generation: Generation, limits: Limits = LIMITS) -> Mapping[str, bytes]:
        """The files that it wrote, by name."""
        files = {file.name: file.path for file in generation.files}
        for attempt in range(generation.tries):
            seed = str((generation.seed + attempt) % 2**31)
            arguments = [argument.replace(SEED, seed) for argument in generation.arguments]
            report = self._run(generation.generator, arguments, files, b"", limits)
            if report.stopped or not report.exit_code:
                break
        if report.stopped or report.exit_code:
            raise Refused(
                "generator_stopped" if report.stopped else "generator_failed",
                "The generator failed in “{command}”. {why}",
                command=generation.command,
                why=_last_words(report, describe(report, limits)),
            )
        written = {name: content for name, content in report.files.items() if name not in files}
        return written | {STDOUT: report.stdout}

    def rejection(self, test: Test, index: int) -> str:
        """What one of the problem's input validators has against a test. Empty if it is valid."""
        program = self.problem.validators[index].program
        if validators.asks_for_python_2(program):
            return self._rejection_in_python_3(test, index)
        if not validators.is_in_a_known_language(program):
            raise Refused("unknown_language", "Its language is not available here.")
        return self._rejection(test, index)

    def _rejection_in_python_3(self, test: Test, index: int) -> str:
        """Much that asks for Python 2 runs there too. It is believed if it passes one of its first two tests."""
        try:
            why = self._rejection(test, index)
        except Refused as refusal:  # it does not compile
            raise _needs_python_2("") from refusal
        own = (each for each in self.problem.tests if each.arguments_for_validator(index) is not None)
        first = islice((each for each in own if each.input.exists()), 2)
        if why and (PORTING_ERROR.search(why) or all(self._rejection(each, index) for each in first)):
            raise _needs_python_2(why)
        return why

    def _rejection(self, test: Test, index: int) -> str:
        validator = self.problem.validators[index]
        if (arguments := test.arguments_for_validator(index)) is None:
            return ""
        arguments = () if validators.is_checktestdata(validator.program) else arguments
        files = {file.name: file.path for file in test.files}
        report = self._run(validator.program, arguments, files, test.input, LIMITS)
        valid = KATTIS_VALID if validator.protocol is Protocol.KATTIS else 0
        if report.stopped or report.exit_code != valid:
            return _last_words(report, describe(report, LIMITS))
        return ""

    def answer(self, test: Test, solution: Program, limits: Limits = LIMITS) -> bytes:
        """What the solution prints or, in a dialogue, what the interactor writes for the checker."""
        problem = self.problem.with_limits(
            limits.cpu_seconds, max(limits.memory_mib, self.problem.limits.memory_mib)
        )
        problem = replace(problem, limits=replace(problem.limits, output_mib=limits.output_mib))
        test = replace(test, answer=self.workshop.empty_file, cpu_seconds=None, memory_mib=None)
        referees = None, self.referee(INTERACTOR)
        trial = ProgramTrial(self.slot, problem, test, *referees, self.cancelled, self.solution(solution))
        run = trial.for_an_answer()
        self.workshop.count(run.report.cpu_seconds if run.report else 0)
        if run.judgement.outcome.verdict is not Verdict.AC:
            raise Refused(
                "model_solution_failed",
                "The model solution {name} failed on test {test}. {why}",
                name=solution.name,
                test=test.name,
                why=_last_words(run.report, run.judgement.message),
            )
        return run.output


def _needs_python_2(why: str) -> Refused:
    return Refused("unknown_language", "It asks for Python 2, and may not work in Python 3. {why}", why=why)


def _tool_sources(program: Program, problem: Problem) -> Sources:
    if not validators.is_checktestdata(program):
        return jury_sources(program, problem)
    source = validators.checktestdata_as_python(program.files[0].path)
    return submission_sources(LANGUAGES["python"], "validator.py", source, LanguageSettings("python"))


def input_among(written: Mapping[str, bytes], generation: Generation) -> bytes:
    """A file that is named by a number may have zeros before it."""
    names = (zeros + generation.input_file for zeros in ("", "0", "00") if generation.input_file)
    content = next((written[name] for name in names if name in written), written[STDOUT] or None)
    if content is None:
        raise Refused(
            "generator_failed", "The generator wrote no test in “{command}”.", command=generation.command
        )
    content = _tidied(content) if generation.tidy else content
    return b"".join((generation.header.encode(), content, generation.footer.encode()))


def _tidied(text: bytes) -> bytes:
    if any(flaw in text for flaw in (b"\r", b"  ", b" \n", b"\n ")):
        text = re.sub(rb"  +", b" ", text.replace(b"\r\n", b"\n"))
        text = text.replace(b" \n", b"\n").replace(b"\n ", b"\n")
    return text.strip(b" \n") + b"\n"


def _last_words(report: Report | None, ending: str) -> str:
    stderr = report.stderr.decode(errors="replace").strip() if report else ""
    last_line = stderr.rpartition("\n")[2]
    return f"{ending} {last_line[:MESSAGE_LETTERS]}".strip()
