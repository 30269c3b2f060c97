"""The work of `mojlib verify`, and how it reads on a terminal."""

import json
import math
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from mojlib.cli.terminal import printable, progress_line
from mojlib.formats import find_problems, read_problem
from mojlib.formats.statements.check import check_statements
from mojlib.grading.doctor import check_sandbox
from mojlib.grading.grader import Grader, physical_cores
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.grading.verify import verify
from mojlib.grading.verify.report import Diagnostic, Level, ProblemReport, SolutionReport, State, Times
from mojlib.i18n import _, ngettext
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Verdict

CELLS = {  # a verdict has a letter as well as a colour
    Verdict.AC: (".", "green"),
    Verdict.WA: ("W", "red"),
    Verdict.PE: ("P", "red"),
    Verdict.TLE: ("T", "yellow"),
    Verdict.RE: ("R", "magenta"),
    Verdict.MLE: ("M", "magenta"),
    Verdict.OLE: ("O", "magenta"),
    Verdict.JE: ("J", "bold red"),
    Verdict.CE: ("C", "yellow"),
}
MARKS = {
    State.WAITING: (" ", "dim"),
    State.RUNNING: ("…", "cyan"),
    State.SKIPPED: ("-", "dim"),
    State.AGREES: ("✓", "green"),
    State.DIFFERS: ("✗", "bold red"),
}
PIPE_WIDTH = 120
FIGURES_WIDTH = 40  # of a row, without its name and cells
MIN_CELLS = 10


def verify_and_print(
    packages: tuple[Path, ...], cpu_seconds: float | None, workers: int | None, as_json: bool
) -> bool:
    """Whether all is well. A package that cannot be read does not stop the others."""
    paths = [path for package in packages for path in find_problems(package)]
    check_sandbox()
    console, reports, started = Console(highlight=False), [], time.monotonic()
    if not console.is_terminal:
        console.width = PIPE_WIDTH
    with Grader(workers or physical_cores()) as grader:
        for path in paths:
            report = _verify(path, cpu_seconds, grader, None if as_json else console)
            reports.append(report)
            if as_json:
                print(json.dumps({"ok": report.ok, **asdict(report)}, default=_number), flush=True)
            else:
                console.print(_whole(report, console.width), "")
    if not as_json:
        console.print(_summary(reports, time.monotonic() - started))
    return all(report.ok for report in reports)


def _verify(path: Path, cpu_seconds: float | None, grader: Grader, console: Console | None) -> ProblemReport:
    try:
        with progress_line() as show:
            problem = read_problem(path, show, grader.capacity).with_limits(cpu_seconds)
        flaws = check_statements([problem])
    except Refused as refusal:
        finding = Diagnostic(Level.ERROR, refusal.code, refusal.sentence(_))
        return ProblemReport(path.name, "", (), Fraction(0), Times(0, stated=False), findings=(finding,))
    if console is None or not console.is_terminal:
        return verify(problem, grader).with_findings(flaws)
    with Live(console=console, transient=True, auto_refresh=False) as live:
        width = console.width
        report = verify(problem, grader, lambda so_far: live.update(_grid(so_far, width), refresh=True))
    return report.with_findings(flaws)


def _number(value: Fraction) -> float:
    return int(value) if value.denominator == 1 else float(value)


def _line(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def _grid(report: ProblemReport, width: int) -> RenderableType:
    count = len(report.test_names)
    tests = ngettext("{count} test", "{count} tests", count).format(count=count)
    heading = Text.assemble(
        _line(report.name, "bold"), _line(f"  {report.title}"), (f"  {tests}" if count else "", "dim")
    )
    name_width = min(max((len(row.name) for row in report.solutions), default=0), width // 2)
    table = Table.grid(padding=(0, 1))
    for justify in ("left", "left", "left", "right", "right", "right", "left"):
        table.add_column(justify=justify, no_wrap=True)
    table.columns[1].max_width = name_width
    for row in report.solutions:
        figures = [""] * 4 if row.verdict is None else _figures(row, row.verdict)
        cells = _cells(row, report.test_names, max(width - name_width - FIGURES_WIDTH, MIN_CELLS))
        name = _line(row.name, "dim" if row.state in (State.WAITING, State.SKIPPED) else "")
        table.add_row(Text(*MARKS[row.state]), name, *figures, cells)
    return Group(heading, Padding.indent(table, 2)) if report.solutions else heading


def _figures(row: SolutionReport, verdict: Verdict) -> list[RenderableType]:
    score = f"{round(float(row.score), 2):g}"
    return [
        Text(verdict, CELLS[verdict][1]),
        score,
        f"{'>' * row.stopped}{row.cpu_seconds:.2f} s",
        f"{row.memory_mib:.0f} MiB",
    ]


def _cells(row: SolutionReport, names: tuple[str, ...], room: int) -> Text:
    """A cell for each test or, where they do not fit, for each run of tests, showing its first failure."""
    verdicts = {test.name: test.verdict for test in row.tests}
    step, cells = math.ceil(len(names) / room), Text()
    for start in range(0, len(names), step):
        known = [verdicts[name] for name in names[start : start + step] if name in verdicts]
        worst = next((verdict for verdict in known if verdict is not Verdict.AC), Verdict.AC)
        cells.append(*CELLS[worst] if known else (" ",))
    return cells


def _whole(report: ProblemReport, width: int) -> RenderableType:
    return Group(_grid(report, width), *(Padding.indent(line, 2) for line in _remarks(report)))


def _remarks(report: ProblemReport) -> Iterator[Text]:
    if report.test_names:
        yield Text(" ".join(_about_time(report.times)))
    for row in report.solutions:
        if row.message and row.state is not State.SKIPPED:
            mark = MARKS[row.state] if row.state is not State.AGREES else ("!", "yellow")
            yield Text.assemble(mark, " ", _line(f"{row.name}: {row.message}"))
    if skipped := [row.name for row in report.solutions if row.state is State.SKIPPED]:
        sentence = _("Skipped, as their languages are not available here: {names}.")
        yield Text.assemble(MARKS[State.SKIPPED], " ", _line(sentence.format(names=", ".join(skipped))))
    for finding in report.findings:
        mark = MARKS[State.DIFFERS] if finding.level is Level.ERROR else ("!", "yellow")
        yield Text.assemble(mark, " ", _line(finding.message))


def _about_time(times: Times) -> Iterator[str]:
    if times.stated or times.proposed is None:
        yield _("Time limit: {seconds:g} s.").format(seconds=times.limit)
    else:
        yield _("Time limit: {seconds:g} s, derived on this machine.").format(seconds=times.limit)
    if slowest := LANGUAGES.get(times.slowest_correct_language):
        sentence = _("Slowest correct: {seconds:.2f} s, in {language}.")
        yield sentence.format(seconds=times.slowest_correct, language=slowest.name)
    elif times.slowest_correct is not None:
        yield _("Slowest correct: {seconds:.2f} s.").format(seconds=times.slowest_correct)
    if times.fastest_too_slow is not None and times.too_slow_was_stopped:
        yield _("Fastest too slow: over {seconds:.2f} s.").format(seconds=times.fastest_too_slow)
    elif times.fastest_too_slow is not None:
        yield _("Fastest too slow: {seconds:.2f} s.").format(seconds=times.fastest_too_slow)
    if times.stated and times.proposed is not None:
        yield _("Proposed for this machine: {seconds:g} s.").format(seconds=times.proposed)
    if times.proposed_by_language:
        limits = ", ".join(
            f"{language} {seconds:g} s" for language, seconds in times.proposed_by_language.items()
        )
        yield _("By language: {limits}.").format(limits=limits)


def _summary(reports: list[ProblemReport], seconds: float) -> Text:
    states = Counter(row.state for report in reports for row in report.solutions)
    sentence = _(
        "Problems in order: {good} of {count}. Solutions: {agree} as labelled, {differ} not, "
        "{skipped} skipped. {seconds:.1f} s."
    ).format(
        good=sum(report.ok for report in reports),
        count=len(reports),
        agree=states[State.AGREES],
        differ=states[State.DIFFERS],
        skipped=states[State.SKIPPED],
        seconds=seconds,
    )
    return Text(sentence, "green" if all(report.ok for report in reports) else "bold red")
