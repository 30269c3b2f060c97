"""Balloons and printing."""

import base64

import pytest

from mojlib.dashboards.pages import home_of
from mojlib.rules.paper import COLUMNS, LINES, pages_of
from mojlib.rules.roles import Role
from tests.table import refusal_of
from tests.three_days import configure, edit_account, play


def states(table):
    return [(each.login, each.problem.letter, each.state) for each in table.desk.balloons()]


def test_a_balloon_waits_for_the_release_and_is_delivered_once(table):
    run = table.run("AC")
    assert states(table) == []
    table.chief.decide(run, "AC")
    table.chief.decide(table.run("AC"), "AC")
    assert states(table) == [("t1", "A", "due")]
    assert "First to solve" in table.screen(table.desk, home_of(Role.STAFF).name)
    table.desk.deliver_balloon("t1", "A")
    assert refusal_of(table.admin.deliver_balloon, "t1", "A") == "already_delivered"
    assert refusal_of(table.desk.deliver_balloon, "t2", "A") == "no_balloon"
    table.desk.take_back_balloon("t1", "A")
    assert states(table) == [("t1", "A", "due")]


def test_balloons_keep_the_freeze_and_are_withdrawn_with_their_verdicts(table):
    configure(table, manual_verdict=False, freeze_minutes=60)
    play(table, (10, "t1", "A", "AC"), (10, "t2", "A", "AC"), (230, "t3", "A", "AC"))
    table.desk.deliver_balloon("t1", "A")
    assert states(table) == [("t1", "A", "delivered"), ("t2", "A", "due")]
    for run in (1, 2):
        table.chief.correct(run, "WA", reason="weak tests")
    play(table, (1, "t1", "A", "AC"))
    assert states(table) == [("t1", "A", "withdrawn")]
    table.desk.take_back_balloon("t1", "A")
    assert states(table) == []
    table.admin.end_round()
    table.admin.unfreeze()
    assert states(table) == [("t3", "A", "due"), ("t1", "A", "due")]


def test_a_longer_freeze_withdraws_nothing_and_a_hidden_board_has_no_balloons(table):
    configure(table, manual_verdict=False)
    play(table, (100, "t1", "A", "AC"))
    table.desk.deliver_balloon("t1", "A")
    configure(table, freeze_minutes=290)
    assert states(table) == [("t1", "A", "delivered")]
    configure(table, hidden_board=True)
    assert states(table) == []


def file(content):
    return {"name": "notes/a.cpp", "data": base64.b64encode(content).decode()}


def test_a_printout_goes_from_its_team_to_the_desk_and_nobody_else(table):
    sent = table.t1.request_printout(file("// 计算两个整数的和 <b>\r\n".encode("gbk") * 70))
    assert sent == {"id": 1, "pages": 2}
    assert table.t2.printouts() == []
    assert refusal_of(table.t2.printout, 1) == refusal_of(table.t2.cancel_printout, 1) == "unknown_printout"
    assert "a.cpp" in table.screen(table.desk, "staff", "tab=printouts")
    assert table.screen(table.desk, "staff", "tab=printouts&id=1").count("计算两个整数的和 &lt;b&gt;") == 70
    table.desk.finish_printout(1)
    assert refusal_of(table.t1.cancel_printout, 1) == "not_waiting"
    assert "Printed" in table.screen(table.t1, "team", "tab=print")


def test_a_team_cannot_flood_the_queue(table):
    run = table.submit("t1")
    table.t1.request_printout(submission=run)
    assert refusal_of(table.t1.request_printout, submission=run) == "repeated"
    assert refusal_of(table.t2.request_printout, submission=run) == "unknown_submission"
    table.t1.request_printout(text="b")
    table.t1.request_printout(text="c")
    assert refusal_of(table.t1.request_printout, text="d") == "throttled"
    table.t1.cancel_printout(1)
    table.t1.request_printout(text="d")
    edit_account(table, "desk.staff", removed=True)
    assert refusal_of(table.t2.request_printout, text="a") == "no_printing"


def test_what_cannot_be_printed(table):
    contents = {
        b"%PDF-1.7\n": "not_text",
        b"\x7fELF\0\0\0\x01": "not_text",
        b" \n": "not_text",
        b"x\n" * 641: "too_large",
    }
    for content, code in contents.items():
        assert refusal_of(table.t1.request_printout, file(content)) == code
    assert refusal_of(table.t1.request_printout) == "one_source"


@pytest.mark.parametrize(
    ("line", "rows"), [("x" * COLUMNS, 1), ("x" * (COLUMNS + 1), 2), ("汉" * COLUMNS, 2)]
)
def test_long_lines_are_folded_and_counted(line, rows):
    pages = pages_of(f"{line}\n" * LINES)
    assert [len(page) for page in pages] == [LINES] * rows
    assert "".join(text for _, text in pages[0][:rows]) == line


def test_one_person_takes_a_printout(table):
    printout = table.t1.request_printout(text="notes").id
    table.desk.take_printout(printout)
    assert refusal_of(table.admin.take_printout, printout) == "already_taken"
    assert "data-print" not in table.screen(table.admin, "staff", f"tab=printouts&id={printout}")
    table.admin.free_printout(printout)
    table.admin.take_printout(printout)
    assert "data-print" in table.screen(table.admin, "staff", f"tab=printouts&id={printout}")


def test_the_latest_delivery_heads_its_list(table):
    configure(table, manual_verdict=False)
    play(table, (10, "t1", "A", "AC"), (10, "t2", "A", "AC"))
    for team in ("t2", "t1"):
        table.desk.deliver_balloon(team, "A")
    page = table.screen(table.desk, "staff")
    assert page.index("delivered-A-t1") < page.index("delivered-A-t2")
