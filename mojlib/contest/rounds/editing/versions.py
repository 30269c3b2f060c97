"""The one way in which an edit reaches a stored problem."""

from collections.abc import Callable

from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.lookups import editable_round, find_problem, find_round
from mojlib.contest.review.packages import change_package
from mojlib.grading.problem import Problem
from mojlib.rules.refusal import Refused

Change = Callable[[Problem], Problem]


def shown_package(tx: Tx, problem: str, round_id: int | None) -> Problem:
    return tx.contest.package(find_problem(tx, find_round(tx, round_id), problem).package_digest)


def to_edit(caller: Caller, problem: str, round_id: int | None) -> tuple[Problem, Callable[[Change], None]]:
    """For a slow command: the package, and what later edits that very problem, whatever its letter is by then."""
    with caller.reading() as tx:
        row = find_problem(tx, editable_round(tx, round_id), problem)

    def save(change: Change) -> None:
        with caller.writing() as tx:
            edit(tx, f"#{row.id}", row.round_id, change)

    return caller.contest.package(row.package_digest), save


def edit(tx: Tx, problem: str, round_id: int | None, change: Change) -> None:
    change_package(tx, find_problem(tx, editable_round(tx, round_id), problem), change)


def graded_here(package: Problem) -> Problem:
    if not package.tests:
        raise Refused(
            "remote_problem", "Another judge grades this problem. Replace its package to grade it here."
        )
    return package
