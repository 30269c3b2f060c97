"""One submission on one test."""

import hashlib
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property

from mojlib.grading import excerpts
from mojlib.grading.build import CompileError, Executable, build
from mojlib.grading.compare.outputs import Mismatch, compare
from mojlib.grading.dialogue import EXHAUSTED, Party, converse
from mojlib.grading.encodings import alike, for_the_jury, input_as_utf8
from mojlib.grading.endings import fault_of, quota_for
from mojlib.grading.job import Difference, TestResult
from mojlib.grading.jury import Referee
from mojlib.grading.languages.definitions import find_language
from mojlib.grading.languages.sources import solution_sources
from mojlib.grading.messages import worded, wording_of
from mojlib.grading.needs import yardstick
from mojlib.grading.problem import LanguageSettings, Limits, Problem, Test
from mojlib.grading.protocols import ANSWER, INPUT, OUTPUT, Judgement
from mojlib.grading.replay import replay
from mojlib.grading.scoring import Outcome
from mojlib.grading.slot import SUBMISSION, Slot
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Verdict
from mojlib.sandbox.box import Box
from mojlib.sandbox.inside.watch import WALL_FACTOR_WHEN_STARVED
from mojlib.sandbox.runs import Command, Content, Files, Report, SandboxError, Stop

BUSY_INTERACTOR = 0.1  # of the wall time; beyond this, waiting for it is not the submission's idleness
STARVED_INTERACTOR = 0.5  # the same, after the submission was given longer than the interactor may compute
LONG_DIALOGUE = 4  # times what the jury's solution writes, and what it is told
REPLAY_SLOWDOWN = 20  # we are slower to reply than a compiled program is to ask


@dataclass(frozen=True)
class TrialResult:
    outcome: Outcome
    result: TestResult
    difference: Difference | None
    declared_mib: float = 0.0


@dataclass(frozen=True)
class Pass:
    """One run, judged. Only a multi-pass test has several."""

    judgement: Judgement
    report: Report | None = None
    output: bytes = b""
    mismatch: Mismatch | None = None
    answer: bytes | None = None  # as it was compared


@dataclass(frozen=True)
class Trial:
    slot: Slot
    problem: Problem
    test: Test
    checker: Referee | None
    interactor: Referee | None
    cancelled: Callable[[], bool]

    def judge_output(self, output: bytes | None) -> TrialResult:
        """For an answer-only task."""
        if output is None:
            message = worded("No file {name} was handed in.", name=self.test.output_name)
            judged = Pass(Judgement(Outcome(Verdict.WA), message))
        elif len(output) > self.problem.limits.output_mib << 20:
            judged = Pass(Judgement(Outcome(Verdict.OLE)), output=output)
        else:
            judged = self._checked(None, output, self._jury_files(self.test.input))
        return self._result([judged], self.test.input)

    def _jury_files(self, input: Content) -> Files:
        return {INPUT: input, ANSWER: self.test.answer}

    def _checked(self, report: Report | None, output: bytes, files: Files) -> Pass:
        if self.checker:
            output, answer = for_the_jury(self.test, output)
            judgement = self.checker.check(
                self.slot, self.test, {**files, ANSWER: answer}, output, self.cancelled
            )
            return Pass(judgement, report, output)
        answer, comparison = self.test.answer.read_bytes(), self.problem.comparison_for(self.test)
        mismatch = compare(output, answer, comparison)
        if mismatch and (converted := alike(output, answer)) != (output, answer):
            output, answer = converted
            mismatch = compare(output, answer, comparison)
        if mismatch is None:
            return Pass(Judgement(Outcome(Verdict.AC)), report, output if self.test.sample else b"")
        return Pass(Judgement(Outcome(mismatch.verdict), mismatch.message), report, output, mismatch, answer)

    def _result(self, passes: list[Pass], input: Content) -> TrialResult:
        last, reports = passes[-1], [one.report for one in passes if one.report]
        outcome = last.judgement.outcome
        result = TestResult(
            self.test.name,
            outcome.verdict,
            cpu_seconds=max((report.cpu_seconds for report in reports), default=0.0),
            memory_mib=max((report.memory_mib for report in reports), default=0.0),
            message=last.judgement.message,
            wording=wording_of(last.judgement.message),
            points=outcome.points,
            share=outcome.share,
            exit_code=last.report.exit_code if last.report and not last.report.stopped else 0,
        )
        difference = None
        if outcome != Outcome(Verdict.AC) or self.test.sample:
            stderr = last.report.stderr if last.report else b""
            answer = self.test.answer if last.answer is None else last.answer
            difference = excerpts.difference(input, answer, last.output, stderr, last.mismatch)
        if outcome != Outcome(Verdict.AC):
            result = replace(result, output_digest=hashlib.sha256(last.output).hexdigest()[:16])
        return TrialResult(outcome, result, difference, last.report.declared_mib if last.report else 0.0)


@dataclass(frozen=True)
class ProgramTrial(Trial):
    submission: Executable

    @cached_property
    def limits(self) -> Limits:
        return self.problem.limits_for(self.submission.toolchain.language.id, self.test)

    @cached_property
    def _settings(self) -> LanguageSettings:
        return self.problem.settings_for(self.submission.toolchain.language.id)

    def _box(self) -> Box:
        """Who may fork may also chmod, and could leave notes for the next run among its own files."""
        return self.submission.installed(self.slot, afresh=self._settings.forks)

    def run(self, alone: Callable[[], AbstractContextManager[None]]) -> TrialResult:
        """A run that ends just over the limit may have been slowed by others, so it is repeated alone."""
        first, narrowly_over = self._attempt()
        if not narrowly_over or self.cancelled():
            return first
        with alone():
            second, _narrowly_over = self._attempt()
        return replace(second, result=replace(second.result, first_cpu_seconds=first.result.cpu_seconds))

    def for_an_answer(self) -> Pass:
        """One run with nothing to compare it with. In a dialogue, the output is the interactor's file."""
        if not self.interactor:
            return self._batch_pass(self.test.input)
        waiting_seconds = quota_for(self.interactor.checker.limits).wall_seconds
        report, jury_report = self._converse(
            self.interactor, self._jury_files(self.test.input), waiting_seconds
        )
        judgement = self.interactor.judgement(jury_report, self.test)
        fault = None if _rejects(judgement) else self._fault(report)
        return Pass(fault or judgement, report, jury_report.files.get(OUTPUT, b""))

    def _attempt(self) -> tuple[TrialResult, bool]:
        input: Content = self.test.input
        passes = [self._pass(input, {})]
        while self.problem.max_passes > 1 and (next_input := passes[-1].judgement.next_input) is not None:
            if len(passes) == self.problem.max_passes:
                message = worded("The jury's program asked for more than {count} passes.", count=len(passes))
                passes.append(Pass(Judgement(Outcome(Verdict.JE), message)))
            else:
                input = next_input
                passes.append(self._pass(input, passes[-1].judgement.carried))
        judged, report = self._result(passes, input), passes[-1].report
        ended_itself = report is not None and report.stopped is None
        overtime = self.limits.cpu_seconds < judged.result.cpu_seconds <= quota_for(self.limits).cpu_seconds
        return judged, judged.outcome.verdict is Verdict.TLE and ended_itself and overtime

    def _command(self, files: Files, keep: tuple[str, ...] = (), waiting_seconds: float = 0) -> Command:
        settings, quota = self._settings, quota_for(self.limits, waiting_seconds)
        included = (file for file in settings.run_files if not find_language(file.name))  # sources are secret
        files = {**{file.name: file.path for file in (*included, *self.test.files)}, **files}
        return self.submission.command(quota, self.test.arguments, files, keep, may_fork=settings.forks)

    def _fault(self, report: Report) -> Judgement | None:
        fault = fault_of(report, self.limits, self.submission.toolchain.language, self.problem.exit_code)
        return None if fault is None else Judgement(Outcome(fault[0]), fault[1])

    def _pass(self, input: Content, carried: Mapping[str, bytes]) -> Pass:
        jury_files = {**self._jury_files(input), **carried}
        if self.interactor:
            return self._interactive_pass(self.interactor, jury_files)
        run = self._batch_pass(input)
        ended_well = run.judgement.outcome.verdict is Verdict.AC
        return self._checked(run.report, run.output, jury_files) if ended_well else run

    def _batch_pass(self, input: Content) -> Pass:
        """AC says only that it ended well, and left an output."""
        if input is self.test.input and self.submission.toolchain.language.needs_utf8:
            input = input_as_utf8(self.test)
        reads, writes = self.problem.input_file, self.problem.output_file
        command = self._command({reads: input} if reads else {}, (writes,) if writes else ())
        report = self._box().run(command, b"" if reads else input, cancelled=self.cancelled)
        output = report.files.get(writes, b"") if writes else report.stdout
        if fault := self._fault(report):
            return Pass(fault, report, output)
        if writes and writes not in report.files:
            message = worded("It wrote no file {name}.", name=writes)
            return Pass(Judgement(Outcome(Verdict.WA), message), report)
        return Pass(Judgement(Outcome(Verdict.AC)), report, output)

    def _interactive_pass(self, interactor: Referee, files: Files) -> Pass:
        files = {**files, ANSWER: for_the_jury(self.test, b"")[1]}
        longest_wait_seconds = self.limits.cpu_seconds + quota_for(interactor.checker.limits).wall_seconds
        report, jury_report = self._converse(interactor, files, waiting_seconds=self.limits.cpu_seconds)
        if _kept_waiting(report, jury_report, BUSY_INTERACTOR):
            report, jury_report = self._converse(interactor, files, longest_wait_seconds)
            if _kept_waiting(report, jury_report, STARVED_INTERACTOR):
                raise SandboxError("this machine is too busy to give the interactor a core")

        fault, judgement = self._fault(report), interactor.judgement(jury_report, self.test)
        if jury_report.stopped in EXHAUSTED:
            if not self._flooding(report) and report.written_mib:
                if self._asked_too_much(interactor, files, (report, jury_report), longest_wait_seconds):
                    message = worded(
                        "It asked far more than the jury's solution, and the interactor gave out."
                    )
                    return Pass(Judgement(Outcome(Verdict.TLE), message), report)
                waiting_seconds = longest_wait_seconds + REPLAY_SLOWDOWN * self.limits.cpu_seconds
                again = replay(*self._parties(interactor, files, waiting_seconds), self.cancelled)
                report = again if self._flooding(again) else report
            return Pass(self._flooding(report) or judgement, report)
        if fault and (jury_report.stopped is Stop.REQUEST or not _rejects(judgement)):
            return Pass(fault, report)
        if self.checker and judgement.outcome.verdict is Verdict.AC:
            return self._checked(report, judgement.output or jury_report.files.get(OUTPUT, b""), files)
        return Pass(judgement, report)

    def _asked_too_much(
        self, interactor: Referee, files: Files, reports: tuple[Report, Report], waiting_seconds: float
    ) -> bool:
        """Whether the interactor is fast enough for a correct solution, which needs a far shorter dialogue."""
        if not (solution := yardstick(self.problem)):
            return False
        try:
            built = build(self.slot, solution_sources(solution.program, self.problem), SUBMISSION)
        except (CompileError, Refused):  # this machine cannot build it
            return False
        trial = replace(self, submission=built)
        usual = trial._converse(interactor, files, waiting_seconds)
        if trial._fault(usual[0]) or _rejects(interactor.judgement(usual[1], self.test)):
            return False
        return all(
            ours.written_mib > LONG_DIALOGUE * theirs.written_mib
            for ours, theirs in zip(reports, usual, strict=True)
        )

    def _flooding(self, report: Report) -> Judgement | None:
        """The verdict of a submission that broke its own limits too.

        Within them, too many queries look just like an interactor that is too slow, so the chief decides.
        """
        if report.written_mib > self.limits.output_mib:
            return self._fault(replace(report, stopped=Stop.OUTPUT))
        return self._fault(report) if report.stopped is Stop.CPU else None

    def _parties(self, interactor: Referee, files: Files, waiting_seconds: float) -> tuple[Party, Party]:
        command = self._command({}, waiting_seconds=waiting_seconds)
        command = replace(command, output_descriptor=self.test.output_descriptor)
        outlasting_seconds = command.quota.wall_seconds * WALL_FACTOR_WHEN_STARVED
        jury_command = interactor.command(self.test, files, outlasting_seconds, keep=(OUTPUT,))
        return (self._box(), command), (interactor.executable.installed(self.slot), jury_command)

    def _converse(self, interactor: Referee, files: Files, waiting_seconds: float) -> tuple[Report, Report]:
        return converse(
            *self._parties(interactor, files, waiting_seconds),
            ended_well=lambda report: self._fault(report) is None,
            accepts=lambda report: not _rejects(interactor.judgement(report, self.test)),
            cancelled=self.cancelled,
        )


def _kept_waiting(report: Report, jury_report: Report, share: float) -> bool:
    """Whether a submission seemed idle while the interactor was computing, or waiting for a core."""
    was_busy = jury_report.awake_seconds > share * report.wall_seconds
    return report.stopped is Stop.WALL and was_busy and jury_report.stopped is not Stop.CPU


def _rejects(judgement: Judgement) -> bool:
    """Partial credit is no rejection: the submission must still end well to earn it."""
    outcome = judgement.outcome
    return outcome.verdict is not Verdict.AC and not (outcome.points or outcome.share)
