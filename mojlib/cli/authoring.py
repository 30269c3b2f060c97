"""`mojlib build`."""

from pathlib import Path
from typing import Annotated

import typer

from mojlib.cli.grading import Jobs
from mojlib.i18n import _

app = typer.Typer()
Package = Annotated[Path, typer.Argument(help=_("A problem package."))]


@app.command(help=_("Make a package's generated tests, and check them. Only what has changed is made again."))
def build(
    package: Package,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help=_("Write a whole copy here, and leave the package as it is.")),
    ] = None,
    jobs: Jobs = None,
) -> None:
    from mojlib.cli.authoring_output import build_and_print

    if not build_and_print(package, out, jobs):
        raise typer.Exit(1)
