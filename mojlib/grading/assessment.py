"""One job, as tasks that several slots can share: builds, then tests, then the result."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial

from mojlib.grading.build import CompileError, Executable, build
from mojlib.grading.job import Job, OnStatus, Result, SampleRun
from mojlib.grading.jury import CustomGrader, Referee
from mojlib.grading.languages.definitions import LANGUAGES, SCRIPT, Language
from mojlib.grading.languages.sources import Sources, jury_sources, submission_sources
from mojlib.grading.messages import joined, worded, wording_of
from mojlib.grading.problem import Checker, Program, Test
from mojlib.grading.scoring import Outcome, Scorecard
from mojlib.grading.slot import CHECKER, GRADER, INTERACTOR, SUBMISSION, GradingError, Slot
from mojlib.grading.trial import ProgramTrial, Trial, TrialResult
from mojlib.i18n import N_
from mojlib.rules.verdicts import Status, Verdict

Task = Callable[[Slot], None]


def language_of(job: Job) -> Language:
    language = SCRIPT if job.language == SCRIPT.id else LANGUAGES.get(job.language)
    if language is None:
        raise GradingError(worded("This grader knows no language {id}.", id=job.language))
    return language


def sources_of(job: Job) -> Sources:
    settings = job.problem.settings_for(job.language)
    return submission_sources(
        language_of(job), job.filename, job.source, settings, job.problem, job.known_text
    )


class Assessment:
    """`next_task` is called by one thread at a time, and never waits. The tasks run side by side."""

    def __init__(
        self, job: Job, on_status: OnStatus, alone: Callable[[], AbstractContextManager[None]]
    ) -> None:
        self.job = job
        self.problem = job.problem
        self.result: Result | None = None  # once it is set, there are no more tasks
        self._on_status, self._alone = on_status, alone
        self._lock = threading.Lock()
        self._custom_grader = CustomGrader()
        self._card = Scorecard(job.problem, job.partial_scores, self._custom_grader, job.accept_presentation)

        problem = job.problem
        programs = {
            CHECKER: problem.checker.program if problem.checker else None,
            INTERACTOR: problem.interactor.program if problem.interactor else None,
            GRADER: problem.custom_grader,
        }
        self._builds: list[Task] = [self._build_submission]
        self._builds += [partial(self._build_jury, role, one) for role, one in programs.items() if one]
        self._builds_left = len(self._builds)
        self._built: dict[str, Executable] = {}
        self._encoding_note = ""  # how the source was read, unless as UTF-8
        self._warmed: set[Slot] = set()

        self._wanted: Iterator[Test] = iter(())
        self._taken: set[str] = set()
        self._dropped: set[str] = set()  # taken, and no longer worth finishing
        self._judged: dict[str, TrialResult] = {}
        self._samples = [test for test in problem.tests if test.sample and job.shows_samples]
        self._samples_left = iter(self._samples)
        self._sample_runs: dict[str, SampleRun] = {}
        if job.kept:
            self._keep(job.kept)

    def _keep(self, kept: Result) -> None:
        for result in kept.tests:
            outcome = Outcome(result.verdict, result.points, result.share)
            difference = kept.difference if result.output_digest else None
            self._judged[result.name] = TrialResult(outcome, result, difference, kept.declared_mib)
            self._card.record(self._card.tests[result.name], outcome)

    def next_task(self, slot: Slot, others_running: int) -> Task | None:
        if self.result:
            return None
        if self._builds:
            self._warmed.add(slot)
            return self._builds.pop(0)
        if self._builds_left and slot not in self._warmed and len(self._warmed) < len(self.problem.tests):
            self._warmed.add(slot)
            return self._warm_up
        if not self._builds_left and (sample := next(self._samples_left, None)):
            return partial(self._show, sample)
        for test in self._wanted:
            if test.name not in self._taken:
                self._taken.add(test.name)
                return partial(self._try, test)
        return None if others_running else self._conclude

    def _build_submission(self, slot: Slot) -> None:
        self._on_status(Status.COMPILING)
        if not self.problem.tests:
            raise GradingError(worded("The problem has no tests."))
        if (most_kib := self.problem.max_source_kib) and len(self.job.source) > most_kib * 1024:
            raise CompileError(
                worded("The source is above this problem's limit of {kib:g} KiB.", kib=most_kib)
            )
        if not self.problem.answer_only:
            sources, answer = sources_of(self.job), self.problem.tests[-1].answer
            if slot.workspace.view(slot.workspace.toolchain(sources.language)).shows(answer):
                sentence = N_(
                    "Programs could read {path}, as it lies among the system's tools. Move it elsewhere."
                )
                raise GradingError(worded(sentence, path=answer))
            if not sources.encoding.startswith("utf-8"):
                self._encoding_note = worded(
                    "The source was read as {encoding}.", encoding=sources.encoding.upper()
                )
            try:
                self._built[SUBMISSION] = build(slot, sources, SUBMISSION)
            except CompileError as error:
                raise CompileError(joined(self._encoding_note, str(error), between="\n")) from error
        self._after_build(slot)

    def _build_jury(self, role: str, program: Program, slot: Slot) -> None:
        try:
            self._built[role] = build(slot, jury_sources(program, self.problem), role)
        except CompileError as error:
            sentence = N_("The jury's program {name} does not compile: {output}")
            raise GradingError(worded(sentence, name=program.name, output=error)) from error
        self._after_build(slot)

    def _warm_up(self, slot: Slot) -> None:
        """An idle core starts its box while another compiles."""
        if not self.problem.answer_only:
            slot.box(slot.workspace.toolchain(language_of(self.job)), SUBMISSION)

    def _after_build(self, slot: Slot) -> None:
        with self._lock:
            self._builds_left -= 1
            if not self._builds_left:
                self._on_status(Status.RUNNING)
                self._custom_grader.executable = self._built.get(GRADER)
                self._custom_grader.slot = slot
                self._wanted = self._card.wanted()

    def _referee(self, role: str, checker: Checker | None) -> Referee | None:
        return Referee(checker, self._built[role]) if checker else None

    def _judge(self, test: Test, slot: Slot, cancelled: Callable[[], bool]) -> TrialResult:
        checker = self._referee(CHECKER, self.problem.checker)
        interactor = self._referee(INTERACTOR, self.problem.interactor)
        if self.problem.answer_only:
            from mojlib.grading.answers import output_for

            trial = Trial(slot, self.problem, test, checker, interactor, cancelled)
            return trial.judge_output(output_for(self.job, test))
        trial = ProgramTrial(
            slot, self.problem, test, checker, interactor, cancelled, self._built[SUBMISSION]
        )
        return trial.run(self._alone)

    def _show(self, sample: Test, slot: Slot) -> None:
        """Apart from the scoring, where whether a sample is run at all may tell of a secret test."""
        judged = self._judge(sample, slot, lambda: self.result is not None)
        assert judged.difference
        self._sample_runs[sample.name] = SampleRun(judged.result, judged.difference)

    def _try(self, test: Test, slot: Slot) -> None:
        judged = self._judge(test, slot, lambda: self.result is not None or test.name in self._dropped)
        with self._lock:
            self._custom_grader.slot = slot
            if test.name in self._dropped:
                self._dropped.remove(test.name)
                self._taken.remove(test.name)  # an earlier test's outcome may yet make it matter again
            else:
                self._judged[test.name] = judged
                self._card.record(test, judged.outcome)
            if judged.outcome != Outcome(Verdict.AC):
                running = self._taken - self._judged.keys()
                self._dropped |= running - {wanted.name for wanted in self._card.wanted()}
            self._wanted = self._card.wanted()

    def _illustrate(self, test: Test, slot: Slot) -> None:
        """A kept failure that was not the first has no excerpts. It is run for those, and its result stands."""
        kept = self._judged[test.name]
        if kept.result.kept and not kept.difference and kept.outcome != Outcome(Verdict.AC):
            again = self._judge(test, slot, lambda: self.result is not None)
            if again.outcome == kept.outcome:
                result = replace(kept.result, output_digest=again.result.output_digest)
                self._judged[test.name] = replace(kept, result=result, difference=again.difference)

    def _conclude(self, slot: Slot) -> None:
        self._custom_grader.slot = slot
        total = self._card.total()
        if total.first_failure:
            self._illustrate(total.first_failure, slot)
        failure = self._judged[total.first_failure.name] if total.first_failure else None
        counted = [self._judged[test.name] for test in self.problem.tests if test.name in total.counted]
        tests = []
        for judged in counted:
            result = judged.result if judged is failure else replace(judged.result, output_digest="")
            if judged is failure and self._encoding_note not in result.message:
                message = joined(result.message, self._encoding_note)
                result = replace(result, message=message, wording=message.wording)
            if result.verdict is Verdict.PE and self.job.accept_presentation:
                result = replace(result, verdict=Verdict.AC, was_presentation=True)
            tests.append(result)
        blame = failure.result.message if failure and total.verdict is Verdict.JE else ""
        submission = self._built.get(SUBMISSION)
        self.result = Result(
            total.verdict,
            total.score,
            tuple(tests),
            total.subtask_scores,
            compiler_output=submission.compiler_output if submission else "",
            difference=failure.difference if failure else None,
            message=total.message or blame,
            wording=wording_of(total.message or blame),
            declared_mib=max((judged.declared_mib for judged in counted), default=0.0),
            samples=tuple(self._sample_runs[sample.name] for sample in self._samples),
        )
