from playwright.sync_api import expect

from tests.browsing import confirm
from tests.table import ADD


def test_two_judges_disagree_and_the_chief_resolves(daemon, room, tmp_path):
    team = room.visit(daemon.url, "t1")
    first = room.visit(daemon.url, "j1.judge")
    second = room.visit(daemon.url, "j2.judge")
    chief = room.visit(daemon.url, "chief.cjudge")
    chiefs_board = room.visit(daemon.url, "chief.cjudge", "/contest/score/")
    public = room.visit(daemon.url, path="/contest/score/")
    chief.click("#tab-options")
    chief.evaluate("addEventListener('sounded', (event) => window.heard = event.detail)")

    (source := tmp_path / "mine.py").write_text(ADD)
    team.select_option("[name=problem]", label="A · Problem add")
    team.set_input_files("[name=source]", source)
    team.get_by_role("button", name="Submit").click()
    expect(team.locator("#runs-1")).to_contain_text("Pending")

    first.get_by_role("button", name="Claim to evaluate").click()
    expect(first.locator(".source-pane")).to_contain_text("input().split()")
    expect(first.locator(".test.ac")).to_have_count(2)
    assert first.evaluate(
        "main.scrollHeight <= main.clientHeight && document.documentElement.scrollHeight <= innerHeight"
    )
    first.get_by_label("Accepted").check()
    first.get_by_role("button", name="Vote").click()
    confirm(first)
    expect(second.locator("#queue-1")).to_contain_text("Awaiting another vote")

    second.keyboard.press("n")  # the keyboard alone
    expect(second.locator("#vote-1")).to_be_visible()
    second.keyboard.press("2")
    second.keyboard.press("Enter")
    expect(second.locator("#confirm")).to_contain_text("Vote WA · Wrong Answer on run 1?")
    second.keyboard.press("Enter")

    expect(chiefs_board.locator("#alarm")).to_contain_text("1 conflict")
    expect(chief.locator("#alarm")).to_contain_text("1 conflict")
    assert chief.evaluate("window.heard") == "alarm"
    expect(team.locator("#runs-1")).to_contain_text("Pending")
    expect(public.locator("#team-t1")).to_contain_text("?1")

    chief.click("#alarm")
    expect(chief.locator(".ballots > div")).to_contain_text(["j1.judge", "j2.judge"])
    chief.get_by_label("Accepted").check()
    chief.get_by_role("button", name="Resolve").click()
    confirm(chief)

    expect(chief.locator("#alarm")).to_have_count(0)
    expect(team.locator("#runs-1")).to_contain_text("Accepted")
    expect(public.locator("#team-t1 .first")).to_contain_text("+")
    expect(first.locator("#main")).to_contain_text("Nothing is waiting")
