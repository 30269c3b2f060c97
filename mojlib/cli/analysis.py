"""Commands that look back on a contest."""

import csv
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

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


@app.command(help=_("Query a snapshot of the contest in DuckDB's SQL, and print CSV."))
def sql(
    folder: Folder,
    query: Annotated[
        str, Argument(help=_("SHOW TABLES lists the tables, and DESCRIBE votes the columns of one."))
    ],
) -> None:
    from mojlib.analysis import load
    from mojlib.formats.tables.table import as_text_cell

    with load(folder).query(query) as answer:
        heading, is_text = answer.columns, [str(each) == "VARCHAR" for each in answer.types]
        rows = answer.select("COLUMNS(*)::VARCHAR").fetchall()  # as DuckDB writes them: a sum is 12, not 12.0
    shown = printable if sys.stdout.isatty() else str
    output = csv.writer(sys.stdout, lineterminator="\n")
    output.writerow(heading)
    for row in rows:
        cells = zip(row, is_text, strict=True)
        output.writerow(shown(as_text_cell(cell or "") if text else cell or "") for cell, text in cells)
