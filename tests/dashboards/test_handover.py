"""A stock panel before its widgets are there."""

from playwright.sync_api import expect

from tests.browsing import confirm
from tests.table import ADD

WIDGETS = "**/labextensions/anywidget/**"


def open_without_widgets(page, address):
    page.route(WIDGETS, lambda _held_back: None)
    page.goto(address, wait_until="commit")
    expect(page.locator("#console.online[data-route] #stand-in")).to_be_attached()


def test_a_panel_works_at_once_and_hands_over_without_disturbing_anyone(daemon, room):
    team, page = daemon.connect("t1"), room.visit(daemon.url, "chief.cjudge")
    open_without_widgets(page, f"{daemon.url}/contest/chief/?tab=evaluate")
    team.submit("A", text=ADD, language="python")
    page.get_by_role("button", name="Claim to evaluate").click()
    page.get_by_label("Accepted").check()

    page.unroute(WIDGETS)
    expect(page.locator("#main .mojlib-widget, #main .jp-OutputArea-output")).to_be_attached()
    page.wait_for_function("!document.querySelector('body > #main')")  # they have offered to take over
    expect(page.locator("#stand-in").get_by_label("Accepted")).to_be_focused()
    page.get_by_role("button", name="Vote").click()
    confirm(page)
    expect(page.locator("mojlib-part #queue-1")).to_contain_text("You have voted")
    page.go_back()
    expect(page.locator("mojlib-part .source-pane")).to_be_visible()

    open_without_widgets(page, f"{daemon.url}/contest/chief/?tab=agreement")
    page.get_by_text("Starting your panel").click()
    page.unroute(WIDGETS)
    expect(page.locator("mojlib-part").get_by_role("link", name="Judges").first).to_be_visible()
