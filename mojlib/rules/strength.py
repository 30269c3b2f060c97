"""Strength by topic: what each competitor solved of a topic, against what was to be expected of them.

The expectation is a Rasch model's: the log odds of a solve are the competitor's ability less the problem's difficulty.
A topic is then judged by a score test. A matrix has a row for each competitor, and a column for each problem or topic.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

FALSE_ALARMS = 0.04  # of competitors with no weak topic, the share who may be told of one
FEWEST_PROBLEMS = 5
LEAST_VARIANCE = 0.5  # of the count of solves. Below it, the problems were all too easy or too hard to tell
FORM = 0.5  # the deviation of ability from day to day, so that one bad day on geometry is not a weak topic
PRIOR = 3.0  # the deviation of abilities and difficulties, which keeps a clean sweep's finite
WITHIN_REACH = 0.1  # the least chance at which a problem comes first for being on a weak topic
STEPS, TOLERANCE = 50, 1e-3


@dataclass(frozen=True, eq=False)
class Strengths:
    """By competitor and topic, in problems."""

    problems: Floats
    solved: Floats
    expected: Floats
    low: Floats  # chance alone keeps `solved` from here to `high`. Both are NaN where there are too few to tell
    high: Floats

    @cached_property
    def signs(self) -> Floats:
        """-1 for a weak topic, 1 for a strong one, and otherwise 0."""
        return 1.0 * (self.solved > self.high) - (self.solved < self.low)


class Topic(NamedTuple):
    """One competitor's part of `Strengths`."""

    topic: str
    problems: float
    solved: float
    expected: float
    low: float
    high: float
    sign: float


@dataclass(frozen=True, eq=False)
class Profiles:
    """A camp's fit, read one competitor at a time."""

    topics: list[str]
    tagged: Flags
    chances: Floats
    strengths: Strengths

    @classmethod
    def of(
        cls, shares: Sequence[Sequence[float]], tags: Sequence[Sequence[str]], days: Sequence[int]
    ) -> "Profiles":
        """`tags` and `days` are each problem's."""
        topics = sorted({tag for own in tags for tag in own})
        tagged = np.array([[each in own for each in topics] for own in tags], bool).reshape(
            len(tags), len(topics)
        )
        results = np.array(shares, float).reshape(len(shares), len(tags))
        chances = solve_chances(results)
        return cls(topics, tagged, chances, strengths(results, chances, tagged, np.array(days, np.int64)))

    def topics_of(self, competitor: int) -> Iterator[Topic]:
        fit = self.strengths
        columns = fit.problems, fit.solved, fit.expected, fit.low, fit.high, fit.signs
        return map(Topic, self.topics, *(each[competitor].tolist() for each in columns))

    def problems_for(self, competitor: int) -> Iterator[tuple[int, float, list[str]]]:
        """Each problem's column, chance and weak topics, in the order in which to practise them."""
        chances, weak = self.chances[competitor], self.tagged & (self.strengths.signs[competitor] < 0)
        is_weak = weak.any(1)
        for column in np.lexsort((-chances, ~(is_weak & (chances >= WITHIN_REACH)))).tolist():
            weak_topics = list(compress(self.topics, weak[column])) if is_weak[column] else []
            yield column, chances.item(column), weak_topics


def solve_chances(results: Floats) -> Floats:
    """From each result as a share of full marks, NaN where the round was not sat. Those get a chance too."""
    sat, shares = ~np.isnan(results), np.nan_to_num(results)
    ability, ease = np.zeros((len(results), 1)), np.zeros((1, results.shape[1]))
    for _ in range(STEPS):
        moved = 0.0
        for side, axis in ((ease, 0), (ability, 1)):
            chances = _logistic(ability + ease) * sat
            slope = (shares - chances).sum(axis, keepdims=True) - side / PRIOR**2
            curvature = (chances * (1 - chances)).sum(axis, keepdims=True) + 1 / PRIOR**2
            side += (step := np.clip(slope / curvature, -1, 1))
            moved = max(moved, np.abs(step).max(initial=0))
        if moved < TOLERANCE:
            break
    return _logistic(ability + ease)


def _logistic(log_odds: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-log_odds))
    return chances


def strengths(results: Floats, chances: Floats, topics: Flags, days: NDArray[np.int64]) -> Strengths:
    """`topics` has a row for each problem, and `days` says which problems were set together."""
    sat, shares, tagged = ~np.isnan(results), np.nan_to_num(results), topics.astype(float)
    weights = chances * (1 - chances) * sat
    total, inside = weights.sum(1, keepdims=True), weights @ tagged
    part = np.divide(inside, total, out=np.zeros_like(inside), where=total > 0)

    # The topic's own results went into the ability, which takes up that part of any surplus.
    surplus = (shares - chances * sat) @ tagged - part * (shares - chances * sat).sum(1, keepdims=True)
    variance = inside * (1 - part)
    from_form = np.zeros_like(variance)
    for day in np.unique(days):
        own = weights[:, days == day]
        from_form += (FORM * (own @ tagged[days == day] - part * own.sum(1, keepdims=True))) ** 2

    problems, solved = sat @ tagged, shares @ tagged
    known = (problems >= FEWEST_PROBLEMS) & (variance >= LEAST_VARIANCE)
    z, variance = _thresholds(known.sum(1)), np.where(known, variance + from_form, np.nan)

    # A sum of unlikely solves is skewed, and so is its range (Cornish-Fisher).
    skews = weights * (1 - 2 * chances)
    third_moment = (skews @ tagged) * ((1 - part) ** 3 + part**3) - skews.sum(1, keepdims=True) * part**3
    expected = solved - surplus
    middle, reach = expected + third_moment / variance * (z**2 - 1) / 6, z * np.sqrt(variance)
    return Strengths(
        problems, solved, *(np.clip(each, 0, problems) for each in (expected, middle - reach, middle + reach))
    )


def _thresholds(counts: NDArray[np.int64]) -> Floats:
    """In deviations. The more topics a competitor is judged on, the more each must stand out (Bonferroni)."""
    table = [
        NormalDist().inv_cdf(1 - FALSE_ALARMS / max(count, 1)) for count in range(counts.max(initial=0) + 1)
    ]
    return np.array(table)[counts, None]
