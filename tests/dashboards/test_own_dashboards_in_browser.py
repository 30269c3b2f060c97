"""The organisers' dashboards on the wall and in the menu, and all that a judge's or a projector's browser is sent."""

import os
import re
import signal
from pathlib import Path

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from mojlib.cli import app
from tests.browsing import PATIENCE_MS
from tests.daemon import Daemon, eventually, kernel_process
from tests.dashboards.panels import write_dashboard
from tests.jupyterlab import jupyterlab
from tests.server.panels import kernel_of
from tests.table import ADD, PASSWORD, make_contest

PRYING = """
import ipywidgets, mojlib
from mojlib import widgets

me = mojlib.attach()

def tried(read):
    try:
        return str(read())
    except mojlib.Refused:
        return "Refused"

def fail(*ignored):
    raise KeyError("the trace" + "back")

never_shown = ipywidgets.Label(tried(lambda: mojlib.load().submissions.to_csv()))
button = ipywidgets.Button(description="Fail")
button.on_click(fail)
button.on_click(lambda _: (print("a stray", "print", flush=True), setattr(button, "description", "Failed")))

@widgets.live(me)
def solved():
    return f"Solved: {sum(row.solved for row in me.board().rows)}"

@widgets.live(me)
def runs():
    return tried(me.submissions)

parts = [button, solved, runs, widgets.live(me)(fail), widgets.ChiefQueue(me), widgets.Conflicts(me)]
widgets.Console(me, tabs={"All": ipywidgets.VBox(parts)})
"""
SECRETS = {  # and who may read each
    "the traceback": "chief.cjudge",
    "a stray print": "chief.cjudge",
    "author7": "chief.cjudge",  # beside a run: the public board is not asked for
    "j2.judge": "chief.cjudge",  # who voted
    "Solved: 1": "chief.cjudge j1.judge",
    "a remark in the source": "chief.cjudge j1.judge",
    "def tried": "",
}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """Its log has the notebooks' tracebacks."""
    with Daemon(make_contest(tmp_path_factory.mktemp("own") / "camp")) as daemon:
        yield daemon


def navigate(page, route):
    page.evaluate("(to) => import('/static/js/console.js').then((page) => page.navigate(to))", f"?{route}")
    expect(page.locator("#console")).to_have_attribute("data-route", re.compile(route))


def listen(page):
    """Gives a function for all that the page has been sent since, but for scripts and styles."""
    frames, responses = [], []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(str(frame))))
    page.on("response", lambda response: responses.append(response))
    return lambda: "".join(
        frames + [each.text() for each in responses if re.search("/(contest|api)/", each.url)]
    )


@pytest.mark.slow
def test_a_dashboard_of_ones_own_is_in_the_menu_and_on_the_wall(served, room):
    wall = room.visit(served.url, "tv.screen", viewport={"width": 1920, "height": 1080})
    assert CliRunner().invoke(app, ["dashboard", str(served.folder), "race"]).exit_code == 0
    write_dashboard(served.folder, "a typo", "quue", roles=["screen"])
    expect(wall.locator(".controls a")).to_contain_text(["Readiness", "a typo", "race"], ignore_case=True)
    navigate(wall, "tab=wall_board&rotate=2")
    expect(wall.locator("#dashboard-race")).to_be_visible()
    expect(wall.locator("#wall-wall")).to_be_visible()
    navigate(wall, "tab=wall_readiness")
    expect(wall.locator(".controls")).not_to_contain_text("a typo")
    wall.keyboard.press("4")
    expect(wall.frame_locator("iframe").locator(".live svg")).to_contain_text("shows no accept yet")
    assert wall.locator("iframe").bounding_box() == {"x": 0, "y": 0, "width": 1920, "height": 1080}

    chief = room.visit(served.url, "chief.cjudge")
    expect(chief.locator(".dashboard-failure")).to_contain_text("NameError: name 'quue' is not defined")
    chief.click("#dashboards-menu summary")
    chief.locator("#dashboards-menu").get_by_role("link", name="race").click()
    expect(chief.locator(".live svg")).to_be_visible()


def test_a_judge_and_a_projector_are_sent_nothing_that_their_role_may_not_read(served, room):
    admin, chief = served.connect("admin.admin"), served.connect("chief.cjudge")
    admin.configure(freeze_minutes=300)
    admin.add_account("author7", password=PASSWORD)
    team = served.connect("author7")
    accepted, split = (
        team.submit("A", text=f"{ADD}# a remark in the source {n}", language="python") for n in "12"
    )
    eventually(lambda: len(chief.queue()) == 2)
    chief.decide(accepted, "AC")
    for login, verdict in (("j2.judge", "AC"), ("j3.judge", "WA")):
        (judge := served.connect(login)).claim(split)
        judge.vote(split, verdict)
    write_dashboard(served.folder, "prying", PRYING, roles=["screen", "judge"], wall=False)

    for login in ("tv.screen", "j1.judge", "chief.cjudge"):
        sent = listen(page := room.visit(served.url, login, "/contest/score/"))
        page.goto(f"{served.url}/contest/dashboards/prying/")
        page.locator("#console[data-route]").get_by_role("button", name="Fail").click()
        expect(page.get_by_role("button", name="Failed")).to_be_visible()
        for route in (f"tab=review&id={accepted}", f"tab=timeline&id={split}", "tab=status", "tab=agreement"):
            navigate(page, route)
        found = set(re.findall("|".join(SECRETS), sent()))
        assert (login, found) == (login, {secret for secret, readers in SECRETS.items() if login in readers})
        page.close()


def test_a_panel_that_is_slow_to_load_is_not_reloaded(served, room):
    slow = "@widgets.live(me)\ndef slow():\n    signal.raise_signal(signal.SIGSTOP)\n    return 'At last'"
    start = "import signal, mojlib\nfrom mojlib import widgets\nme = mojlib.session()"
    write_dashboard(served.folder, "slow", start, slow, "widgets.Console(me, {'Slow': slow})")
    page = room.visit(served.url, "chief.cjudge", "/contest/score/")
    kernel = kernel_of(page.goto(f"{served.url}/contest/dashboards/slow/").text())
    eventually(lambda: "(stopped)" in Path(f"/proc/{kernel_process(served, kernel)}/status").read_text())
    for _ in range(2):
        with page.expect_response(f"**/panel/api/kernels/{kernel}"):
            page.evaluate("document.getElementById('console').dispatchEvent(new Event('lost'))")
    os.kill(kernel_process(served, kernel), signal.SIGCONT)
    expect(page.get_by_text("At last")).to_be_visible()
    assert kernel_of(page.content()) == kernel


@pytest.mark.slow
def test_the_voila_button_previews_a_dashboard_with_no_other_host(served, room, tmp_path):
    assert CliRunner().invoke(app, ["dashboard", str(served.folder), "desk"]).exit_code == 0
    with jupyterlab(served.folder, "chief.cjudge", tmp_path) as address_of:
        page, outside = room.browser.new_page(viewport={"width": 1600, "height": 900}), []
        page.set_default_timeout(3 * PATIENCE_MS)
        page.route(
            re.compile(r"^https?://(?!127\.0\.0\.1:)"),
            lambda route: (outside.append(route.request.url), route.abort()),
        )
        page.goto(address_of("dashboards/desk.ipynb"))
        page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for()
        page.get_by_title("Render with Voilà").click()
        page.get_by_role("button", name="Render anyway").click()
        preview = page.frame_locator("iframe[src*='/voila/render/']")
        preview.locator(".live").get_by_text("Name of t1").wait_for()
        page.close()
    assert outside == []
