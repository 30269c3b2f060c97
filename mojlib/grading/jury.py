"""Running the jury's own programs, and blaming them when they fail."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from mojlib.grading.build import Executable
from mojlib.grading.endings import describe, quota_for
from mojlib.grading.messages import joined, worded
from mojlib.grading.problem import Checker, Limits, Test
from mojlib.grading.protocols import (
    ADAPTERS,
    INTERACTOR_ADAPTERS,
    CheckerProtocol,
    Judgement,
    NoAnswer,
    as_message,
)
from mojlib.grading.scoring import Outcome
from mojlib.grading.slot import INTERACTOR, Slot
from mojlib.i18n import N_
from mojlib.rules.verdicts import Verdict
from mojlib.sandbox.runs import Command, Files, Report

GRADER_LIMITS = Limits(cpu_seconds=10, memory_mib=1024)
WRITING_MIB = 256  # a jury's program may copy outputs about


@dataclass(frozen=True)
class Referee:
    """A checker or an interactor, built."""

    checker: Checker
    executable: Executable

    @property
    def _adapter(self) -> CheckerProtocol:
        adapters = INTERACTOR_ADAPTERS if self.executable.role == INTERACTOR else ADAPTERS
        return adapters[self.checker.protocol]

    def command(
        self, test: Test, files: Files, waiting_seconds: float = 0, keep: tuple[str, ...] = ()
    ) -> Command:
        adapter, quota = self._adapter, quota_for(self.checker.limits, waiting_seconds)
        quota = replace(quota, output_mib=max(quota.output_mib, WRITING_MIB))
        arguments = (*adapter.arguments_for(test), *test.checker_arguments)
        command = self.executable.command(
            quota, arguments, {**adapter.files, **files}, adapter.keep + keep, may_fork=True
        )
        return replace(command, argv=(*adapter.launcher, *command.argv))

    def check(
        self, slot: Slot, test: Test, files: Files, output: bytes, cancelled: Callable[[], bool]
    ) -> Judgement:
        on_stdin = self._adapter.output_on_stdin
        command = self.command(test, files if on_stdin else {**files, self._adapter.output_name: output})
        report = self.executable.installed(slot).run(
            command, output if on_stdin else b"", cancelled=cancelled
        )
        return self.judgement(report, test)

    def judgement(self, report: Report, test: Test) -> Judgement:
        try:
            if report.stopped or report.exit_code < 0:
                raise NoAnswer
            return self._adapter.read(report, test)
        except NoAnswer as error:
            sentence = N_("The jury's program {name} failed on test {test}.")
            parts = (
                worded(sentence, name=self.checker.program.name, test=test.name),
                describe(report, self.checker.limits),
                str(error),
                as_message(report.stderr),
            )
            return Judgement(Outcome(Verdict.JE), joined(*parts))


@dataclass
class CustomGrader:
    """What a scorecard calls. Whoever consults the scorecard first lends this its slot."""

    executable: Executable | None = None
    slot: Slot | None = None

    def __call__(self, arguments: tuple[str, ...], listing: bytes) -> bytes:
        if self.executable is None or self.slot is None:
            return b""
        command = self.executable.command(quota_for(GRADER_LIMITS), arguments, {}, (), may_fork=True)
        report = self.executable.installed(self.slot).run(command, listing)
        return b"" if report.stopped or report.exit_code else report.stdout
