"""Rows of the `runs` view, put together from the store's indexes. The query itself would take 2 ms or more."""

from collections.abc import Collection, Sequence

from mojlib.contest.engine.context import Tx
from mojlib.record import Record
from mojlib.store.index import Group, Stored


def runs_by_id(tx: Tx, ids: Collection[int]) -> list[Record]:
    """Those that exist, in the order given."""
    found = tx.find_each("submissions", id=ids)
    return as_runs(tx, [submission for each in ids for submission in found[each]])


def as_runs(tx: Tx, submissions: Sequence[Stored]) -> list[Record]:
    """They are shared: to change one, copy it."""
    judgings = tx.find_each("judgings", submission_id=[each.id for each in submissions])
    problems = {
        row[0]: row for row in tx.tuples("SELECT id, letter, held, points, package_digest FROM problems")
    }
    return [
        tx.contest.memo(each.id, _joined, each, problems[each.problem_id], judgings[each.id])
        for each in submissions
    ]


def _joined(submission: Stored, problem: Stored, judgings: Group) -> Record:
    _id, letter, held, points, package_digest = problem
    judging = next(each for each in judgings if each.current)
    return Record(
        submission._asdict(),
        problem=letter,
        held=held,
        points=points,
        judging_id=judging.id,
        judging_state=judging.state,
        machine=judging.verdict,
        machine_score=judging.score,
        machine_subtask_scores=judging.subtask_scores,
        cpu_seconds=judging.cpu_seconds,
        memory_mib=judging.memory_mib,
        failed_test=judging.failed_test,
        result_digest=judging.result_digest,
        package_digest=judging.package_digest or package_digest,
    )
