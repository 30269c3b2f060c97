"""Runs that were graded against tests or limits which have changed since."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from mojlib.contest.engine.arguments import Id
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import current_rounds, find_round
from mojlib.contest.engine.operations import view
from mojlib.grading.needs import graded_part
from mojlib.grading.problem import Problem
from mojlib.record import Struct
from mojlib.rules.roles import CHIEFS
from mojlib.rules.rounds import RunKind
from mojlib.store.files import DamagedFile
from mojlib.store.rows import RunRow


class StaleProblem(Struct):
    round_id: int
    problem: str
    problem_id: int
    held: bool
    runs: int
    rejudging: int


def version(digest: str = "package_digest") -> str:
    """SQL for what a run was graded against."""
    return f"concat_ws(':', problem_id, kind = 'practice', coalesce({digest}, ''))"


def digest_in_force(tx: Tx, run: Mapping[str, Any]) -> str:
    """The package for a run. Practice on a closed round may have a newer one than the round's own runs."""
    query = "SELECT package_digest, coalesce(official_digest, package_digest) FROM problems WHERE id = ?"
    for_practice, official = next(iter(tx.tuples(query, run["problem_id"])), ("", ""))
    return str(for_practice if run["kind"] == RunKind.PRACTICE else official)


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
    in_force: dict[tuple[object, ...], str] = {}
    stale = set()
    for run in runs:
        if (kind := (run["problem_id"], run["kind"])) not in in_force:
            in_force[kind] = digest_in_force(tx, run)
        if not grades_alike(tx, run["package_digest"], in_force[kind]):
            stale.add(run["id"])
    return stale


def stale_versions(tx: Tx) -> list[str]:
    """The values of `version` that are out of date."""
    rows = tx.rows(
        f"SELECT DISTINCT {version('j.package_digest')} AS version, j.package_digest AS used, "
        f"coalesce(if(kind = 'practice', NULL, official_digest), p.package_digest) AS latest "
        "FROM judgings j JOIN submissions s ON s.id = submission_id JOIN problems p ON p.id = problem_id "
        "WHERE used != latest"
    )
    return [row.version for row in rows if not grades_alike(tx, row.used, row.latest)]


@view(CHIEFS, shared=True)
def stale_runs(tx: Tx, round: Id | None = None) -> list[StaleProblem]:
    """The problems of a round, or of the current ones, that are held or have runs which older tests or limits graded.

    `runs` counts those, and `rejudging` those of them that are in an open rejudge.
    """
    return tx.rows_as(
        StaleProblem,
        f"""
        WITH stale AS (SELECT id, problem_id FROM runs WHERE kind != 'practice' AND {version()} IN ?)
        SELECT round_id, letter AS problem, problems.id AS problem_id, held, count(stale.id) AS runs,
            count(*) FILTER (stale.id IN (SELECT submission_id FROM rejudging)) AS rejudging
        FROM problems LEFT JOIN stale ON stale.problem_id = problems.id
        WHERE round_id IN ? AND (held OR stale.id IS NOT NULL)
        GROUP BY problems.id, round_id, letter, held ORDER BY round_id, length(letter), letter
        """,
        stale_versions(tx),
        [each.id for each in (current_rounds(tx) if round is None else [find_round(tx, round)])],
    )
