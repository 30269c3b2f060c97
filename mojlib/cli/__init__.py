"""The `mojlib` command. Each module here imports what it needs inside its commands: start-up time counts."""

import gc
import io
import sys
from typing import Annotated

import typer

from mojlib.cli import (
    analysis,
    authoring,
    backups,
    batch,
    call,
    camp,
    cluster,
    contest,
    grading,
    lab,
    readiness,
    remote,
    teams,
    verify,
)
from mojlib.cli.terminal import PROGRAM
from mojlib.i18n import _
from mojlib.rules.refusal import Refused

app = typer.Typer(
    help=_("A contest operations console for programming training camps."),
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in (
    contest,
    call,
    teams,
    grading,
    verify,
    authoring,
    readiness,
    batch,
    lab,
    analysis,
    camp,
    backups,
    cluster,
    remote,
):
    app.add_typer(module.app)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("mojlib", version("mojlib"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help=_("Show the version and exit."))
    ] = False,
) -> None:
    pass


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # names must survive a terminal set to plain ASCII
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    gc.set_threshold(20_000, 10, 100)  # what a command loads is seldom garbage
    try:
        app(prog_name=PROGRAM)
    except Refused as refusal:
        sys.exit(f"mojlib: {refusal.sentence(_)}")
    except OSError as error:
        if error.filename is None:
            raise
        sys.exit(f"mojlib: {error.filename}: {error.strerror}")
    finally:
        gc.freeze()  # or Python would walk it all once more as it exits
