import shutil
from collections import Counter

import pytest
from playwright.sync_api import expect

from mojlib.contest.runs import machines
from mojlib.record import Record
from tests.dashboards.panels import run_notebook
from tests.table import Table, refusal_of


def shown(table, route=""):
    table.wait(5)
    wall = run_notebook("wall", table.tv)
    wall.go(route)
    return wall.html()


def test_a_wall_that_was_left_on_a_round_follows_its_promotion(table):
    table.run()
    table.chief.decide(1, "AC")
    table.admin.add_round("Tomorrow")
    table.admin.end_round()
    table.admin.promote()
    slide = run_notebook("wall", table.tv)
    slide.go("tab=wall_board&round=1&rotate=20")
    assert ("Tomorrow" in slide.html(), "round=1" in slide.html().partition("<nav")[0]) == (True, False)
    assert "★" not in table.screen(table.tv, "wall", "tab=wall_board&round=1")


def test_the_counters_and_who_is_on_what(table):
    runs = [table.run(problem="B") for _ in range(5)]
    table.vote(runs[0], j1="AC", j2="WA")
    table.vote(runs[1], j1="AC")
    table.j2.claim(runs[2])
    table.submit()
    table.t1.ask("Why?")
    table.contest.present = Counter(["j2.judge", "j3.judge"])
    html, wall = shown(table), table.tv.wall()
    assert wall.counters == table.chief.counters()
    assert (wall.counters.conflict, wall.grading, wall.questions, wall.cores) == (1, 1, 1, 1)
    assert [(each.name[8:], each.present, each.claim and each.claim.problem) for each in wall.jury] == [
        ("j2.judge", True, "B"),
        ("j3.judge", True, None),
        ("chief.cjudge", False, None),
        ("j1.judge", False, None),
    ]
    assert "Name of t1" not in html
    assert (wall.jury[0].claim.run, table.j1.wall(details=True).jury[0].claim.run) == (None, runs[2])
    assert refusal_of(table.tv.wall, details=True) == "forbidden"
    assert [(each.letter, each.tried, each.pending) for each in table.tv.wall_problems()] == [
        ("A", 1, 1),
        ("B", 1, 1),
    ]


def test_a_lost_machine_shows_on_the_wall_and_in_readiness(table, monkeypatch):
    lost = Record(name="attic", kind="worker", state="lost", cores=4, languages={}, differences=[])
    lost.update(speed=None, since=None)
    monkeypatch.setattr(machines, "_listed", lambda *given: [lost])
    assert '<span class="tag bad">attic lost</span>' in shown(table)
    [line] = [each for each in table.chief.readiness().lines if each.key == "graders"]
    assert (line.status, line.missing) == ("warn", ["attic"])


def test_the_pace(table):
    assert (table.tv.wall().drain_seconds, table.tv.wall().oldest_since) == (0, None)
    table.wait(1000)
    runs, submitted_at = [table.submit() for _ in range(6)], table.now
    table.wait(4)
    for run in runs:
        table.grade(run)
    table.wait(30)
    assert table.tv.wall().drain_seconds is None
    for run in runs[:2]:
        table.vote(run, j1="AC", j2="AC")
    wall = table.tv.wall()
    assert (wall.arrivals, wall.releases, wall.oldest_since) == (6, 2, submitted_at)
    assert (wall.machine_seconds, wall.human_seconds) == pytest.approx((4, 30))
    assert wall.drain_seconds == 1200  # four are left, and two went in ten minutes
    assert (sum(bar.arrivals for bar in wall.flow), wall.flow[-1].releases) == (6, 2)
    assert "20 min" in shown(table)
    table.wait(600)
    assert "Stalled" in shown(table)


@pytest.mark.parametrize(
    ("settings", "matrix", "voters"),
    [
        ({}, [], ()),
        ({"freeze_minutes": 299}, [], ("j2", "j3")),
        ({"freeze_minutes": 299}, [{"verdict": "WA"}], ()),
        ({"hidden_board": True}, [{"verdict": "WA"}], ()),
    ],
    ids=["held", "frozen and released", "frozen and held by its verdict", "hidden and held by its verdict"],
)
def test_a_secret_verdict_changes_nothing_on_the_wall(new_contest, tmp_path, settings, matrix, voters):
    walls = []
    for verdict in ("AC", "WA"):
        table = Table(shutil.copytree(new_contest, tmp_path / verdict))
        table.admin.configure(**settings)
        table.chief.set_matrix(matrix)
        table.wait(120)
        run = table.run(verdict)
        table.vote(run, **dict.fromkeys(voters, verdict))
        if table.j1.queue():
            table.j1.claim(run)
        walls.append([shown(table, f"tab={tab}") for tab in ("wall", "wall_board", "wall_readiness")])
        table.contest.close()
    assert all('<header id="wall-' in html for html in walls[0])
    assert walls[0] == walls[1]


def test_where_being_held_tells_the_verdict_no_problem_is_named(table):
    table.chief.set_matrix([{"verdict": "WA"}])
    table.j1.claim(table.run("AC"))
    assert table.tv.wall().jury[0].claim.problem is None


def test_before_the_start_it_shows_readiness_and_no_problem(table):
    table.admin.add_round("Day 1")
    table.admin.end_round()
    table.admin.promote()
    assert 'data-next="?tab=wall_readiness' in shown(table, "rotate=20")
    assert table.tv.wall_problems() == []
    assert "Each team logged in" in shown(table, "tab=wall_readiness")
    assert {key for line in table.tv.wall_readiness().lines for key in line} == {"title", "status"}


@pytest.mark.slow
def test_it_is_the_screens_home_rotates_and_says_when_it_is_cut_off(daemon, room):
    page = room.visit(daemon.url, "tv.screen", viewport={"width": 1920, "height": 1080})
    assert page.url.endswith("/contest/wall/")
    daemon.connect("t1").ask("Why?")
    expect(page.locator("#questions b")).to_contain_text("1")
    page.evaluate("import('/static/js/console.js').then((page) => page.navigate('?tab=wall&rotate=2'))")
    expect(page.locator("#wall-wall_board")).to_be_visible()
    expect(page.locator("#wall-wall")).to_be_visible()
    daemon.kill()
    expect(page.locator("#offline")).to_be_visible()
    assert page.locator("#offline").bounding_box()["height"] > 250


def test_a_frozen_wall_says_that_its_figures_are_hidden(table):
    table.chief.set_matrix([{"verdict": "CE"}])
    assert "Clear" in shown(table)
    table.admin.configure(freeze_minutes=100_000)
    table.vote(table.run(), j1="AC", j2="WA")
    page = shown(table)
    assert "Hidden" in page.partition('id="conflict"')[2].partition("</b>")[0]
    assert "Clear" not in page
