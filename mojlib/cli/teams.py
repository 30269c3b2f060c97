"""Commands for teams and for results."""

import csv
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from mojlib.i18n import _
from mojlib.rules.rounds import round_called
from mojlib.rules.scoring import Rounding
from mojlib.rules.verdicts import Status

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
    round_: Annotated[
        str | None, Option("--round", metavar="NAME|ID", help=_("Which round, if several are live."))
    ] = None,
    wait: Annotated[bool, Option(help=_("Wait for the verdict."))] = True,
) -> None:
    from mojlib.client import connect

    me = connect(url, login, password, fingerprint=fingerprint)
    if practice:
        submission = me.practise(practice, problem, source, language, again=again)
    else:
        round_id = round_called(round_, {each.id: each.name for each in me.rounds()}) if round_ else None
        submission = me.submit(problem, source, language, again=again, round=round_id)
    print(_("Run {result} is safely stored.").format(result=submission), flush=True)
    if not wait:
        return
    states = me.watch("submission", submission=submission)
    run = next(run for run in states if run.verdict or run.late or run.status == Status.COMPILED)
    if run.late:
        print(_("Late: kept, not counted"))
    elif not run.verdict:
        print(_("Compiled"))
        for sample in me.run_feedback(submission).samples:
            print(f"{sample.verdict}  " + _("Sample {number}").format(number=sample.number))
    else:
        label = _("Partial") if run.partial else _(str(run.label))
        print(f"{run.verdict}  {label}" + ("" if run.score is None else f"  {run.score:g}"))
        print(run.compiler_output, end="")


@app.command(help=_("Compute a past contest's standings, as CSV."))
def standings(
    file: Annotated[
        Path,
        Argument(
            metavar="FILE",
            exists=True,
            dir_okay=False,
            help=_("An event feed, a testsys .dat, a BOCA webcast zip, or a table of runs."),
        ),
    ],
    rounding: Annotated[
        Rounding | None, Option(help=_("Where seconds become minutes. By default, as in that contest."))
    ] = None,
    penalty: Annotated[
        int | None, Option(min=0, help=_("Minutes for each rejection. By default, as in that contest."))
    ] = None,
) -> None:
    from mojlib.formats.contests import MAX_CONTEST_BYTES, read_contest
    from mojlib.formats.tables.table import as_text_cell

    with file.open("rb") as opened:
        past = read_contest(opened.read(MAX_CONTEST_BYTES + 1))
    penalty = past.penalty_minutes if penalty is None else penalty
    past, totals = (
        replace(past, rounding=rounding or past.rounding, penalty_minutes=penalty),
        past.mode.rule.totals,
    )
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["rank", "team", *totals])
    for row in past.standings():
        team = as_text_cell(row.team if past.known_by_id else past.teams[row.team])
        table.writerow([row.rank, team, *(f"{float(getattr(row, total)):.12g}" for total in totals)])
    for note in past.notes():
        print(note, file=sys.stderr)
