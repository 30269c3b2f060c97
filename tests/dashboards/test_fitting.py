"""Nothing is clipped or overlaps, on any screen, at any width, in any language."""

import socket
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from mojlib.dashboards.markup import STATIC
from mojlib.dashboards.pages import PAGES
from mojlib.i18n import LOCALES
from tests.browsing import chromium
from tests.dashboards import crowded
from tests.table import Table, make_contest

FITTING = Path(__file__).with_name("fitting.js").read_text()
WINDOWS = {390: 844, 1024: 768, 1366: 768, 1920: 1080}


@pytest.fixture(scope="module")
def screens(tmp_path_factory):
    """{locale: {name: HTML}}"""
    table = Table(make_contest(tmp_path_factory.mktemp("fitting") / "camp"))
    with socket.create_server(("127.0.0.1", 0)) as idle:  # the remote judge, which is sent nothing
        crowded.fill(table, f"http://127.0.0.1:{idle.getsockname()[1]}")
    routes = crowded.find_screens(table)
    yield {locale: crowded.draw_all(table, routes, locale) for locale in LOCALES}
    table.contest.close()


@pytest.fixture(scope="module")
def page(screens):
    """It has the real styles, and no server."""

    def answer(route):
        file = STATIC / urlsplit(route.request.url).path.removeprefix("/static/")
        if route.request.is_navigation_request():
            route.fulfill(body=screens["en"]["login"], content_type="text/html")
        elif "/static/" in route.request.url and file.is_file():
            route.fulfill(path=file)
        else:
            route.abort()

    with chromium() as browser:
        page = browser.new_page()
        page.route("**/*", answer)
        page.goto("http://127.0.0.1/")
        yield page


def faults_at(width, page, screens):
    page.set_viewport_size({"width": width, "height": WINDOWS[width]})
    return page.evaluate(FITTING, screens)


def test_every_screen_fits(page, screens):
    filled = [name for name, html in screens["en"].items() if "empty refused" not in html]
    tabs = {dict(parse_qsl(urlsplit(name).query)).get("tab") for name in filled}
    assert {screen.name for each in PAGES.values() for screen in each.screens} - tabs == set()
    faults = [
        f"{locale} {width} {fault}"
        for width in WINDOWS
        for locale in LOCALES
        for fault in faults_at(width, page, screens[locale])
    ]
    assert not faults, "\n".join(faults)

    check_that_it_notices(page, screens["en"]["staff?tab=balloons"])
    check_that_a_phone_keeps_its_bearings(page, screens["en"]["team?tab=board"])


def check_that_it_notices(page, desk):
    for spoiler, fault in {
        "#due td.action { position: static !important; padding-left: 200px }": "is outside section.card",
        "#due td.wrap b { display: block; width: 40px; overflow: hidden; white-space: nowrap }": "is outside b",
        "#due td.wrap b { display: block; width: 20px }": "is squeezed",
        ".tabs a + a { margin-left: -50px }": "overlaps",
        "#user-menu > .card { translate: -200px }": "is outside body",
    }.items():
        assert fault in "\n".join(faults_at(390, page, {"desk": f"{desk}<style>{spoiler}</style>"})), spoiler


def check_that_a_phone_keeps_its_bearings(page, board):
    """At the far corner of the board, it still shows whose row and which problem that is."""
    faults_at(390, page, {"board": board})
    page.locator("#user-menu").evaluate("(menu) => (menu.open = false)")
    page.locator("#board").evaluate("(board) => board.parentElement.scrollTo(1e5, 1e5)")
    on_top = """(cell) => {
      const { x, y, width, height } = cell.getBoundingClientRect();
      return cell.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }"""
    assert page.locator("#board tbody tr").count() == 150
    for cell in ("th.cell", "td.team", "td"):
        assert page.locator(f"#board {cell}").last.evaluate(on_top), cell
