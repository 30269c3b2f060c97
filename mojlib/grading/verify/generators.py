"""What is wrong with a problem's generators, or with its inputs. These checks run on this machine."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import cache, partial

from mojlib.grading.cache import digest_of, key_of
from mojlib.grading.generate.workshop import (
    JuryRunner,
    SandboxFailed,
    Workshop,
    command_key,
    fingerprint,
    input_among,
)
from mojlib.grading.problem import Generation, Problem, Program, Test
from mojlib.grading.verify.data import listed
from mojlib.grading.verify.report import Diagnostic, Level
from mojlib.i18n import N_, _
from mojlib.rules.refusal import Refused


class _Repeat(Enum):
    SAME = auto()
    STALE = auto()  # it makes one thing each time, and the test is another
    VARIES = auto()


def check_generators(problem: Problem, tests: Sequence[Test], workshop: Workshop) -> Iterator[Diagnostic]:
    """Runs the commands of these built tests again, unless they have made the same files twice before."""
    by_command: dict[Generation, list[Test]] = {}
    for test in tests:
        if test.generation:
            by_command.setdefault(replace(test.generation, input_file=""), []).append(test)
    tasks = [partial(_repeat, command, own) for command, own in by_command.items()]
    outcomes = workshop.each(problem, tasks, N_("Checking generators"))
    names: dict[tuple[str, _Repeat], list[str]] = {}
    failures: dict[str, Refused] = {}
    for (command, own), outcome in zip(by_command.items(), outcomes, strict=True):
        if isinstance(outcome, Refused):
            failures.setdefault(command.generator.name, outcome)
        else:
            names.setdefault((command.generator.name, outcome), []).extend(test.name for test in own)
    for failure in failures.values():
        yield Diagnostic(Level.WARNING, "generator_failed", failure.sentence(_))
    for (generator, outcome), own_names in names.items():
        figures = {"name": generator, "tests": listed(own_names)}
        if outcome is _Repeat.VARIES:
            sentence = _(
                "The generator {name} is not deterministic: the same command gave different inputs for {tests}. "
                "Seed it from its arguments."
            )
            yield Diagnostic(Level.ERROR, "generator_not_deterministic", sentence.format(**figures))
        elif outcome is _Repeat.STALE and (generator, _Repeat.VARIES) not in names:
            sentence = _(
                "These tests are not what {name} makes here: {tests}. `mojlib build` makes them again."
            )
            yield Diagnostic(Level.WARNING, "stale_tests", sentence.format(**figures))


def _repeat(command: Generation, tests: list[Test], runner: JuryRunner) -> _Repeat | Refused:
    def inputs() -> list[bytes]:
        written = runner.generate(command)
        return [_plain(input_among(written, test.generation)) for test in tests if test.generation]

    known = runner.slot.workspace.cache
    key = key_of("repeats", command_key(command), [digest_of(test.input) for test in tests])
    if known.load_build(key):
        return _Repeat.SAME
    try:
        _await_another_second(max(test.input.stat().st_mtime for test in tests))
        if (again := inputs()) == [_plain(test.input.read_bytes()) for test in tests]:
            known.store_build(key, True)
            return _Repeat.SAME
        _await_another_second(time.time())
        return _Repeat.STALE if inputs() == again else _Repeat.VARIES
    except Refused as refusal:
        return refusal


def _await_another_second(since: float) -> None:
    """A generator that is seeded from the clock repeats itself within one."""
    if 0 < (seconds := int(since) + 1.01 - time.time()) <= 1.01:
        time.sleep(seconds)


def _plain(text: bytes) -> bytes:
    return text.replace(b"\r\n", b"\n")


def check_inputs(
    problem: Problem, workshop: Workshop, if_unbuilt: Level = Level.WARNING
) -> Iterator[Diagnostic]:
    """Runs the input validators on the tests that they have not passed before."""
    known, of_program = workshop.workspace.cache, cache(fingerprint)

    def rejection(test: Test, index: int, runner: JuryRunner) -> str:
        validator = problem.validators[index]
        programs = map(of_program, (validator.program, Program("", test.files)))
        call = validator.protocol.value, test.arguments_for_validator(index)
        if known.load_build(key := key_of("valid", digest_of(test.input), *programs, call)):
            return ""
        if not (why := runner.rejection(test, index)):
            known.store_build(key, True)
        return why

    for index, validator in enumerate(problem.validators):
        name, tasks = validator.program.name, [partial(rejection, test, index) for test in problem.tests]
        try:
            reasons = workshop.each(problem, tasks, N_("Validating inputs"))
        except SandboxFailed:
            raise
        except Refused as refusal:
            sentence = _("The input validator {name} could not be run. {why}")
            message = sentence.format(name=name, why=refusal.sentence(_))
            if refusal.code == "jury_program_broken":
                yield Diagnostic(if_unbuilt, "validator_broken", message)
            else:
                yield Diagnostic(Level.WARNING, "validator_skipped", message)
            continue
        if rejected := [test.name for test, why in zip(problem.tests, reasons, strict=True) if why]:
            sentence = _("The input validator {name} rejects {tests}. {why}")
            message = sentence.format(name=name, tests=listed(rejected), why=next(filter(None, reasons)))
            yield Diagnostic(Level.ERROR, "invalid_input", message)
