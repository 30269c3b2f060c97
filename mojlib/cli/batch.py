"""`mojlib batch`."""

import sys
from pathlib import Path

import click

from mojlib.cli.parameters import PATH, jobs_option, memory_limit_option, time_limit_option
from mojlib.i18n import _


@click.command(help=_("Grade an Arbiter, LemonLime or bare folder of players' sources, under NOI's rules."))
@click.argument("folder", type=PATH, help=_("The contest's folder, or a zip of it."))
@click.option("--roster", type=PATH, metavar="FILE", help=_("Rows of ID and name."))
@click.option("--day", type=int, metavar="N", help=_("Grade only this day."))
@click.option(
    "--player", "players", multiple=True, metavar="ID", help=_("Grade only this player. Repeatable.")
)
@click.option("--task", "tasks", multiple=True, metavar="NAME", help=_("Grade only this task. Repeatable."))
@time_limit_option
@memory_limit_option
@click.option("--stdio", is_flag=True, help=_("Programs use standard input and output, not files."))
@click.option("--allow-pragmas", is_flag=True, help=_("Allow optimize and target pragmas and attributes."))
@click.option(
    "--out", type=PATH, multiple=True, metavar="FILE", help=_("Write a .csv, .xlsx or .html. Repeatable.")
)
@click.option("--sheets", type=PATH, metavar="DIR", help=_("Write a page for each student here."))
@click.option(
    "--result-files", type=PATH, metavar="DIR", help=_("Write Arbiter's result files here: FOLDER/result.")
)
@click.option("--overwrite", is_flag=True, help=_("Replace files that exist."))
@click.option("--check", is_flag=True, help=_("Check the set-up, and grade nothing."))
@click.option("--regrade", is_flag=True, help=_("Grade even what has not changed."))
@jobs_option
@click.option(
    "--cluster", type=PATH, metavar="DIR", help=_("Grade on all the machines of this running contest.")
)
def batch(
    folder: Path,
    out: tuple[Path, ...],
    sheets: Path | None,
    result_files: Path | None,
    overwrite: bool,
    check: bool,
    regrade: bool,
    jobs: int | None,
    cluster: Path | None,
    **options: object,
) -> None:
    from mojlib.batch import check_folder
    from mojlib.batch.outputs import Outputs
    from mojlib.cli import batch_output

    plan = check_folder(folder, **options)
    batch_output.print_plan(plan)
    if check or not plan.columns:
        sys.exit(plan.has_errors)
    outputs = Outputs(plan, files=out, sheets=sheets, result_files=result_files, overwrite=overwrite)
    results = batch_output.grade_with_progress(plan, jobs, regrade, cluster)
    outputs.write(results)
    batch_output.print_results(results, written=[*out, *filter(None, (sheets, result_files))])
    sys.exit(plan.has_errors or results.ungraded > 0)
