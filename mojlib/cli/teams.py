"""Commands for teams and for results."""

import csv
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from mojlib.i18n import _
from mojlib.rules.scoring import Rounding

app = typer.Typer()


@app.command(help=_("Submit a source, and wait for its verdict."))
def submit(
    problem: Annotated[str, Argument(help=_("Its letter or name."))],
    source: Annotated[Path, Argument(exists=True, dir_okay=False)],
    url: Annotated[str, Option(envvar="MOJLIB_URL", prompt=_("Address"), help=_("The contest's address."))],
    login: Annotated[str, Option(envvar="MOJLIB_LOGIN", prompt=_("Login"))],
    password: Annotated[str, Option(envvar="MOJLIB_PASSWORD", prompt=_("Password"), hide_input=True)],
    language: Annotated[str, Option(help=_("By default, from the file's name."))] = "",
    fingerprint: Annotated[
        str | None, Option(envvar="MOJLIB_FINGERPRINT", help=_("Of the contest's own certificate."))
    ] = None,
    again: Annotated[bool, Option("--again", help=_("Even if you have just sent the same file."))] = False,
    practice: Annotated[
        str | None, Option(metavar="ROUND", help=_("Practise on this closed round, by its name or number."))
    ] = None,
    wait: Annotated[bool, Option(help=_("Wait for the verdict."))] = True,
) -> None:
    from mojlib.client import connect

    me = connect(url, login, password, fingerprint=fingerprint)
    if practice:
        submission = me.practise(practice, problem, source, language, again=again)
    else:
        submission = me.submit(problem, source, language, again=again)
    print(_("Run {result} is safely stored.").format(result=submission), flush=True)
    if not wait:
        return
    run = next(run for run in me.watch("submission", submission=submission) if run.verdict or run.late)
    if run.late:
        print(_("Late: kept, not counted"))
    else:
        print(f"{run.verdict}  {_(run.label or '')}" + ("" if run.score is None else f"  {run.score:g}"))
        print(run.compiler_output, end="")


@app.command(help=_("Compute ICPC standings from a table of runs, as CSV."))
def standings(
    runs: Annotated[
        Path, Argument(metavar="RUNS.csv", exists=True, dir_okay=False, help="team,problem,seconds,verdict")
    ],
    rounding: Annotated[Rounding, Option(help=_("Where seconds become minutes."))] = Rounding.PER_PROBLEM,
    penalty: Annotated[int, Option(min=0, help=_("Minutes for each rejection."))] = 20,
) -> None:
    from mojlib.formats.tables.runs import MAX_RUNS_BYTES, read_runs
    from mojlib.formats.tables.table import as_text_cell
    from mojlib.rules import scoring

    with runs.open("rb") as file:
        history = read_runs(file.read(MAX_RUNS_BYTES + 1))
    rules = scoring.Icpc(penalty_minutes=penalty, rounding=rounding)
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["rank", "team", "solved", "penalty"])
    for row in scoring.standings(sorted({run.team for run in history}), history, rules):
        table.writerow([row.rank, as_text_cell(row.team), row.solved, row.penalty])
