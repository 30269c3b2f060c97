"""`mojlib verify` and `mojlib normalise`."""

from pathlib import Path
from typing import Annotated

import typer

from mojlib.cli.grading import Jobs, TimeLimit
from mojlib.i18n import _, ngettext

app = typer.Typer()


@app.command(help=_("Check packages against their own solutions and validators, and propose time limits."))
def verify(
    packages: Annotated[list[Path], typer.Argument(help=_("Problem packages, or folders or zips of them."))],
    time_limit: TimeLimit = None,
    jobs: Jobs = None,
    as_json: Annotated[
        bool, typer.Option("--json", help=_("Print one JSON object for each problem."))
    ] = False,
) -> None:
    from mojlib.cli.verify_output import verify_and_print

    if not verify_and_print(packages, time_limit, jobs, as_json):
        raise typer.Exit(1)


@app.command(help=_("Copy a package, with its tests free of Windows line ends and byte order marks."))
def normalise(
    package: Annotated[Path, typer.Argument(help=_("A problem package."))],
    out: Annotated[Path, typer.Option(metavar="DIR", help=_("A new folder for the copy."))],
) -> None:
    from mojlib.formats.packages.normalise import RECORD, write_normalised

    count = len(write_normalised(package, out))
    sentence = ngettext(
        "{count} file was changed; {record} lists it.",
        "{count} files were changed; {record} lists them.",
        count,
    )
    typer.echo(sentence.format(count=count, record=out / RECORD))
