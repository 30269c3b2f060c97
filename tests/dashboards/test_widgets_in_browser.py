"""Widgets in real JupyterLab, and in a notebook of the organisers' own under Voilà."""

import os
import re
import subprocess
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.browsing import PATIENCE_MS, confirm
from tests.daemon import MOJLIB, eventually
from tests.dashboards.panels import write_notebook
from tests.table import ADD

START = "import ipywidgets, mojlib\nfrom mojlib import widgets\nme = mojlib.session()\n"
SKETCH = """
queue, review = widgets.Queue(me), widgets.Review(me)
ipywidgets.dlink((queue, "selected"), (review, "run"))

@widgets.live(me)
def slow_judges():
    return me.judge_table().df.query("mean_seconds > 60")

widgets.Console(me, tabs={"Queue": ipywidgets.HBox([queue, review]), "Slow": slow_judges})
"""
ADDITIONS = """
import ipywidgets

button = ipywidgets.Button(description="Three votes")
button.on_click(lambda _: me.set_quorum(3))

@widgets.live(me)
def votes():
    return me.judge_table().df.query("votes > 0")[["name", "votes"]]

ipywidgets.HBox([button, votes])
"""


def graded_run(daemon, team="t1"):
    run, chief = daemon.connect(team).submit("A", text=ADD, language="python"), daemon.connect("chief.cjudge")
    eventually(lambda: run in [item.id for item in chief.queue()])
    return run


def vote(daemon, run, **votes):
    for judge, verdict in votes.items():
        (me := daemon.connect(f"{judge}.judge")).claim(run)
        me.vote(run, verdict)


@contextmanager
def jupyterlab(daemon, home):
    """Gives the address of a notebook in it."""
    command = [MOJLIB, "lab", daemon.folder, "--no-browser", "--as", "chief.cjudge"]
    own = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("CONFIG", "DATA", "RUNTIME")} | {
        "IPYTHONDIR": str(home)
    }
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=os.environ | own, **output) as process:
        try:
            found = next(
                found
                for line in process.stdout
                if (found := re.search(r"(http://127\S+?)/lab\S*(\?token=\w+)", line))
            )
            yield lambda name: f"{found[1]}/lab/tree/{name}{found[2]}"
        finally:
            process.terminate()
            process.communicate()


def test_a_chief_resolves_a_conflict_in_jupyterlab_while_a_cell_runs_and_the_board_moves(
    daemon, room, tmp_path
):
    split = graded_run(daemon)
    vote(daemon, split, j1="AC", j2="WA")
    cells = [
        START + "widgets.Conflicts(me)",
        "widgets.Scoreboard(me)",
        "import time\nprint('busy', 'now')\ntime.sleep(600)",
    ]
    write_notebook(daemon.folder / "notebooks" / "desk.ipynb", *cells)
    with jupyterlab(daemon, tmp_path / "home") as address_of:
        page = room.browser.new_page(viewport={"width": 1500, "height": 1500})
        page.set_default_timeout(2 * PATIENCE_MS)
        page.goto(address_of("desk.ipynb"))
        page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for()
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu [data-command='runmenu:run-all']").click()
        page.get_by_text("busy now").wait_for()
        expect(page.locator("#team-t1")).to_contain_text("?1")
        expect(page.locator(".ballots > div")).to_contain_text(["j1.judge", "j2.judge"])

        page.get_by_label("Accepted").check()
        page.get_by_role("button", name="Resolve").click()
        page.locator("#confirm[open]").get_by_role("button", name="Confirm").click()
        expect(page.locator("#team-t1 .first")).to_be_visible()
        expect(page.get_by_text("No conflicts.")).to_be_visible()
        expect(page.locator(".jp-Notebook-ExecutionIndicator")).to_have_attribute("data-status", "busy")
        assert "/lab/" in page.url
        assert "tab=" not in page.url

        ink = "getComputedStyle(document.querySelector('#board')).color"
        light = page.evaluate(ink)
        page.evaluate("document.body.dataset.jpThemeLight = false")
        assert page.evaluate(ink) != light
        page.close()
    assert "chief.cjudge" in str(daemon.connect("chief.cjudge").timeline(split))


def test_what_a_chief_adds_to_a_notebook_works_under_voila(daemon, room):
    write_notebook(daemon.folder / "dashboards" / "chief.ipynb", ADDITIONS, copy_of="chief")
    write_notebook(daemon.folder / "dashboards" / "sketch.ipynb", START + SKETCH)
    run, chief = graded_run(daemon), room.visit(daemon.url, "chief.cjudge")
    expect(chief.locator(".live")).to_contain_text("There are no rows")
    vote(daemon, run, j1="AC")
    expect(chief.locator(".live td")).to_have_text(["Name of j1.judge", "1"])
    chief.get_by_role("button", name="Three votes").click()
    expect(chief.locator(f"#queue-{run}")).to_contain_text("1/3")

    chief.goto(f"{daemon.url}/contest/dashboards/sketch/")
    chief.click(f"#queue-{run} .stage")
    chief.locator(f"#review-{run}").get_by_role("button", name="Claim to evaluate").click()
    chief.get_by_label("Accepted").check()
    chief.get_by_role("button", name="Vote").click()
    confirm(chief)
    expect(chief.locator(f"#queue-{run}")).to_contain_text("You have voted")
    chief.click("#tab-slow")
    expect(chief.locator(".live th")).to_contain_text(["mean_seconds"])
