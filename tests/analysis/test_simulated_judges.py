"""The short form of tests/benchmarks/agreement_rates.py."""

import pytest

from tests.analysis.simulation import coverage, named


def test_a_judge_planted_at_20_percent_is_named_and_no_other():
    days = named(60, [0.2, 0.03, 0.03, 0.03, 0.03])
    assert sum(judges == {"j1.judge"} for judges in days) >= 0.9 * len(days)


def test_nobody_is_named_among_equals():
    days = named(100, [0.03] * 5)
    assert sum(not judges for judges in days) >= 0.95 * len(days)


def test_the_intervals_cover_the_truth():
    rates = coverage(100)
    assert rates == pytest.approx(dict.fromkeys(("alpha", "kappa", "raw", "with_final"), 0.95), abs=0.045)
