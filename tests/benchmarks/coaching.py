"""How often a planted weak topic is found on simulated camps, and how well ratings recover simulated skills.

python -m tests.benchmarks.coaching [CAMPS] [SEED]
"""

import sys
import time

import numpy as np

from mojlib.rules.ratings import rate
from mojlib.rules.strength import solve_chances, strengths
from tests.simulated_camps import camp, found_in, line_ups

SHAPES = {
    "60 teams, 10 days of 12 problems, 8 topics": {},
    "12 teams": {"teams": 12},
    "5 days": {"days": 5},
    "20 topics": {"topics": 20},
    "one topic a day": {"themed": True},
}
DROPS = (0, 2, 3, 4, 5)


def topics(camps, seed):
    print("found / false, by the drop in log odds:", *DROPS)
    for name, shape in SHAPES.items():
        found = (found_in(camps, drop, seed, **shape) for drop in DROPS)
        print(f"{name:45}", *(f"{each.planted:6.1%} /{each.false:5.1%} " for each in found))


def ratings(camps, seed):
    chance = np.random.default_rng(seed)
    for name, shape in {
        "alone": {"people": 60, "size": 1},
        "new trios daily": {},
        "fixed trios": {"shuffled": False},
    }.items():
        correlations, right = [], []
        for _ in range(camps):
            skill, rounds = line_ups(chance, **shape)
            value, deviation, _rounds = np.array([each for _person, each in sorted(rate(rounds).items())]).T
            correlations.append(np.corrcoef(skill, value)[0, 1])
            right += list((skill[:, None] > skill)[(value - deviation)[:, None] > value + deviation])
        print(
            f"{name:16} correlation {np.mean(correlations):.2f}; pairs apart in the right order: {np.mean(right):.1%}"
        )


def cost():
    chance = np.random.default_rng(0)
    results, tagged, day, _weak = camp(chance, 0, teams=1000, topics=30)
    _skill, rounds = line_ups(chance, people=3000)
    for name, work in {
        "topics": lambda: strengths(results, solve_chances(results), tagged, day),
        "ratings": lambda: rate(rounds),
    }.items():
        started = time.thread_time()
        work()
        print(f"{name} of 1,000 teams: {time.thread_time() - started:.2f} s of CPU")


if __name__ == "__main__":
    camps, seed = map(int, [*sys.argv[1:], *("200", "1")[len(sys.argv) - 1 :]])
    topics(camps, seed)
    ratings(max(1, camps // 10), seed)
    cost()
