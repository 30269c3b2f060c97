import random
import shutil
from contextlib import closing, nullcontext

from mojlib.contest.engine.bulk import in_bulk
from mojlib.contest.engine.context import Caller
from mojlib.contest.review import intake
from mojlib.contest.review.policy import hold_problem
from tests.table import Table

TABLES = ("submissions", "reviews", "releases", "claims", "events")


def test_it_writes_what_one_statement_at_a_time_would(table, tmp_path):
    options = [dict(each, label=f'“{each.verdict}” "007", \\ 中') for each in table.chief.options()]
    table.chief.set_options(options)
    table.chief.hold_problem("A")
    table.chief.set_review_policy(rules=[{}, {"verdict": "TLE", "release": False}], first_solves=True)
    for team, verdict in [("j1.judge", "AC"), ("t1", "WA"), ("t1", "AC"), ("t2", "TLE"), ("t2", "CE")]:
        table.wait(0.1)
        table.run(verdict, team=team, score=100 if verdict == "AC" else "25/2")
    table.contest.close()

    def after_lifting(name, manner):
        copy = Table(shutil.copytree(table.folder, tmp_path / name))
        copy.now = table.now + 1 / 3
        with closing(copy.contest):
            with Caller(copy.contest).writing() as tx, manner(tx) as inner:
                hold_problem(inner, "A", held=False)
            return tx.transaction.written.keys(), {
                each: copy.rows(f"SELECT * FROM {each} ORDER BY id") for each in TABLES
            }

    written, rows = after_lifting("in-bulk", in_bulk)
    assert (written, rows) == after_lifting("singly", nullcontext)
    assert [each.state for each in rows["reviews"]] == ["released", "released", "open", "open", "released"]


def test_a_query_sees_what_waits_to_be_written(table):
    run = table.submit()
    with Caller(table.contest).writing() as tx, in_bulk(tx) as bulk:
        bulk.update("submissions", run, verdict="AC", label=None)
        assert bulk.tuples("SELECT verdict, label FROM runs") == [("AC", None)]


def test_a_lot_is_drawn_once_when_a_rejudge_lifts_a_hold(table):
    run = table.run("WA")
    table.chief.set_review_policy(rules=[{"verdict": "AC"}], sample_percent=100)
    table.chief.hold_problem("B")
    table.run(problem="B")
    rejudge = table.chief.rejudge()
    for ticket in table.tickets():
        table.grade(ticket.run.id, "AC")
    table.chief.apply_rejudge(rejudge, lift_holds=True)
    assert [item.reason for item in table.chief.queue()] == ["sample", "sample"]
    assert table.t1.submission(run).verdict is None


def test_runs_that_are_alike_end_as_if_each_were_settled(table, tmp_path, monkeypatch):
    chance = random.Random(21)
    table.admin.configure(scoring="points")
    table.chief.set_review_policy(
        rules=[{}, {"verdict": "TLE", "release": False}, {"language": "c", "release": False}]
    )
    kinds = [("A", "python"), ("A", "python"), ("A", "c"), ("B", "python")]
    runs = [table.run("RE", chance.choice(["t1", "t2"]), *chance.choice(kinds)) for _ in range(36)]
    for run in runs[::9]:
        if table.chief.submission(run).verdict:
            table.chief.correct(run, "WA", reason="Overruled")
    table.chief.hold_problem("B")
    rejudge = table.chief.rejudge()
    for ticket in table.tickets():
        verdict, score = chance.choice([("AC", 100), ("WA", 0), ("WA", 50), ("TLE", 0)])
        table.grade(ticket.run.id, verdict, score, ticket)
    table.contest.close()

    def after_applying(name):
        copy = Table(shutil.copytree(table.folder, tmp_path / name))
        with closing(copy.contest):
            copy.chief.apply_rejudge(rejudge)
            exact = [copy.rows(f"FROM {each} ORDER BY id") for each in ("submissions", "reviews")]
            return exact + [
                copy.rows(f"SELECT * EXCLUDE (id) FROM {each} ORDER BY ALL")
                for each in ("releases", "events")
            ]

    together = after_applying("together")
    monkeypatch.setattr(intake, "Risks", object)  # as under review by risk
    assert together == after_applying("singly")
    assert {each.state for each in together[1][36:]} == {"released", "open", "waiting"}
