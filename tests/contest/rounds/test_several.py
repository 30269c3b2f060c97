"""Several live rounds, each with its own entrants, rules and window."""

import json
import re
from datetime import UTC, datetime
from html import unescape
from itertools import product

import pytest

from mojlib.contest.engine.operations import OPERATIONS
from mojlib.dashboards.pages import PAGES
from tests.divisions import divide, packages, run_in
from tests.table import ADD, refusal_of

HOUR = 3600


@pytest.fixture
def live(table):
    return divide(table)


def in_hours(table, hours):
    return datetime.fromtimestamp(table.now + hours * HOUR, UTC).isoformat()


def names(rows):
    return [each.name for each in rows]


def test_each_division_has_its_own_problems_rules_and_board_and_one_queue(table, live):
    assert [names(each.problems()) for each in (table.t1, table.t3)] == [["add", "sum"], ["flow"]]
    assert names(table.t3.overview().live) == names(table.t3.rounds()) == ["Senior day", "Bank"]
    assert [each.overview().scoring for each in (table.t1, table.t3)] == ["icpc", "points"]
    junior, senior = run_in(table, live.juniors, "t1"), run_in(table, live.seniors, "t3", "WA", 40)
    assert table.t1.submission(run_in(table, live.homework, "t1", "WA")).verdict == "WA"
    assert [(each.id, each.round_id) for each in table.j1.queue()] == [(junior, 1), (senior, live.seniors)]
    assert table.tv.wall().counters["not_evaluated"] == table.chief.summary().runs - 1 == 2
    table.vote(junior, j1="AC", j2="AC")
    table.vote(senior, j1="WA", j2="WA")
    assert [(row.login, row.solved) for row in table.public.board(live.juniors).rows] == [
        ("t1", 1),
        ("t2", 0),
    ]
    assert [(row.login, row.score) for row in table.t1.board(live.seniors).rows] == [("t3", 40)]
    run_in(table, live.homework, "t2")
    assert [(each.login, each.round_id) for each in table.desk.balloons()] == [("t1", live.juniors)]
    assert refusal_of(table.t1.problems, live.seniors) == refusal_of(table.t1.problems, 99) == "unknown_round"
    assert refusal_of(run_in, table, live.seniors, "t1") == "not_live"


def test_no_command_guesses_its_round(table, live):
    admin = table.admin
    for command in (
        admin.end_round,
        admin.pause_round,
        admin.close_round,
        admin.promote,
        admin.rejudge,
        admin.unfreeze,
    ):
        assert refusal_of(command) == "which_round"
    assert refusal_of(table.submit) == refusal_of(admin.post_news, "Lunch") == "which_round"
    assert table.t1.submission(table.submit(problem="bank")).round_id == live.homework
    admin.pause_round(live.seniors)
    admin.extend_round(30, round=live.juniors)
    admin.move_freeze(60, round=live.juniors)
    assert [(each.phase, each.minutes) for each in admin.rounds()] == [
        ("running", 330),
        ("paused", 180),
        ("running", None),
    ]
    assert [admin.clock(each).freeze_minutes for each in live] == [60, 0, 0]
    admin.end_round(live.seniors)
    admin.close_round(live.seniors)
    assert refusal_of(admin.end_round, live.seniors) == refusal_of(admin.promote, live.seniors) == "not_live"


def test_a_round_follows_the_settings_but_for_its_own_rules(table, live):
    admin, waiting = table.admin, run_in(table, live.seniors, "t3")
    admin.configure(penalty_minutes=7, freeze_minutes=300, languages=["python", "c"])
    admin.edit_round(live.seniors, manual_verdict=False, languages=["c"])
    assert table.t3.submission(waiting).verdict == "AC"
    assert refusal_of(run_in, table, live.seniors, "t3") == "unknown_language"
    assert [admin.round_plan(each).rules.penalty_minutes for each in live] == [7, 7, 7]
    assert [each.frozen for each in admin.overview().live] == [True, True, False]
    assert refusal_of(admin.edit_round, live.seniors, freeze_minutes=0) == "frozen"
    assert refusal_of(admin.edit_round, live.seniors, quorum=1) == "bad_argument"
    assert refusal_of(admin.add_round, "Day 2", languages=["cobol"]) == "unknown_language"
    admin.edit_round(live.seniors, languages=None, manual_verdict=None)
    assert admin.round_plan(live.seniors).own_rules == ["scoring"]
    admin.end_round(live.seniors)
    admin.unfreeze(live.seniors)
    admin.close_round(live.seniors)
    assert table.public.board(live.seniors).scoring == "points"
    assert table.public.board(live.juniors).frozen_minute == 0


def test_a_team_sits_one_contest_at_a_time(table, live):
    admin = table.admin
    assert refusal_of(admin.open_round, admin.add_round("Everyone")) == "teams_busy"
    assert refusal_of(admin.edit_round, live.seniors, logins=["T1"]) == "teams_busy"
    admin.add_account("t4")
    assert table.as_("t4").overview().round.id == live.homework
    admin.edit_round(live.homework, groups=["Seniors"])
    assert (table.as_("t4").overview().round.id, table.as_("t4").problems()) == (0, [])
    for tab in ("home", "problems", "board", "clarifications", "files", "print"):
        assert "could not be drawn" not in table.screen(table.as_("t4"), "team", f"tab={tab}")
    admin.edit_round(live.seniors, logins=["T4"])
    assert names(table.as_("t4").problems()) == ["flow"]
    assert refusal_of(admin.edit_account, "t4", group="Juniors") == "teams_busy"


def test_a_division_is_promoted_alone_to_its_own_next_round(table, live):
    admin = table.admin
    admin.add_round("Juniors 2", groups=["Juniors"])
    following, final = admin.add_round("Seniors 2", groups=["Seniors"]), admin.add_round("Final")
    junior, senior = run_in(table, live.juniors, "t1"), run_in(table, live.seniors, "t3")
    table.j1.claim(junior)
    assert [each.code for each in admin.blockers(live.seniors)] == [
        "not_ended",
        "open_items",
        "pending_verdicts",
    ]
    table.chief.decide(senior, "AC")
    admin.end_round(live.seniors)
    assert admin.promote(live.seniors) == following
    table.j1.vote(junior, "AC")
    admin.end_round(following)
    assert admin.successor(following) == final
    assert [each.code for each in admin.blockers(following)] == ["teams_busy"]
    assert refusal_of(table.chief.rejudge, senior) == "reason_needed"
    admin.edit_account("t1", group="Seniors")
    assert refusal_of(table.t1.problems, live.seniors) == "unknown_round"
    admin.open_practice(live.seniors)
    assert refusal_of(table.t2.problems, live.seniors) == "unknown_round"  # its own round has the same tests
    table.chief.decide(junior, "AC")
    admin.end_round(live.juniors)
    admin.close_round(live.juniors)
    assert names(table.t2.problems(live.seniors)) == ["flow"]


def test_promotion_leaves_homework_alone(table):
    admin = table.admin
    homework, day = admin.add_round("Week 1", homework=True), admin.add_round("Day 2")
    admin.open_round(homework)
    admin.end_round(1)
    assert admin.promote() == day
    admin.end_round(day)
    admin.close_round(day)
    last = admin.add_round("Day 3")
    assert admin.promote() == last
    assert names(admin.overview().live) == ["Day 3", "Week 1"]


def test_a_deadline_stays_whenever_homework_starts_and_can_be_moved(table):
    admin, deadline_at = table.admin, table.now + 10 * HOUR
    week = admin.add_round("Week 1", packages(table, "bank"), homework=True, deadline=in_hours(table, 10))
    admin.open_round(week)
    table.wait(2 * HOUR)
    admin.start_round(round=week)
    assert table.t1.overview(week).round.ends_at == pytest.approx(deadline_at, abs=0.01)
    table.wait(9 * HOUR)
    late = run_in(table, week, "t1")
    assert table.t1.submission(late).late
    assert refusal_of(admin.edit_round, week, deadline=in_hours(table, -5)) == "bad_time"
    admin.edit_round(week, deadline="")
    table.wait(400 * 24 * HOUR)
    assert table.t1.submission(late).verdict == "AC"
    assert table.t1.overview(week).round.pick("phase", "ends_at") == {"phase": "running", "ends_at": None}
    assert table.t1.clics("contest", week)["duration"] == "87600:00:00.000"
    assert refusal_of(admin.extend_round, 5, week) == "no_deadline"
    admin.end_round(week)
    admin.close_round(week)
    assert table.public.board(week).rows[0].pick("login", "solved") == {"login": "t1", "solved": 1}


def test_one_desk_has_every_rounds_questions_and_printouts(table, live):
    first, second = table.t1.ask("Why?", round=live.juniors), table.t3.ask("How?", "flow")
    assert [each.id for each in table.chief.open_questions().questions] == [first, second]
    table.chief.reserve_question(second)
    table.chief.answer_question(second, "So.", public=True)
    table.chief.post_news("More problems", round=live.homework)
    assert [len(each.unread()) for each in (table.t1, table.t3)] == [1, 2]
    table.admin.edit_round(live.homework, groups=["Juniors"])
    table.admin.end_round(live.seniors)
    table.admin.close_round(live.seniors)
    for team in (table.t1, table.t3):
        team.request_printout(text=ADD)
    assert [each.login for each in table.desk.printouts()] == ["t1", "t3"]


def test_readiness_is_of_one_round_and_its_teams(table, live):
    lines = {line.key: line for line in table.admin.readiness(live.homework).lines}
    assert "judges_present" not in lines
    assert (lines["secrets"].status, lines["secrets"].missing) == ("warn", ["A"])
    table.admin.add_round("Seniors 2", groups=["Seniors"])
    lines = {line.key: line for line in table.admin.readiness(live.seniors).lines}
    assert lines["teams_logged_in"].missing == ["t3"]


def test_every_screen_is_drawn_for_every_round_and_its_forms_name_that_round(table, live):
    run = run_in(table, live.seniors, "t3")
    visits = [(table.admin, name) for name in ("admin", "chief", "staff", "wall", "reveal")] + [
        (table.t3, "team")
    ]
    checked = set()
    for (client, page), round_id in product(visits, live[1:]):
        for screen in PAGES[page].screens:
            if screen.name in ("agreement", "batch", "source_pair", "template"):
                continue
            html = table.screen(client, page, f"tab={screen.name}&id={run}&round={round_id}")
            assert "could not be drawn" not in html, screen.name
            for name, given in re.findall(r'data-command="(\w+)" data-arguments="([^"]*)"', html):
                arguments = json.loads(unescape(given))
                takes_round = any(each.name == "round" for each in OPERATIONS[name].parameters)
                if takes_round and "submission" not in arguments:
                    assert arguments.get("round") == round_id, (screen.name, name)
                    checked.add(name)
    assert checked >= {"submit", "ask", "post_news", "end_round", "pause_round", "close_round", "reveal_next"}
