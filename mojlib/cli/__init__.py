"""The `mojlib` command. Each module here imports what it needs inside its commands: start-up time counts."""

import gc
import io
import sys
from importlib import import_module

import click

from mojlib.cli.terminal import INTERRUPTED, PROGRAM
from mojlib.i18n import _
from mojlib.rules.refusal import Refused

COMMANDS = {  # by module, in the order of --help
    "contest": ("init", "serve", "demo"),
    "call": ("call",),
    "teams": ("submit", "standings"),
    "grading": ("grade", "doctor"),
    "verify": ("verify", "normalise"),
    "authoring": ("new", "build", "stress", "convert"),
    "readiness": ("ready",),
    "batch": ("batch",),
    "lab": ("lab", "dashboard"),
    "analysis": ("report", "sql"),
    "camp": ("export", "similarity"),
    "backups": ("backup", "check", "restore"),
    "cluster": ("invite", "worker"),
    "remote": ("remote",),
}


class _LazyGroup(click.Group):
    """Loads only the module of the command that is asked for. A wrong name loads all, to suggest the nearest."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in COMMANDS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module in [module for module, names in COMMANDS.items() if cmd_name in names] or COMMANDS:
            for name in COMMANDS[module]:
                self.add_command(getattr(import_module(f"{__name__}.{module}"), name))
        return super().get_command(ctx, cmd_name)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # click would exit with 1, which several commands use for a finding
            sys.exit(INTERRUPTED)


@click.group(cls=_LazyGroup, help=_("A contest operations console for programming training camps."))
@click.version_option(
    package_name="mojlib", message="mojlib %(version)s", help=_("Show the version and exit.")
)
def app() -> None:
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
