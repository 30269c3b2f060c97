"""Nothing is clipped or overlaps, on any screen, at any width, in any language."""

import socket
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl

import pytest

from mojlib.dashboards.markup import TEMPLATES
from mojlib.dashboards.pages import PAGES
from mojlib.i18n import LOCALES
from tests.browsing import Room, chromium, go
from tests.daemon import Daemon, eventually
from tests.dashboards import crowded
from tests.dashboards.every_form import visitor_of
from tests.table import Table, make_contest

pytestmark = pytest.mark.slow

FITTING = Path(__file__).with_name("fitting.js").read_text()
WINDOWS = {390: 844, 1024: 768, 1366: 768, 1920: 1080}


@pytest.fixture(scope="module")
def camp(tmp_path_factory):
    table = Table(make_contest(tmp_path_factory.mktemp("fitting") / "camp"))
    with socket.create_server(("127.0.0.1", 0)) as idle:  # the remote judge, which is sent nothing
        crowded.fill(table, f"http://127.0.0.1:{idle.getsockname()[1]}")
        screens = crowded.find_screens(table)
        table.contest.close()
        with Daemon(table.folder) as daemon, chromium() as browser:
            yield SimpleNamespace(daemon=daemon, room=(room := Room(browser)), screens=screens)
    assert room.faults == []


@pytest.fixture
def visit(camp):
    """Opens a page as its usual visitor, or an address as nobody."""

    def visit(name, locale="en", login=None):
        if login := visitor_of(name) if login is None else login:
            camp.daemon.connect(login).set_locale(locale)
        return camp.room.visit(camp.daemon.url, login, f"/contest/{name}/", locale=locale.replace("_", "-"))

    yield visit
    camp.room.close()


def faults_of(page, widths=WINDOWS):
    """Resized through DevTools, at half the cost of Playwright's way, which waits for the paint."""
    tools, faults = page.context.new_cdp_session(page), []
    for width in widths:
        window = {"width": width, "height": WINDOWS[width], "deviceScaleFactor": 1, "mobile": False}
        tools.send("Emulation.setDeviceMetricsOverride", window | {"dontSetVisibleSize": True})
        found = page.evaluate(FITTING)
        assert found["width"] == width
        faults += [f"{width} {page.url}: {fault}" for fault in found["faults"]]
    tools.detach()
    return faults


def every_screen(camp, visit, locale):
    """Yields the browser's page as it shows each."""
    for name, routes in camp.screens.items():
        page = visit(name, locale)
        for route in routes:
            go(page, route)
            yield page
        page.goto("about:blank")
    for guide in (TEMPLATES / "help").iterdir():
        page.goto(f"{camp.daemon.url}/contest/ajuda/{guide.name}")
        yield page
    yield (page := visit("score", locale, login=""))
    page.goto(camp.daemon.url)
    yield page


@pytest.mark.parametrize("locale", LOCALES)
def test_every_screen_fits(camp, visit, locale):
    faults, filled = [], set()
    for page in every_screen(camp, visit, locale):
        assert page.get_attribute("html", "lang") == locale.replace("_", "-")
        faults += faults_of(page)
        if not page.locator(".empty.refused").count():
            filled.add(dict(parse_qsl(page.url.partition("?")[2])).get("tab"))
    assert not faults, "\n".join(faults)
    assert {screen.name for each in PAGES.values() for screen in each.screens} - filled == set()


def every_dialog(visit, locale):
    go(page := visit("chief", locale), "tab=matrix")
    page.click("#replay-policy")
    yield page, "#replay"
    go(page := visit("admin", locale), "tab=accounts")
    rows = [f'{locale}-{number}.staff,"{name}",{crowded.TITLE}' for number, name in enumerate(crowded.NAMES)]
    roster = "\n".join(["login,name,notes", *rows, "Total,4"]).encode()
    page.set_input_files("#roster [type=file]", {"name": "a.csv", "mimeType": "text/csv", "buffer": roster})
    page.click("[data-command=explain_roster]")
    yield page, "#preview"
    page.click("#result button[form=roster]")
    yield page, ".slips"


@pytest.mark.parametrize("locale", LOCALES)
def test_every_dialog_fits(visit, locale):
    for page, content in every_dialog(visit, locale):
        page.wait_for_selector(f"dialog[open] {content}")
        assert not (faults := faults_of(page)), "\n".join(faults)


def test_each_kind_of_fault_is_noticed(visit):
    desk = visit("staff")
    for spoiler, fault in {
        "#due td.action { position: static !important; padding-left: 200px }": "is outside section.card",
        "#due td.wrap b { display: block; width: 40px; overflow: hidden; white-space: nowrap }": "is outside b",
        "#due td.wrap b { display: block; width: 20px }": "is squeezed",
        "#due td.action { padding-left: 200px }": "covers its row",
        ".tabs a + a { margin-left: -50px }": "overlaps",
        "#user-menu > .card { translate: -200px }": "is outside body",
    }.items():
        style = desk.add_style_tag(content=spoiler)
        assert fault in "\n".join(faults_of(desk, [390])), spoiler
        style.evaluate("(style) => style.remove()")


def test_the_far_corner_of_a_phones_board_shows_whose_row_and_which_problem_it_is(visit):
    page = visit("team")
    page.set_viewport_size({"width": 390, "height": WINDOWS[390]})
    go(page, "tab=board")
    on_top = """(cell) => {
      cell.closest(".card").scrollTo(1e5, 1e5);
      const { x, y, width, height } = cell.getBoundingClientRect();
      return cell.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }"""
    assert page.locator("#board tbody tr").count() == 150
    for cell in ("th.cell", "td.team", "td"):
        eventually(
            partial(page.locator(f"#board {cell}").last.evaluate, on_top)
        )  # rows grow as they come into view
