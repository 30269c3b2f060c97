"""The widgets with no browser: what they would show, and what their traits do."""

import re
import time
from types import SimpleNamespace

import ipywidgets
import pytest

import mojlib
from mojlib import widgets
from mojlib.dashboards.pages import PAGES
from mojlib.dashboards.widgets import functions
from mojlib.dashboards.widgets.parts import Part
from tests.dashboards.panels import run_notebook

FAILED = re.compile("empty refused")
PARTS = [
    each for each in vars(widgets).values() if isinstance(each, type) and issubclass(each, Part) and each.name
]
MARKUP = "<b class=injected>$x$"


def tabs_of(console):
    return re.findall(r'id="tab-(\w+)"', console.html())


def test_every_part_draws(table):
    table.vote(table.run(), j1="AC", j2="WA")
    drawn = {part.__name__: part(table.chief).html() for part in PARTS}
    assert [name for name, html in drawn.items() if FAILED.search(html)] == []
    assert "1 conflict to resolve" in drawn["Alarm"]
    assert "data-until" in drawn["Clock"]


@pytest.mark.parametrize(("name", "login"), [("judge", "j1"), ("chief", "chief"), ("admin", "admin")])
def test_a_stock_notebook_has_a_tab_for_each_titled_screen_of_its_page(table, name, login):
    console = run_notebook(name, getattr(table, login))
    assert sorted(tabs_of(console)) == sorted(screen.name for screen in PAGES[name].screens if screen.title)
    assert not FAILED.search(console.html())


@pytest.mark.parametrize(
    ("name", "login", "text"),
    [
        ("race", "tv", "Name of t1  ·  1"),
        ("solves", "tv", "Name of t1"),
        ("pace", "chief", "Name of j2"),
        ("starter", "chief", "Name of t3"),
    ],
)
def test_an_example_draws_before_any_run_and_after(table, name, login, text):
    dashboard = run_notebook(f"examples/{name}", getattr(table, login))
    assert not FAILED.search(dashboard.html())
    table.vote(table.run(), j1="AC", j2="AC")
    assert text in dashboard.html()


def test_a_linked_queue_hands_its_run_to_a_review_and_stays(table):
    first, second = table.run(), table.run()
    queue, alone, review = widgets.Queue(table.j1), widgets.Queue(table.j1), widgets.Review(table.j1)
    ipywidgets.dlink((queue, "selected"), (review, "run"))
    assert "No run is chosen" in review.html()
    for each in (queue, alone):
        each.go(f"tab=review&id={first}")
    assert (review.run, 'id="queue"' in queue.html(), 'id="queue"' in alone.html()) == (first, True, False)
    review.go("tab=evaluate")  # as after a vote
    assert f'id="review-{first}"' in review.html()
    queue.selected = second
    assert f'id="review-{second}"' in review.html()


def test_a_ruling_that_was_begun_does_not_pass_to_the_next_run(table):
    first, second = table.run(), table.run()
    review = widgets.Review(table.chief, run=first)
    review.go(f"tab=review&id={first}&decide=1")
    assert 'data-command="decide"' in review.html()
    review.run = second
    assert 'data-command="decide"' not in review.html()


def test_a_link_opens_the_tab_that_holds_its_screen_or_else_the_stock_one(table):
    run, me = table.run(), table.chief
    board, review = widgets.Scoreboard(me), widgets.Review(me)
    console = widgets.Console(
        me, tabs={"Board": board, "My desk": ipywidgets.HBox([widgets.Queue(me), review])}
    )
    console.go(f"tab=review&id={run}")
    assert (console.tab, review.run) == ("my_desk", run)
    console.go("tab=conflicts")
    assert "No conflicts" in console.html()
    assert tabs_of(console) == ["board", "my_desk"]
    assert board.comm is None  # a tab that was never opened has not reached the browser
    console.go("tab=../header")
    assert console.tab == "board"
    console.tab = "my_desk"
    assert 'id="queue"' in console.html()


def test_a_filter_can_clear_what_the_notebook_chose(table):
    table.run(problem="A"), table.run(problem="B")
    runs = widgets.Submissions(table.chief, problem="B")
    assert re.findall(r'id="runs-(\d)"', runs.html()) == ["2"]
    runs.go("problem=")
    assert (runs.problem, re.findall(r'id="runs-(\d)"', runs.html())) == (None, ["2", "1"])


def test_what_a_live_function_returns_stays_text(table):
    import pandas as pd

    frame = pd.DataFrame({MARKUP: [MARKUP, None], "n": [1.256, None]}, index=[MARKUP, "b"])
    results = [MARKUP, frame, frame[MARKUP], [{MARKUP: MARKUP}], frame.n.plot.bar(title=MARKUP[:-3])]
    styled = frame.style.highlight_max(["n"], color="gold").format(precision=1).set_caption(MARKUP)
    results += [styled, frame.style.format(escape="html")]
    assert re.search(r"(?s)background-color: gold.*>1\.3<", widgets.live(table.chief)(lambda: styled).html())
    for result in results:
        html = widgets.live(table.chief)(lambda result=result: result).html()
        assert "&lt;b class=injected&gt;" in html
        assert "<b class" not in html
    cells = re.findall("<td[^>]*>(.*?)</td>", widgets.live(table.chief)(lambda: frame).html())
    assert cells[2:] == ["1.26", "b", "–", "–"]


def test_a_served_live_function_shows_its_traceback_to_chiefs_alone(table, monkeypatch):
    served = SimpleNamespace(prefix="", report=lambda error: None)
    monkeypatch.setattr("mojlib.dashboards.widgets.base.viewer", lambda: served)
    shown = [widgets.live(me)(lambda: {}["secret"]).html() for me in (table.chief, table.j1, table.tv)]
    assert ["secret" in html for html in shown] == [True, False, False]
    assert all(map(FAILED.search, shown))


def test_a_part_gives_a_role_only_what_it_may_read(table):
    table.vote(table.run("WA", "t2"), j2="WA", j3="AC")
    seen = {
        login: "".join(part(getattr(table, login), id=1).html() for part in PARTS)
        for login in ("chief", "j1", "tv")
    }
    for secret in ('class="ballot', '<span class="who">Name of t2'):
        assert [secret in html for html in seen.values()] == [True, False, False]
    assert ['class="verdict wa"' in html for html in seen.values()] == [True, True, False]


def test_a_mistake_is_named_where_it_is_made(table):
    with pytest.raises(TypeError, match="takes a client first"):
        widgets.live(lambda: "no client")
    with pytest.raises(TypeError, match="needs a widget"):
        widgets.Console(table.chief, tabs={"Both": [widgets.Queue(table.chief)]})
    with pytest.raises(ValueError, match=r"There are: .*statistics"):
        widgets.Screen(table.chief, "statistic")


def test_the_race_is_drawn_for_points_too(table):
    table.admin.configure(scoring="points", manual_verdict=False)
    table.run("WA", "t2", score=40)
    assert "Name of t2  ·  40" in run_notebook("examples/race", table.tv).html()


@pytest.mark.parametrize(("read", "drawings"), [(mojlib.load, 1), (lambda me: me.board(), 0)])
def test_a_live_function_that_takes_a_snapshot_is_run_again_in_a_while(table, monkeypatch, read, drawings):
    me, redrawn = table.chief, []
    widget = widgets.live(me)(lambda: repr(read(me)))
    monkeypatch.setattr(widget, "redraw", lambda: redrawn.append(True))
    widget.html()
    widget._hear({"online": True})
    assert redrawn == []
    monkeypatch.setattr(functions, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + 3600))
    for _beat in range(2):
        widget._hear({"online": True})
    assert len(redrawn) == drawings
