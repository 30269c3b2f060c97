"""Agreement beyond chance, for nominal verdicts.

A table of votes has the columns `submission`, `judge` and `verdict`. Two more count where it has them:
`review` tells apart a rejudged run's two reviews, and votes agree only if their `penalty` does.
"""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from mojlib.analysis.estimates import CONFIDENCE, Estimate, Floats, Integers, share
from mojlib.rules.refusal import Refused

COLUMNS = ["submission", "judge", "verdict"]
BALLOT = [*COLUMNS, "review", "penalty"]  # all that is read
DRAWS = 2000
NO_VOTE = -1

Statistic = Callable[[Floats], Floats]
"""Of the sums of the items' features, which lie along the last axis. The first feature is disagreement."""


@dataclass(frozen=True)
class Agreement:
    coefficient: Estimate  # alpha or kappa
    raw: Estimate  # the share of items on which all votes agree


def krippendorff_alpha(votes: pd.DataFrame) -> float:
    """NaN where it is undefined: no item has two votes, or all of those votes are the same."""
    return table_agreement(votes).coefficient.value


def cohen_kappa(votes: pd.DataFrame, judge_a: Hashable, judge_b: Hashable) -> float:
    """On the items that both voted on. NaN if there are none, or if both always gave one same verdict."""
    sheet, judges = _sheet(votes)
    if judge_a not in judges or judge_b not in judges:
        return math.nan
    return _between(sheet[judges.index(judge_a)], sheet[judges.index(judge_b)]).coefficient.value


def table_agreement(votes: pd.DataFrame) -> Agreement:
    """Krippendorff's alpha, over the items with at least two votes."""
    sheet, _judges = _sheet(votes)
    kinds = range(sheet.max(initial=0) + 1)
    tallies, repeats = _distinct_rows(
        np.array([(sheet == kind).sum(axis=0, dtype=np.int32) for kind in kinds]).T
    )
    accompanied = tallies.sum(axis=1) > 1
    tallies = tallies[accompanied].astype(float)
    sizes = tallies.sum(axis=1)
    disagreement = (sizes**2 - (tallies**2).sum(axis=1)) / (sizes - 1)
    return _agreement(disagreement, [tallies], repeats[accompanied], _alpha)


def pair_agreements(votes: pd.DataFrame) -> pd.DataFrame:
    """Cohen's kappa for each two judges who have met: `judge`, `other`, `items`, `kappa` and `raw`."""
    sheet, judges = _sheet(votes)
    rows = []
    for one, other in combinations(range(len(judges)), 2):
        if (found := _between(sheet[one], sheet[other])).raw.count:
            rows.append((judges[one], judges[other], found.raw.count, found.coefficient, found.raw))
    return pd.DataFrame(rows, columns=["judge", "other", "items", "kappa", "raw"])


def _sheet(votes: pd.DataFrame) -> tuple[Integers, list[Hashable]]:
    """Judges by items, with a number for each different vote and NO_VOTE for none; and the judges' names."""
    if missing := [name for name in COLUMNS if name not in votes]:
        raise Refused("bad_votes", "The table of votes needs a column called {name}.", name=missing[0])
    item = "review" if "review" in votes else "submission"
    items, item_names = pd.factorize(votes[item])
    judges, judge_names = pd.factorize(votes["judge"], sort=True)
    codes = pd.factorize(votes["verdict"], sort=True)[0]
    whole = (items >= 0) & (judges >= 0) & (codes >= 0)
    if "penalty" in votes:
        penalties, flags = pd.factorize(votes["penalty"], sort=True, use_na_sentinel=False)
        codes = codes * len(flags) + penalties
    items, judges, codes = items[whole], judges[whole], codes[whole]
    sheet = np.full(
        (len(judge_names), len(item_names)), NO_VOTE, np.min_scalar_type(-2 - codes.max(initial=0))
    )
    sheet[judges, items] = codes
    if len(clashes := np.flatnonzero(sheet[judges, items] != codes)):
        raise Refused(
            "bad_votes",
            "{judge} has two different votes on {item}. Keep one, or tell them apart in a column called review.",
            judge=judge_names[judges[clashes[0]]],
            item=item_names[items[clashes[0]]],
        )
    return sheet, list(judge_names)


def _between(one: Integers, other: Integers) -> Agreement:
    both = (one != NO_VOTE) & (other != NO_VOTE)
    pairs, repeats = _distinct_rows(np.column_stack([one[both], other[both]]))
    kinds = np.eye(pairs.max(initial=0) + 1)
    sides = [kinds[pairs[:, 0]], kinds[pairs[:, 1]]]
    return _agreement((pairs[:, 0] != pairs[:, 1]).astype(float), sides, repeats, _kappa)


def _distinct_rows(rows: Integers) -> tuple[Integers, Integers]:
    """With how often each occurs. Sorting a 64-bit mix of each row is many times faster than sorting the rows."""
    mix = np.random.default_rng(0).integers(2**63, size=rows.shape[1])
    kinds, distinct = pd.factorize(rows @ mix)
    examples = np.zeros(len(distinct), int)
    examples[kinds] = np.arange(len(rows))
    return rows[examples], np.bincount(kinds)


def _alpha(sums: Floats) -> Floats:
    disagreement, tallies = sums[..., 0], sums[..., 1:]
    votes = tallies.sum(axis=-1)
    return np.asarray(1 - disagreement * (votes - 1) / (votes**2 - (tallies**2).sum(axis=-1)))


def _kappa(sums: Floats) -> Floats:
    disagreement, (one, other) = sums[..., 0], np.split(sums[..., 1:], 2, axis=-1)
    items = one.sum(axis=-1)
    return np.asarray(1 - disagreement * items / (items**2 - (one * other).sum(axis=-1)))


def _agreement(
    disagreement: Floats, sides: list[Floats], repeats: Integers, statistic: Statistic
) -> Agreement:
    """Of the different kinds of item, each with its `repeats`, so that the cost does not grow with their number.

    The interval is a Bayesian bootstrap over items, with half an agreement and half a conflict added. Without
    those halves, two judges who agreed on all of 20 items would get the interval 1 to 1.
    """
    count = int(repeats.sum())
    raw = share(int(repeats[disagreement == 0].sum()), count)
    totals = repeats @ np.sum(sides, axis=0)
    if np.count_nonzero(totals) < 2:
        return Agreement(Estimate(math.nan, math.nan, math.nan, count), raw)
    features = np.column_stack([disagreement, *sides])
    value = float(statistic(repeats @ features))

    usual = totals / totals.sum()
    contested = usual * (1 - usual) / (usual @ (1 - usual))
    votes_a_side = 2 / len(sides)
    halves = votes_a_side * np.array([[0, *np.tile(usual, len(sides))], [1, *np.tile(contested, len(sides))]])
    order = np.lexsort(features.T)  # so that the order of the votes cannot change the draws
    weights = np.random.default_rng(0).dirichlet([*repeats[order], 0.5, 0.5], DRAWS) * count
    drawn = statistic(weights @ np.vstack([features[order], halves]))
    low, high = np.quantile(drawn, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).tolist()
    return Agreement(Estimate(value, min(max(low, -1.0), value), max(high, value), count), raw)
