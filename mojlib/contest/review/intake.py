"""Taking in what the graders found, which begins a run's review."""

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import find_run
from mojlib.contest.review.settling import begin_review
from mojlib.contest.runs.jobs import Ticket
from mojlib.contest.runs.stale import digest_in_force, grades_alike
from mojlib.grading.job import Result
from mojlib.rules.verdicts import Verdict

RETRIES = 2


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
        begin_review(tx, find_run(tx, ticket.run.id))
    return True
