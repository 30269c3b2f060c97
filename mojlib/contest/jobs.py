"""The grading queue. The database is its record: a job may run twice, and its result counts once."""

from collections.abc import Collection, Set
from dataclasses import dataclass

from mojlib.contest.context import Tx, topics_of
from mojlib.contest.lookups import find_run
from mojlib.contest.rejudging.stale import grades_alike
from mojlib.contest.settling import begin_review
from mojlib.contest.submissions import ANSWERS, neutral_suffix
from mojlib.grading.job import Job, Result
from mojlib.grading.needs import jury_languages
from mojlib.grading.problem import Problem
from mojlib.record import Record
from mojlib.rules.scoring import Mode
from mojlib.rules.verdicts import Verdict

RETRIES = 2
WAITED_FOR = """
    SELECT id, package_digest FROM problems WHERE id IN (
        SELECT problem_id FROM submissions WHERE id IN (SELECT submission_id FROM judgings WHERE state = 'queued'))
"""


@dataclass(frozen=True)
class Ticket:
    """A judging that is being graded."""

    judging_id: int
    run: Record  # its id, login and problem_id
    package_digest: str
    job: Job
    topics: list[str]  # those who may see how far it has come


def next_tickets(
    tx: Tx,
    count: int,
    languages: Collection[str],
    busy: Collection[int] = (),
    elsewhere: Set[str] = frozenset(),
) -> list[Ticket]:
    """For a machine with these languages. It leaves the problems whose checkers need one that is only `elsewhere`."""
    if all(judging.id in busy for judging in tx.find("judgings", state="queued")):
        return []
    problems = tx.rows(WAITED_FOR) if elsewhere else []
    left = [row.id for row in problems if jury_languages(tx.contest.package(row.package_digest)) & elsewhere]
    return tickets_where(
        tx,
        count,
        busy,
        "language IN ? AND p.id NOT IN ?::INTEGER[] AND p.id NOT IN (SELECT problem_id FROM remote_problems)",
        [*languages, ANSWERS],
        left,
    )


def tickets_where(tx: Tx, count: int, busy: Collection[int], condition: str, *values: object) -> list[Ticket]:
    """Live runs go before practice, and that before rejudges. Teams take turns, so a flood starves nobody."""
    rows = tx.rows(
        f"""
        SELECT j.id AS judging_id, s.id, login, language, filename, source_digest, practice, problem_id,
            rejudge_id, p.package_digest
        FROM judgings j JOIN submissions s ON s.id = j.submission_id JOIN problems p ON p.id = s.problem_id
        WHERE j.state = 'queued' AND {condition}
        ORDER BY
            rejudge_id IS NOT NULL, practice, late,
            row_number() OVER (PARTITION BY login, rejudge_id, practice ORDER BY j.id), j.id
        LIMIT ?
        """,
        *values,
        count + len(busy),
    )
    waiting = [row for row in rows if row.judging_id not in busy]
    return [_ticket(tx, row) for row in waiting[:count]]


def _graded_name(package: Problem, run: Record) -> str:
    """Logs show it to judges, so it is not the team's own, unless the jury's driver could need that.

    A driver may import the submission by name: the name of the reference solutions, where there are any.
    """
    suffix = neutral_suffix(run)
    if not package.settings_for(run.language).files:
        return f"source{suffix}"
    names = (solution.program.files[0].name for solution in package.solutions)
    return str(next((name for name in names if name.endswith(suffix)), run.filename))


def _ticket(tx: Tx, row: Record) -> Ticket:
    package = tx.contest.package(row.package_digest)
    job = Job(
        problem=package,
        language=row.language,
        filename=_graded_name(package, row),
        source=tx.files.read(row.source_digest),
        partial_scores=tx.settings.scoring is Mode.POINTS or row.practice,
        accept_presentation=tx.settings.accept_pe,
    )
    team_sees = not tx.settings.manual_verdict or row.practice or row.rejudge_id is not None
    run = row.pick("id", "login", "problem_id")
    return Ticket(row.judging_id, run, row.package_digest, job, topics_of(run, team=team_sees))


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
    tx.touch(*ticket.topics)
    latest = tx.value("SELECT package_digest FROM problems WHERE id = ?", ticket.run.problem_id)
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
    tx.touch("judgings" if judging.current else "rejudges")
    if judging.current:
        begin_review(tx, find_run(tx, ticket.run.id))
    return True
