"""Commands that look back on a contest."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from mojlib.cli.contest import Folder
from mojlib.cli.terminal import printable
from mojlib.i18n import _
from mojlib.rules.refusal import Refused
from mojlib.writing import writing

app = typer.Typer()


@app.command(help=_("Write the analysis of the judges and the day as one HTML file."))
def report(
    folder: Folder,
    out: Annotated[Path, Option(metavar="FILE.html", dir_okay=False, help=_("Where to write it."))],
    round_: Annotated[
        str, Option("--round", metavar="NAME|ID|all", help=_("By default, the latest that has votes."))
    ] = "",
) -> None:
    if out.suffix.lower() not in (".html", ".htm"):
        raise Refused("bad_format", "The report is a web page. Give a name that ends in .html.")
    from mojlib.analysis.camp import read_snapshot
    from mojlib.client import attach
    from mojlib.dashboards.presenters.agreement import Sheet, latest_reviewed

    camp = read_snapshot(attach(folder).snapshot(), categorical=True)
    sheet = Sheet(camp, round_ or latest_reviewed(camp))
    with writing(out):
        out.write_text(sheet.report, "utf-8")
    print(printable("\n".join([sheet.title, *map(str, sheet.study.findings)])))
    print(_("The report is in {path}").format(path=out))
