"""One player's work on one task: the official result, why it is zero, and what it would score if fixed."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import PurePath

from mojlib.batch import pragmas, streams
from mojlib.batch.handin import Handin
from mojlib.batch.slips import Slip
from mojlib.formats.exams.exam import Task
from mojlib.grading.job import Executor, Job, Result
from mojlib.grading.languages.definitions import find_language
from mojlib.grading.preprocessor import CompileError, Preprocessor, main_source
from mojlib.grading.problem import Comparison, File, Mode
from mojlib.i18n import LOCALES, _
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Verdict
from mojlib.sandbox.runs import SandboxError

C_FAMILY = ("c", "cpp")
MESSAGE_CHARACTERS = 300
NOT_BUILT = Result(Verdict.CE)


@dataclass(frozen=True)
class Attempt:
    """All that is known of one player's work on one task."""

    result: Result | None = None  # the official one; None if there was no source where the rules want it
    slips: tuple[Slip, ...] = ()
    fixed_score: Fraction | None = None  # with the slips mended, if they can be
    notes: tuple[Slip, ...] = ()
    unsettled: bool = False  # a grader failed on the way, so the next run tries again


@dataclass(frozen=True)
class Examiner:
    graders: Executor
    preprocessor: Preprocessor
    allow_pragmas: bool

    def examine(self, task: Task, handin: Handin) -> Attempt:
        """It waits for the graders, and never has more than one job with them."""
        if handin.source is None:
            return Attempt(slips=handin.slips)
        job = _job(task, handin)
        try:
            attempt = self._examine(job, list(handin.slips), [name for _path, name in task.parts[1:]])
        except (SandboxError, Refused) as error:
            message = error.sentence(_) if isinstance(error, Refused) else str(error)
            attempt = _explained(job, Result(Verdict.JE, message=message))
        return replace(attempt, notes=(*handin.notes, *attempt.notes))

    def _examine(self, job: Job, slips: list[Slip], others: list[str]) -> Attempt:
        """Each slip that is found is mended in `job`, so that the last result is the "if fixed" one.

        `others` are those of the job's other files that are the player's.
        """
        official = None
        try:
            if breach := self._breach(job, others):
                slip = Slip("pragma", {"line": breach.line, "text": breach.text})
                official = None if slips else replace(NOT_BUILT, compiler_output=str(slip))
                slips.append(slip)
                job = replace(job, source=pragmas.without_pragmas(job.source))
                if self._breach(job, others):
                    return Attempt(official, tuple(slips))
            result = self.graders.submit(job).result()
        except CompileError as error:
            result = replace(NOT_BUILT, compiler_output=str(error))
        official = official if slips else result

        for mend in (self._mend_streams, _mend_exit_code, _mend_layout):
            if result.verdict not in (Verdict.AC, Verdict.CE, Verdict.JE):
                mended, found = mend(job, result)
                better = self.graders.submit(mended).result() if found else result
                certain = bool(found) and mend == self._mend_streams and not result.score
                if certain or better.score > result.score or better.verdict is Verdict.JE:
                    job, result = mended, better
                    slips += found
        attempt = _explained(job, result)
        if not slips:
            return attempt
        fixed_score = None if attempt.unsettled else result.score
        return replace(attempt, result=official, slips=(*slips, *attempt.slips), fixed_score=fixed_score)

    def _breach(self, job: Job, others: list[str]) -> pragmas.Breach | None:
        if self.allow_pragmas or job.language not in C_FAMILY:
            return None
        parts = (replace(job, filename=name) for name in (job.filename, *filter(find_language, others)))
        suspects = (part for part in parts if pragmas.could_breach(main_source(part)))
        return next(filter(None, (pragmas.first_breach(self._tokens(part)) for part in suspects)), None)

    def _tokens(self, job: Job) -> Iterator[pragmas.Token]:
        return pragmas.own_tokens(main_source(job), self.preprocessor.expand(job))

    def _mend_streams(self, job: Job, result: Result) -> tuple[Job, list[Slip]]:
        names = (job.problem.input_file, job.problem.output_file)
        if job.problem.settings_for(job.language).files:  # the jury's grader opens them
            return job, []
        seems_right = result.score and all(name.encode() in job.source for name in names)
        opened = None
        if job.language == "pascal":
            opened = streams.opened_in_pascal(job.source)
        elif job.language in C_FAMILY and not seems_right:
            with suppress(CompileError):  # it expands to more than is read
                opened = streams.opened_in_c(self._tokens(job))
        return streams.with_streams_mended(job, opened) if opened else (job, [])


def _job(task: Task, handin: Handin) -> Job:
    """Beside the jury's files a lone source is `main` too, which is how the pragma rule knows it."""
    problem, name = task.problem, PurePath(handin.name)
    settings = problem.settings_for(handin.language)
    if task.parts:
        main, *names = (compiled for _handed_in, compiled in task.parts)
        own = (File(each, part.path) for each, part in zip(names, handin.others, strict=True) if part.path)
        problem = replace(problem, language_settings=(replace(settings, files=(*own, *settings.files)),))
        name = PurePath(main)
    elif settings.files:
        name = name.with_stem("main")
    source = handin.source or b""
    return Job(problem, handin.language, name.name, source, partial_scores=True, known_text=LOCALES["zh_CN"])


def _mend_exit_code(job: Job, result: Result) -> tuple[Job, list[Slip]]:
    """For a `main` that ends with `return 1`: every test then fails in the same way."""
    codes = {test.exit_code if test.verdict is Verdict.RE else 0 for test in result.tests}
    if len(codes) != 1 or (code := codes.pop()) <= 0:
        return job, []
    return replace(job, problem=replace(job.problem, exit_code=code)), [Slip("exit_code", {"code": code})]


def _mend_layout(job: Job, result: Result) -> tuple[Job, list[Slip]]:
    problem, verdicts = job.problem, {test.verdict for test in result.tests}
    strict = problem.comparison.mode in (Mode.EXACT, Mode.NO_NEWLINES) and Verdict.WA in verdicts
    if problem.checker or not (Verdict.PE in verdicts or (strict and not result.score)):
        return job, []
    return replace(job, problem=replace(problem, comparison=Comparison(Mode.TOKENS))), [Slip("layout")]


def _explained(job: Job, result: Result) -> Attempt:
    """Says why, if the result is zero."""
    slip = None
    if result.verdict is Verdict.JE:
        slip = Slip("judge_error", {"message": result.message[-MESSAGE_CHARACTERS:]})
    elif result.verdict is Verdict.CE and not job.source.strip():
        slip = Slip("empty")
    elif result.verdict is Verdict.CE:
        lines = result.compiler_output.strip().splitlines() or [""]
        first = next((line for line in lines if re.search("(?i)error|fatal|undefined", line)), lines[-1])
        slip = Slip("compile_error", {"error": first.removeprefix("./")[:MESSAGE_CHARACTERS]})
    elif not result.score and (failed := [test for test in result.tests if test.verdict is not Verdict.AC]):
        counts = Counter(test.verdict for test in failed).most_common()
        verdicts = ", ".join(f"{count} {verdict}" for verdict, count in counts)
        message = failed[0].message[:MESSAGE_CHARACTERS] or failed[0].verdict
        slip = Slip("failed", {"verdicts": verdicts, "test": failed[0].name, "message": message})
    return Attempt(result, (slip,) if slip else (), None, _notes(job, result), result.verdict is Verdict.JE)


def _notes(job: Job, result: Result) -> tuple[Slip, ...]:
    most = job.problem.limits_for(job.language).memory_mib
    note = Slip("declared_memory", {"mib": round(result.declared_mib), "most": most})
    return (note,) if result.declared_mib > most and result.score else ()
