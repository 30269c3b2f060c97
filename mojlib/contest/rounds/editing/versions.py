"""The one way in which an edit reaches a stored problem."""

from collections.abc import Callable

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import editable_round, find_problem, find_round
from mojlib.contest.review.packages import change_package
from mojlib.grading.problem import Problem
from mojlib.rules.refusal import Refused


def shown_package(tx: Tx, problem: str, round_id: int | None) -> Problem:
    return tx.contest.package(find_problem(tx, find_round(tx, round_id), problem).package_digest)


def to_edit(tx: Tx, problem: str, round_id: int | None) -> tuple[str, int, Problem]:
    """For a slow command: a name and a round that will still mean this problem when it ends, and its package."""
    row = find_problem(tx, editable_round(tx, round_id), problem)
    return f"#{row.id}", row.round_id, tx.contest.package(row.package_digest)


def edit(tx: Tx, problem: str, round_id: int | None, change: Callable[[Problem], Problem]) -> None:
    change_package(tx, find_problem(tx, editable_round(tx, round_id), problem), change)


def graded_here(package: Problem) -> Problem:
    if not package.tests:
        raise Refused(
            "remote_problem", "Another judge grades this problem. Replace its package to grade it here."
        )
    return package
