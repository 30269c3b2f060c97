"""Virtual results in a round that is mended, and in what is read of it afterwards."""

import pytest

from mojlib.analysis import coaching, debrief
from mojlib.analysis.camp import load
from tests.contest.rounds.test_virtual import hold_day, shown
from tests.table import write_problem


@pytest.fixture
def run(table):
    """t3's accept, in a virtual run that counts. t1 and t2 solved the problem on the day."""
    hold_day(table, [(10, "t1", "A", "AC"), (20, "t2", "A", "AC")])
    table.t3.start_virtual(1)
    table.wait(60)
    accepted = table.run("AC", "t3")
    table.t3.end_virtual(1)
    table.admin.count_virtual(1, "t3")
    return accepted


def test_a_rounds_rejudge_takes_its_virtual_runs(table, run, tmp_path):
    (package := write_problem(tmp_path / "stronger")).joinpath("2.in").write_text("21 21\n")
    table.admin.replace_package("A", package, 1, "Weak tests", official=True)
    assert [each.runs for each in table.chief.stale_runs(1)] == [3]
    rejudge = table.chief.rejudge(problem="A", round=1, reason="Weak tests")
    for ticket in table.tickets():
        table.grade(ticket.run.id, "WA" if ticket.run.id == run else "AC")
    moves = table.chief.rejudge_preview(rejudge).ranks
    assert [(each.login, each.before.rank, each.after.rank) for each in moves] == [
        ("t1", 2, 1),
        ("t2", 3, 2),
        ("t3", 1, 3),
    ]
    table.chief.apply_rejudge(rejudge)
    assert [row.login for row in table.public.camp_standings().rows] == ["t1", "t2", "t3"]


def test_correcting_a_virtual_run_is_an_amendment(table, run):
    table.chief.correct(run, "WA", reason="It printed the answers")
    assert [(each.kind, each.was, each.became) for each in table.chief.amendments(1)] == [
        ("correction", "AC", "WA")
    ]


@pytest.mark.parametrize("login", ["t3", "newcomer"])
def test_a_later_change_of_account_leaves_a_virtual_result_alone(table, login):
    hold_day(table)
    table.admin.add_account("newcomer", "Came late")
    table.as_(login).start_virtual(1)
    table.run("AC", login)
    table.as_(login).end_virtual(1)
    table.admin.count_virtual(1, login)
    before = table.public.board(1)
    table.admin.edit_account(login, group="Seniors", guest=True)
    assert shown(before)[0] == (login, 1, 1, 0)
    assert table.public.board(1) == before


def test_practice_lists_neither_the_disqualified_nor_virtual_runs(table, run):
    table.chief.disqualify("t1", "Copied", 1)
    assert [each.name for each in table.t2.fastest_solutions(1, "A")] == ["Name of t2"]
    assert [each.name for each in table.t2.accepted_runs(1, "A")] == ["Name of t2"]


def test_analysis_takes_a_virtual_run_neither_for_practice_nor_for_the_day(table, run):
    camp = load(table.chief)
    assert camp.submissions.set_index("id").loc[run, ["practice", "virtual"]].tolist() == [False, True]
    assert coaching.solve_times(camp)["login"].tolist() == ["t1", "t2"]
    assert run not in debrief.counted_runs(camp)["id"].tolist()
