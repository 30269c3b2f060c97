"""What is put together from memory, bit by bit, equals what a fresh start makes of the database."""

import random
from contextlib import suppress

import pytest

from mojlib import Refused
from mojlib.contest.engine.context import Caller
from mojlib.contest.engine.lookups import runs_by_id
from mojlib.dashboards import markup
from mojlib.dashboards.console import PlainPage
from mojlib.dashboards.pages import PAGES
from mojlib.memo import Memo

TEAMS, JUDGES, VERDICTS = ["t1", "t2", "t3"], ["j1", "j2", "j3"], ["AC", "AC", "WA", "CE"]
SCREENS = [
    ("t1", "team", ""),
    ("t2", "team", ""),
    ("t1", "team", "tab=board"),
    ("j1", "judge", ""),
    ("j2", "judge", ""),
    ("chief", "chief", ""),
    ("chief", "chief", "tab=board"),
    ("desk", "staff", ""),
]


class OpenPage:
    def __init__(self, table, who, page, route):
        self.table, self.who, self.address = table, who, (page, route)
        self.console, self.lines = PlainPage(PAGES[page]), {}
        self.console.receive({"route": route})

    def html(self):
        post = getattr(self.table, self.who).transport.post
        changes = self.console.changes(lambda name, arguments: post(name, arguments).value())
        for name, patch in changes.get("regions", {}).items():
            old = self.lines.get(name)
            pieces = [each.split("\n") if isinstance(each, str) else old[slice(*each)] for each in patch]
            self.lines[name] = [line for piece in pieces for line in piece]
        return "\n".join(line for lines in self.lines.values() for line in lines)


def act(table, chance, runs):
    judge, run, verdict = getattr(table, chance.choice(JUDGES)), chance.choice(runs), chance.choice(VERDICTS)
    match chance.randrange(9):
        case 0 | 1:
            runs.append(table.run(verdict, chance.choice(TEAMS), chance.choice("AB")))
        case 2 | 3:
            judge.claim_next()
        case 4 | 5:
            judge.vote(judge.claim_next().id, verdict)
        case 6:
            table.chief.decide(run, verdict)
        case 7:
            table.chief.correct(run, verdict, "A second look")
        case _:
            table.wait(301)


@pytest.mark.parametrize("scoring", ["icpc", "points"])
def test_open_pages_show_what_a_fresh_start_would(table, monkeypatch, scoring):
    table.admin.configure(scoring=scoring, freeze_minutes=290)
    chance, runs = random.Random(scoring), [table.run()]
    pages = [OpenPage(table, *each) for each in SCREENS]
    for _ in range(2):
        for _ in range(25):
            with suppress(Refused):
                act(table, chance, runs)
            shown = [page.html() for page in pages]
        table.restart()
        monkeypatch.setattr(markup, "_memo", Memo())
        assert shown == [table.screen(getattr(table, page.who), *page.address) for page in pages]
    assert table.t1.overview().round.frozen
    assert not any("could not be drawn" in html for html in shown)


def test_runs_from_memory_are_the_rows_of_the_view(table):
    runs = [table.run("WA"), table.submit(), table.run("JE"), table.run()]
    table.chief.decide(runs[0], "WA")
    table.chief.rejudge(problem="A")
    with Caller(table.contest).reading() as tx:
        assert runs_by_id(tx, [*runs, 99]) == tx.rows("SELECT * FROM runs ORDER BY id")


def test_the_shared_queue_does_not_tell_whose_a_judges_own_run_is(table):
    table.run(team="j1.judge")
    [own], [other] = table.j1.queue_head().first, table.j2.queue_head().first
    assert "filename" not in own | other


def test_the_form_follows_the_order_of_the_languages(table):
    for first, second in [("c", "python"), ("python", "c")]:
        table.admin.configure(languages=[first, second])
        html = table.screen(table.t1, "team")
        assert html.index(f'<option value="{first}"') < html.index(f'<option value="{second}"')
