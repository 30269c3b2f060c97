"""The work of `mojlib build` and `stress`, and how it reads on a terminal."""

import time
from pathlib import Path

import click

from mojlib import authoring
from mojlib.cli.terminal import printable, progress_line
from mojlib.grading.verify.report import Level
from mojlib.i18n import _
from mojlib.text import decode

SHOWN_BYTES = 2000


def build_and_print(package: Path, out: Path | None, workers: int | None) -> bool:
    """Whether all is well."""
    started = time.monotonic()
    with progress_line() as show:
        build = authoring.build(package, out, jobs=workers, on_progress=show)
    for finding in build.findings:
        click.echo(f"{'✗' if finding.level is Level.ERROR else '!'} {printable(finding.message)}")
    if build.set_aside:
        sentence = _("Files that were overwritten are kept in {path}.")
        click.echo(f"! {printable(sentence.format(path=build.set_aside))}")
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
    click.echo(printable(sentence))
    return build.ok


def stress_and_print(
    package: Path, source: Path, seconds: float, save: Path | None, seed: int | None, workers: int | None
) -> bool:
    """Whether it found a difference."""
    with progress_line() as show:
        stress = authoring.stress(package, source, seconds, seed=seed, jobs=workers, on_progress=show)
    if stress.limitation:
        click.echo(f"! {printable(stress.limitation)}")
    if (found := stress.found) is None:
        click.echo(
            _("No difference on the package's tests, nor on fresh inputs: {count}.").format(
                count=stress.tried
            )
        )
        return False
    click.echo(printable(f"{found.verdict}  {found.origin}  {found.message}".strip()))
    for heading, text in (
        (_("Input"), found.input),
        (_("Answer"), found.answer),
        (_("Output"), found.output),
    ):
        shown = decode(text[:SHOWN_BYTES]).rstrip("\n") + " …" * (len(text) > SHOWN_BYTES)
        click.echo(f"\n{heading}:\n{printable(shown)}")
    if save:
        save.write_bytes(found.input)
    return True
