"""`mojlib batch`."""

from pathlib import Path
from typing import Annotated

import typer

from mojlib.cli.grading import Jobs, MemoryLimit, TimeLimit
from mojlib.i18n import _

app = typer.Typer()


@app.command(help=_("Grade an Arbiter, LemonLime or bare folder of players' sources, under NOI's rules."))
def batch(
    folder: Annotated[Path, typer.Argument(help=_("The contest's folder, or a zip of it."))],
    roster: Annotated[Path | None, typer.Option(metavar="FILE", help=_("Rows of ID and name."))] = None,
    day: Annotated[int | None, typer.Option(metavar="N", help=_("Grade only this day."))] = None,
    player: Annotated[
        list[str] | None, typer.Option(metavar="ID", help=_("Grade only this player. Repeatable."))
    ] = None,
    task: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help=_("Grade only this task. Repeatable."))
    ] = None,
    time_limit: TimeLimit = None,
    memory_limit: MemoryLimit = None,
    stdio: Annotated[
        bool, typer.Option("--stdio", help=_("Programs use standard input and output, not files."))
    ] = False,
    allow_pragmas: Annotated[
        bool, typer.Option("--allow-pragmas", help=_("Allow optimize and target pragmas and attributes."))
    ] = False,
    out: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help=_("Write a .csv, .xlsx or .html. Repeatable."))
    ] = None,
    sheets: Annotated[
        Path | None, typer.Option(metavar="DIR", help=_("Write a page for each student here."))
    ] = None,
    result_files: Annotated[
        Path | None, typer.Option(metavar="DIR", help=_("Write Arbiter's result files here: FOLDER/result."))
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help=_("Replace files that exist."))] = False,
    check: Annotated[bool, typer.Option("--check", help=_("Check the set-up, and grade nothing."))] = False,
    regrade: Annotated[bool, typer.Option("--regrade", help=_("Grade even what has not changed."))] = False,
    jobs: Jobs = None,
    cluster: Annotated[
        Path | None, typer.Option(metavar="DIR", help=_("Grade on all the machines of this running contest."))
    ] = None,
) -> None:
    from mojlib.batch import check_folder
    from mojlib.batch.outputs import Outputs
    from mojlib.cli import batch_output

    plan = check_folder(
        folder,
        roster=roster,
        day=day,
        players=player or (),
        tasks=task or (),
        time_limit=time_limit,
        memory_limit=memory_limit,
        stdio=stdio,
        allow_pragmas=allow_pragmas,
    )
    batch_output.print_plan(plan)
    if check or not plan.columns:
        raise typer.Exit(plan.has_errors)
    outputs = Outputs(plan, files=out or (), sheets=sheets, result_files=result_files, overwrite=overwrite)
    results = batch_output.grade_with_progress(plan, jobs, regrade, cluster)
    outputs.write(results)
    batch_output.print_results(results, written=[*(out or ()), *filter(None, (sheets, result_files))])
    raise typer.Exit(plan.has_errors or results.ungraded > 0)
