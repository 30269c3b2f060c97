"""Commands that take results and sources out of a camp."""

import io
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from mojlib.cli.contest import Folder
from mojlib.cli.terminal import printable
from mojlib.i18n import _
from mojlib.writing import writing

app = typer.Typer()


@app.command(help=_("Write the standings. The format follows the extension: .csv, .xlsx, .html or .ndjson."))
def export(
    folder: Folder,
    out: Annotated[Path, Option(metavar="FILE", dir_okay=False, help=_("Where to write it."))],
    round_: Annotated[
        str,
        Option(
            "--round",
            metavar="NAME|ID",
            help=_("By default .xlsx and .html hold all, and others the latest."),
        ),
    ] = "",
    camp: Annotated[bool, Option("--camp", help=_("For .csv: the standings across days."))] = False,
    people: Annotated[bool, Option("--people", help=_("For .csv: those standings by person."))] = False,
    jury: Annotated[
        bool, Option("--jury", help=_("Include what is frozen or hidden from the public."))
    ] = False,
) -> None:
    from mojlib.client import attach
    from mojlib.dashboards.console import Views
    from mojlib.dashboards.exports import Export

    transport = attach(folder).transport
    view = Views(lambda name, arguments: transport.post(name, arguments).value())
    content = Export(view, round_, camp, jury, people).as_file(out.suffix)
    with writing(out):
        out.write_bytes(content)
    print(_("The standings are in {path}").format(path=out))


@app.command(help=_("List the pairs of teams whose sources are alike."))
def similarity(
    folder: Folder,
    round_: Annotated[str, Option("--round", metavar="NAME|ID", help=_("By default, the current one."))] = "",
    sources: Annotated[
        Path | None, Option(metavar="FOLDER", help=_("Instead, write a new folder for JPlag and Dolos."))
    ] = None,
) -> None:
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
    print(printable(summary.format(round=found.round, sources=found.sources, pairs=found.found)))


def _unpack(zip_data: bytes, folder: Path) -> None:
    import zipfile

    with writing(folder), zipfile.ZipFile(io.BytesIO(zip_data)) as archive:
        folder.mkdir(mode=0o700, parents=True)
        archive.extractall(folder)
