"""Amending closed rounds. Before any of it, the `camp` stands as worked out in `results/test_standings.py`."""

import csv
import io

import pytest

from mojlib.analysis import load
from mojlib.dashboards.console import Views, draw, params_of
from mojlib.dashboards.exports import Export
from mojlib.dashboards.pages import WALL
from tests import clics_schemas
from tests.table import refusal_of, write_problem
from tests.three_days import close, configure, play, practise

DAY_1 = 2


def ranks(table, round_=DAY_1):
    return [(row.rank, row.login) for row in table.public.board(round_).rows]


def day_1(table):
    return {row.login: round(row.days[0].score, 2) for row in table.public.camp_standings().rows}


def run_of(table, team, problem):
    query = "SELECT id FROM runs WHERE round_id = ? AND login = ? AND problem = ? AND kind = 'official'"
    return table.rows(query, DAY_1, team, problem)[0].id


def record(table):
    return [(each.kind, each.subject, each.reason, each.author) for each in table.chief.amendments()]


def test_a_disqualified_team_loses_its_rank_and_the_others_move_up(camp):
    before = camp.public.camp_standings()
    assert camp.chief.explain_disqualify("T1", round=DAY_1).endswith(
        "It loses rank 1. Teams that move up: 2."
    )
    assert refusal_of(camp.chief.disqualify, "t1", " ", DAY_1) == "reason_needed"
    assert not camp.public.board(DAY_1).amended
    camp.chief.disqualify("t1", round=DAY_1, reason="Copied")
    board = camp.public.board(DAY_1)
    assert ranks(camp) == [(1, "t2"), (2, "t3"), (None, "t1")]
    assert board.amended
    assert board.rows[0].cells["A"].first
    assert [each.solved for each in board.problems] == [1, 0]
    assert "Copied" not in str(board) + camp.screen(camp.t2, "team", f"tab=board&round={DAY_1}")
    assert day_1(camp) == {"t1": 0, "t2": 100, "t3": 0}
    assert {row.login: row.total for row in camp.t1.practice_ranking().rows}["t1"] == 0
    camp.admin.reinstate("t1", "It was the other way round", DAY_1)
    assert camp.public.camp_standings() == before
    assert [each[0] for each in record(camp)] == ["disqualified", "reinstated"]


def test_a_disqualification_in_a_live_round_outlasts_the_close(table):
    configure(table, manual_verdict=False)
    play(table, (1, "t1", "A", "AC"), (1, "t2", "A", "AC"))
    table.chief.disqualify("t1", "A phone")
    assert [each.login for each in table.desk.balloons()] == ["t2"]
    close(table)
    assert ranks(table, 1) == [(1, "t2"), (2, "t3"), (None, "t1")]
    assert not table.public.board(1).amended


def test_exports_frames_and_the_contest_api_follow(camp):
    camp.admin.set_line_up("t2", ["Ana", "=Bia"], round=DAY_1, reason="Late news")
    camp.chief.disqualify("t1", "Copied", DAY_1)
    view = Views(lambda name, arguments: camp.admin.transport.post(name, arguments).value())

    def exported(**which):
        return list(csv.DictReader(io.StringIO(Export(view, **which).as_file(".csv").decode("utf-8-sig"))))

    assert [(row["rank"], row["disqualified"]) for row in exported(round="Day 1")] == [
        ("1", ""),
        ("2", ""),
        ("", "yes"),
    ]
    assert {row["name"]: row["total"] for row in exported(people=True)}["'=Bia"] == "100"
    assert all(text in Export(view).as_file(".html").decode() for text in ("=Bia", "Disqualified", "Amended"))
    assert Export(view).as_file(".xlsx")

    assert [row.team_id for row in camp.public.clics("scoreboard", DAY_1).rows] == ["t2", "t3"]
    assert [team.id for team in camp.public.clics("teams", DAY_1) if team.hidden] == ["t1"]
    persons = camp.tv.clics("persons", DAY_1)
    clics_schemas.check_if_possible("persons", persons)
    assert [each.name for each in persons if each.team_ids == ["t2"]] == ["Ana", "=Bia"]

    day = load(camp.chief).round(DAY_1)
    assert day.sql("SELECT name FROM line_ups WHERE login = 't2'")["name"].tolist() == ["Ana", "=Bia"]
    assert day.amendments["kind"].tolist() == ["line_up", "disqualified"]
    assert day.boards["disqualified"].tolist() == [False, False, True]


def test_an_institution_is_an_organization(table):
    table.admin.edit_account("t1", institution="Universidade de Brasília, Campus Darcy Ribeiro")
    [organization] = table.public.clics("organizations")
    clics_schemas.check_if_possible("organization", organization)
    assert [team.get("organization_id") for team in table.public.clics("teams")] == [
        organization.id,
        None,
        None,
    ]
    assert "Darcy Ribeiro" in table.screen(table.public, "score")


def test_a_correction_after_the_close_reaches_the_standings(camp):
    assert day_1(camp) == {"t1": 100, "t2": 37.5, "t3": 0}
    camp.chief.correct(run := run_of(camp, "t1", "A"), "WA", "Hard-coded")
    assert ranks(camp) == [(1, "t2"), (2, "t1"), (3, "t3")]
    assert day_1(camp) == {"t1": 75, "t2": 100, "t3": 0}
    assert record(camp) == [("correction", str(run), "Hard-coded", "chief.cjudge")]
    assert camp.chief.amendments()[0].pick("was", "became") == {"was": "AC", "became": "WA"}


def test_a_rejudge_after_the_close_is_previewed_and_reviewed(table):
    first, second, overruled = table.run("AC", "t1"), table.run("AC", "t2"), table.run("WA", "t3")
    for run in (first, second, overruled):
        table.chief.decide(run, "AC")
    table.chief.hold_problem("A")
    close(table)
    assert refusal_of(table.chief.rejudge, problem="A", round=1) == "reason_needed"
    rejudge = table.chief.rejudge(problem="A", round=1, reason="Weak tests")
    table.grade(first, "TLE")
    table.grade(second, "AC")
    table.grade(overruled, "RE", tests=())
    assert table.chief.rejudge_preview(rejudge).lost == 2
    assert (day_1(table)["t1"], record(table)) == (100, [])

    table.chief.apply_rejudge(rejudge, lift_holds=True)
    assert day_1(table) == {"t1": 100, "t2": 100, "t3": 100}
    assert [each.id for each in table.chief.queue()] == [first, overruled]
    table.chief.set_matrix([{"verdict": "TLE"}, {"verdict": "RE"}])
    assert day_1(table) == {"t1": 0, "t2": 100, "t3": 100}
    assert [each.id for each in table.chief.queue()] == [overruled]
    assert refusal_of(table.chief.decide, overruled, "RE") == "reason_needed"
    table.vote(overruled, j1="RE", j2="RE")
    assert day_1(table) == {"t1": 0, "t2": 100, "t3": 0}
    assert record(table) == [("rejudge", str(rejudge), "Weak tests", "chief.cjudge")]


def test_a_new_package_is_for_practice_alone_unless_it_is_official(camp, tmp_path):
    package, run = write_problem(tmp_path, "stronger"), run_of(camp, "t1", "A")
    (package / "9.in").write_text("5 6\n")
    (package / "9.ans").write_text("11\n")

    def is_graded_by_it(submission):
        return "9" in [test.name for test in camp.ticket(submission).job.problem.tests]

    assert refusal_of(camp.admin.replace_package, "A", package, DAY_1) == "reason_needed"
    camp.admin.replace_package("A", package, DAY_1, "Weak tests")
    camp.admin.open_practice(DAY_1)
    assert is_graded_by_it(camp.t3.practise(DAY_1, "A", text="print(1)", language="python"))
    practised = practise(camp, "t2", DAY_1, "A")
    assert not camp.chief.submission(practised).stale
    assert (camp.chief.stale_runs(DAY_1), camp.chief.submission(run).stale) == ([], False)
    rejudge = camp.chief.rejudge(run, reason="To be sure")
    assert not is_graded_by_it(run)
    camp.grade(run, "AC")
    assert not camp.chief.rejudge_preview(rejudge).outdated
    camp.chief.drop_rejudge(rejudge)
    assert not camp.public.board(DAY_1).amended

    camp.admin.replace_package("A", package, DAY_1, "Weak tests", official=True)
    assert [each.runs for each in camp.chief.stale_runs(DAY_1)] == [3]
    rejudge = camp.chief.rejudge(stale=True, round=DAY_1, reason="Weak tests")
    assert is_graded_by_it(run)
    for team, verdict in {"t1": "WA", "t2": "AC", "t3": "WA"}.items():
        camp.grade(run_of(camp, team, "A"), verdict)
    assert [(each.login, each.after.rank) for each in camp.chief.rejudge_preview(rejudge).ranks] == [
        ("t2", 1),
        ("t1", 2),
    ]
    camp.chief.apply_rejudge(rejudge)
    assert day_1(camp) == {"t1": 75, "t2": 100, "t3": 0}
    assert [each[0] for each in record(camp)] == ["practice_package", "package", "rejudge"]


def test_a_chief_gives_only_a_closed_round_a_package_and_only_an_uploaded_one(table, tmp_path):
    uploaded = write_problem(table.contest.uploads / "one", "stronger")
    assert refusal_of(table.chief.replace_package, "A", uploaded, 1, "Weak tests") == "not_closed"
    close(table)
    on_the_server = write_problem(tmp_path, "tomorrow")
    assert refusal_of(table.chief.replace_package, "A", on_the_server, 1, "Weak tests") == "not_uploaded"
    table.chief.replace_package("A", uploaded, 1, "Weak tests")
    assert record(table) == [("practice_package", "A", "Weak tests", "chief.cjudge")]


def test_the_wall_and_the_exports_say_amended(table):
    def read(name, arguments):
        return table.chief.transport.post(name, arguments).value()

    def said():
        wall = draw(
            "widgets/wall_frame.html",
            read,
            {"page": WALL, "screen": WALL.screens[1], "params": params_of("tab=wall_board")},
        )
        rows = csv.DictReader(io.StringIO(Export(Views(read)).as_file(".csv").decode()))
        return "Amended" in wall, next(rows).get("amended")

    close(table)
    assert said() == (False, None)
    table.chief.disqualify("t1", reason="Copied")
    assert said() == (True, "yes")


def test_a_round_can_be_left_out_and_counted_again(camp):
    before = camp.public.camp_standings()
    camp.chief.leave_out_round(DAY_1, "A power cut")
    assert [each.name for each in camp.public.camp_standings().rounds] == ["Day 2", "Day 3"]
    assert "not counted in the camp" in camp.screen(camp.public, "score", f"round={DAY_1}")
    camp.chief.count_round(DAY_1, "All teams lost the same time")
    assert camp.public.camp_standings() == before


def test_a_guest_mark_is_amended_for_one_round(camp):
    camp.chief.amend_entrant("t1", DAY_1, "The coach sat in", guest=True)
    assert ranks(camp) == [(None, "t1"), (1, "t2"), (2, "t3")]
    assert day_1(camp) == {"t1": 0, "t2": 100, "t3": 0}
    assert ranks(camp, 3)[-1] == (3, "t1")


@pytest.mark.parametrize("command", ["leave_out_round", "count_round"])
def test_a_live_round_is_not_amended(table, command):
    assert refusal_of(getattr(table.chief, command), 1, "Too soon") == "not_closed"
