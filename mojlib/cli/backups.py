"""Commands that back a contest up, check it, and bring it back."""

import sys
import time
from pathlib import Path

import click

from mojlib.cli.contest import suggest_serving
from mojlib.cli.parameters import EXISTING_PATH, folder_argument
from mojlib.i18n import _
from mojlib.store.layout import DATABASE


@click.command(help=_("Back a contest up, whether or not it is running."))
@folder_argument
@click.option(
    "--to",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help=_("A folder on another disk, for this once."),
)
def backup(folder: Path, to: Path | None) -> None:
    from mojlib.client import attach

    for made in attach(folder).back_up(to=str(to.resolve()) if to else ""):
        print(made.path)
    if to and to.stat().st_dev == folder.stat().st_dev:
        print(
            _("{folder} is on the contest's own disk. Is the other disk mounted?").format(folder=to),
            file=sys.stderr,
        )


@click.command(help=_("Check a contest or a backup against its hashes. Exits with 1 if it is damaged."))
@click.argument("folder", type=EXISTING_PATH, metavar="DIR", help=_("A contest's folder, or a backup."))
def check(folder: Path) -> None:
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
        sys.exit(1)
    print(_("Nothing is missing or damaged."))


@click.command(help=_("Make a new contest folder from a backup."))
@click.argument("source", type=EXISTING_PATH, metavar="BACKUP", help=_("A backup's file, or their folder."))
@folder_argument
@click.option("--incomplete", is_flag=True, help=_("Go on without files that are missing or damaged."))
def restore(source: Path, folder: Path, incomplete: bool) -> None:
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
