"""A figure with its count and its 95% interval, and the small statistics of proportions."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mojlib.i18n import _

CONFIDENCE = 0.95
FEWEST_ITEMS = 10
Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]


@dataclass(frozen=True, repr=False)
class Estimate:
    """NaN is undefined."""

    value: float
    low: float
    high: float
    count: int
    is_share: bool = False

    @property
    def known(self) -> bool:
        return self.count >= FEWEST_ITEMS and not math.isnan(self.value)

    @property
    def misses(self) -> int:
        """Of a share: how many of its items are not hits."""
        return round(self.count * (1 - self.value)) if self.count else 0

    @property
    def text(self) -> str:
        if self.known:
            return self._shown(self.value)
        return _("too few") if self.count < FEWEST_ITEMS else _("undefined")

    @property
    def interval(self) -> str:
        if not self.known:
            return ""
        return _("{low} to {high}").format(low=self._shown(self.low), high=self._shown(self.high))

    def _shown(self, value: float) -> str:
        if not self.is_share:
            return f"{value:z.2f}".replace("-", "−")
        return f"{min(max(value, 0.01), 0.99) if 0 < value < 1 else value:.0%}"  # 100% means all

    def __float__(self) -> float:
        return self.value

    def __repr__(self) -> str:
        return f"{self.text} ({self.interval}{', ' if self.known else ''}n={self.count})"


def share(hits: int, count: int) -> Estimate:
    """With Wilson's interval."""
    if not count:
        return Estimate(math.nan, math.nan, math.nan, 0, is_share=True)
    centre = (hits + Z**2 / 2) / (count + Z**2)
    reach = Z * math.sqrt(hits * (count - hits) / count + Z**2 / 4) / (count + Z**2)
    low, high = centre - reach if hits else 0.0, centre + reach if hits < count else 1.0
    return Estimate(hits / count, low, high, count, is_share=True)


def upper_bound(hits: int, count: int) -> float:
    """Clopper and Pearson's one-sided bound: the highest rate at which so few hits are still plausible."""
    if hits == count:
        return 1.0
    fewer = np.arange(hits + 1)
    ways = _log_choose(count)[fewer]
    low, high = hits / count, 1.0
    while high - low > 1e-10:
        rate = (low + high) / 2
        chance = np.exp(ways + fewer * math.log(rate) + (count - fewer) * math.log1p(-rate)).sum()
        low, high = (rate, high) if chance > 1 - CONFIDENCE else (low, rate)
    return high


def chance_of_so_many(hits: int, count: int, other_hits: int, other_count: int) -> float:
    """Fisher's exact test, one-sided: how often one group has this many hits or more, if both share a rate."""
    total = hits + other_hits
    more = np.arange(hits, min(count, total) + 1)
    ways = _log_choose(count)[more] + _log_choose(other_count)[total - more]
    return min(1.0, float(np.exp(ways - _log_choose(count + other_count)[total]).sum()))


def _log_choose(n: int) -> Floats:
    """For each k from 0 to n."""
    k = np.arange(1, n + 1)
    return np.concatenate([[0.0], np.cumsum(np.log((n - k + 1) / k))])
