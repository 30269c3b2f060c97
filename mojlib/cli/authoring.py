"""`mojlib new`, `build`, `stress` and `convert`."""

import sys
import time
from pathlib import Path

import click

from mojlib.cli.parameters import PATH, jobs_option, time_limit_option
from mojlib.cli.terminal import command_line, echo, progress_line
from mojlib.i18n import _

SHOWN_BYTES = 2000  # of each text of a counterexample

package_argument = click.argument("package", type=PATH, help=_("A problem package."))


@click.command(help=_("Start a Kattis package, with a statement, a generator, a validator and solutions."))
@click.argument("folder", type=PATH, help=_("A new folder."))
def new(folder: Path) -> None:
    from mojlib import authoring

    authoring.new(folder)
    echo(_("{path} holds a small problem. Make it yours, and then run:").format(path=folder))
    for step in ("build", "verify"):
        echo(f"  {command_line(step, folder)}")


@click.command(
    help=_("Make a package's generated tests, and check them. Only what has changed is made again.")
)
@package_argument
@click.option(
    "--out", type=PATH, metavar="DIR", help=_("Write a whole copy here, and leave the package as it is.")
)
@jobs_option
def build(package: Path, out: Path | None, jobs: int | None) -> None:
    from mojlib import authoring
    from mojlib.grading.verify.report import Level

    started = time.monotonic()
    with progress_line() as show:
        built = authoring.build(package, out, jobs=jobs, on_progress=show)
    for finding in built.findings:
        echo(f"{'✗' if finding.level is Level.ERROR else '!'} {finding.message}")
    if built.set_aside:
        echo("! " + _("Files that were overwritten are kept in {path}.").format(path=built.set_aside))
    sentence = _(
        "{path}: tests: {tests}. Inputs generated: {generated}. Answers made: {answered}. "
        "Files written: {written}. {seconds:.1f} s."
    ).format(
        path=built.folder,
        tests=len(built.problem.tests),
        generated=built.generated,
        answered=built.answered,
        written=built.written,
        seconds=time.monotonic() - started,
    )
    echo(sentence)
    if not built.ok:
        sys.exit(1)


@click.command(
    help=_("Look for a small input on which a source and the model solution differ. Exit with 1 if found.")
)
@package_argument
@click.argument("source", type=PATH, help=_("A source file."))
@click.option(
    "--seconds",
    type=click.IntRange(0, 86400),
    default=20,
    show_default=True,
    metavar="S",
    help=_("How long to search."),
)
@click.option("--save", type=PATH, metavar="FILE", help=_("Write the whole input here."))
@click.option("--seed", type=int, metavar="N", help=_("Where the search starts. Default: anywhere."))
@jobs_option
def stress(
    package: Path, source: Path, seconds: int, save: Path | None, seed: int | None, jobs: int | None
) -> None:
    from mojlib import authoring
    from mojlib.text import decode

    with progress_line() as show:
        result = authoring.stress(package, source, seconds, seed=seed, jobs=jobs, on_progress=show)
    if result.limitation:
        echo(f"! {result.limitation}")
    if (found := result.found) is None:
        sentence = _("No difference on the package's tests, nor on fresh inputs: {count}.")
        echo(sentence.format(count=result.tried))
        return
    echo(f"{found.verdict}  {found.origin}  {found.message}".strip())
    texts = {_("Input"): found.input, _("Answer"): found.answer, _("Output"): found.output}
    for heading, text in texts.items():
        shown = decode(text[:SHOWN_BYTES]).rstrip("\n") + " …" * (len(text) > SHOWN_BYTES)
        echo(f"\n{heading}:\n{shown}")
    if save:
        save.write_bytes(found.input)
    sys.exit(1)


@click.command(help=_("Write a problem of any format as a Kattis package."))
@package_argument
@click.option(
    "--out",
    type=PATH,
    required=True,
    metavar="PATH",
    help=_("A new folder, or a new file that ends in .zip."),
)
@click.option(
    "--lossy", is_flag=True, help=_("Leave out what Kattis cannot say, if the problem can do without.")
)
@time_limit_option
@jobs_option
def convert(package: Path, out: Path, lossy: bool, time_limit: float | None, jobs: int | None) -> None:
    from mojlib.formats import read_problem
    from mojlib.formats.packages.export import KattisPackage

    with progress_line() as show:
        problem = read_problem(package, show, jobs).with_limits(time_limit)
    exported = KattisPackage(problem, lossy=lossy)
    exported.write(out)
    for loss in exported.losses:
        echo(f"! {loss}")
    echo(_("{path} is a Kattis package.").format(path=out))
