"""`mojlib ready`: go or no-go, as an exit status."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mojlib.cli.parameters import folder_argument
from mojlib.cli.terminal import printable
from mojlib.i18n import _
from mojlib.rules.rounds import round_called

if TYPE_CHECKING:
    from mojlib.client.api import Readiness

STYLES = {"pass": "green", "warn": "yellow", "fail": "bold red"}


@click.command(
    help=_("Say whether the contest is ready to promote or to start. Exits with 1 if a line fails.")
)
@folder_argument
@click.option(
    "--run", is_flag=True, help=_("First run the self-tests, the canary and the reference solutions.")
)
@click.option("--strict", is_flag=True, help=_("Exit with 1 on a warning too."))
@click.option("--round", "round_", metavar="NAME|ID", help=_("Which round, if several are live."))
@click.option("--json", "as_json", is_flag=True, help=_("Print the report as JSON."))
def ready(folder: Path, run: bool, strict: bool, round_: str | None, as_json: bool) -> None:
    from mojlib.client import attach

    me = attach(folder)
    round_id = round_called(round_, {each.id: each.name for each in me.rounds()}) if round_ else None
    if run:
        me.run_readiness_checks()
        if coming := me.readiness(round_id).coming_round:
            me.verify_problems(round=coming)
    report = me.readiness(round_id)
    if as_json:
        print(json.dumps(report, ensure_ascii=False))
    else:
        _show(report, me.overview().time_zone)
    sys.exit(int(report.status == "fail" or (strict and report.status == "warn")))


def _show(report: "Readiness", time_zone: str) -> None:
    from datetime import UTC, datetime
    from zoneinfo import ZoneInfo

    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    words = {"pass": _("Pass"), "warn": _("Warn"), "fail": _("Fail")}
    answers = {"pass": _("Go"), "warn": _("Go, with warnings"), "fail": _("No-go")}
    zone = ZoneInfo(time_zone) if time_zone else None
    table = Table.grid(padding=(0, 2))
    for line in report.lines:
        when = f" ({datetime.fromtimestamp(line.at, UTC).astimezone(zone):%H:%M})" if line.at else ""
        text = Text.assemble((line.title, "bold"), when, "\n", printable(line.evidence))
        if line.remedy:
            text.append(f"\n→ {line.remedy}", STYLES[line.status])
        table.add_row(Text(words[line.status], STYLES[line.status]), text)
    Console().print(table, Text(f"\n{report.title} {answers[report.status]}", STYLES[report.status]))
