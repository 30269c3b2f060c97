import json
import shutil

import pytest

from mojlib.contest.engine.context import Caller
from mojlib.dashboards.console import Views
from mojlib.dashboards.exports import Export
from mojlib.grading import job
from mojlib.rules.verdicts import Verdict
from tests.formats.samples import write
from tests.table import ADD, refusal_of, write_problem
from tests.three_days import close, configure, next_day, play, practise

PYTHON = {"text": ADD, "language": "python"}


def test_only_a_closed_round_that_an_admin_has_opened_takes_practice(camp):
    assert refusal_of(camp.t1.practise, "Day 1", "A", **PYTHON) == "no_practice"
    next_day(camp, "Day 4")
    assert refusal_of(camp.admin.open_practice, "Day 4") == "not_closed"
    assert refusal_of(camp.admin.open_practice, "Day 9") == "unknown_round"
    camp.admin.open_practice("day 1")
    assert camp.t1.practise(2, "A", **PYTHON)
    camp.admin.close_practice(2)
    assert refusal_of(camp.t1.practise, "Day 1", "B", **PYTHON) == "no_practice"


def test_a_hold_left_over_from_the_day_does_not_strand_practice(camp):
    with Caller(camp.contest).writing() as tx:
        tx.run("UPDATE problems SET held = true")
    camp.admin.open_practice("Day 1")
    assert camp.t1.submission(practise(camp, "t1", "Day 1", "A")).verdict == "AC"


@pytest.mark.parametrize("opening", ["open_practice", "allow_virtual"])
def test_a_run_that_waits_on_a_hold_is_released_when_opening_the_round_lifts_that(camp, opening):
    camp.admin.open_practice("Day 1")
    camp.chief.hold_problem("A", round=2)
    run = practise(camp, "t1", "Day 1", "A")
    assert camp.t1.submission(run).verdict is None
    getattr(camp.admin, opening)(2)
    assert camp.t1.submission(run).verdict == "AC"


def test_practice_leaves_official_results_byte_identical(camp):
    def official():
        readings = [
            reading
            for client in (camp.public, camp.t1, camp.tv, camp.admin)
            for round_id in range(1, 6)
            for reading in (
                client.board(round_id),
                client.clics_events(round_id),
                client.clics("scoreboard", round_id),
            )
        ]
        readings += [client.submissions(round=2) for client in (camp.t1, camp.j1, camp.chief)]
        readings += [camp.desk.balloons(), camp.chief.queue(), camp.chief.blockers()]
        readings.append([(row.login, row.rank, row.total) for row in camp.public.camp_standings().rows])
        view = Views(lambda name, arguments: getattr(camp.admin, name)(**arguments))
        return json.dumps(readings), [Export(view, day).as_file(".csv") for day in "2345"]

    next_day(camp, "Day 4")
    play(camp, (5, "t1", "A", "AC"))
    configure(camp, manual_verdict=True)
    before = official()
    for day in ("Day 1", "Day 2", "Day 3"):
        camp.admin.open_practice(day)
        for team, verdict in (("t1", "WA"), ("t1", "AC"), ("t3", "AC")):
            run = practise(camp, team, day, "B", verdict)
            assert camp.as_(team).submission(run).verdict == verdict  # no judge was needed
    camp.t2.practise("Day 1", "B", **PYTHON)  # still in the grading queue
    assert official() == before


def test_a_practice_run_comes_with_its_failing_test_and_a_run_of_a_round_not_opened_does_not(camp):
    camp.admin.open_practice("Day 1")
    run = practise(camp, "t3", "Day 1", "A", "WA", difference=job.Difference(b"20 22\n", b"42\n", b"41\n"))
    assert camp.t3.practice_feedback(run).log.difference.answer == "42\n"
    assert "First failing test" in camp.screen(camp.t3, "team", f"tab=run&id={run}")
    assert refusal_of(camp.t1.practice_feedback, run) == "unknown_submission"
    official = camp.t3.submissions(round=3)[0].id
    assert refusal_of(camp.t3.practice_feedback, official) == "not_practice"
    assert "Received at" in camp.screen(camp.t3, "team", f"tab=run&id={official}")


@pytest.mark.parametrize(
    ("state", "change"),
    [("planned", {"3.ans": "corrected\n"}), ("waiting", {}), ("running", {"4.in": "5 5\n", "4.ans": "10\n"})],
)
def test_a_problem_that_is_used_again_gives_nothing_away(camp, held_camp, tmp_path, state, change):
    camp.admin.open_practice("Day 1")
    run = practise(camp, "t3", "Day 1", "A", "WA")
    again = shutil.copytree(held_camp.parent / "days" / "Day 1" / "one", tmp_path / "again")
    camp.admin.add_round("Again", problems=[write(again, change)])
    if state != "planned":
        camp.admin.promote()
    if state == "running":
        camp.admin.start_round()
    assert refusal_of(camp.t1.practise, "Day 1", "A", **PYTHON) == "in_play"
    assert camp.t3.practice_feedback(run).log is None
    assert camp.admin.open_practice("Day 1")[0] == {
        "problem": "A",
        "tests": 2,
        "rounds": ["Again"],
        "reused": True,
    }
    assert "Problem A takes no practice runs" in camp.screen(camp.admin, "admin", "tab=camp")


def test_a_small_test_in_common_is_hidden_until_its_other_round_closes(camp):
    camp.admin.open_practice("Day 1")
    next_day(camp, "Day 4")
    failures = {
        name: practise(
            camp,
            "t3",
            "Day 1",
            "A",
            "WA",
            tests=(job.TestResult(name, Verdict.WA, 0.01, 3.0, "expected 42"),),
            difference=job.Difference(b"20 22\n", b"42\n", b"41\n"),
        )
        for name in ("2", "3")
    }

    def shown():
        logs = {name: json.dumps(camp.t3.practice_feedback(run).log) for name, run in failures.items()}
        return [name for name, log in logs.items() if "42" in log or "20 22" in log]

    assert shown() == ["3"]
    close(camp)
    assert shown() == ["2", "3"]


def test_one_large_test_in_common_is_no_chance(table, tmp_path):
    large = {"9.in": "1 " * 100, "9.ans": "100\n"}
    old = write(write_problem(tmp_path, "old"), large | {"3.in": "3 3\n", "3.ans": "6\n"})
    table.admin.add_problems([old])
    close(table)
    table.admin.add_round("Next", problems=[write(tmp_path / "new", large)])
    assert [(each.problem, each.tests, each.reused) for each in table.admin.open_practice(1)] == [
        ("C", 1, True)
    ]


def test_the_archive_counts_solvers_and_lists_each_team_s_fastest_run(camp):
    camp.admin.open_practice("Day 1")
    for team, seconds in (("t3", 0.5), ("t3", 0.002), ("t2", 0.9), ("j1.judge", 0.001)):
        practise(camp, team, "Day 1", "A", tests=(job.TestResult("2", Verdict.AC, seconds, 3.0),))
    [day] = camp.t3.practice_archive()
    assert [(each.solvers, each.state) for each in day.problems] == [(3, "upsolved"), (1, "untouched")]
    fastest = [(run.name, run.cpu_seconds) for run in camp.t1.fastest_solutions(2, "A")]
    assert fastest == [("Name of t3", 0.002), ("Name of t1", 0.01), ("Name of t2", 0.01)]
    assert "Name of" not in json.dumps(camp.j1.fastest_solutions(2, "A"))
    assert camp.t1.fastest_solutions(3, "A") == []


def test_a_double_submission_is_refused_whatever_its_verdict(table):
    first = table.t1.submit("A", **PYTHON)
    assert refusal_of(table.t1.submit, "A", **PYTHON) == "repeated"
    table.grade(first, "CE")
    table.wait(4)
    assert refusal_of(table.t1.submit, "A", **PYTHON) == "repeated"
    table.t2.submit("A", **PYTHON)
    table.t1.submit("B", **PYTHON)
    table.t1.submit("A", **PYTHON, again=True)
    table.t1.submit("A", text=ADD, language="cpp")
    table.t1.submit("A", **PYTHON)  # no longer the latest
    table.wait(5)
    table.t1.submit("A", **PYTHON)
    assert len(table.t1.submissions()) == 6
