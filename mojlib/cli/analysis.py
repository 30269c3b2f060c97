"""Commands that look back on a contest."""

import csv
import sys
from pathlib import Path

import click

from mojlib.cli.parameters import FILE, folder_argument
from mojlib.cli.terminal import echo, printable
from mojlib.i18n import _
from mojlib.rules.refusal import Refused
from mojlib.writing import writing


@click.command(help=_("Write the analysis of the judges and the day as one HTML file."))
@folder_argument
@click.option("--out", type=FILE, required=True, metavar="FILE.html", help=_("Where to write it."))
@click.option(
    "--round", "round_", default="", metavar="NAME|ID|all", help=_("By default, the latest that has votes.")
)
def report(folder: Path, out: Path, round_: str) -> None:
    if out.suffix.lower() not in (".html", ".htm"):
        raise Refused("bad_format", "The report is a web page. Give a name that ends in .html.")
    from mojlib.analysis.camp import read_snapshot
    from mojlib.client import attach
    from mojlib.dashboards.presenters.agreement import Sheet, latest_reviewed

    camp = read_snapshot(attach(folder).snapshot(), categorical=True)
    sheet = Sheet(camp, round_ or latest_reviewed(camp))
    with writing(out):
        out.write_text(sheet.report, "utf-8")
    echo("\n".join([sheet.title, *map(str, sheet.study.findings)]))
    print(_("The report is in {path}").format(path=out))


@click.command(help=_("Query a snapshot of the contest in DuckDB's SQL, and print CSV."))
@folder_argument
@click.argument("query", help=_("SHOW TABLES lists the tables, and DESCRIBE votes the columns of one."))
def sql(folder: Path, query: str) -> None:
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
