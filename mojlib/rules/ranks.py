"""Ties share a rank: 1, 2, 2, 4."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from fractions import Fraction


def shared_ranks(best_first: Iterable[tuple[object, bool]]) -> Iterator[int]:
    """From each one's result, and whether it is a guest. A guest's is the rank that it would have had."""
    rank, ahead, last = 1, 0, None
    for result, guest in best_first:
        if result != last:
            rank, last = ahead + 1, result
        ahead += not guest
        yield rank


def ranks_by(totals: Mapping[str, Fraction | int], guests: Collection[str] = ()) -> dict[str, int]:
    """Highest first, and otherwise in the order given. Guests are left out."""
    teams = sorted((team for team in totals if team not in guests), key=totals.__getitem__, reverse=True)
    return dict(zip(teams, shared_ranks((totals[team], False) for team in teams), strict=True))
