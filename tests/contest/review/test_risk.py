import pytest

import mojlib
from mojlib.analysis import sample_bound
from mojlib.contest.review.settling import FEW
from mojlib.grading.job import TestResult as Ran
from mojlib.rules.verdicts import Verdict
from mojlib.store.transaction import Transaction
from tests.table import refusal_of

ALL = [{"release": True}]


def reasons(table):
    return {item.id: item.reason for item in table.j1.queue()}


def timed(table, verdict, seconds, **options):
    """The limit is one second."""
    return table.run(verdict, tests=(Ran("2", Verdict(verdict), seconds, 3.0),), language="cpp", **options)


def test_accepts_are_held_until_the_first_solve_is_released(table):
    table.chief.set_review_policy(ALL, first_solves=True)
    table.run("WA")
    table.run("AC", team="j1.judge")
    first, second = table.run("AC"), table.run("AC", team="t2")
    assert reasons(table) == {first: "first_solve", second: "first_solve"}
    assert "First solve" in table.screen(table.j1, "judge")
    table.vote(first, j1="AC", j2="AC")
    table.run("AC", team="t3")
    other = table.run("AC", problem="B")
    table.vote(second, j1="WA")
    assert reasons(table) == {second: "first_solve", other: "first_solve"}


def test_a_run_graded_out_of_order_is_still_the_first_solve(table):
    table.chief.set_review_policy(ALL, first_solves=True)
    slow = table.submit()
    table.vote(table.run("AC", team="t2"), j1="AC", j2="AC")
    table.grade(slow, "AC")
    assert reasons(table) == {slow: "first_solve"}


def test_an_accept_that_a_rejudge_takes_away_is_no_first_solve(table):
    table.chief.set_review_policy(ALL)
    before, lost, after = table.run("WA"), table.run("AC", team="t2"), table.run("WA", team="t3")
    table.chief.set_review_policy(first_solves=True)
    rejudge = table.chief.rejudge()
    for run, verdict in {before: "AC", lost: "WA", after: "AC"}.items():
        table.grade(run, verdict)
    table.chief.apply_rejudge(rejudge)
    assert reasons(table) == {before: "first_solve", after: "first_solve"}


def test_a_first_solve_is_held_again_when_a_rejudge_changes_its_points(table):
    table.admin.configure(scoring="points")
    table.chief.set_review_policy(ALL)
    first, second = table.run("AC", score=90), table.run("AC", team="t2", score=90)
    table.chief.set_review_policy(first_solves=True)
    rejudge = table.chief.rejudge()
    for run in (first, second):
        table.grade(run, "AC", score=100)
    assert table.chief.apply_rejudge(rejudge) == 2
    assert reasons(table) == {first: "first_solve"}


def test_an_accept_that_votes_release_frees_those_that_are_settled_with_it(table):
    before, voted, _after = (table.run("AC", team=team) for team in ("t1", "t2", "t3"))
    table.vote(voted, j1="AC")
    table.chief.hold_problem("A")
    table.chief.set_review_policy(ALL, first_solves=True)
    table.chief.set_quorum(1)
    table.chief.hold_problem("A", False)
    assert reasons(table) == {before: "first_solve"}


def test_a_long_queue_is_settled_with_no_query_for_each_run(table, monkeypatch):
    table.chief.decide(table.run("AC"), "AC")
    count = FEW + 1
    for _ in range(count):
        table.wait(60)
        table.run("AC", team="t2")
    queries, execute = [], Transaction._execute

    def noting(transaction, query, *values, **options):
        queries.append(query)
        return execute(transaction, query, *values, **options)

    monkeypatch.setattr(Transaction, "_execute", noting)
    table.chief.set_review_policy(ALL, first_solves=True, near_limit_percent=20, sample_percent=50)
    assert 0 < len(queries) < count / 3
    assert 0 < len(reasons(table)) < count


def test_times_near_the_limit_are_held(table):
    table.chief.set_review_policy(ALL, near_limit_percent=20)
    timed(table, "AC", 0.79)
    timed(table, "TLE", 1.1)
    near = [timed(table, "AC", 0.8), timed(table, "TLE", 1.05)]
    assert reasons(table) == dict.fromkeys(near, "near_limit")
    table.chief.set_review_policy(near_limit_percent=0)
    assert reasons(table) == {}


def test_the_sample_is_stable_and_bounds_the_unseen(table):
    table.chief.set_review_policy(ALL)
    table.run("WA")
    table.chief.set_review_policy(sample_percent=50)
    runs = [table.run("WA") for _ in range(40)]
    sampled = reasons(table)
    assert set(sampled.values()) == {"sample"}
    assert 2 < len(sampled) < 38
    table.restart()
    for quorum in (3, 2, 1):
        table.chief.set_quorum(quorum)
    assert reasons(table) == sampled
    for place, run in enumerate(sampled):
        table.vote(run, j1="WA" if place else "AC")
    bound = sample_bound(mojlib.load(table.chief))
    counts = (bound.sampled, bound.overturned, bound.unseen, bound.uncovered)
    assert counts == (len(sampled), 1, len(runs) - len(sampled), 1)
    assert 1 / len(sampled) < bound.highest_rate < 4.75 / len(sampled)
    assert f"1 of {len(sampled)} sampled verdicts" in table.screen(table.chief, "chief", "tab=agreement")


def test_nothing_is_held_with_manual_verdicts_off(table):
    table.admin.configure(manual_verdict=False)
    table.chief.set_review_policy(first_solves=True, near_limit_percent=100, sample_percent=100)
    table.run("AC")
    assert table.t1.submissions()[0].verdict == "AC"


@pytest.mark.parametrize("percent", [-1, 101])
def test_a_bad_percentage_changes_nothing(table, percent):
    assert refusal_of(table.chief.set_review_policy, ALL, sample_percent=percent) == "bad_percent"
    assert refusal_of(table.admin.configure, risks={"near_limit_percent": percent}) == "bad_percent"
    assert table.chief.settings().matrix == []


def test_a_replay_gives_the_workload_and_the_misses_and_saves_nothing(table):
    def settle(run, verdict):
        table.j1.claim(run)
        table.j2.claim(run)
        table.wait(90)
        table.j1.vote(run, verdict)
        table.j2.vote(run, verdict)
        return run

    settle(timed(table, "AC", 0.1), "WA")
    settle(timed(table, "AC", 0.1), "AC")
    settle(timed(table, "AC", 0.9, team="t2"), "TLE")
    settle(timed(table, "PE", 0.1), "WA")
    missed = settle(timed(table, "WA", 0.1), "AC")
    for _ in range(3):
        settle(timed(table, "WA", 0.1), "WA")
    table.admin.add_round("Day 2")
    table.admin.end_round()
    table.admin.promote()

    before = table.chief.settings()
    rules = [*ALL, {"verdict": "PE", "release": False}]
    replay = table.chief.replay_review_policy(
        rules, first_solves=True, near_limit_percent=20, sample_percent=25
    )
    past, today = replay.rounds
    assert past.held == {"first_solve": 2, "near_limit": 1, "matrix": 1, "sample": 1}
    assert (past.runs, past.overturned, past.missed, past.unchecked, today.runs) == (8, 4, 1, 0, 0)
    assert past.judge_hours == pytest.approx(5 * 2 * 90 / 3600)
    assert [(each.id, each.machine, each.verdict) for each in replay.misses] == [(missed, "WA", "AC")]
    assert table.chief.replay_review_policy().rounds[0].held["matrix"] == 8
    assert table.chief.settings() == before


def test_the_replay_holds_what_the_live_policy_held(table):
    table.chief.set_review_policy([{"verdict": "AC"}, {"verdict": "TLE"}], True, 30)
    table.vote(timed(table, "AC", 0.1), j1="AC", j2="AC")
    for verdict, seconds in [("AC", 0.1), ("AC", 0.75), ("WA", 0.1), ("TLE", 1.01), ("TLE", 1.12)]:
        timed(table, verdict, seconds, team="t2")
    live = mojlib.load(table.chief).reviews["reason"].value_counts().to_dict()
    assert live == {"first_solve": 1, "near_limit": 2, "matrix": 1}
    [replayed] = table.chief.replay_review_policy().rounds
    assert (replayed.held, replayed.unchecked) == (live | {"sample": 0}, 2)


def test_a_removed_team_takes_no_first_solve_from_review(table):
    table.chief.set_review_policy(ALL, first_solves=True)
    table.chief.decide(table.run("AC"), "AC")
    table.admin.remove_account("t1")
    first = table.run("AC", team="t2")
    assert reasons(table) == {first: "first_solve"}


def test_a_hold_on_its_problem_takes_no_run_out_of_review(table):
    table.chief.set_review_policy(ALL, first_solves=True)
    first, second = table.run("AC"), table.run("AC", team="t2")
    table.vote(first, j1="AC", j2="AC")
    table.vote(second, j1="WA")
    table.chief.hold_problem("A")
    table.chief.hold_problem("A", False)
    assert reasons(table) == {second: "first_solve"}
