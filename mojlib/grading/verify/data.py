"""Checks of a problem's files and of its checker."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mojlib.grading.job import Result
from mojlib.grading.languages.definitions import SCRIPT
from mojlib.grading.problem import File, Group, Mode, Problem, Test
from mojlib.grading.validators import MESSAGE_LETTERS
from mojlib.grading.verify.report import Diagnostic, Level
from mojlib.grading.verify.runner import Runner
from mojlib.i18n import _
from mojlib.rules.verdicts import Verdict
from mojlib.text import BYTE_ORDER_MARKS

NAMED_TESTS = 5


def only(problem: Problem, tests: Sequence[Test], stop_at_failure: bool) -> Problem:
    """These tests in a row, for their verdicts alone."""
    row = Group("", tuple(test.name for test in tests), stop_at_failure=stop_at_failure)
    return replace(problem, tests=tuple(tests), scoring=row, custom_grader=None, open_ended=True)


def complaint(result: Result) -> str:
    """In one short line, what was said about a failure."""
    if result.verdict is Verdict.CE:
        return _one_line(result.compiler_output)[:MESSAGE_LETTERS]
    failure = next((test.message for test in result.tests if test.verdict is not Verdict.AC), "")
    return f"{_one_line(result.message or failure)[:MESSAGE_LETTERS]} {last_words(result)}".strip()


def last_words(result: Result) -> str:
    """The last line that the program wrote to stderr on its first failing test."""
    stderr = result.difference.stderr.decode(errors="replace") if result.difference else ""
    return _one_line(stderr.strip().rpartition("\n")[2])[:MESSAGE_LETTERS]


def _one_line(text: str) -> str:
    return " ".join(text.split())


def listed(names: Sequence[str]) -> str:
    more = len(names) - NAMED_TESTS
    shown = ", ".join(names[:NAMED_TESTS])
    return _("{names} and {count} more").format(names=shown, count=more) if more > 0 else shown


def inspect_files(problem: Problem) -> Iterator[Diagnostic]:
    compared = () if problem.checker or problem.interactor else problem.tests
    if windows := [test.name for test in problem.tests if _has_crlf(test.input)]:
        sentence = _("These inputs have Windows line ends (CR): {tests}. `mojlib normalise` removes them.")
        yield Diagnostic(Level.WARNING, "carriage_returns", sentence.format(tests=listed(windows)))
    if marked := [test.name for test in problem.tests if _has_byte_order_mark(test.input)]:
        sentence = _("These inputs start with a byte order mark: {tests}. `mojlib normalise` removes it.")
        yield Diagnostic(Level.ERROR, "byte_order_mark", sentence.format(tests=listed(marked)))
    if empty := [test.name for test in compared if not test.answer.stat().st_size]:
        sentence = _("These answers are empty: {tests}.")
        yield Diagnostic(Level.WARNING, "empty_answer", sentence.format(tests=listed(empty)))
    exact = (test for test in compared if problem.comparison_for(test).mode is Mode.EXACT)
    if windows := [test.name for test in exact if _has_crlf(test.answer)]:
        sentence = _("These answers have Windows line ends (CR), and are compared exactly: {tests}.")
        yield Diagnostic(Level.ERROR, "answer_has_cr", sentence.format(tests=listed(windows)))
    if not problem.statements:
        yield Diagnostic(Level.WARNING, "no_statement", _("It has no statement."))


def _has_crlf(path: Path) -> bool:
    data = path.read_bytes()
    return b"\r" in data and b"\r\n" in data  # the search for one byte is far faster


def _has_byte_order_mark(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4).startswith(BYTE_ORDER_MARKS)


def probe_checker(problem: Problem, runner: Runner) -> Iterator[Diagnostic]:
    """A checker should accept the samples' outputs as teams see them, and reject an empty output."""
    if not problem.checker or problem.interactor or problem.max_passes > 1:
        return
    plain = replace(problem, input_file="", output_file="", answer_only=False, language_settings=())
    silent = runner.run_source(only(plain, problem.tests, stop_at_failure=True), SCRIPT.id, "silent.sh", b":")
    if silent.verdict is Verdict.JE:
        sentence = _("The checker fails on an empty output, which a team may well print. {why}")
        yield Diagnostic(Level.ERROR, "checker_broken", sentence.format(why=complaint(silent)))
        return
    if silent.verdict is Verdict.AC and not any(test.points == 0 or test.share == 0 for test in silent.tests):
        yield Diagnostic(
            Level.ERROR, "checker_accepts_nothing", _("The checker accepts an empty output on every test.")
        )

    samples = [
        replace(test, files=(File("shown", test.shown_answer or test.answer),))
        for test in problem.tests
        if test.sample
    ]
    if samples:
        shown = runner.run_source(
            only(plain, samples, stop_at_failure=True), SCRIPT.id, "shown.sh", b"cat shown"
        )
        if shown.verdict is not Verdict.AC:
            sentence = _("The checker rejects the output that a sample shows. {why}")
            yield Diagnostic(Level.WARNING, "sample_rejected", sentence.format(why=complaint(shown)))
