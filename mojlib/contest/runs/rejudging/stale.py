"""Runs that were graded against tests or limits which have changed since."""

from collections.abc import Callable, Iterable

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import current_rounds
from mojlib.contest.engine.operations import view
from mojlib.grading.needs import graded_part
from mojlib.grading.problem import Problem
from mojlib.record import Struct
from mojlib.rules.roles import CHIEFS
from mojlib.store.files import DamagedFile
from mojlib.store.rows import RunRow

VERSION = "problem_id || ':' || package_digest"
"""SQL for what a row of `runs` was graded against."""


class StaleProblem(Struct):
    round_id: int
    problem: str
    problem_id: int
    held: bool
    runs: int
    rejudging: int


def grades_alike(tx: Tx, digest: str, other: str) -> bool:
    """A corrected statement or one more reference solution changes no verdict."""
    try:
        return digest == other or tx.contest.memo((digest, other), _alike, tx.contest.package, digest, other)
    except DamagedFile:  # nothing then shows them to be alike
        tx.follow("backups")
        return False


def _alike(package: Callable[[str], Problem], digest: str, other: str) -> bool:
    return graded_part(package(digest)) == graded_part(package(other))


def stale_among(tx: Tx, runs: Iterable[RunRow]) -> set[int]:
    """The ids of those rows of `runs` that are stale."""
    latest = dict(tx.tuples("SELECT id, package_digest FROM problems"))
    return {
        run["id"] for run in runs if not grades_alike(tx, run["package_digest"], latest[run["problem_id"]])
    }


def stale_versions(tx: Tx) -> list[str]:
    """The values of VERSION that are out of date."""
    rows = tx.rows(
        "SELECT DISTINCT problem_id, j.package_digest AS used, p.package_digest AS latest "
        "FROM judgings j JOIN submissions s ON s.id = submission_id JOIN problems p ON p.id = problem_id "
        "WHERE used != latest"
    )
    return [f"{row.problem_id}:{row.used}" for row in rows if not grades_alike(tx, row.used, row.latest)]


@view(CHIEFS, shared=True)
def stale_runs(tx: Tx) -> list[StaleProblem]:
    """The current rounds' problems that are held or have stale runs, which older tests or limits graded.

    `runs` counts those, and `rejudging` those of them that are in an open rejudge.
    """
    return tx.rows_as(
        StaleProblem,
        f"""
        WITH stale AS (SELECT id, problem_id FROM runs WHERE NOT practice AND {VERSION} IN ?)
        SELECT round_id, letter AS problem, problems.id AS problem_id, held, count(stale.id) AS runs,
            count(*) FILTER (stale.id IN (SELECT submission_id FROM rejudging)) AS rejudging
        FROM problems LEFT JOIN stale ON stale.problem_id = problems.id
        WHERE round_id IN ? AND (held OR stale.id IS NOT NULL)
        GROUP BY problems.id, round_id, letter, held ORDER BY round_id, length(letter), letter
        """,
        stale_versions(tx),
        [each.id for each in current_rounds(tx)],
    )
