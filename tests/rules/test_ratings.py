import numpy as np
import pytest

from mojlib.rules.ratings import DEVIATION, MEAN, inseparable, rate
from tests.simulated_camps import line_ups


@pytest.mark.parametrize(("people", "size", "least"), [(60, 1, 0.95), (90, 3, 0.8), (210, 1, 0.95)])
def test_ratings_recover_skill_across_changing_line_ups(people, size, least):
    skill, rounds = line_ups(np.random.default_rng(4), people, size=size)
    ratings = rate(rounds)
    assert np.corrcoef(skill, [ratings[each].value for each in range(people)])[0, 1] > least
    assert all(each.deviation < DEVIATION and each.rounds == 10 for each in ratings.values())


def test_a_team_is_not_expected_to_win_for_being_larger():
    ratings = rate([[(1, (1, 2, 3)), (1, (4,))]])
    assert [each.value for each in ratings.values()] == pytest.approx([MEAN] * 4)


def test_a_round_with_one_team_rates_nobody():
    assert rate([[(1, (1, 2)), (2, ())], []]) == {}


def test_only_those_who_never_played_apart_are_inseparable():
    assert inseparable([[(1, (1, 2, 3)), (1, (4,))], [(1, (1, 2)), (2, (3, 4))]]) == {1, 2}
