"""Commands that back a contest up, check it, and bring it back."""

import sys
import time
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from mojlib.cli.contest import Folder, suggest_serving
from mojlib.i18n import _
from mojlib.store.layout import DATABASE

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
    if to and to.stat().st_dev == folder.stat().st_dev:
        print(
            _("{folder} is on the contest's own disk. Is the other disk mounted?").format(folder=to),
            file=sys.stderr,
        )


@app.command(help=_("Check a contest or a backup against its hashes. Exits with 1 if it is damaged."))
def check(
    folder: Annotated[Path, Argument(metavar="DIR", exists=True, help=_("A contest's folder, or a backup."))],
) -> None:
    from mojlib.client import attach
    from mojlib.contest.storage.checking import check_backups

    unreadable, damaged = (
        ([], attach(folder).check_storage()) if (folder / DATABASE).exists() else check_backups(folder)
    )
    for refusal in unreadable:
        print(refusal.sentence(_))
    for file in damaged:
        print(_("Missing or damaged: {path} ({use})").format_map(file))
    if damaged:
        print(_("A backup mends each side from the other: mojlib backup DIR, with --to for another disk."))
    if unreadable or damaged:
        raise typer.Exit(1)
    print(_("Nothing is missing or damaged."))


@app.command(help=_("Make a new contest folder from a backup."))
def restore(
    source: Annotated[
        Path, Argument(metavar="BACKUP", exists=True, help=_("A backup's file, or their folder."))
    ],
    folder: Folder,
    incomplete: Annotated[
        bool, Option("--incomplete", help=_("Go on without files that are missing or damaged."))
    ] = False,
) -> None:
    from mojlib.contest.storage import restoring

    restored = restoring.restore(source, folder, incomplete=incomplete)
    since, until = (
        time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(at)) for at in (restored.at, time.time())
    )
    print(_("Restored {name} into {folder}").format(name=restored.path.name, folder=folder))
    print(
        _("Whatever was submitted, voted or changed from {since} until now ({until}) is missing.").format(
            since=since, until=until
        )
    )
    print(
        _("New runs are numbered from {run}, so that no receipt is used twice.").format(run=restored.next_run)
    )
    if restored.lacking_files:
        print(_("Files left out: {count}. mojlib check names them.").format(count=restored.lacking_files))
    if restored.second_folder:
        print(
            _(
                "This restored contest no longer backs up to {folder}. Choose a folder, or save Settings with none."
            ).format(folder=restored.second_folder)
        )
    suggest_serving(folder)
