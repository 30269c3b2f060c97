import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from mojlib.rules.strength import PRIOR, Profiles, solve_chances, strengths
from tests.simulated_camps import camp, found_in


def test_a_planted_weak_topic_is_found_in_nine_of_ten_with_few_false_ones():
    found = found_in(40, drop=4, seed=7)
    assert found.planted >= 0.9
    assert found.false < 0.05


@pytest.mark.parametrize("shape", [{}, {"days": 3}, {"topics": 25}, {"themed": True}])
def test_under_one_team_in_twenty_is_told_of_a_weakness_that_it_lacks(shape):
    assert found_in(20, drop=0, seed=8, **shape).false < 0.05


def test_the_chances_are_those_of_a_logistic_regression():
    results, *_rest = camp(np.random.default_rng(1), 0, teams=12, days=2)
    teams, problems = np.nonzero(~np.isnan(results))
    design = np.hstack([np.eye(12)[teams], np.eye(24)[problems]])
    oracle = LogisticRegression(C=PRIOR**2, fit_intercept=False, tol=1e-8).fit(
        design, results[teams, problems]
    )
    assert solve_chances(results)[teams, problems] == pytest.approx(
        oracle.predict_proba(design)[:, 1], abs=0.01
    )


def test_a_topic_that_everyone_fails_is_hard_and_nobodys_weakness():
    results, tagged, days, _weak = camp(np.random.default_rng(2), 0)
    results[:, tagged[:, 0]] *= 0
    assert not (strengths(results, solve_chances(results), tagged, days).signs[:, 0] < 0).any()


def test_problems_on_a_weak_topic_come_first_unless_they_are_out_of_reach():
    results, tagged, days, weak = camp(np.random.default_rng(3), 5)
    profiles = Profiles.of(results, [[str(each) for each in np.flatnonzero(row)] for row in tagged], days)
    team = int(np.argmax((weak & (profiles.strengths.signs < 0)).any(1)))
    order = [
        (bool(topics) and chance >= 0.1, chance) for _column, chance, topics in profiles.problems_for(team)
    ]
    assert order == sorted(order, reverse=True)
    assert order[0][0]
    assert order[0][1] < max(chance for _urgent, chance in order)
