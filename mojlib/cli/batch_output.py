"""How `mojlib batch` reads on a terminal."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import click
from rich.cells import cell_len
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from mojlib.batch import Plan, Results, grade
from mojlib.batch.outcome import Mark, shown
from mojlib.cli.terminal import INTERRUPTED, echo, printable
from mojlib.formats.exams.exam import Level, readable
from mojlib.grading.job import Graders
from mojlib.i18n import _
from mojlib.rules.verdicts import Verdict

COLOURS = {Level.ERROR: "red", Level.WARNING: "yellow", Level.NOTE: "cyan"}


def _heading(text: str) -> None:
    click.secho(f"\n{printable(text)}", bold=True)


def _table(rows: Iterable[Sequence[str]], numbers_from: int = sys.maxsize) -> None:
    """The first row is the header. Nothing is wrapped or cut, however narrow the terminal."""
    lines = [[printable(cell.replace("\n", " ")) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        cells = []
        for index, (cell, width) in enumerate(zip(line, widths, strict=True)):
            gap = " " * (width - cell_len(cell))
            cells.append(gap + cell if index >= numbers_from else cell + gap)
        click.secho("  ".join(cells).rstrip(), dim=number == 0)


def print_plan(plan: Plan) -> None:
    click.secho(printable(plan.title), bold=True)
    if terms := [column.terms() for column in plan.columns]:
        _table([list(terms[0]), *(list(each.values()) for each in terms)])
    _heading(_("Set-up"))
    for finding in plan.findings:
        click.echo(
            f"{click.style(finding.level.label, fg=COLOURS[finding.level])}: {printable(finding.text)}"
        )
    if all(finding.level is Level.NOTE for finding in plan.findings):
        click.echo(_("No mistakes were found."))


def _graders(cluster: Path | None) -> AbstractContextManager[Graders | None]:
    if cluster is None:
        return nullcontext()
    from mojlib.cluster import borrowed_graders

    return borrowed_graders(cluster)


def grade_with_progress(plan: Plan, jobs: int | None, regrade: bool, cluster: Path | None) -> Results:
    columns = (_("Grading"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(
        *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        line = bar.add_task("")
        try:
            with _graders(cluster) as graders:
                return grade(
                    plan,
                    graders,
                    jobs=jobs,
                    regrade=regrade,
                    on_progress=lambda done, total: bar.update(line, completed=done, total=total),
                )
        except KeyboardInterrupt:
            click.echo(_("Stopped. Run the same command again to resume."), err=True)
            sys.exit(INTERRUPTED)


def _score(mark: Mark) -> str:
    if mark.verdict is Verdict.JE:
        return Verdict.JE
    return shown(mark.score) + (f" ({shown(mark.best_score)})" if mark.best_score > mark.score else "")


def _ranking(results: Results) -> None:
    plan = results.plan
    days = [day.number for day in plan.days if len(plan.days) > 1]
    who = [_("ID"), _("Name"), *([_("Province")] if any(player.province for player in plan.players) else [])]
    scores = [*(column.label for column in plan.columns), *(_("Day {day}").format(day=day) for day in days)]
    rows = [
        [
            str(row.rank),
            *(row.player.id, row.player.name, row.player.province)[: len(who)],
            *map(_score, row.marks),
            *(shown(row.day_totals[day]) for day in days),
            shown(row.total),
        ]
        for row in results.standings
    ]
    _heading(_("Ranking"))
    _table([["#", *who, *scores, _("Total")], *rows], numbers_from=1 + len(who))


def print_results(results: Results, written: Sequence[Path]) -> None:
    """The ranking comes last, where it is still on the screen."""
    explained = [
        [
            player.id,
            column.label,
            shown(mark.score),
            "" if mark.fixed_score is None else shown(mark.fixed_score),
            why,
        ]
        for player, column, mark in results.each_mark()
        if (why := mark.explanation)
    ]
    if explained:
        _heading(_("Zeros and slips"))
        _table([[_("ID"), _("Task"), _("Score"), _("If fixed"), _("Why")], *explained])
    if results.identical:
        _heading(_("Identical sources"))
        for label, ids in results.identical:
            echo(f"{label}: {', '.join(ids)}")
    _ranking(results)

    marks = results.marks.values()
    if any(mark.best_score > mark.score for mark in marks):
        click.secho(_("In brackets: the score if the slip were fixed."), dim=True)
    fresh = sum(mark.fresh for mark in marks)
    kept = sum(bool(mark.source_name) for mark in marks) - fresh
    click.echo("\n" + _("Sources graded now: {fresh}. Unchanged: {kept}.").format(fresh=fresh, kept=kept))
    for path in written:
        click.echo(_("Wrote {path}").format(path=printable(readable(path))))
    if results.plan.has_errors or results.ungraded:
        click.secho(_("These results are incomplete: something could not be graded."), fg="red", err=True)
