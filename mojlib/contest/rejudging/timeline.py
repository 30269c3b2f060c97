"""All that has happened to one submission, in order."""

from mojlib.contest.engine.arguments import Id
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import find_run
from mojlib.contest.engine.operations import view
from mojlib.contest.runs.evidence import Log, stored_log
from mojlib.contest.runs.visibility import ShownRun, points, shown_runs
from mojlib.record import Record, Struct, Timestamp, loads
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import CHIEFS


class Judging(Struct):
    id: int
    current: bool
    state: str
    rejudge: int | None
    rejudge_state: str | None
    graded_at: Timestamp | None
    verdict: str | None
    score: float | None
    cpu_seconds: float | None
    memory_mib: float | None
    failed_test: str | None
    machine: str | None
    speed: float | None
    compiler: str | None
    remote_id: str | None


class Event(Struct):
    id: int
    logged_at: Timestamp
    actor: str
    kind: str
    details: Record


class Timeline(ShownRun):
    receipt: str
    judgings: list[Judging]
    events: list[Event]


@view(CHIEFS, shared=True)
def timeline(tx: Tx, submission: Id) -> Timeline:
    """A run with every one of its `judgings`, and its `events`: claims, votes, rulings, releases and rejudges."""
    run = find_run(tx, submission)
    [shown] = shown_runs(tx, [run])
    judgings = tx.rows(
        """
        SELECT j.id, current, j.state, rejudge_id AS rejudge, r.state AS rejudge_state, graded_at, verdict, score,
            cpu_seconds, memory_mib, failed_test, m.name AS machine, m.speed, g.compiler, g.remote_id
        FROM judgings j LEFT JOIN rejudges r ON r.id = rejudge_id
        LEFT JOIN graded_on g ON g.judging_id = j.id LEFT JOIN machines m ON m.id = g.machine_id
        WHERE submission_id = ? ORDER BY j.id
        """,
        run.id,
    )
    events = tx.rows("SELECT * FROM events WHERE submission_id = ? ORDER BY id", run.id)
    return Timeline(
        shown,
        receipt=run.source_digest,
        judgings=[Judging(each, score=points(each.score)) for each in judgings],
        events=[
            Event(each.pick("id", "logged_at", "actor", "kind"), details=loads(each.details))
            for each in events
        ],
    )


@view(CHIEFS, shared=True)
def judging_log(tx: Tx, submission: Id, judging: Id) -> Log:
    """The log of any judging in a run's `timeline`, with the tests and limits of its time."""
    run = find_run(tx, submission)
    row = tx.row(
        "SELECT * FROM judgings WHERE id = ? AND submission_id = ? AND state = 'graded'", judging, run.id
    )
    if row is None:
        raise Refused(
            "unknown_judging", "Run {run} has no finished judging {judging}.", run=run.id, judging=judging
        )
    return stored_log(tx, run.language, row)
