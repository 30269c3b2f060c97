"""People's ratings from the places of their teams, by openskill's Bradley-Terry model."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import ceil, sqrt
from typing import NamedTuple

from openskill.models import BradleyTerryFull

MEAN, DEVIATION = 1500.0, 300.0  # of a newcomer
NOISE = 250.0  # of a team's performance on one day
DRIFT = 30.0  # of a person's skill from one round to the next
GAMES = 4  # a place is one result, not one for each rival, so a round weighs as this many games at most
HEAT = 100  # every pair of teams is compared, so a larger field is dealt into heats of equal strength

MODEL = BradleyTerryFull(beta=NOISE, tau=0, gamma=lambda *_game: 1.0)


Placing = tuple[int, tuple[int, ...]]
"""A team's place, and its people."""


class Rating(NamedTuple):
    value: float = MEAN
    deviation: float = DEVIATION
    rounds: int = 0


def rate(rounds: Iterable[Sequence[Placing]]) -> dict[int, Rating]:
    """By person, after the rounds in that order."""
    ratings: dict[int, Rating] = {}
    for placings in rounds:
        field = sorted((place, people) for place, people in placings if people)
        heats = ceil(len(field) / HEAT)
        for first in range(heats if field[1:] else 0):
            ratings |= _after(field[first::heats], ratings)
    return ratings


def inseparable(rounds: Iterable[Sequence[Placing]]) -> set[int]:
    """Those who were in just the same line-ups as someone else."""
    careers: dict[int, tuple[Placing, ...]] = defaultdict(tuple)
    for placings in rounds:
        for place, people in placings:
            for person in people:
                careers[person] += ((place, people),)
    counts = Counter(careers.values())
    return {person for person, career in careers.items() if counts[career] > 1}


def _after(field: Sequence[Placing], ratings: dict[int, Rating]) -> dict[int, Rating]:
    """openskill adds up a team's members. They go in as distances from the mean, so that size is no advantage."""
    weight = sqrt(min(1, GAMES / (len(field) - 1)))
    before = {person: _drifted(ratings.get(person)) for _place, people in field for person in people}
    scale = {person: sqrt(len(people)) for _place, people in field for person in people}
    given = {
        person: MODEL.rating((old.value - MEAN) / scale[person], old.deviation * weight / scale[person])
        for person, old in before.items()
    }
    teams = MODEL.rate(
        [[given[person] for person in people] for _place, people in field],
        ranks=[place for place, _people in field],
    )
    return {
        person: Rating(
            MEAN + new.mu * scale[person], new.sigma * scale[person] / weight, before[person].rounds + 1
        )
        for (_place, people), team in zip(field, teams, strict=True)
        for person, new in zip(people, team, strict=True)
    }


def _drifted(rating: Rating | None) -> Rating:
    return rating._replace(deviation=sqrt(rating.deviation**2 + DRIFT**2)) if rating else Rating()
