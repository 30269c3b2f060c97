"""The arguments, options and types that several commands share."""

import math
from pathlib import Path

import click

from mojlib.i18n import _
from mojlib.rules.refusal import Refused

PATH = click.Path(path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)
EXISTING_PATH = click.Path(exists=True, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _a_number(_context: click.Context, _option: click.Parameter, seconds: float | None) -> float | None:
    """`nan` is neither below a minimum nor above a maximum."""
    if seconds is not None and math.isnan(seconds):
        raise Refused("bad_time_limit", "Give the time limit as a number of seconds.")
    return seconds


folder_argument = click.argument("folder", type=PATH, metavar="DIR", help=_("The contest's folder."))
time_limit_option = click.option(
    "--time-limit",
    type=click.FloatRange(0.001, 3600),
    metavar="S",
    callback=_a_number,
    help=_("CPU seconds for each test."),
)
memory_limit_option = click.option(
    "--memory-limit", type=click.IntRange(1, 1 << 20), metavar="MIB", help=_("Memory for each test.")
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 256), metavar="N", help=_("Cores to use. Default: all.")
)
