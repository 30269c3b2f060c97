"""Commands that take results and sources out of a camp."""

import io
from pathlib import Path

import click

from mojlib.cli.parameters import FILE, PATH, folder_argument
from mojlib.cli.terminal import echo
from mojlib.i18n import _
from mojlib.writing import writing


@click.command(
    help=_("Write the standings. The format follows the extension: .csv, .xlsx, .html or .ndjson.")
)
@folder_argument
@click.option("--out", type=FILE, required=True, metavar="FILE", help=_("Where to write it."))
@click.option(
    "--round",
    "round_",
    default="",
    metavar="NAME|ID",
    help=_("By default .xlsx and .html hold all, and others the latest."),
)
@click.option("--camp", is_flag=True, help=_("For .csv: the standings across days."))
@click.option("--people", is_flag=True, help=_("For .csv: those standings by person."))
@click.option("--jury", is_flag=True, help=_("Include what is frozen or hidden from the public."))
def export(folder: Path, out: Path, round_: str, camp: bool, people: bool, jury: bool) -> None:
    from mojlib.client import attach
    from mojlib.dashboards.console import Views
    from mojlib.dashboards.exports import Export

    transport = attach(folder).transport
    view = Views(lambda name, arguments: transport.post(name, arguments).value())
    content = Export(view, round_, camp, jury, people).as_file(out.suffix)
    with writing(out):
        out.write_bytes(content)
    print(_("The standings are in {path}").format(path=out))


@click.command(help=_("List the pairs of teams whose sources are alike."))
@folder_argument
@click.option("--round", "round_", default="", metavar="NAME|ID", help=_("By default, the current one."))
@click.option(
    "--sources", type=PATH, metavar="FOLDER", help=_("Instead, write a new folder for JPlag and Dolos.")
)
def similarity(folder: Path, round_: str, sources: Path | None) -> None:
    from mojlib.client import attach

    me = attach(folder)
    if sources:
        _unpack(me.sources_for_tools(round_), sources)
        print(_("The sources are in {path}").format(path=sources))
        return
    me.compare_sources(round_)
    found = me.similar_sources(round_)
    for pair in found.pairs:
        sides = (f"{side.login} #{side.id}" for side in (pair.left, pair.right))
        print(f"{int(100 * pair.share):3}%  {pair.problem}  " + "  ".join(sides))
    for same in me.identical_sources(round_):
        print(_("The same bytes"), *(f"{run.login} #{run.id}" for run in same.runs), sep="  ")
    summary = _("{round}. Sources: {sources}. Pairs alike: {pairs}. These are leads for a person, not proof.")
    echo(summary.format(round=found.round, sources=found.sources, pairs=found.found))


def _unpack(zip_data: bytes, folder: Path) -> None:
    import zipfile

    with writing(folder), zipfile.ZipFile(io.BytesIO(zip_data)) as archive:
        folder.mkdir(mode=0o700, parents=True)
        archive.extractall(folder)
