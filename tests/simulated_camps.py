"""Simulated camps in which each team's weak topic, and each person's skill, is known.

They are rougher than the model that is fitted to them: problems differ in how sharply they tell teams apart, topics
differ in how common and how hard they are, form changes from day to day, and teams miss days.
"""

from typing import NamedTuple

import numpy as np

from mojlib.rules.strength import solve_chances, strengths


class Found(NamedTuple):
    planted: float  # the share of planted topics that were called weak
    false: float  # the share of teams that were told of a weak topic which was not planted


def camp(chance, drop, teams=60, days=10, problems=12, topics=8, themed=False):
    """One team in four is weaker by `drop` log odds on one topic. A problem has one to three topics."""
    day = np.repeat(np.arange(days), problems)
    order = (np.log(np.linspace(1, 2, topics)) + chance.gumbel(size=(len(day), topics))).argsort().argsort()
    tagged = order >= topics - chance.integers(1, 4, (len(day), 1))
    if themed:
        tagged = day[:, None] % topics == np.arange(topics)
    weak = np.zeros((teams, topics), bool)
    weak[np.arange(0, teams, 4), chance.integers(topics, size=len(weak[::4]))] = True
    difficulty = chance.normal(0, 1.5, len(day)) + tagged @ chance.normal(0, 0.4, topics)
    ability = chance.normal(0, 1, (teams, 1)) + chance.normal(0, 0.4, (teams, days))[:, day]
    log_odds = chance.lognormal(0, 0.25, len(day)) * (ability - drop * (weak @ tagged.T) - difficulty)
    results = (chance.logistic(size=log_odds.shape) < log_odds).astype(float)
    results[(chance.random((teams, days)) < 0.05)[:, day]] = np.nan
    return results, tagged, day, weak


def found_in(camps, drop, seed, **shape):
    chance, hits, alarms = np.random.default_rng(seed), [], []
    for _ in range(camps):
        results, tagged, day, weak = camp(chance, drop, **shape)
        called = strengths(results, solve_chances(results), tagged, day).signs < 0
        hits += list(called[weak])
        alarms += list((called & ~weak if drop else called).any(1))
    return Found(np.mean(hits), np.mean(alarms))


def line_ups(chance, people=180, days=10, size=3, shuffled=True):
    """Each person's skill, and each day's placings. A team plays at its members' mean, give or take its form."""
    skill, rounds = chance.normal(size=people), []
    for _ in range(days):
        teams = (chance.permutation(people) if shuffled else np.arange(people)).reshape(-1, size)
        order = np.argsort(-skill[teams].mean(1) + chance.normal(0, 0.4, len(teams)))
        rounds.append([(place, tuple(teams[team].tolist())) for place, team in enumerate(order, 1)])
    return skill, rounds
