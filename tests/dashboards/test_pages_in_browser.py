import os
import signal

import pytest
from playwright.sync_api import expect

from mojlib.contest.creation import create_contest
from mojlib.formats.tables.roster import Person
from tests.daemon import Daemon, eventually, kernel_process
from tests.table import ADD, LOGINS, PASSWORD, write_problem

MARKUP = '"><img class=injected src=x onerror=alert(1)>$x$'


def test_markup_stays_text(room, tmp_path):
    problem = write_problem(tmp_path)
    (problem / "statement.md").write_text(
        f"# {MARKUP}\n\n<button class=injected data-command=log_out>{MARKUP}</button>"
    )
    people = [Person(login, MARKUP, PASSWORD) for login in LOGINS]
    create_contest(
        tmp_path / "camp", people, [problem], round_name=MARKUP, start="now", manual_verdict=True, name=MARKUP
    )
    with Daemon(tmp_path / "camp") as daemon:
        team, boss = daemon.connect("t1"), daemon.connect("chief.cjudge")
        boss.set_options([{"label": MARKUP, "verdict": "WA", "penalty": True}])
        printed = team.submit("A", text=f"print({MARKUP!r})", language="python")
        compiled = team.submit("A", text=f"#error {MARKUP}\n", language="c")
        eventually(lambda: len(boss.queue()) == 2)
        boss.decide(compiled, MARKUP)

        chief, own = room.visit(daemon.url, "chief.cjudge"), room.visit(daemon.url, "t1")
        for page, route, place in [
            (chief, "?tab=status", "#queue"),
            (chief, f"?tab=review&id={printed}&decide=1", ".diff"),
            (chief, f"?tab=review&id={compiled}", ".log-pane:has(pre.code):not(:has(.diff))"),
            (chief, "?tab=submissions", "#runs"),
            (own, "?tab=home", "#runs"),
            (own, f"?tab=run&id={printed}", ".numbered"),
            (own, "?tab=problems", ".statement"),
            (own, "?tab=board", "#board"),
        ]:
            page.evaluate(
                "(route) => import('/static/js/console.js').then((it) => it.navigate(route))", route
            )
            expect(page.locator(place)).to_contain_text("onerror=alert(1)>$x$")
            assert page.locator(".injected, #main [data-command=log_out]").count() == 0


def test_updates_leave_the_pointer_the_typing_and_the_claimed_run_alone(daemon, room):
    team, boss = daemon.connect("t1"), daemon.connect("chief.cjudge")
    first, second, third = (team.submit("A", text=f"{ADD}# {n}", language="python") for n in range(3))
    judge, own = room.visit(daemon.url, "j1.judge"), room.visit(daemon.url, "t1")
    own.fill("[name=text]", "half a thought")
    expect(judge.locator("#queue tbody tr")).to_have_count(3)
    judge.hover(f"#queue-{second}")
    place = judge.locator(f"#queue-{second}").bounding_box()

    boss.decide(first, "AC")
    expect(judge.locator(f"#queue-{first}.gone")).to_be_visible()
    assert judge.locator(f"#queue-{second}").bounding_box() == place
    judge.mouse.move(5, 5)
    expect(judge.locator("#queue tbody tr")).to_have_count(2)
    expect(own.locator(f"#runs-{first}")).to_contain_text("Accepted")
    assert own.input_value("[name=text]") == "half a thought"

    judge.keyboard.press("n")
    judge.get_by_label("Wrong Answer").check()
    judge.evaluate("window.line = document.querySelector('.numbered > div')")
    boss.decide(third, "AC")
    boss.claim(second)
    boss.vote(second, "AC")
    expect(judge.locator(".review > .bar")).to_contain_text("1 of 2 votes")
    expect(judge.get_by_label("Wrong Answer")).to_be_checked()
    assert judge.evaluate("line.isConnected")
    boss.decide(second, "AC")
    expect(judge.locator("aside")).to_contain_text("The verdict was released while you held this run")


def test_the_chief_edits_options_n_and_the_matrix(daemon, room):
    boss, chief = (
        daemon.connect("chief.cjudge"),
        room.visit(daemon.url, "chief.cjudge", "/contest/chief/?tab=options"),
    )
    chief.get_by_role("button", name="Add an option").click()
    chief.keyboard.type("Too slow to read")
    chief.get_by_role("button", name="Remove").nth(2).click()
    chief.select_option("[name=quorum]", "3")
    chief.locator("#quorum").get_by_role("button").click()  # an update arrives while the list is half edited
    eventually(lambda: boss.settings().quorum == 3)
    chief.locator("#options").get_by_role("button", name="Save").click()
    eventually(lambda: boss.options()[-1] == {"label": "Too slow to read", "verdict": "WA", "penalty": True})
    assert "PE" not in [option.verdict for option in boss.options()]
    expect(chief.locator("#options [name=label]").nth(2)).to_have_value("Time Limit Exceeded")
    expect(chief.locator("#options [name=verdict]").nth(2)).to_have_value("TLE")
    expect(chief.locator("[name=quorum]")).to_have_value("3")

    chief.click("#tab-matrix")
    chief.get_by_role("button", name="Add a rule").click()
    chief.select_option("#matrix [name=problem]", label="B · Problem sum")
    chief.locator("#matrix").get_by_role("button", name="Save").click()
    expect(chief.locator("#effect-B")).to_contain_text("CE")
    assert boss.settings().matrix == [{"problem": 2, "language": None, "verdict": "CE", "release": True}]


@pytest.mark.slow
def test_pages_recover_by_themselves(daemon, room):
    run = daemon.connect("t1").submit("A", text=ADD, language="python")
    judge, own = room.visit(daemon.url, "j1.judge"), room.visit(daemon.url, "t1")
    judge.get_by_role("button", name="Claim to evaluate").click()
    expect(judge.locator("#claim")).to_be_visible()
    own.fill("[name=text]", "half a thought")

    def kernel():
        return judge.evaluate(
            "JSON.parse(document.getElementById('jupyter-config-data').textContent).kernelId"
        )

    before = kernel()
    judge.reload()
    expect(judge.locator("mojlib-part #claim")).to_be_visible()
    eventually(lambda: not kernel_process(daemon, before))
    with judge.expect_navigation():
        os.kill(kernel_process(daemon, kernel()), signal.SIGKILL)
    expect(judge.locator("#claim")).to_be_visible()

    daemon.kill()
    expect(own.locator("#offline")).to_be_visible()
    expect(judge.locator("#offline")).to_be_visible()
    with judge.expect_navigation():
        daemon.start()
    expect(judge.locator("#claim")).to_be_visible()
    daemon.connect("chief.cjudge").decide(run, "AC")
    expect(own.locator(f"#runs-{run}")).to_contain_text("Accepted")
    assert own.input_value("[name=text]") == "half a thought"
