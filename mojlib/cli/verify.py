"""`mojlib verify` and `mojlib normalise`."""

import sys
from pathlib import Path

import click

from mojlib.cli.parameters import PATH, jobs_option, time_limit_option
from mojlib.i18n import _, ngettext


@click.command(help=_("Check packages against their own solutions and validators, and propose time limits."))
@click.argument(
    "packages", type=PATH, nargs=-1, required=True, help=_("Problem packages, or folders or zips of them.")
)
@time_limit_option
@jobs_option
@click.option("--json", "as_json", is_flag=True, help=_("Print one JSON object for each problem."))
def verify(packages: tuple[Path, ...], time_limit: float | None, jobs: int | None, as_json: bool) -> None:
    from mojlib.cli.verify_output import verify_and_print

    if not verify_and_print(packages, time_limit, jobs, as_json):
        sys.exit(1)


@click.command(help=_("Copy a package, with its tests free of Windows line ends and byte order marks."))
@click.argument("package", type=PATH, help=_("A problem package."))
@click.option("--out", type=PATH, required=True, metavar="DIR", help=_("A new folder for the copy."))
def normalise(package: Path, out: Path) -> None:
    from mojlib.formats.packages.normalise import RECORD, write_normalised

    count = len(write_normalised(package, out))
    sentence = ngettext(
        "{count} file was changed; {record} lists it.",
        "{count} files were changed; {record} lists them.",
        count,
    )
    click.echo(sentence.format(count=count, record=out / RECORD))
