"""`mojlib grade` and `mojlib doctor`."""

from pathlib import Path

import click

from mojlib.cli.parameters import PATH, jobs_option, memory_limit_option, time_limit_option
from mojlib.i18n import _


@click.command(help=_("Grade sources against a problem, in the sandbox."))
@click.argument("problem", type=PATH, help=_("A problem package, or a folder of tests."))
@click.argument("sources", nargs=-1, required=True, help=_("Source files."))
@time_limit_option
@memory_limit_option
@click.option("--language", metavar="ID", help=_("The sources' language, if not their ending's."))
@jobs_option
@click.option("--json", "as_json", is_flag=True, help=_("Print one JSON object for each source."))
def grade(
    problem: Path,
    sources: tuple[str, ...],
    time_limit: float | None,
    memory_limit: int | None,
    language: str | None,
    jobs: int | None,
    as_json: bool,
) -> None:
    from mojlib.cli.grading_output import grade_and_print

    grade_and_print(problem, sources, time_limit, memory_limit, language, jobs, as_json)


@click.command(help=_("Check whether this machine can grade, and in which languages."))
def doctor() -> None:
    from mojlib.cli.grading_output import examine_and_print

    examine_and_print()
