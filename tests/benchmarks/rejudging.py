"""Rejudging in a large round.

python -m tests.benchmarks.rejudging [CHANGED] [--by-risk]
"""

import argparse
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from mojlib.contest.engine.context import Caller
from mojlib.contest.runs import jobs
from tests.table import Table, make_contest

TEAMS, RUNS = 300, 30_000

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
GRADE = """
    UPDATE judgings SET state = 'graded', subtask_scores = '', cpu_seconds = 0.1,
        package_digest = (SELECT package_digest FROM runs LIMIT 1),
        verdict = if(submission_id <= {changed}, 'AC', 'WA'), score = if(submission_id <= {changed}, '100', '0')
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


def measure(table, changed, by_risk):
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
    execute(table, GRADE.format(changed=changed))
    if by_risk:
        table.admin.configure(manual_verdict=True)
        risks = {"first_solves": True, "near_limit_percent": 20, "sample_percent": 10}
        table.chief.set_review_policy([{"release": True}], **risks)
        execute(table, "UPDATE submissions SET verdict = 'AC' WHERE id = 1")  # or all would be held as first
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
        assert table.chief.apply_rejudge(rejudge) == changed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("changed", type=int, nargs="?", default=500)
    parser.add_argument("--by-risk", action="store_true", help="each changed run is then settled by itself")
    with tempfile.TemporaryDirectory() as scratch:
        measure(Table(make_contest(Path(scratch, "camp"))), **vars(parser.parse_args()))
