"""Two divisions and homework, set up and sat in real browsers."""

import pytest
from playwright.sync_api import expect

from tests.browsing import confirm
from tests.table import ADD, write_problem

SENIORS = "Day 2 for the senior division, by points, in the great hall"


@pytest.mark.slow
def test_a_division_and_homework_run_beside_a_contest(daemon, room, tmp_path):
    me = daemon.connect("admin.admin")
    for login, group in {"t1": "Juniors", "t2": "Juniors", "t3": "Seniors"}.items():
        me.edit_account(login, group=group)
    me.edit_round(groups=["Juniors"])
    team = room.visit(daemon.url, "t3")
    expect(team.locator("#main")).to_contain_text("You are not in any round yet")

    admin = room.visit(daemon.url, "admin.admin")
    for round_id, (kind, name, problem) in enumerate(
        [("a round", SENIORS, "flow"), ("homework", "Bank", "bank")], 2
    ):
        admin.get_by_role("link", name=f"Add {kind}", exact=True).click()
        admin.fill("[name=name]", name)
        admin.fill("[name='problems[]']", str(write_problem(tmp_path, problem)))
        if name == SENIORS:
            admin.check("[name='groups[]'][value=Seniors]")
            admin.click("#own-rules summary")
            admin.select_option("[name=scoring]", "points")
        admin.get_by_role("button", name="Save").click()
        admin.click(f"#open-{round_id}")
        confirm(admin)
        expect(admin.locator("#set-up")).to_contain_text(name)
        admin.get_by_role("button", name="Start now").click()
        confirm(admin)
        expect(admin.locator("#promotion")).to_contain_text(name)

    expect(team.locator("#round-switch a")).to_have_text([SENIORS, "Bank"])
    team.fill("#submit [name=text]", "# a draft for the contest")
    team.click("#switch-3")
    expect(team.locator("#submit h2")).to_have_text("Submit to Bank")
    expect(team.locator("#submit [name=text]")).to_have_value("")
    team.click("#tab-problems")
    team.locator("article").get_by_role("link", name="Submit").click()
    team.select_option("#submit [name=language]", "python")
    team.fill("#submit [name=text]", ADD)
    team.click("#submit button[type=submit]")
    expect(team.locator("#runs .verdict")).to_have_text("AC")
    team.click("#switch-2")
    expect(team.locator("#submit [name=text]")).to_have_value("# a draft for the contest")

    admin.click("#switch-2")
    expect(admin.locator("#round-name")).to_have_text(SENIORS)
    admin.click("#tab-clock")
    admin.click("#pause")
    expect(admin.locator("#confirm")).to_contain_text(SENIORS)
    confirm(admin)
    expect(team.locator("#main")).to_contain_text("The round is paused")
    assert [each.phase for each in me.rounds()] == ["running", "paused", "running"]

    admin.click("#tab-rounds")
    admin.locator("#rounds-2").get_by_role("link", name="Edit").click()
    admin.select_option("[name=scoring]", "")
    admin.select_option("[name=hidden_board]", "True")
    admin.get_by_role("button", name="Save").click()
    expect(admin.locator("#rounds")).to_be_visible()
    assert me.round_plan(2).pick("groups", "own_rules") == {
        "groups": ["Seniors"],
        "own_rules": ["hidden_board"],
    }
