"""People and line-ups. The days' scores are those worked out in `results/test_standings.py`."""

import pytest

from mojlib import Refused
from tests.table import refusal_of
from tests.three_days import add_day, close, configure, next_day, play

TEAMS = "login,name,members\nt1,Ants,Ana; Bruno\nt2,Bees,Carla; Davi\n"


@pytest.fixture
def roster(tmp_path):
    def write(text):
        (path := tmp_path / "roster.csv").write_text(text)
        return path

    return write


def members(table, round_=None):
    return {each.login: [member.name for member in each.members] for each in table.admin.line_ups(round_)}


def totals(table, **filters):
    rows = table.public.camp_standings(by="person", **filters).rows
    return [(row.rank, row.name, round(row.total, 2)) for row in rows]


def test_a_roster_loses_no_column(table, roster):
    path = roster('login,name,members,seat,school,Note,Note\nn1,Ants,"Lima, Ana; Bruno; -",007,UnB,a,b\n')
    assert table.admin.import_roster(path)[0].seat == "007"
    [account] = [each for each in table.admin.accounts() if each.login == "n1"]
    assert (account.seat, account.institution, account.details) == ("007", "UnB", {"Note": "a; b"})
    assert members(table)["n1"] == ["Lima, Ana", "Bruno"]
    assert [each.effect for each in table.admin.preview_roster(path)] == ["same"]
    assert {row.login: row.institution for row in table.public.board().rows}["n1"] == "UnB"
    assert table.admin.reset_passwords(["n1"])[0].seat == "007"


@pytest.mark.parametrize(
    "cell", ["Ana, Bia", "Ana/Bia", "Ana and Bia", "Ana & Bia;", "Ana\nBia", "Ana、Bia, n.a."]
)
def test_members_as_people_type_them(table, roster, cell):
    table.admin.import_roster(roster(f'login,name,members\nt1,Ants,"{cell}"\n'))
    assert members(table)["t1"] == ["Ana", "Bia"]


def test_the_desk_is_told_the_seat(table):
    configure(table, manual_verdict=False)
    table.admin.edit_account("t1", seat="B-12")
    table.run("AC")
    table.t1.request_printout(text="notes")
    assert table.desk.balloons()[0].seat == table.desk.printouts()[0].seat == "B-12"
    assert all("B-12" in table.screen(table.desk, "staff", f"tab={tab}") for tab in ("balloons", "printouts"))


def test_a_person_takes_the_result_of_the_team_that_they_were_in(table, roster):
    configure(table, manual_verdict=False)
    table.admin.import_roster(roster(TEAMS))
    play(table, (1, "t1", "A", "AC"), (1, "t2", "A", "AC"))  # 100 and 66.67
    table.admin.end_round()
    swapped = roster("login,name,members\nt1,Ants,ANA; Carla\nt2,Bees,Bruno; Daví\n")
    assert [each.notes for each in table.admin.preview_roster(swapped)] == [
        ["Carla leaves t2."],
        ["Bruno leaves t1."],
    ]
    table.admin.import_roster(swapped)  # before the day is closed
    add_day(table, "Day 2")
    table.admin.promote()
    table.admin.start_round()
    play(table, (1, "t2", "A", "AC"))
    close(table)
    assert (members(table, 1)["t1"], members(table, 2)["t1"]) == (["Ana", "Bruno"], ["Ana", "Carla"])
    assert totals(table) == [
        (1, "Bruno", 200),
        (2, "Davi", 166.67),
        (3, "Ana", 100),
        (4, "Carla", 66.67),
        (5, "Name of t3", 0),
    ]
    assert [day.team for day in table.t1.camp_standings(by="person").rows[0].days] == ["t1", "t2"]


def test_a_planned_line_up_waits_for_its_round_and_is_then_the_latest(table, roster):
    table.admin.import_roster(roster(TEAMS))
    day = add_day(table, "Day 2")
    table.admin.set_line_up("t1", ["Ana", "Davi"], round=day)
    assert members(table, 1)["t1"] == members(table)["t1"] == ["Ana", "Bruno"]
    table.admin.end_round()
    table.admin.promote()
    assert members(table, 1)["t2"] == ["Carla", "Davi"]
    assert (
        members(table)
        == members(table, day)
        == {"t1": ["Ana", "Davi"], "t2": ["Carla"], "t3": ["Name of t3"]}
    )


def test_a_closed_rounds_line_up_changes_only_with_a_reason(camp):
    assert refusal_of(camp.admin.set_line_up, "t1", ["Ana"], round=2) == "reason_needed"
    camp.admin.set_line_up("t1", ["Ana"], round=2, reason="She sat in")
    assert (3, "Ana", 100) in totals(camp)
    assert (4, "Name of t1", 15) in totals(camp)
    [amendment] = camp.chief.amendments(2)
    assert (amendment.kind, amendment.subject, amendment.was, amendment.became) == (
        "line_up",
        "t1",
        "Name of t1",
        "Ana",
    )
    assert members(camp)["t1"] == ["Name of t1"]


def test_individual_days_and_team_days_add_up_for_the_same_person(table):
    configure(table, manual_verdict=False)
    table.admin.set_line_up("t3", ["Name of t1", "Name of t2"])
    play(table, (1, "t1", "A", "AC"), (1, "t2", "A", "AC"))
    next_day(table, "Day 2")
    play(table, (1, "t3", "A", "AC"))
    close(table)
    assert totals(table) == [(1, "Name of t1", 200), (2, "Name of t2", 166.67)]


def test_namesakes_are_told_apart_and_never_guessed(table, roster):
    table.admin.import_roster(roster("login,name,members\nt1,Ants,王伟 李娜\nt2,Bees,王伟\n"))
    first, second = (each for each in table.admin.people() if each.name == "王伟")
    with pytest.raises(Refused, match=f"王伟 #{second.id}"):
        table.admin.set_line_up("t3", ["王伟"])
    assert refusal_of(table.admin.set_line_up, "t3", [f"#{first.id}"] * 2) == "person_twice"
    assert refusal_of(table.admin.set_line_up, "t3", [f"李娜 #{first.id}"]) == "unknown_person"
    table.admin.set_line_up("t3", [f"王伟 #{second.id}", "李娜 #new"])
    assert members(table) == {"t1": ["王伟", "李娜"], "t2": ["Bees"], "t3": ["王伟", "李娜"]}
    [row] = table.admin.preview_roster(roster("login,name,members\nn1,Cats,李娜\n"))
    assert row.notes == ["李娜 is taken for a new person, and not for the one in t1."]


def test_a_later_change_of_group_or_guest_mark_leaves_closed_rounds_alone(table):
    configure(table, manual_verdict=False)
    table.admin.edit_account("t1", guest=True)
    table.admin.edit_account("t2", group="Juniors")
    play(table, (1, "t1", "A", "AC"), (1, "t1", "B", "AC"), (1, "t2", "A", "AC"))
    close(table)
    table.admin.edit_account("t1", guest=False)
    table.admin.edit_account("t2", group="Seniors")

    def scores(view, **filters):
        return {row.login: row.total for row in view(**filters).rows}

    assert scores(table.t1.camp_standings) == {"t1": 0, "t2": 100, "t3": 0}
    for view, earned in ((table.t1.camp_standings, 100), (table.t1.practice_ranking, 1)):
        assert (scores(view, group="Juniors"), scores(view, group="Seniors")) == ({"t2": earned}, {"t2": 0})
    table.chief.amend_entrant("t1", 1, "It was eligible", guest=False)
    assert scores(table.t1.camp_standings) == pytest.approx({"t1": 100, "t2": 100 / 3, "t3": 0})


def test_the_screens_keep_people_as_text(camp):
    camp.admin.set_line_up("t1", ["<script>x"], round=2, reason="<script>x")
    camp.admin.edit_account("t1", institution="<script>x", details=[{"heading": "<script>x", "text": "y"}])
    shown = [camp.screen(camp.public, "score", "tab=camp&by=person")] + [
        camp.screen(camp.admin, "admin", route)
        for route in ("tab=people&round=2&team=t1", "tab=account&login=t1", "tab=amend&round=2&team=t1")
    ]
    assert all("&lt;script&gt;x" in html and "<script>" not in html for html in shown)


def test_readiness_warns_of_an_emptied_team_and_a_shared_seat(table, roster):
    def lines():
        return [each.evidence for each in table.admin.readiness().lines if each.key == "line_ups"]

    assert lines() == []
    table.admin.import_roster(roster("login,name,members,seat\nt1,Ants,Ana,1\nn1,Bees,Bia,2\n"))
    assert lines() == ["People: 4. Teams: 4."]
    table.admin.set_line_up("t1", ["Ana", "Bia"])
    table.admin.edit_account("t2", seat="1")
    assert lines() == ["With no member: n1. Sharing a seat: t1, t2."]
