import html
import re

import numpy as np
import pytest
from playwright.sync_api import expect

import mojlib
from mojlib.analysis.camp import read_snapshot
from mojlib.dashboards.presenters import agreement
from tests.analysis.simulation import simulate, store
from tests.browsing import confirm
from tests.daemon import eventually
from tests.table import ADD

PARTS = ("overview", "judges", "pairs", "confusions", "trends", "report", "cases")


@pytest.fixture(autouse=True)
def no_kept_snapshot(monkeypatch):
    """The tests' contests are copies of one, so an earlier test's snapshot would pass for this one's."""
    monkeypatch.setattr(agreement, "_kept", None)


def screen(table, route=""):
    drawn = table.screen(table.chief, "chief", f"tab=agreement&{route}")
    assert "could not be drawn" not in drawn
    return drawn


def test_every_part_draws_with_no_votes_and_with_one(table):
    for stamp in (1, 2):
        for part in PARTS:
            assert f'id="agreement-{part}"' in screen(table, f"part={part}&refresh={stamp}")
        table.vote(table.run("AC"), j1="AC")


def test_every_link_opens_some_cases(table):
    store(table.contest, simulate(np.random.default_rng(3), 120, [0.25, 0.05, 0.05]), table.now)
    drawn = "".join(screen(table, f"part={part}&round=all") for part in PARTS[:5])
    links = {
        html.unescape(link) for link in re.findall(r'href="\?tab=agreement&amp;(part=cases[^"]*)"', drawn)
    }
    assert len(links) > 50
    for link in sorted(links)[::3]:
        assert "tab=review" in screen(table, link), link
    assert "address is damaged" in screen(table, "part=cases&problem_id=x")
    assert "“9” does not name one round" in screen(table, "round=9")


def test_votes_do_not_recompute_it_but_refresh_and_promotion_do(table):
    before = screen(table)
    table.vote(table.run("AC"), j1="AC", j2="AC")
    assert "measure agreement: 0," in screen(table)
    table.wait(5)
    refresh = html.unescape(re.search(r'id="refresh"[^>]*href="\?([^"]*)"', before)[1])
    assert "measure agreement: 1," in screen(table, refresh)
    table.admin.add_round("Day 2")
    table.admin.end_round()
    table.admin.promote()
    assert "measure agreement: 0," in screen(table, refresh)
    assert "measure agreement: 1," in screen(table, "round=1")


def test_the_report_stands_alone_and_keeps_text_as_text(table):
    table.admin.configure(name="<b>Camp</b> $x$")
    table.vote(table.run("WA"), j1="WA", j2="PE")
    report = agreement.Sheet(mojlib.load(table.chief)).report
    assert "&lt;b&gt;Camp&lt;/b&gt; $x$" in report
    assert "<script" not in report
    assert "Name of t1" not in report
    targets = re.findall(r'(?:href|src)="([^"]*)"', report)
    assert "#cases-1" in targets
    assert all(f'id="{each[1:]}"' in report for each in set(targets) - {"#closed"})


def test_the_panels_categories_give_the_figures_of_a_notebooks_text(table):
    store(table.contest, simulate(np.random.default_rng(5), 90, [0.25, 0.05, 0.05]), table.now)
    snapshot = table.chief.snapshot()
    fast, plain = (agreement.Sheet(read_snapshot(snapshot, categorical=each)) for each in (True, False))
    assert "differed from the final verdict" in fast.report
    assert fast.report == plain.report


def test_a_round_may_be_called_by_a_number(table):
    table.admin.edit_round(name="2027")
    assert agreement.Sheet(mojlib.load(table.chief), "2027").title == "2027"


@pytest.mark.slow
def test_a_drill_a_replay_and_the_report_in_the_browser(daemon, room):
    admin = daemon.connect("admin.admin")
    run = daemon.connect("t1").submit("A", text=ADD, language="python")
    eventually(admin.queue)
    admin.decide(run, "WA")

    judge = room.visit(daemon.url, "j1.judge")
    chief = room.visit(daemon.url, "chief.cjudge", "/contest/chief/?tab=drill_desk")
    chief.get_by_role("button", name="Send").click()
    confirm(chief)
    expect(judge.locator("#tab-drills .badge")).to_have_text("1")
    judge.click("#tab-drills")
    judge.get_by_role("link", name="Take the next case").click()
    judge.get_by_role("radio", name="Accepted").check()
    judge.get_by_role("button", name="Answer").click()
    expect(chief.locator("#answers-1")).to_contain_text("✗ AC")

    chief.evaluate("import('/static/js/console.js').then((page) => page.navigate('?tab=matrix'))")
    chief.get_by_role("button", name="Add a rule").click()
    chief.select_option("[data-list=rules] [name=verdict]", "AC")
    chief.fill("[name=sample_percent]", "10")
    chief.click("#replay-policy")
    expect(chief.locator("#replay")).to_contain_text("let through 1 verdict that people overturned")
    assert admin.settings().matrix == []
    chief.keyboard.press("Escape")
    chief.get_by_role("button", name="Save").click()
    eventually(lambda: admin.settings().risks.sample_percent == 10)
    assert [rule.verdict for rule in admin.settings().matrix] == ["AC"]

    chief.click("#tab-agreement")
    chief.locator("#findings").get_by_role("link", name="Cases").click()
    expect(chief.locator("#cases tbody tr")).to_have_count(1)
    chief.click("#part-report")
    with chief.expect_download() as download:
        chief.click("#download-report")
    assert "most often AC to WA" in download.value.path().read_text("utf-8")
