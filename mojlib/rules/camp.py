"""Standings across the days of a camp, in exact arithmetic.

A team's `result` on a day is its problems solved, or its points. Its `gain` is what it has added to that in
practice. With `top` the day's best result, `full` the most that could be had, and `n` the teams that took part:

    relative:  day = weight × 100 × (result / top × n / (n + place − 1)  +  upsolving × gain / full)
    absolute:  day = weight × (result + upsolving × gain)

The total is the sum of a team's `best` days.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property

from mojlib.rules.ranks import ranks_by

ZERO = Fraction(0)


class Measure(StrEnum):
    RELATIVE = "relative"
    ABSOLUTE = "absolute"


@dataclass(frozen=True)
class Formula:
    measure: Measure = Measure.RELATIVE
    best: int = 0  # how many days count; 0 for all
    upsolving: Fraction = ZERO


@dataclass(frozen=True)
class Showing:
    """How a team that submitted did. A guest has the place that it would have had."""

    result: Fraction
    place: int
    guest: bool = False


@dataclass(frozen=True)
class Day:
    weight: Fraction
    full: Fraction
    showings: Mapping[str, Showing]
    gains: Mapping[str, Fraction]

    @cached_property
    def field(self) -> list[Fraction]:
        """The results that set the day's scale. Guests change nobody's score."""
        return sorted(each.result for each in self.showings.values() if not each.guest)


@dataclass(frozen=True)
class Standing:
    team: str
    rank: int | None  # None for a guest
    total: Fraction
    scores: tuple[Fraction, ...]  # one for each day
    counted: frozenset[int]  # the indexes of the days in the total


def day_score(team: str, day: Day, formula: Formula) -> Fraction:
    showing = day.showings.get(team, Showing(ZERO, 1))
    gain = formula.upsolving * day.gains.get(team, ZERO)
    if formula.measure is Measure.ABSOLUTE:
        return day.weight * (showing.result + gain)
    share = gain / day.full if day.full else ZERO
    if day.field and (top := day.field[-1]):
        share += showing.result / top * Fraction(len(day.field), len(day.field) + showing.place - 1)
    return day.weight * 100 * share


def camp_standings(
    scores: Mapping[str, Sequence[Fraction]], best: int, guests: Collection[str] = ()
) -> list[Standing]:
    """From each team's day scores. Equal totals share a rank, and keep the order given."""
    counted = {team: _best_days(days, best) for team, days in scores.items()}
    totals = {team: sum((scores[team][day] for day in counted[team]), ZERO) for team in scores}
    ranks = ranks_by(totals, guests)
    return [
        Standing(team, ranks.get(team), totals[team], tuple(scores[team]), counted[team])
        for team in sorted(scores, key=totals.__getitem__, reverse=True)
    ]


def _best_days(scores: Sequence[Fraction], best: int) -> frozenset[int]:
    days: Iterable[int] = range(len(scores))
    return frozenset(sorted(days, key=scores.__getitem__, reverse=True)[:best] if best else days)
