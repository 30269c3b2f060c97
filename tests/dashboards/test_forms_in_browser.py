"""What I chose stays chosen, and what I typed survives."""

import os
import socket
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pytest
from playwright.sync_api import expect

from tests.browsing import Room, chromium, confirm, go
from tests.daemon import Daemon, eventually
from tests.dashboards.every_form import commands_in_templates, find_forms, set_the_scene, visitor_of
from tests.table import ADD, Table, make_contest

EVERY_FORM = Path(__file__).with_name("every_form.js").read_text()
STORED = "JSON.stringify([{...localStorage}, {...sessionStorage}])"


@pytest.fixture(scope="module")
def camp(tmp_path_factory):
    """One daemon, and one open page for each page that has forms. The last test logs them out."""
    table = Table(make_contest(tmp_path_factory.mktemp("forms") / "camp"))
    with socket.create_server(("127.0.0.1", 0)) as idle:  # the remote judge, which is sent nothing
        set_the_scene(table, f"http://127.0.0.1:{idle.getsockname()[1]}")
        forms = find_forms(table)
        table.contest.close()
        with Daemon(table.folder) as daemon, chromium() as browser:
            room = Room(browser)
            pages = {name: room.visit(daemon.url, visitor_of(name), f"/contest/{name}/") for name in forms}
            yield SimpleNamespace(
                daemon=daemon, forms=forms, pages=pages, admin=daemon.connect("admin.admin")
            )
            room.close()
    assert room.faults == []
    assert "Traceback" not in daemon.log.read_text()


def walk(camp, mark=""):
    """What every form holds. With `mark`, after filling it in."""
    held = {}
    for name, routes in camp.forms.items():
        for route, commands in routes.items():
            go(page := camp.pages[name], route)
            for command in commands:
                expect(page.locator(f"form[data-command={command}]").first).to_be_attached()
            held[name, route] = page.evaluate(EVERY_FORM, mark)
    return held


def values(held):
    return {
        (*where, form): [(field["name"], field["value"]) for field in fields]
        for where, forms in held.items()
        for form, fields in forms.items()
    }


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def split(camp, run):
    for login, verdict in (("j2.judge", "AC"), ("j3.judge", "WA")):
        (judge := camp.daemon.connect(login)).claim(run)
        judge.vote(run, verdict)


def new_run(camp):
    run = camp.daemon.connect("t2").submit("one", text=ADD + "#\n" * 200, language="python", again=True)
    eventually(lambda: camp.admin.queue_item(run))
    return run


def told(page, text):
    expect(page.locator(".toast")).to_contain_text(text)


def test_every_form_is_reached(camp):
    reached = {each for routes in camp.forms.values() for commands in routes.values() for each in commands}
    assert {"submit", "practise", "decide", "correct", "add_round"} <= reached  # their tags do not name them
    assert commands_in_templates() - reached == {"release_clock"}  # it shows after the last test's power cut


def test_a_team_submits_to_the_problem_that_it_chose(camp, tmp_path):
    team = camp.pages["team"]
    problem, language = team.locator("#submit [name=problem]"), team.locator("#submit [name=language]")
    go(team, "tab=problems&problem=A")
    team.locator(".statement").get_by_role("link", name="Submit").click()
    expect(problem.locator(":checked")).to_have_text("A · Problem one")
    problem.select_option(label="B · Problem two")
    language.select_option("python")
    team.fill("#submit [name=text]", ADD)

    team.context.set_offline(True)
    press(team, "Submit")
    told(team, "The server did not answer")
    team.context.set_offline(False)
    camp.admin.edit_problem("A", letter="B")
    expect(team.locator(".draft-note")).to_contain_text(
        "“B · Problem two”, which now reads “A · Problem two”"
    )
    press(team, "Submit")
    told(team, "is safely stored: A · Problem two.")
    expect(team.locator("#submit [name=text]")).to_have_value("")

    team.reload()
    team.fill("#submit [name=text]", "print(")
    expect(language).to_have_value("python")
    team.fill("#submit [name=text]", "")
    expect(language).to_have_value("")  # or a file would be taken for Python, whatever its name

    (source := tmp_path / "a.py").write_text("draft")
    team.set_input_files("[name=source]", source)
    press(team, "Clear the file")
    expect(team.locator("[name=source]")).to_have_value("")
    team.set_input_files("[name=source]", source)
    go(team, "tab=board")
    go(team, "tab=home")
    source.write_text(f"{ADD}# corrected")
    os.utime(source, (2e9, 2e9))
    press(team, "Submit")
    told(team, "a.py was saved again")
    team.set_input_files("[name=source]", source)
    press(team, "Submit")
    told(team, "is safely stored: A · Problem two.")
    assert [run.problem for run in camp.admin.submissions(team="t1")[-2:]] == ["A", "A"]


def test_the_chief_rules_on_the_run_that_was_opened(camp):
    chief, earlier, opened = camp.pages["chief"], new_run(camp), new_run(camp)
    go(chief, "tab=conflicts")
    chief.wait_for_url("**/?tab=conflicts&id=*")
    split(camp, opened)
    chief.locator(".chips").get_by_role("link", name=str(opened)).click()
    chief.locator(f"#ruling-{opened} [name=reason]").press_sequentially("off by")
    split(camp, earlier)
    expect(chief.locator(".chips a")).to_have_count(3)
    chief.keyboard.type(" 1")
    expect(chief.locator(f"#ruling-{opened} [name=reason]")).to_have_value("off by 1")

    options = camp.admin.options()
    chief.get_by_label("Runtime Error").check()
    camp.admin.set_options([each for each in options if each.verdict != "RE"])
    expect(chief.locator(".draft-note")).to_contain_text("Runtime Error”, which is no longer offered")
    expect(chief.locator("[name=verdict]:checked")).to_have_count(0)
    camp.admin.set_options(options)
    expect(chief.get_by_label("Runtime Error")).to_be_checked()
    chief.get_by_role("button", name="Resolve").click()
    camp.admin.decide(opened, "AC")
    expect(chief.locator("#settled")).to_contain_text(f"Run {opened} no longer waits")
    confirm(chief)
    told(chief, "This changed while you were confirming")

    go(chief, f"tab=review&id={earlier}&decide=1")
    chief.get_by_label("Wrong Answer").check()
    chief.get_by_role("button", name="Resolve").click()
    confirm(chief)
    told(chief, f"Your ruling on run {earlier} is recorded: WA")


def test_a_double_click_sends_one_drill(camp):
    go(chief := camp.pages["chief"], "tab=drill_desk")
    before = len(camp.admin.drill_results())
    chief.get_by_role("button", name="Send", exact=True).dblclick()
    confirm(chief)
    told(chief, "The drill is sent")
    expect(chief.locator("[aria-busy]")).to_have_count(0)
    chief.get_by_role("button", name="Send", exact=True).hover()
    chief.mouse.down(click_count=2)  # the second half of a double click, after a quick answer to the first
    chief.mouse.up(click_count=2)
    assert chief.locator("[aria-busy]").count() == 0
    assert len(camp.admin.drill_results()) == before + 1


def test_a_colleagues_answer_leaves_the_cursor_in_mine(camp):
    chief, other = camp.pages["chief"], camp.daemon.connect("t2")
    theirs, mine = other.ask("First?"), other.ask("Second?")
    go(chief, "tab=clarifications")
    press(chief.locator(f"#question-{mine}"), "Reserve")
    chief.locator(f"#answer-{mine} [name=text]").press_sequentially("Read")
    camp.admin.reserve_question(theirs)
    camp.admin.answer_question(theirs, text="No.")
    expect(chief.locator(f"#answers #question-{theirs}")).to_be_visible()
    chief.keyboard.type(" it")
    expect(chief.locator(f"#answer-{mine} [name=text]")).to_have_value("Read it")
    chief.reload()
    expect(chief.locator(f"#answer-{mine} [name=text]")).to_have_value("Read it")
    press(chief.locator(f"#answer-{mine}"), "Discard it")
    expect(chief.locator(f"#answer-{mine} [name=text]")).to_have_value("")
    camp.daemon.connect("chief.cjudge").reserve_question(2)


def test_a_judge_needs_only_the_keyboard(camp):
    judge, as_judge = camp.pages["judge"], camp.daemon.connect("j1.judge")
    for item in camp.admin.queue():
        if item.status == "not_evaluated":
            camp.admin.decide(item.id, "WA")
    skipped, first, second = as_judge.my_claim().id, new_run(camp), new_run(camp)
    go(judge, f"tab=review&id={skipped}")
    judge.keyboard.press("g")
    expect(judge.get_by_role("button", name="Take the next run")).to_be_visible()
    judge.keyboard.press("n")
    expect(judge.locator(f"#vote-{first}")).to_be_visible()
    camp.admin.decide(first, "AC")
    expect(judge.locator("aside")).to_contain_text("your claim has ended")
    judge.keyboard.press("n")
    expect(judge.locator(f"#vote-{second}")).to_be_visible()
    judge.keyboard.press("1")
    judge.keyboard.press("PageDown")
    assert judge.locator(".numbered").evaluate("(source) => source.scrollTop") > 300
    judge.click(".numbered")
    judge.keyboard.press("Enter")
    confirm(judge)
    told(judge, f"Your vote on run {second} is recorded")
    assert as_judge.claim_next().id == skipped


@pytest.mark.slow
def test_every_form_keeps_what_was_typed_and_chosen(camp):
    blank = values(walk(camp))
    walk(camp, "mine")
    mine = walk(camp)  # after other tabs; a form that is on two screens has what it was given last
    assert [form for form, fields in values(mine).items() if fields and fields == blank[form]] == []
    chosen = {value for fields in values(mine).values() for name, value in fields if name == "problem"}
    assert not chosen & set("ABC"), "a letter can pass to another problem"

    for name, page in camp.pages.items():
        last = list(camp.forms[name])[-1]
        go(page, "tab=board")
        page.go_back()
        eventually(lambda: page.evaluate(EVERY_FORM, "") == mine[name, last])  # noqa: B023
        assert "hunter2" not in page.evaluate(STORED)

    camp.admin.edit_problem("A", letter="C")
    camp.admin.set_options(camp.admin.options()[1:])
    camp.admin.set_canned_replies(["Maybe.", *(each.reply for each in camp.admin.canned_replies())])
    assert walk(camp) == mine

    camp.daemon.kill()
    for page in camp.pages.values():
        expect(page.locator("#offline")).to_be_visible()
    with duckdb.connect(camp.daemon.folder / "contest.duckdb") as database:  # it was the power that failed
        database.execute("UPDATE last_seen SET boot_id = 'earlier'")
    camp.daemon.start()
    assert walk(camp) == mine
    (minutes := camp.pages["admin"].locator("form[data-command=release_clock] [name=minutes]")).fill("7")

    for page in camp.pages.values():
        page.click("#user-menu summary")
        with page.expect_navigation():
            press(page, "Português")
    assert values(walk(camp)) == values(mine)
    expect(minutes).to_have_value("7")

    for name, page in camp.pages.items():
        assert "mine" in page.evaluate(STORED) or name == "judge"
        page.click("#user-menu summary")
        with page.expect_navigation():
            page.click("[data-command=log_out]")
        assert "mine" not in page.evaluate(STORED)
