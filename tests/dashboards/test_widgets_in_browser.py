"""Widgets in real JupyterLab, and in a notebook of the organisers' own under Voilà."""

import nbformat
import pytest
from playwright.sync_api import expect

import mojlib
from tests.browsing import confirm
from tests.daemon import eventually
from tests.dashboards.panels import readme_example, write_notebook
from tests.jupyterlab import go_dark, jupyterlab, run_all
from tests.table import ADD

TWO_REVIEWS = """
import ipywidgets, mojlib
ipywidgets.HBox([mojlib.widgets.Conflicts(mojlib.session(), run=run) for run in {runs}])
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


@pytest.mark.slow
def test_a_chief_runs_a_round_in_jupyterlab_and_resolves_a_conflict_while_another_cells_board_moves(
    daemon, room, tmp_path
):
    def cell(code):
        cells = nbformat.read(notebook, 4).cells
        place = next(place for place, each in enumerate(cells) if code in each.source)
        return page.locator(f".jp-CodeCell[data-windowed-list-index='{place}']")

    def press(where, button):
        where.get_by_role("button", name=button).click()
        page.locator("#confirm[open]").get_by_role("button", name="Confirm").click()

    split, chief = graded_run(daemon), daemon.connect("chief.cjudge")
    busy = "import time\nprint('busy', 'now')\ntime.sleep(600)"
    notebook = daemon.folder / "notebooks" / "console.ipynb"
    write_notebook(notebook, busy, copy_of="../notebooks/console")
    with jupyterlab(daemon.folder, "chief.cjudge", tmp_path / "home") as address_of:
        page = run_all(room.browser, address_of(), 1366, 768)
        page.get_by_text("busy now").wait_for(state="attached")
        board, conflicts = cell("Scoreboard("), cell("Conflicts(")
        expect(board.locator("#team-t1")).to_contain_text("?1")
        cell("ChiefQueue(").locator(f"#queue-{split} .stage").click()
        expect(page.locator(f"#review-{split}")).to_be_attached()

        vote(daemon, split, j1="PE", j2="WA")
        expect(cell("Alarm(").get_by_text("1 conflict to resolve")).to_be_attached()
        conflicts.locator(".ballots").click()
        page.keyboard.press("1")  # which JupyterLab itself takes for "make this cell a heading"
        expect(conflicts.get_by_label("Accepted")).to_be_checked()
        press(conflicts, "Resolve")
        expect(board.locator("#team-t1 .first")).to_be_attached()
        expect(conflicts).to_contain_text("No conflicts.")
        assert [each.login for each in daemon.connect("admin.admin").accounts() if each.present] == [
            "chief.cjudge"
        ]

        press(cell('"clock"'), "End now")
        press(cell('"rounds"'), "Close")
        eventually(lambda: chief.rounds()[0].state == "closed")
        expect(page.locator(".jp-Notebook-ExecutionIndicator")).to_have_attribute("data-status", "busy")
        assert "console.ipynb" in page.title() + page.url
        assert "tab=" not in page.url

        ink = "getComputedStyle(document.querySelector('#board')).color"
        light = page.evaluate(ink)
        go_dark(page)
        assert page.evaluate(ink) != light
        page.close()
    assert mojlib.load(chief).releases.chief.tolist() == ["chief.cjudge"]


def test_what_a_chief_adds_to_a_notebook_works_under_voila(daemon, room):
    write_notebook(daemon.folder / "dashboards" / "chief.ipynb", ADDITIONS, copy_of="chief")
    write_notebook(daemon.folder / "dashboards" / "sketch.ipynb", readme_example())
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


def test_a_key_goes_to_the_widget_that_was_last_clicked(daemon, room):
    runs = [graded_run(daemon, team) for team in ("t1", "t2")]
    for run in runs:
        vote(daemon, run, j1="PE", j2="WA")
    write_notebook(daemon.folder / "dashboards" / "two.ipynb", TWO_REVIEWS.format(runs=runs))
    page = room.visit(daemon.url, "chief.cjudge")
    page.goto(f"{daemon.url}/contest/dashboards/two/")
    left, right = (page.locator(".holds-part").nth(place) for place in (0, 1))
    expect(page.locator(".ballots")).to_have_count(2)
    right.locator(".ballots").click()
    page.keyboard.press("1")
    expect(right.get_by_label("Accepted")).to_be_checked()
    expect(left.get_by_label("Accepted")).not_to_be_checked()
