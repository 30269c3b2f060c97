"""Standings across the days of a camp, in exact arithmetic.

A team's `result` on a day is its problems solved, or its points. Its `gain` is what it has added to that in
practice. With `top` the day's best result, `full` the most that could be had, and `n` the teams that took part:

    relative:  day = weight × 100 × (result / top × n / (n + place − 1)  +  upsolving × gain / full)
    absolute:  day = weight × (result + upsolving × gain)

The total is the sum of a team's `best` days.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import NamedTuple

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


class Showing(NamedTuple):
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
        return [each.result for each in self.showings.values() if not each.guest]


class Standing(NamedTuple):
    """Its scores are in the parts of `in_whole_parts`."""

    team: str
    rank: int | None  # None for a guest
    total: int
    scores: Sequence[int]  # one for each day
    counted: Collection[int]  # the indexes of the days in the total


def day_scores(day: Day, formula: Formula) -> dict[str, Fraction]:
    """Of the teams that took part or have gained something."""
    if formula.measure is Measure.ABSOLUTE:
        scores = {team: day.weight * each.result for team, each in day.showings.items()}
        per_gain = day.weight * formula.upsolving
    else:
        count, top = len(day.field), max(day.field, default=ZERO)
        per_result = day.weight * 100 * count / top if top else ZERO
        scores = {
            team: per_result and per_result * each.result / (count + each.place - 1)
            for team, each in day.showings.items()
        }
        per_gain = day.weight * 100 * formula.upsolving / day.full if day.full else ZERO
    for team, gain in day.gains.items() if per_gain else ():
        scores[team] = scores.get(team, ZERO) + per_gain * gain
    return scores


def in_whole_parts(days: Sequence[Mapping[str, Fraction]]) -> tuple[int, list[dict[str, int]]]:
    """How many parts make a point, and the scores in those. They add up as exactly, and far faster."""
    parts = lcm(*{score.denominator for day in days for score in day.values()})
    return parts, [
        {team: parts // score.denominator * score.numerator for team, score in day.items()} for day in days
    ]


def totals(scores: Mapping[str, Sequence[int]], best: int) -> dict[str, int]:
    return {team: sum(sorted(days)[-best:] if best else days) for team, days in scores.items()}


def camp_standings(
    scores: Mapping[str, Sequence[int]], best: int, guests: Collection[str] = ()
) -> list[Standing]:
    """From each team's day scores. Equal totals share a rank, and keep the order given."""
    sums = totals(scores, best)
    ranks = ranks_by(sums, guests)
    return [
        Standing(team, ranks.get(team), sums[team], scores[team], best_days(scores[team], best))
        for team in sorted(scores, key=sums.__getitem__, reverse=True)
    ]


def best_days(scores: Sequence[int], best: int) -> Collection[int]:
    days = range(len(scores))
    return sorted(days, key=scores.__getitem__, reverse=True)[:best] if best else days
