import math
import os
from pathlib import Path

import krippendorff
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score

from mojlib.analysis import cohen_kappa, krippendorff_alpha, pair_agreements, table_agreement
from mojlib.analysis.estimates import chance_of_so_many, share, upper_bound
from tests.table import refusal_of


def published(name):
    if not (folder := os.getenv("MOJLIB_REFERENCE_DATA")):
        pytest.skip("MOJLIB_REFERENCE_DATA is not set")
    return pd.read_csv(Path(folder, "agreement", f"{name}.csv"))


def votes_of(*items):
    """Each item is its votes in the order of the judges a, b, c."""
    rows = [
        (number, judge, vote)
        for number, item in enumerate(items)
        for judge, vote in zip("abc", item.split(), strict=False)
    ]
    return pd.DataFrame(rows, columns=["submission", "judge", "verdict"])


def test_the_published_values():
    assert krippendorff_alpha(published("krippendorff_3x15")) == pytest.approx(0.691, abs=5e-4)
    assert krippendorff_alpha(published("krippendorff_4x12")) == pytest.approx(0.743, abs=5e-4)
    assert cohen_kappa(published("cohen_50"), "A", "B") == pytest.approx(0.4)


@pytest.mark.parametrize("seed", range(25))
def test_random_tables_agree_with_other_libraries(seed):
    chance = np.random.default_rng(seed)
    judges, items, kinds = chance.integers(2, 7), chance.integers(30, 90), chance.integers(2, 8)
    truth, noise = chance.integers(kinds, size=items), chance.integers(kinds, size=(judges, items))
    sheet = np.where(chance.random((judges, items)) < chance.random(), truth, noise).astype(float)
    sheet[chance.random(sheet.shape) < 0.5 * chance.random()] = np.nan
    votes = pd.DataFrame(
        [(item, judge, sheet[judge, item]) for judge, item in np.ndindex(sheet.shape)],
        columns=["submission", "judge", "verdict"],
    ).sample(frac=1, random_state=seed)
    assert krippendorff_alpha(votes) == pytest.approx(
        krippendorff.alpha(sheet, level_of_measurement="nominal")
    )
    for pair in pair_agreements(votes).itertuples():
        one, other = pd.DataFrame(sheet[[pair.judge, pair.other]].T).dropna().to_numpy().T
        assert pair.kappa.value == pytest.approx(cohen_kappa_score(one, other))
        assert cohen_kappa(votes, pair.other, pair.judge) == pytest.approx(pair.kappa.value)
        assert (pair.items, pair.raw.value) == (len(one), pytest.approx(np.mean(one == other)))
        assert pair.kappa.low <= pair.kappa.value <= pair.kappa.high <= 1


@pytest.mark.parametrize(("hits", "count"), [(0, 1), (0, 40), (3, 120), (24, 120), (39, 40), (360, 12_000)])
def test_proportions_agree_with_scipy(hits, count):
    found = share(hits, count)
    assert (found.low, found.high) == pytest.approx(
        stats.binomtest(hits, count).proportion_ci(method="wilson")
    )
    assert found.misses == count - hits
    assert upper_bound(hits, count) == pytest.approx(stats.beta.ppf(0.95, hits + 1, count - hits))
    fisher = stats.fisher_exact([[hits, count - hits], [14, 466]], alternative="greater")
    assert chance_of_so_many(hits, count, 14, 480) == pytest.approx(fisher.pvalue)


def test_it_says_too_few_or_undefined():
    assert table_agreement(votes_of("AC AC", "WA WA", "WA PE")).coefficient.text == "too few"
    monotonous = table_agreement(votes_of(*["AC AC"] * 12, "WA"))
    assert (monotonous.coefficient.text, monotonous.raw.text, monotonous.raw.count) == (
        "undefined",
        "100%",
        12,
    )
    for votes in (votes_of(), votes_of("AC", "WA"), votes_of("AC AC")):
        assert math.isnan(krippendorff_alpha(votes))
        assert math.isnan(cohen_kappa(votes, "a", "b"))
    assert math.isnan(cohen_kappa(votes_of("AC AC", "WA WA"), "a", "nobody"))


def test_no_conflict_in_twenty_runs_is_not_certainty():
    alpha = table_agreement(votes_of(*["AC AC", "WA WA"] * 10)).coefficient
    assert (alpha.value, alpha.high) == (1, 1)
    assert 0.6 < alpha.low < 0.9


def test_a_share_reads_100_percent_only_if_it_is_all():
    assert [share(hits, 1000).text for hits in (0, 1, 999, 1000)] == ["0%", "1%", "99%", "100%"]


def test_votes_that_differ_in_the_penalty_disagree():
    votes = votes_of("AC AC", "WA WA")
    assert krippendorff_alpha(votes) == 1
    assert krippendorff_alpha(votes.assign(penalty=[False, False, True, False])) == pytest.approx(0.4)


def test_a_second_vote_needs_a_review_of_its_own():
    first = votes_of("AC AC", "WA WA", "WA AC")
    assert krippendorff_alpha(pd.concat([first, first])) == krippendorff_alpha(first)
    twice = pd.concat([first, votes_of("PE PE")])
    assert refusal_of(krippendorff_alpha, twice) == "bad_votes"
    apart = krippendorff_alpha(twice.assign(review=np.arange(8) // 2))
    assert apart == pytest.approx(krippendorff_alpha(votes_of("AC AC", "WA WA", "WA AC", "PE PE")))
    assert refusal_of(krippendorff_alpha, first.drop(columns="judge")) == "bad_votes"
