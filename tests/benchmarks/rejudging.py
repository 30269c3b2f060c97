"""Rejudging in a large round. Run from the repository's root: python -m tests.benchmarks.rejudging [CHANGED]"""

import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from mojlib.contest.engine.context import Caller
from mojlib.contest.runs import jobs
from tests.table import Table, make_contest

TEAMS, RUNS = 300, 30_000
CHANGED = int(sys.argv[1]) if sys.argv[1:] else 500

FILL = f"""
    INSERT INTO accounts (login, name, role, password_hash)
    SELECT 'u' || n, 'U' || n, 'team', '' FROM range({TEAMS}) t(n);
    INSERT INTO submissions (round_id, problem_id, login, language, filename, source_digest, submitted_at,
        contest_seconds, verdict, label, penalty, score)
    SELECT round_id, problem_id, 'u' || n % {TEAMS}, language, filename, source_digest, submitted_at, n / 2,
        verdict, label, penalty, score FROM submissions, range({RUNS - 1}) t(n);
    INSERT INTO judgings BY NAME SELECT j.* EXCLUDE (id, submission_id), s.id AS submission_id
    FROM judgings j, submissions s WHERE s.id > 1 ORDER BY s.id;
    INSERT INTO reviews (submission_id, judging_id, state, closed_at)
    SELECT submission_id, id, 'released', 0 FROM judgings WHERE id > 1
"""
GRADE = f"""
    UPDATE judgings SET state = 'graded', subtask_scores = '',
        package_digest = (SELECT package_digest FROM runs LIMIT 1),
        verdict = if(submission_id <= {CHANGED}, 'AC', 'WA'), score = if(submission_id <= {CHANGED}, '100', '0')
    WHERE state = 'queued'
"""


@contextmanager
def timed(name):
    started = time.perf_counter()
    yield
    print(f"{name}: {1000 * (time.perf_counter() - started):.0f} ms")


def execute(table, statements):
    with Caller(table.contest).writing() as tx:
        for statement in statements.split(";"):
            tx.run(statement)


def measure(table):
    table.admin.configure(manual_verdict=False)
    table.run("WA")
    execute(table, FILL)
    for view in ("bad_tests", "stale_runs"):
        with timed(view):
            getattr(table.chief, view)()
    with timed("timeline"):
        table.chief.timeline(RUNS // 2)
    with timed("rejudge"):
        rejudge = table.chief.rejudge()
    with timed("choosing the next job"), Caller(table.contest).reading() as tx:
        jobs.next_tickets(tx, 1, ["python"])
    execute(table, GRADE)
    with timed("rejudge_preview"):
        table.chief.rejudge_preview(rejudge)
    database = table.contest.database
    writing = database.writing

    @contextmanager
    def timed_writing():
        with timed("  of which votes wait for"), writing() as sql:
            yield sql

    database.writing = timed_writing
    with timed("apply_rejudge"):
        assert table.chief.apply_rejudge(rejudge) == CHANGED


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(Table(make_contest(Path(scratch, "camp"))))
