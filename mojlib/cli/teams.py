"""Commands for teams and for results."""

import csv
import sys
from dataclasses import replace
from pathlib import Path

import click

from mojlib.cli.parameters import EXISTING_FILE
from mojlib.i18n import _
from mojlib.rules.rounds import round_called
from mojlib.rules.scoring import Rounding
from mojlib.rules.verdicts import Status


@click.command(help=_("Submit a source, and wait for its verdict."))
@click.argument("problem", help=_("Its letter or name."))
@click.argument("source", type=EXISTING_FILE)
@click.option("--url", envvar="MOJLIB_URL", prompt=_("Address"), help=_("The contest's address."))
@click.option("--login", envvar="MOJLIB_LOGIN", prompt=_("Login"))
@click.option("--password", envvar="MOJLIB_PASSWORD", prompt=_("Password"), hide_input=True)
@click.option("--language", default="", help=_("By default, from the file's name."))
@click.option("--fingerprint", envvar="MOJLIB_FINGERPRINT", help=_("Of the contest's own certificate."))
@click.option("--again", is_flag=True, help=_("Even if you have just sent the same file."))
@click.option("--practice", metavar="ROUND", help=_("Practise on this closed round, by its name or number."))
@click.option("--round", "round_", metavar="NAME|ID", help=_("Which round, if several are live."))
@click.option("--wait/--no-wait", default=True, show_default=True, help=_("Wait for the verdict."))
def submit(
    problem: str,
    source: Path,
    url: str,
    login: str,
    password: str,
    language: str,
    fingerprint: str | None,
    again: bool,
    practice: str | None,
    round_: str | None,
    wait: bool,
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


@click.command(help=_("Compute a past contest's standings, as CSV."))
@click.argument(
    "file",
    type=EXISTING_FILE,
    metavar="FILE",
    help=_("An event feed, a testsys .dat, a BOCA webcast zip, or a table of runs."),
)
@click.option(
    "--rounding",
    type=click.Choice([rounding.value for rounding in Rounding]),
    help=_("Where seconds become minutes. By default, as in that contest."),
)
@click.option(
    "--penalty", type=click.IntRange(0), help=_("Minutes for each rejection. By default, as in that contest.")
)
def standings(file: Path, rounding: str | None, penalty: int | None) -> None:
    from mojlib.formats.contests import MAX_CONTEST_BYTES, read_contest
    from mojlib.formats.tables.table import as_text_cell

    with file.open("rb") as opened:
        past = read_contest(opened.read(MAX_CONTEST_BYTES + 1))
    penalty = past.penalty_minutes if penalty is None else penalty
    past = replace(past, rounding=Rounding(rounding or past.rounding), penalty_minutes=penalty)
    totals = past.mode.rule.totals
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["rank", "team", *totals])
    for row in past.standings():
        team = as_text_cell(row.team if past.known_by_id else past.teams[row.team])
        table.writerow([row.rank, team, *(f"{float(getattr(row, total)):.12g}" for total in totals)])
    for note in past.notes():
        print(note, file=sys.stderr)
