"""The HTML report and the students' sheets. Each is one file with no script, written as it is made."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path

import jinja2

from mojlib.batch.outcome import BatchOutcome, shown, tests_with_points
from mojlib.batch.players import Player
from mojlib.i18n import _
from mojlib.templating import templates_in

TEMPLATES = Path(__file__).with_name("templates")
BANDS = 10


@dataclass(frozen=True)
class Distribution:
    label: str
    full: Fraction
    counts: list[int]  # for each tenth of full marks, and then for full marks
    mean: Fraction
    median: Fraction


def distribution(label: str, full: Fraction, scores: Sequence[Fraction]) -> Distribution:
    bands = Counter(min(BANDS, int(BANDS * score / (full or 1))) for score in scores)
    counts = [bands[band] for band in range(BANDS + 1)]
    return Distribution(label, full, counts, statistics.mean(scores), statistics.median(scores))


def distributions(results: BatchOutcome) -> list[Distribution]:
    """Of the total, and of each task."""
    rows, columns = results.standings, results.plan.columns
    if not rows:
        return []
    full = sum((column.task.problem.points for column in columns), Fraction(0))
    by_task = [
        distribution(column.label, column.task.problem.points, [row.marks[index].score for row in rows])
        for index, column in enumerate(columns)
    ]
    return [distribution(_("Total"), full, [row.total for row in rows]), *by_task]


@cache
def _environment() -> jinja2.Environment:
    environment = templates_in(TEMPLATES, jinja2.Environment)
    environment.filters.update(shown=shown)
    environment.globals.update(
        styles=(TEMPLATES / "page.css").read_text("utf-8"), zip=zip, tests_with_points=tests_with_points
    )
    return environment


def _page(template: str, results: BatchOutcome, **values: object) -> Iterator[bytes]:
    parts = _environment().get_template(template).generate(results=results, plan=results.plan, **values)
    return (part.encode(errors="replace") for part in parts)


def report(results: BatchOutcome) -> Iterator[bytes]:
    return _page("report.html", results, distributions=distributions(results))


def sheet(results: BatchOutcome, player: Player) -> Iterator[bytes]:
    """It names no other player, so it can be handed out."""
    return _page("sheet.html", results, row=next(row for row in results.standings if row.player is player))
