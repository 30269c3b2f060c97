"""Commands that back a contest up, and bring it back."""

import time
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from mojlib.cli.contest import Folder, suggest_serving
from mojlib.i18n import _

app = typer.Typer()


@app.command(help=_("Back a contest up, whether or not it is running."))
def backup(
    folder: Folder,
    to: Annotated[
        Path | None, Option(exists=True, file_okay=False, help=_("A folder on another disk, for this once."))
    ] = None,
) -> None:
    from mojlib.client import attach

    for made in attach(folder).back_up(to=str(to.resolve()) if to else ""):
        print(made.path)


@app.command(help=_("Make a new contest folder from a backup."))
def restore(
    source: Annotated[
        Path, Argument(metavar="BACKUP", exists=True, help=_("A backup's file, or their folder."))
    ],
    folder: Folder,
) -> None:
    from mojlib.contest.storage import restoring

    restored = restoring.restore(source, folder)
    since, until = (
        time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(at)) for at in (restored.at, time.time())
    )
    print(_("Restored {name} into {folder}").format(name=restored.path.name, folder=folder))
    print(
        _("Whatever was submitted, voted or changed from {since} until now ({until}) is missing.").format(
            since=since, until=until
        )
    )
    suggest_serving(folder)
