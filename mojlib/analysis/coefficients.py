"""Agreement beyond chance, for nominal verdicts.

A table of votes has the columns `submission`, `judge` and `verdict`. Two more count where it has them:
`review` tells apart a rejudged run's two reviews, and votes agree only if their `penalty` does.
"""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mojlib.analysis.estimates import CONFIDENCE, Estimate, Floats, share
from mojlib.rules.refusal import Refused

COLUMNS = ["submission", "judge", "verdict"]
DRAWS = 2000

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
    sheet = _sheet(votes).reindex(columns=[judge_a, judge_b])
    return _between(sheet.to_numpy(float)).coefficient.value


def table_agreement(votes: pd.DataFrame) -> Agreement:
    """Krippendorff's alpha, over the items with at least two votes."""
    tallies = _tallies(_sheet(votes).to_numpy(float))
    tallies = tallies[tallies.sum(axis=1) > 1]
    sizes = tallies.sum(axis=1)
    disagreement = (sizes**2 - (tallies**2).sum(axis=1)) / (sizes - 1)
    return _agreement(disagreement, [tallies], 2.0, _alpha)


def pair_agreements(votes: pd.DataFrame) -> pd.DataFrame:
    """Cohen's kappa for each two judges who have met: `judge`, `other`, `items`, `kappa` and `raw`."""
    sheet = _sheet(votes)
    codes, judges = sheet.to_numpy(float), list(sheet.columns)
    voted = sheet.notna().to_numpy(float)
    rows = []
    for one, other in np.argwhere(np.triu(voted.T @ voted, 1)):
        found = _between(codes[:, [one, other]])
        rows.append((judges[one], judges[other], found.raw.count, found.coefficient, found.raw))
    return pd.DataFrame(rows, columns=["judge", "other", "items", "kappa", "raw"])


def _sheet(votes: pd.DataFrame) -> pd.DataFrame:
    """Items by judges, with a number for each different vote and NaN for none."""
    if missing := [name for name in COLUMNS if name not in votes]:
        raise Refused("bad_votes", "The table of votes needs a column called {name}.", name=missing[0])
    item = "review" if "review" in votes else "submission"
    votes = votes[[item, "judge", "verdict", *({"penalty"} & set(votes))]].dropna(subset=[item, *COLUMNS[1:]])
    items, item_names = pd.factorize(votes[item])
    judges, judge_names = pd.factorize(votes["judge"], sort=True)
    codes = votes.groupby(list(votes.columns[2:]), dropna=False, observed=True).ngroup().to_numpy(float)
    sheet = np.full((len(item_names), len(judge_names)), np.nan)
    sheet[items, judges] = codes
    if len(clashes := votes[sheet[items, judges] != codes]):
        raise Refused(
            "bad_votes",
            "{judge} has two different votes on {item}. Keep one, or tell them apart in a column called review.",
            judge=clashes["judge"].iloc[0],
            item=clashes[item].iloc[0],
        )
    return pd.DataFrame(sheet, columns=list(judge_names))


def _tallies(codes: Floats, kinds: int | None = None) -> Floats:
    """For each item, how many votes of each kind it has."""
    items, judges = np.nonzero(~np.isnan(codes))
    cast = codes[items, judges].astype(int)
    tallies = np.zeros((len(codes), kinds or cast.max(initial=0) + 1))
    np.add.at(tallies, (items, cast), 1)
    return tallies


def _between(codes: Floats) -> Agreement:
    both = codes[~np.isnan(codes).any(axis=1)]
    kinds = int(both.max(initial=0)) + 1
    sides = [_tallies(both[:, [side]], kinds) for side in (0, 1)]
    return _agreement((both[:, 0] != both[:, 1]).astype(float), sides, 1.0, _kappa)


def _alpha(sums: Floats) -> Floats:
    disagreement, tallies = sums[..., 0], sums[..., 1:]
    votes = tallies.sum(axis=-1)
    return np.asarray(1 - disagreement * (votes - 1) / (votes**2 - (tallies**2).sum(axis=-1)))


def _kappa(sums: Floats) -> Floats:
    disagreement, (one, other) = sums[..., 0], np.split(sums[..., 1:], 2, axis=-1)
    items = one.sum(axis=-1)
    return np.asarray(1 - disagreement * items / (items**2 - (one * other).sum(axis=-1)))


def _agreement(
    disagreement: Floats, sides: list[Floats], votes_a_side: float, statistic: Statistic
) -> Agreement:
    """The interval is a Bayesian bootstrap over items, with half an agreement and half a conflict added.

    Without those halves, as in the usual bootstrap, two judges who agreed on all of 20 items would get the
    interval 1 to 1. Equal items are drawn together, so the cost does not grow with their number.
    """
    count = len(disagreement)
    raw = share(int((disagreement == 0).sum()), count)
    totals = np.sum([side.sum(axis=0) for side in sides], axis=0)
    if np.count_nonzero(totals) < 2:
        return Agreement(Estimate(math.nan, math.nan, math.nan, count), raw)
    features = np.column_stack([disagreement, *sides])
    value = float(statistic(features.sum(axis=0)))

    usual = totals / totals.sum()
    contested = usual * (1 - usual) / (usual @ (1 - usual))
    halves = votes_a_side * np.array([[0, *np.tile(usual, len(sides))], [1, *np.tile(contested, len(sides))]])
    kinds, repeats = _distinct_rows(features)
    weights = np.random.default_rng(0).dirichlet([*repeats, 0.5, 0.5], DRAWS) * count
    drawn = statistic(weights @ np.vstack([kinds, halves]))
    low, high = np.quantile(drawn, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).tolist()
    return Agreement(Estimate(value, min(max(low, -1.0), value), max(high, value), count), raw)


def _distinct_rows(rows: Floats) -> tuple[Floats, list[int]]:
    """With how often each occurs. It is several times faster than `np.unique` along an axis."""
    ordered = rows[np.lexsort(rows.T)]
    starts = np.flatnonzero([True, *(ordered[1:] != ordered[:-1]).any(axis=1).tolist()])
    return ordered[starts], np.diff(starts, append=len(rows)).tolist()
