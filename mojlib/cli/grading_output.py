"""The work of `mojlib grade` and `mojlib doctor`, and how it reads on a terminal."""

import json
import os
import resource
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

import click

from mojlib.cli.terminal import printable, progress_line
from mojlib.formats import read_problem
from mojlib.formats.limits import MAX_SOURCE_MIB
from mojlib.grading.grader import Grader, physical_cores
from mojlib.grading.job import Job, Result
from mojlib.grading.languages.definitions import LANGUAGES, Language, language_for
from mojlib.grading.languages.toolchain import version_of
from mojlib.grading.problem import Problem
from mojlib.i18n import _, ngettext
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Verdict

COMPILER_LINES = 20
DOCTOR_LINES = 4
COLOURS = {Verdict.AC: "green", Verdict.CE: "yellow", Verdict.JE: "magenta"}


def _language_of(problem: Problem, source: Path, chosen: str | None) -> str:
    if not source.is_file() or not os.access(source, os.R_OK):
        raise Refused("no_source", "There is no readable file {path}. Check the name.", path=str(source))
    if source.stat().st_size > MAX_SOURCE_MIB << 20:
        raise Refused(
            "source_too_large",
            "{path} is over {mib} MiB. Is it the right file?",
            path=str(source),
            mib=MAX_SOURCE_MIB,
        )
    if problem.answer_only:
        return ""
    if chosen is not None and chosen not in LANGUAGES:
        raise Refused(
            "unknown_language",
            "There is no language {id}. Choose from: {ids}.",
            id=chosen,
            ids=", ".join(LANGUAGES),
        )
    language = chosen or language_for(source.name).id
    if problem.allowed_languages and language not in problem.allowed_languages:
        raise Refused(
            "language_not_allowed",
            "{name} takes only these languages: {ids}. Send a source in one of them.",
            name=problem.name,
            ids=", ".join(problem.allowed_languages),
        )
    return language


def grade_and_print(
    package: Path,
    sources: tuple[str, ...],
    cpu_seconds: float | None,
    memory_mib: int | None,
    language: str | None,
    workers: int | None,
    as_json: bool,
) -> None:
    with progress_line() as show:
        problem = read_problem(package, show, workers).with_limits(cpu_seconds, memory_mib)
    languages = [_language_of(problem, Path(source), language) for source in sources]
    for note in problem.notes:
        click.echo(f"{problem.name}: {printable(note)}", err=True)
    failed = False
    with Grader(workers or physical_cores()) as grader:
        for language_id in set(languages) - {""}:
            grader.workspace.toolchain(LANGUAGES[language_id])
        problem = _with_a_time_limit(problem, grader)
        jobs = (
            Job(problem, language_id, Path(source).name, Path(source).read_bytes(), partial_scores=True)
            for source, language_id in zip(sources, languages, strict=True)
        )
        for source, result in zip(sources, grader.grade_all(jobs), strict=True):
            if result.verdict is Verdict.JE and not failed:
                from mojlib.grading.doctor import check_sandbox

                check_sandbox()
                failed = True
            click.echo(_as_json(source, result) if as_json else "\n".join(_as_lines(source, result, problem)))


def _with_a_time_limit(problem: Problem, grader: Grader) -> Problem:
    if problem.timing.stated or not problem.solutions:
        return problem
    from mojlib.grading.verify import with_time_limit

    problem = with_time_limit(problem, grader)
    if problem.timing.stated:
        sentence = _("The package states no time limit. Its solutions give {seconds:g} s on this machine.")
        click.echo(sentence.format(seconds=problem.limits.cpu_seconds), err=True)
    return problem


def _as_json(source: str, result: Result) -> str:
    tests = [
        {
            "name": test.name,
            "verdict": test.verdict,
            "cpu_seconds": round(test.cpu_seconds, 4),
            "memory_mib": round(test.memory_mib, 2),
            "message": test.message,
        }
        | ({} if test.first_cpu_seconds is None else {"first_cpu_seconds": round(test.first_cpu_seconds, 4)})
        for test in result.tests
    ]
    return json.dumps(
        {
            "source": source,
            "verdict": result.verdict,
            "score": int(result.score) if result.score.denominator == 1 else float(result.score),
            "cpu_seconds": round(result.cpu_seconds, 4),
            "memory_mib": round(result.memory_mib, 2),
            "tests": tests,
            "subtask_scores": [float(score) for score in result.subtask_scores],
            "compiler_output": result.compiler_output,
            "message": result.message,
        }
    )


def _as_lines(source: str, result: Result, problem: Problem) -> Iterator[str]:
    verdict = click.style(f"{result.verdict:<3}", fg=COLOURS.get(result.verdict, "red"), bold=True)
    score = f"{round(float(result.score), 2):g}" + (
        "" if problem.open_ended else f"/{float(problem.points):g}"
    )
    count = ngettext("{count} test", "{count} tests", len(result.tests)).format(count=len(result.tests))
    figures = f"{result.cpu_seconds:6.2f} s {result.memory_mib:7.1f} MiB {count:>10}"
    yield f"{verdict} {score:>9} {figures}  {printable(source)}"

    details = [result.message] if result.message else []
    if result.verdict is Verdict.CE:
        details = result.compiler_output.splitlines()[:COMPILER_LINES]
    elif not details and (failed := next((test for test in result.tests if test.output_digest), None)):
        details = [
            _("Test {name}: {message}").format(name=failed.name, message=failed.message or failed.verdict)
        ]
        if result.verdict is Verdict.RE and result.difference:
            details += result.difference.stderr.decode(errors="replace").splitlines()[-5:]
    if result.subtask_scores:
        scores = " + ".join(f"{round(float(score), 2):g}" for score in result.subtask_scores)
        details.append(_("Subtasks: {scores}").format(scores=scores))
    for detail in details:
        yield textwrap.indent(printable(detail.expandtabs(4)), "    ")


def _show(word: str, colour: str | None, name: str, text: str) -> None:
    lines = printable(text.expandtabs(4)).splitlines()[:DOCTOR_LINES]
    click.echo(f"{click.style(f'{word:<7}', fg=colour)} {name:<10} " + f"\n{'':19}".join(lines))


def examine_and_print() -> None:
    from concurrent.futures import ThreadPoolExecutor

    from mojlib.grading.doctor import check_sandbox, self_test

    def examine(language: Language) -> tuple[str, str | None, str, str]:
        try:
            grader.workspace.toolchain(language)
        except Refused as refusal:
            return _("absent"), None, language.name, refusal.sentence(_)
        if complaint := self_test(grader, language):
            return _("FAILED"), "red", language.name, complaint
        return _("ok"), "green", language.name, version_of(language)

    check_sandbox()
    cores = physical_cores()
    _show(
        _("ok"), "green", _("Sandbox"), ngettext("{count} core", "{count} cores", cores).format(count=cores)
    )
    if resource.getrlimit(resource.RLIMIT_STACK)[1] != resource.RLIM_INFINITY:
        advice = _("`ulimit -Hs` holds it down, so deep recursion gets JE. Start from a shell without it.")
        _show(_("FAILED"), "red", _("Stack"), advice)

    working = False
    with Grader(cores) as grader, ThreadPoolExecutor(cores) as threads:
        for row in threads.map(examine, LANGUAGES.values()):
            _show(*row)
            working |= row[0] == _("ok")
    if not working:
        sys.exit(1)
