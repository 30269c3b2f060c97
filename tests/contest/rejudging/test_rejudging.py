from dataclasses import replace

import pytest

from mojlib.contest.engine.context import Caller
from mojlib.contest.runs import jobs
from mojlib.grading.job import TestResult as Outcome
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.rules.verdicts import Verdict
from tests.table import refusal_of


def change_problem(table, change=lambda problem: problem.with_limits(cpu_seconds=7), letter="A"):
    with Caller(table.contest).writing() as tx:
        row = tx.row("SELECT * FROM problems WHERE letter = ?", letter)
        digest = tx.files.put_model(change(table.contest.package(row.package_digest)))
        tx.update("problems", row.id, package_digest=digest)


def told(table, run):
    return table.chief.submission(run).verdict


def queued(table):
    with Caller(table.contest).reading() as tx:
        return [ticket.run.id for ticket in jobs.next_tickets(tx, 100, LANGUAGES)]


@pytest.fixture
def automatic(table):
    table.admin.configure(manual_verdict=False)
    return table


def test_an_earlier_run_rejudged_to_an_accept_takes_the_first_solve(automatic):
    table = automatic
    table.wait(600)
    slow = table.run("TLE")
    table.wait(600)
    table.run("AC", team="t2")
    table.wait(600)
    table.run("AC")
    before = table.public.board()

    rejudge = table.chief.rejudge(verdict="tle", reason="The limit was too tight")
    assert table.t1.submissions()[0].status == "Pending Rejudge"
    assert refusal_of(table.chief.apply_rejudge, rejudge) == "rejudge_running"
    table.grade(slow, "AC")
    assert table.t1.submissions()[0].status == "Pending Rejudge"
    preview = table.chief.rejudge_preview(rejudge)
    assert [(each.id, each.before, each.after) for each in preview.changes] == [(slow, "TLE", "AC")]
    assert [
        (each.login, each.before.rank, each.after.rank, each.after.penalty) for each in preview.ranks
    ] == [
        ("t1", 2, 1, 10),
        ("t2", 1, 2, 20),
    ]
    assert table.public.board() == before

    assert table.chief.apply_rejudge(rejudge) == 1
    rows = table.public.board().rows
    assert [(row.login, row.penalty, row.cells.A.first) for row in rows[:2]] == [
        ("t1", 10, True),
        ("t2", 20, False),
    ]
    assert table.chief.rejudge_preview(rejudge).ranks == preview.ranks
    assert refusal_of(table.chief.drop_rejudge, rejudge) == "rejudge_closed"


def test_filters_combine(automatic):
    table = automatic
    runs = [table.run("WA"), table.run("AC"), table.run("WA", problem="B"), table.run("WA", language="cpp")]
    waiting = table.submit()
    for filters, expected in [
        ({}, [0, 1, 2, 3]),
        ({"problem": "a"}, [0, 1, 3]),
        ({"language": "cpp"}, [3]),
        ({"problem": "A", "verdict": "WA", "language": "python"}, [0]),
        ({"submission": runs[2]}, [2]),
        ({"submission": runs[:2]}, [0, 1]),
    ]:
        rejudge = table.chief.rejudge(**filters)
        assert queued(table) == [waiting, *(runs[index] for index in expected)]
        table.chief.drop_rejudge(rejudge)
    assert refusal_of(table.chief.rejudge, verdict="MLE") == "nothing_to_rejudge"
    assert refusal_of(table.chief.rejudge, stale=True) == "nothing_to_rejudge"
    assert refusal_of(table.chief.rejudge, 999) == "unknown_submission"
    table.chief.rejudge(runs[0])
    assert refusal_of(table.chief.rejudge, problem="A") == "in_rejudge"


def test_a_dropped_rejudge_changes_nothing_even_when_its_results_come_late(automatic):
    table = automatic
    first, second = table.run("AC"), table.run("AC", team="t2")
    rejudge = table.chief.rejudge()
    table.grade(first, "WA")
    late = table.ticket(second)
    table.chief.drop_rejudge(rejudge)
    table.grade(second, "WA", ticket=late)
    assert [run.status for run in table.chief.submissions()] == ["AC", "AC"]
    assert [each.verdict for each in table.chief.timeline(first).judgings] == ["AC", "WA"]
    assert [each.state for each in table.chief.timeline(second).judgings] == ["graded", "cancelled"]


def test_an_unchanged_result_keeps_its_ruling_votes_and_claim(table):
    ruled, voting = table.run("WA"), table.run("WA", team="t2")
    table.chief.decide(ruled, "PE")
    table.vote(voting, j1="WA")
    table.j2.claim(voting)
    rejudge = table.chief.rejudge()
    table.grade(ruled, "WA")
    table.grade(voting, "WA", score=50)  # which ICPC scoring ignores
    assert table.chief.apply_rejudge(rejudge) == 0
    assert told(table, ruled) == "PE"
    table.j2.vote(voting, "WA")
    assert told(table, voting) == "WA"
    assert (
        table.rows("SELECT * FROM reviews WHERE judging_id NOT IN (SELECT id FROM judgings WHERE current)")
        == []
    )


def test_a_changed_result_needs_fresh_votes_and_meanwhile_the_old_verdict_stands(table):
    released, disputed, claimed = (table.run("WA", team=team) for team in ("t1", "t2", "t3"))
    table.vote(released, j1="WA", j2="WA")
    table.vote(disputed, j1="WA", j2="PE")
    table.j3.claim(claimed)
    rejudge = table.chief.rejudge()
    for run in (released, disputed, claimed):
        table.grade(run, "AC")
    table.chief.apply_rejudge(rejudge)

    assert table.t1.submissions()[0].verdict == "WA"
    assert [(item.id, item.machine, item.votes) for item in table.chief.queue()] == [
        (run, "AC", 0) for run in (released, disputed, claimed)
    ]
    assert table.chief.alarms() == []
    assert table.j3.my_claim().ending == "not_needed"
    assert refusal_of(table.j3.vote, claimed, "WA") == "no_claim"
    table.vote(released, j1="AC", j2="AC")
    assert table.t1.submissions()[0].verdict == "AC"
    timeline = table.chief.timeline(released)
    assert [event.kind for event in timeline.events if event.kind != "claim"] == [
        *("submit", "graded", "vote", "vote", "release"),
        *("rejudge_started", "graded", "rejudge_applied", "vote", "vote", "release"),
    ]
    old, new = timeline.judgings
    assert (old.current, new.current) == (False, True)
    assert table.chief.judging_log(released, old.id).tests[-1].verdict == "WA"
    assert refusal_of(table.chief.judging_log, claimed, old.id) == "unknown_judging"
    page = table.screen(table.chief, "chief", f"tab=timeline&id={released}")
    assert page.count("Released by the votes") == 2


def test_the_matrix_releases_a_changed_result(table):
    run = table.run("WA")
    table.chief.set_matrix([{"verdict": "AC"}])
    rejudge = table.chief.rejudge(run)
    table.grade(run, "AC")
    table.chief.apply_rejudge(rejudge)
    assert (told(table, run), table.chief.queue()) == ("AC", [])


def test_with_points_a_new_score_is_a_change(automatic):
    table = automatic
    table.admin.configure(scoring="points")
    run = table.run("WA", score=30)
    rejudge = table.chief.rejudge()
    table.grade(run, "WA", score=60)
    [move] = [each for each in table.chief.rejudge_preview(rejudge).ranks if each.login == "t1"]
    assert (move.before.score, move.after.score) == (30, 60)
    table.chief.apply_rejudge(rejudge)
    assert table.t1.submissions()[0].score == 60


def test_a_judge_error_in_a_rejudge_takes_no_verdict_away(automatic):
    table = automatic
    run = table.run("AC")
    rejudge = table.chief.rejudge()
    for _attempt in range(3):
        table.grade(run, "JE")
    assert table.chief.rejudge_preview(rejudge).ranks == []
    table.chief.apply_rejudge(rejudge)
    assert (told(table, run), [alarm.kind for alarm in table.chief.alarms()]) == ("AC", ["judge_error"])


def test_judge_errors_can_be_graded_again(automatic):
    table = automatic
    good, *broken = table.run("AC"), table.submit(), table.submit("t2"), table.submit("t3")
    for run in broken * 3:
        table.grade(run, "JE")
    assert "Grade all 3 judge errors again" in table.screen(table.chief, "chief", "tab=conflicts")
    assert refusal_of(table.chief.grade_again, good) == "no_judge_error"
    assert table.chief.grade_again(broken[0]) == 1
    assert table.chief.grade_again() == 2
    assert (table.chief.alarms(), queued(table)) == ([], broken)
    table.grade(broken[0], "WA")
    assert told(table, broken[0]) == "WA"


def test_hold_fix_and_rejudge(automatic):
    table = automatic
    early = table.run("WA")
    table.run("WA", problem="B")
    table.chief.hold_problem("A")
    held, in_flight = table.run("WA", team="t2"), table.submit("t3")
    ticket = table.ticket(in_flight)
    change_problem(table, lambda problem: replace(problem, title="Only the title"))
    assert table.chief.stale_runs() == [
        {"round_id": 1, "problem": "A", "problem_id": 1, "held": True, "runs": 0, "rejudging": 0}
    ]
    change_problem(table)
    table.grade(in_flight, "WA", ticket=ticket)
    table.grade(in_flight, "AC")
    assert "2 runs of problem A were graded with older" in table.screen(table.chief, "chief")

    rejudge = table.chief.rejudge(stale=True)
    table.restart()
    table.grade(early, "AC")
    table.grade(held, "AC")
    assert "and lift the hold on A" in table.screen(table.chief, "chief", f"tab=rejudges&id={rejudge}")
    table.chief.apply_rejudge(rejudge, lift_holds=True)
    assert [told(table, run) for run in (early, held, in_flight)] == ["AC"] * 3
    assert [each.verdict for each in table.rows("SELECT * FROM releases WHERE submission_id = ?", held)] == [
        "AC"
    ]
    assert table.chief.stale_runs() == []
    page = table.screen(table.chief, "chief", "tab=rejudges")
    assert "stale runs" in page
    assert "Applied" in page


def test_lifting_a_hold_sends_the_stale_results_to_the_judges(automatic):
    table = automatic
    table.chief.hold_problem("A")
    one, other = table.run("WA"), table.run("WA", team="t2")
    change_problem(table)
    rejudge = table.chief.rejudge(one)
    table.grade(one, "AC")
    table.chief.apply_rejudge(rejudge, lift_holds=True)
    assert (told(table, one), told(table, other)) == ("AC", None)
    assert [(item.id, item.reason, item.held) for item in table.j1.queue()] == [(other, "stale", False)]


def test_a_stale_result_is_marked_and_needs_a_vote_cast_under_the_mark(table):
    table.vote(run := table.run("WA"), j1="WA")
    table.admin.edit_problem("A", cpu_seconds=7)
    table.chief.set_quorum(1)
    table.admin.configure(manual_verdict=False)
    assert told(table, run) is None
    seen = [*table.j2.queue(), *table.j2.submissions(), table.j2.evidence(run), table.chief.timeline(run)]
    assert [each.stale for each in seen] == [True] * 4
    for tab in ("status", "submissions", f"review&id={run}", f"timeline&id={run}"):
        assert "Graded with older tests or limits." in table.screen(table.chief, "chief", f"tab={tab}")
    table.vote(run, j2="WA")
    assert told(table, run) == "WA"


def failing(test):
    return {"verdict": "WA", "tests": (Outcome(test, Verdict.WA, 0.01, 3),)}


def test_an_overruled_run_that_now_fails_another_test_is_reviewed_again(table):
    overruled, same, confirmed = (table.run(**failing("2")) for _ in range(3))
    for run, verdict in {overruled: "AC", same: "AC", confirmed: "WA"}.items():
        table.vote(run, j1=verdict, j2=verdict)
    table.admin.configure(manual_verdict=False)
    rejudge = table.chief.rejudge()
    for run, test in {overruled: "3", same: "2", confirmed: "3"}.items():
        table.grade(run, **failing(test))
    preview = table.chief.rejudge_preview(rejudge)
    assert [(each.id, each.failed_before, each.failed_test) for each in preview.changes] == [
        (overruled, "2", "3")
    ]
    assert (preview.gained, preview.lost) == (0, 1)
    table.chief.apply_rejudge(rejudge)
    assert [(item.id, item.reason, item.verdict) for item in table.j1.queue()] == [
        (overruled, "overruled", "AC")
    ]
    table.vote(overruled, j1="WA", j2="WA")
    assert [told(table, run) for run in (overruled, same)] == ["WA", "AC"]


def test_a_judge_error_on_the_way_does_not_undo_a_ruling(automatic):
    table = automatic
    table.chief.correct(run := table.run("WA"), "AC", "The test is wrong")
    rejudge = table.chief.rejudge()
    for _attempt in range(3):
        table.grade(run, "JE")
    table.chief.apply_rejudge(rejudge)
    table.chief.grade_again()
    table.grade(run, "WA")
    assert [(item.reason, item.verdict) for item in table.j1.queue()] == [("overruled", "AC")]


def test_an_accept_that_the_team_has_already_is_not_gained(table):
    table.chief.decide(run := table.run("WA"), "AC")
    rejudge = table.chief.rejudge()
    table.grade(run, "AC")
    preview = table.chief.rejudge_preview(rejudge)
    assert (len(preview.changes), preview.gained, preview.lost) == (1, 0, 0)


@pytest.mark.parametrize("command", ["correct", "decide"])
def test_the_chief_can_rule_after_a_rejudge_on_a_held_problem(automatic, command):
    table = automatic
    run = table.run("WA")
    table.chief.hold_problem("A")
    rejudge = table.chief.rejudge()
    table.grade(run, "TLE")
    table.chief.apply_rejudge(rejudge)
    getattr(table.chief, command)(run, "AC", "An appeal")
    table.chief.hold_problem("A", held=False)
    assert (told(table, run), table.chief.queue()) == ("AC", [])


def test_a_rejudge_is_not_applied_after_another_change_of_tests(automatic):
    run = automatic.run("WA")
    rejudge = automatic.chief.rejudge()
    automatic.grade(run, "AC")
    change_problem(automatic)
    assert refusal_of(automatic.chief.apply_rejudge, rejudge) == "rejudge_outdated"
    assert automatic.chief.rejudges()[0].state == "open"


def test_a_rejudge_by_verdict_tells_a_team_nothing_of_a_held_one(table):
    table.run("WA")
    before = table.t1.submissions()
    table.chief.rejudge(verdict="WA")
    assert table.t1.submissions() == before


def test_an_open_rejudge_blocks_promotion_and_an_archive_is_never_rejudged(automatic):
    table = automatic
    run = table.run("AC")
    table.admin.add_round("Day 1")
    table.admin.end_round()
    rejudge = table.chief.rejudge()
    table.grade(run, "WA")
    assert refusal_of(table.admin.promote) == "blocked"
    table.chief.drop_rejudge(rejudge)
    table.admin.promote()
    assert refusal_of(table.chief.rejudge, run) == "reason_needed"


def fail(table, team, output="same", verdict="WA"):
    return table.run(
        verdict, team=team, tests=(Outcome("2", Verdict(verdict), 0.01, 3, output_digest=output),)
    )


def test_teams_that_agree_against_a_test_raise_the_alert(table):
    for _retry in range(3):
        fail(table, "t1")
    fail(table, "t2")
    fail(table, "j1.judge")
    fail(table, "t3", "other")
    assert table.chief.bad_tests() == []
    example = fail(table, "t3")
    [alert] = table.chief.bad_tests()
    assert (alert.problem, alert.test, alert.same_output, alert.passed) == ("A", "2", 3, 0)
    assert example in alert.examples
    page = table.screen(table.chief, "chief")
    assert "Check test 2 of problem A." in page
    assert "Hold problem A" in page
    table.run("AC", team="t3")
    assert table.chief.bad_tests() == []


@pytest.mark.parametrize("answer", [change_problem, lambda table: table.chief.clear_test("A", "2")])
def test_the_alert_ends_when_the_test_is_fixed_or_cleared(table, answer):
    for team in ("t1", "t2", "t3"):
        fail(table, team)
    assert table.chief.bad_tests()
    answer(table)
    assert table.chief.bad_tests() == []
    assert refusal_of(table.chief.clear_test, "B", "2") == "no_alert"


def test_crashes_that_print_nothing_are_not_the_same_output(table):
    for team in ("t1", "t2", "t3"):
        fail(table, team, verdict="RE")
    assert table.chief.bad_tests() == []
