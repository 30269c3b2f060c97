"""The work of `mojlib build`, and how it reads on a terminal."""

import time
from pathlib import Path

import typer

from mojlib.cli.terminal import printable, progress_line
from mojlib.formats.packages.building import build_package
from mojlib.grading.generate.workshop import Workshop
from mojlib.grading.verify.report import Level
from mojlib.i18n import _


def build_and_print(package: Path, out: Path | None, workers: int | None) -> bool:
    """Whether all is well."""
    started = time.monotonic()
    with progress_line() as show, Workshop(workers, show) as workshop:
        build = build_package(package, workshop, out)
    for finding in build.findings:
        typer.echo(f"{'✗' if finding.level is Level.ERROR else '!'} {printable(finding.message)}")
    if build.set_aside:
        sentence = _("Files that were overwritten are kept in {path}.")
        typer.echo(f"! {printable(sentence.format(path=build.set_aside))}")
    sentence = _(
        "{path}: tests: {tests}. Inputs generated: {generated}. Answers made: {answered}. "
        "Files written: {written}. {seconds:.1f} s."
    ).format(
        path=build.folder,
        tests=len(build.problem.tests),
        generated=build.generated,
        answered=build.answered,
        written=build.written,
        seconds=time.monotonic() - started,
    )
    typer.echo(printable(sentence))
    return build.ok
