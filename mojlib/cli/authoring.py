"""`mojlib new`, `build`, `stress` and `convert`."""

from pathlib import Path
from typing import Annotated

import typer

from mojlib.cli.grading import Jobs, TimeLimit
from mojlib.cli.terminal import command_line, printable, progress_line
from mojlib.i18n import _

app = typer.Typer()
Package = Annotated[Path, typer.Argument(help=_("A problem package."))]


@app.command(help=_("Start a Kattis package, with a statement, a generator, a validator and solutions."))
def new(folder: Annotated[Path, typer.Argument(help=_("A new folder."))]) -> None:
    from mojlib import authoring

    authoring.new(folder)
    typer.echo(printable(_("{path} holds a small problem. Make it yours, and then run:").format(path=folder)))
    for step in ("build", "verify"):
        typer.echo(printable(f"  {command_line(step, folder)}"))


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


@app.command(
    help=_("Look for a small input on which a source and the model solution differ. Exit with 1 if found.")
)
def stress(
    package: Package,
    source: Annotated[Path, typer.Argument(help=_("A source file."))],
    seconds: Annotated[int, typer.Option(metavar="S", min=0, max=86400, help=_("How long to search."))] = 20,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help=_("Write the whole input here."))] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help=_("Where the search starts. Default: anywhere."))
    ] = None,
    jobs: Jobs = None,
) -> None:
    from mojlib.cli.authoring_output import stress_and_print

    if stress_and_print(package, source, seconds, save, seed, jobs):
        raise typer.Exit(1)


@app.command(help=_("Write a problem of any format as a Kattis package."))
def convert(
    package: Package,
    out: Annotated[
        Path, typer.Option(metavar="PATH", help=_("A new folder, or a new file that ends in .zip."))
    ],
    lossy: Annotated[
        bool,
        typer.Option("--lossy", help=_("Leave out what Kattis cannot say, if the problem can do without.")),
    ] = False,
    time_limit: TimeLimit = None,
    jobs: Jobs = None,
) -> None:
    from mojlib.formats import read_problem
    from mojlib.formats.packages.export import KattisPackage

    with progress_line() as show:
        problem = read_problem(package, show, jobs).with_limits(time_limit)
    exported = KattisPackage(problem, lossy=lossy)
    exported.write(out)
    for loss in exported.losses:
        typer.echo(f"! {printable(loss)}")
    typer.echo(printable(_("{path} is a Kattis package.").format(path=out)))
