"""A stale rejudge runs only the tests that have changed, and keeps the results of the others."""

from collections.abc import Callable

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.state import ContestState
from mojlib.grading.job import Result
from mojlib.grading.problem import Problem
from mojlib.grading.reuse import ProblemChange
from mojlib.record import loads
from mojlib.store.files import DamagedFile
from mojlib.store.rows import StoredJudging


def judging_to_build_on(tx: Tx, queued: StoredJudging) -> StoredJudging | None:
    """The run's current one, unless everything is to be run."""
    if queued.rejudge_id is None:
        return None
    scope = loads(tx.value("SELECT scope FROM rejudges WHERE id = ?", queued.rejudge_id))
    if not scope.stale or scope.get("fresh") or scope.submission is not None:
        return None
    return next(
        (each for each in tx.find("judgings", submission_id=queued.submission_id) if each.current), None
    )


def kept_from(contest: ContestState, earlier: StoredJudging, package_digest: str) -> Result | None:
    if not (earlier.package_digest and earlier.result_digest):
        return None
    versions = earlier.package_digest, package_digest
    try:
        change = contest.memo("the latest", _change, contest.package, *versions)
        return change.kept(contest.files.read_model(Result, earlier.result_digest))
    except DamagedFile:  # grading afresh needs neither file
        return None


def _change(package: Callable[[str], Problem], before: str, after: str) -> ProblemChange:
    return ProblemChange(package(before), package(after))
