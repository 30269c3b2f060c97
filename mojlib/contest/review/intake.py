"""Taking in what the graders found, which begins a run's review. A rejudge begins many at once."""

from mojlib.contest.engine.bulk import in_bulk
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import find_run
from mojlib.contest.review.settling import settle_new
from mojlib.contest.runs.jobs import Ticket
from mojlib.contest.runs.stale import digest_in_force, grades_alike
from mojlib.grading.job import Result
from mojlib.rules.review import Caution
from mojlib.rules.risk import Risks
from mojlib.rules.verdicts import Verdict
from mojlib.store.rows import RunRow, UnreleasedRow
from mojlib.store.runs import unreleased_row

RETRIES = 2
PARTICULARS = """
    id, review_id, judging_id, login, filename, source_digest, submitted_at, contest_seconds,
    result_digest, cpu_seconds, memory_mib, failed_test, verdict, label, penalty, score, subtask_scores
"""
"""The columns of `unreleased` in which runs that are alike may differ. `settle` is given none of them to go by."""


def judging_columns(result: Result) -> dict[str, object]:
    """What lists and analyses need of a result, without opening its file."""
    failed = next((test for test in result.tests if test.verdict is not Verdict.AC), None)
    return {
        "verdict": result.verdict,
        "score": str(result.score),
        "subtask_scores": " ".join(map(str, result.subtask_scores)),
        "cpu_seconds": result.cpu_seconds,
        "memory_mib": result.memory_mib,
        "failed_test": failed and failed.name,
        "output_digest": failed and failed.output_digest,
    }


def record_result(tx: Tx, ticket: Ticket, result: Result, result_digest: str, retries: int = RETRIES) -> bool:
    """Returns whether it counts: one that is late does not, nor one for tests that have just been changed.

    A judge error is retried, and then goes to the chief like any other result that is held.
    """
    judging = next(
        (each for each in tx.find("judgings", id=ticket.judging_id) if each.state == "queued"), None
    )
    latest = digest_in_force(tx, ticket.run)
    if judging is None or not grades_alike(tx, ticket.package_digest, latest):
        return False
    if result.verdict is Verdict.JE and judging.failures < retries:
        tx.update("judgings", judging.id, failures=judging.failures + 1)
        tx.log("grading_failed", ticket.run.id, judging=judging.id, message=result.message)
        return False
    tx.update(
        "judgings",
        judging.id,
        state="graded",
        graded_at=tx.now,
        package_digest=ticket.package_digest,
        result_digest=result_digest,
        **judging_columns(result),
    )
    tx.log("graded", ticket.run.id, judging=judging.id, verdict=result.verdict)
    if judging.current:
        _begin_review(tx, find_run(tx, ticket.run.id))
    return True


def _begin_review(tx: Tx, run: RunRow) -> None:
    """For a run whose current judging has just been graded. It has a verdict only if it was graded again."""
    fails_again = run.verdict and run.machine != Verdict.AC
    overruled = fails_again and tx.row("SELECT * FROM overruled WHERE submission_id = ?", run.id)
    review_id = tx.insert(
        "reviews",
        submission_id=run.id,
        judging_id=run.judging_id,
        state="waiting",
        reason=Caution.OVERRULED if overruled else None,
    )
    [review] = tx.find("reviews", id=review_id)
    settle_new(tx, [unreleased_row(run, review)])


def settle_reviews_after(tx: Tx, review_id: int) -> None:
    """Thousands of new ones at the cost of a few: runs that are alike are settled as one, whose ids are `Ids`.
    Review by risk tells every run from the others.
    """
    new = "FROM unreleased WHERE review_id > ?"
    if tx.settings.risks != Risks():
        runs = tx.rows_as(UnreleasedRow, f"{new} ORDER BY id", review_id)
    else:
        ids = "list(id ORDER BY id) AS ids, list(review_id ORDER BY id) AS reviews"
        sorts = tx.rows(f"SELECT * EXCLUDE ({PARTICULARS}), {ids} {new} GROUP BY ALL ORDER BY ids", review_id)
        runs = [UnreleasedRow(each, id=tuple(each.ids), review_id=tuple(each.reviews)) for each in sorts]
    with in_bulk(tx) as bulk:
        settle_new(bulk, runs)
