"""The order of the reveal: up the board from its foot, and along each row from the left.

It is given only the public board, so where it goes next can spoil nothing.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple


class Step(NamedTuple):
    team: str
    problem: str | None  # the cell to open; None passes the team, whose row is then final


class TeamCells(NamedTuple):
    team: str
    pending: Sequence[str]  # problems, in the board's order


def steps_ahead(board: Sequence[TeamCells], taken: Collection[Step]) -> Iterator[Step]:
    """What is left to do, as the board stands. An opened cell may move its team, and so change the rest."""
    for team, pending in reversed(board):
        steps = [Step(team, problem) for problem in (*pending, None)]
        yield from (step for step in steps if step not in taken)


def next_move(ahead: Sequence[Step], *, skip: bool) -> Sequence[Step]:
    """One step or, to `skip`, all teams up to the next that has a cell to open. The winner is never skipped."""
    if not skip:
        return ahead[:1]
    stop = next((index for index, step in enumerate(ahead) if step.problem), len(ahead) - 1)
    return ahead[: max(stop, 1)]
