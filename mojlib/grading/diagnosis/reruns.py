"""Which reruns a failure calls for, and what they come to."""

from dataclasses import dataclass, replace
from pathlib import Path

from mojlib.grading.assessment import language_of, sources_of
from mojlib.grading.diagnosis.findings import SourceFinding, findings_in
from mojlib.grading.job import Grade, Job, SampleRun
from mojlib.grading.messages import Message, joined, worded
from mojlib.grading.problem import File, Test
from mojlib.grading.samples import only_on
from mojlib.rules.verdicts import Verdict

TIME_FACTOR = 5
CHECKS_MIB = 128  # on top of the limit, for their larger frames and for reading the program's own line table
TRACE = Path(__file__).with_name("mojlib_trace.c")


@dataclass(frozen=True)
class Diagnosis:
    findings: tuple[SourceFinding, ...]
    summary: Message


def diagnose(job: Job, test: Test, verdict: Verdict, grade: Grade) -> Diagnosis:
    """Of a job that got this verdict on this test."""
    findings: tuple[SourceFinding, ...] = ()
    summary = ""
    if verdict is Verdict.TLE or (verdict is Verdict.RE and not language_of(job).checks):
        if (run := _rerun(job, test, grade, checked=False)) is None:
            return Diagnosis((), worded("It could not be run again."))
        findings = _findings(job, run) if run.result.verdict is Verdict.RE else ()
        summary = _with_more_time(job, test, run) if verdict is Verdict.TLE else ""
    if language_of(job).checks:
        if (run := _rerun(job, test, grade, checked=True)) is None:
            summary = joined(summary, worded("It could not be built and run with checks."))
        else:
            findings = _findings(job, run)
            summary = joined(summary, "" if findings else _without_findings(run, verdict))
    elif not findings and not summary:
        summary = worded("No line is to blame. Look at the test, and at what the program wrote.")
    return Diagnosis(findings, joined(summary))


def _rerun(job: Job, test: Test, grade: Grade, *, checked: bool) -> SampleRun | None:
    language, problem = language_of(job), job.problem
    limits = problem.limits_for(job.language, test)
    settings = replace(
        problem.settings_for(job.language),
        language=job.language,
        cpu_seconds=TIME_FACTOR * limits.cpu_seconds,
    )
    if checked:
        flags = language.flags if settings.compile_flags is None else settings.compile_flags
        settings = replace(
            settings,
            compile_flags=flags + language.checks,
            files=(*settings.files, File(TRACE.stem + language.extensions[0], TRACE)),
            memory_mib=limits.memory_mib + CHECKS_MIB,
        )
        job = replace(job, filename=sources_of(job).own)  # beside another file it would keep its own name
    again = replace(job, problem=replace(problem, language_settings=(settings,)))
    return next(iter(grade(only_on(again, [test])).samples), None)


def _findings(job: Job, run: SampleRun) -> tuple[SourceFinding, ...]:
    return findings_in(run.excerpts.stderr.decode(errors="replace"), sources_of(job).own)


def _with_more_time(job: Job, test: Test, run: SampleRun) -> Message:
    limit, seconds = job.problem.limits_for(job.language, test).cpu_seconds, run.result.cpu_seconds
    if run.result.verdict is Verdict.AC:
        return worded(
            "Given more time, it gives the right answer on this test after {seconds:.2f} s. The limit is {limit:g} s.",
            seconds=seconds,
            limit=limit,
        )
    if run.result.verdict is not Verdict.TLE:
        return worded(
            "Given more time, it ends after {seconds:.2f} s, but with {verdict}. Speed is not its only fault.",
            seconds=seconds,
            verdict=run.result.verdict,
        )
    if seconds < limit:
        return worded(
            "It does not compute, but waits: perhaps for input, or with output that it has not flushed."
        )
    return worded(
        "It does not end in {factor} times the limit either. Look for an endless loop, or a faster algorithm.",
        factor=TIME_FACTOR,
    )


def _without_findings(run: SampleRun, verdict: Verdict) -> Message:
    if run.result.verdict is Verdict.AC and verdict not in (Verdict.TLE, Verdict.MLE):
        return worded(
            "Built with checks, it passes this test. Look for a variable that is read before it is set."
        )
    return worded("The checks found no overflow, bad index or other undefined behaviour on this test.")
