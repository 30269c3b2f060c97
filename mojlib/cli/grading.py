"""`mojlib grade` and `mojlib doctor`."""

import math
from pathlib import Path
from typing import Annotated

import typer

from mojlib.i18n import _
from mojlib.rules.refusal import Refused

app = typer.Typer()


def _a_number(seconds: float | None) -> float | None:
    """`nan` is neither below a minimum nor above a maximum."""
    if seconds is not None and math.isnan(seconds):
        raise Refused("bad_time_limit", "Give the time limit as a number of seconds.")
    return seconds


TimeLimit = Annotated[
    float | None,
    typer.Option(metavar="S", min=0.001, max=3600, callback=_a_number, help=_("CPU seconds for each test.")),
]
Jobs = Annotated[int | None, typer.Option(metavar="N", min=1, max=256, help=_("Cores to use. Default: all."))]
MemoryLimit = Annotated[
    int | None, typer.Option(metavar="MIB", min=1, max=1 << 20, help=_("Memory for each test."))
]


@app.command(help=_("Grade sources against a problem, in the sandbox."))
def grade(
    problem: Annotated[Path, typer.Argument(help=_("A problem package, or a folder of tests."))],
    sources: Annotated[list[str], typer.Argument(help=_("Source files."))],
    time_limit: TimeLimit = None,
    memory_limit: MemoryLimit = None,
    language: Annotated[
        str | None, typer.Option(metavar="ID", help=_("The sources' language, if not their ending's."))
    ] = None,
    jobs: Jobs = None,
    as_json: Annotated[
        bool, typer.Option("--json", help=_("Print one JSON object for each source."))
    ] = False,
) -> None:
    from mojlib.cli.grading_output import grade_and_print

    grade_and_print(problem, sources, time_limit, memory_limit, language, jobs, as_json)


@app.command(help=_("Check whether this machine can grade, and in which languages."))
def doctor() -> None:
    from mojlib.cli.grading_output import examine_and_print

    examine_and_print()
