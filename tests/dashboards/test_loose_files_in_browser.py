"""An admin makes a problem from loose files and edits it, and a team solves it."""

import pytest
from playwright.sync_api import expect

from tests.browsing import confirm
from tests.table import ADD

FILES = {
    "enunciado.md": "# Padaria\r\n\r\nSome $a$ e $b$.\r\n",
    "exemplo1.in": "1 2\r\n",
    "exemplo1.out": "3\r\n",
    "input1.txt": "20 22\n",
    "output1.txt": "42\n",
    "I.2": "5 5\n",
    "O.2": "10\n",
    "entrada3.txt": "7 8\n",
    "certo.txt": "15\n",
}


@pytest.mark.slow
def test_a_problem_from_loose_files_is_solved(daemon, room, tmp_path):
    daemon.connect("admin.admin").configure(manual_verdict=False)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    admin, team = room.visit(daemon.url, "admin.admin"), room.visit(daemon.url, "t1")
    admin.click("#tab-packages")
    admin.set_input_files("#loose-files [type=file]", [tmp_path / name for name in FILES])
    admin.get_by_role("button", name="Look at the files").click()
    expect(admin.locator("#draft")).to_contain_text("Say what certo.txt is for")
    row = admin.locator("#draft-files tr", has_text="certo.txt")
    row.locator("select").select_option("answer")
    row.locator("[name=test]").fill("3")
    admin.get_by_role("button", name="Make the problem").click()
    confirm(admin)
    admin.locator("#packages tr", has_text="Padaria").get_by_role("link", name="Open").click()

    team.click("#tab-problems")
    team.get_by_role("link", name="Padaria").click()
    expect(team.locator("article pre")).to_have_text(["1 2", "3"])
    tabs = admin.locator("#problem-tabs")
    tabs.get_by_text("Statement").click()
    admin.fill("#write-statement [name=text]", "Some os **pães**.")
    admin.get_by_role("button", name="Preview").click()
    expect(admin.locator("#statement-preview strong")).to_have_text("pães")
    expect(team.locator("article")).not_to_contain_text("pães")
    admin.get_by_role("button", name="Save").click()
    expect(team.locator("article strong")).to_have_text("pães")

    team.locator("article").get_by_role("link", name="Submit").click()
    team.select_option("#submit [name=language]", "python")
    team.fill("#submit [name=text]", ADD)
    team.click("#submit button[type=submit]")
    expect(team.locator("#runs .verdict")).to_have_text("AC")

    tabs.get_by_text("Tests").click()
    admin.fill("#add-test [name=input]", "-1 1")
    admin.fill("#add-test [name=answer]", "0")
    admin.click("#add-test button.primary")
    expect(admin.locator("#tests a")).to_have_text(["exemplo1", "1", "2", "3", "4"])
    expect(admin.locator("#stale-runs")).to_contain_text("1 run was graded before")
    tabs.get_by_text("Judging").click()
    for subtask in (
        {"name": "small", "points": "30", "tests": "1, 4"},
        {"name": "all", "points": "90", "tests": "1-4"},
    ):
        admin.get_by_role("button", name="Add a subtask").click()
        for field, text in subtask.items():
            admin.locator(f"#subtasks tbody [name={field}]").last.fill(text)
    admin.click("#subtasks button.primary")
    expect(admin.locator("#subtasks")).to_contain_text("Full marks: 120")
