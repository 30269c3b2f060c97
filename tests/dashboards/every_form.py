"""A contest in which every form is on some screen, and the way to each of them."""

import re
from collections import Counter, defaultdict
from html import unescape
from urllib.parse import parse_qsl

from mojlib.dashboards.markup import TEMPLATES
from mojlib.dashboards.pages import PAGES
from mojlib.remote.judges import RemoteJudge, save_judges
from tests.batch import folders
from tests.table import write_problem
from tests.three_days import next_day

VISITORS = {"team": "t1", "judge": "j1.judge", "chief": "chief.cjudge"}
"""Who opens each page. The admin opens the rest."""
ALIKE = 4  # how many addresses are followed that differ only in their values


def visitor_of(page):
    return VISITORS.get(page, "admin.admin")


def set_the_scene(table, remote_url):
    """A new form that needs more than this before it shows has to be given it here."""
    admin, chief = table.admin, table.chief
    chief.decide(table.run("WA"), "WA")
    next_day(table, "Day 2")
    admin.open_practice(1)
    chief.disqualify("t3", "A phone", round=1)
    admin.set_tags("A", "sums", round=1)
    admin.import_ghosts(2, from_round=1)
    admin.add_loose_files(write_problem(table.folder.parent / "loose"))

    released, split, claimed = (table.run("WA", team) for team in ("t1", "t2", "t3"))
    chief.decide(released, "WA")
    table.vote(split, j2="AC", j3="WA")
    table.j1.claim(claimed)
    chief.send_drill("Drill", [{"submission": released}])
    chief.rejudge(released)
    table.grade(released, "WA")

    answered, waiting = table.t2.ask("Is it?"), table.t3.ask("Or is it not?")
    chief.reserve_question(answered)
    chief.answer_question(answered, text="It is.")
    chief.reserve_question(waiting)
    chief.post_news("Lunch", "At noon")

    far = RemoteJudge(name="far", kind="moj", url=remote_url, login="relay", secret="unused", contest="far")
    save_judges(table.folder, {"far": far})
    admin.add_remote_problem("far", "A", "Far away")
    graders, table.contest.graders = table.contest.graders, None  # so that the batch starts its own
    exam = folders.write(table.folder.parent / "exam", folders.data(count=1) | folders.source("t1", ends=1))
    admin.grade_batch(batch := admin.add_batch(exam))
    admin.set_batch_score(batch, "t1", "sum", "On appeal", score=50)
    table.contest.graders = graders


def commands_in(html):
    return set(re.findall(r'<form[^>]* data-command="(\w+)"', html))


def commands_in_templates():
    """Those that a form's own tag, or its `ui.form_card`, names."""
    text = "".join(path.read_text() for path in TEMPLATES.rglob("*.html"))
    return set(re.findall(r'(?:<form|ui\.form_card\()[^>]*?ui\.command\("(\w+)"', text))


def follow_links(table, page, alike=ALIKE, login=None):
    """Opens every screen of a page and follows its links. Yields each route with its HTML."""
    client = table.as_(login or visitor_of(page.name))
    routes, followed = (
        [f"tab={screen.name}" for screen in page.screens_for(client.overview().role)],
        Counter(),
    )
    for route in routes:
        yield route, (html := table.screen(client, page.name, route))
        for linked in map(unescape, re.findall(r'(?:href|data-address)="\?([^"]+)"', html)):
            params = dict(parse_qsl(linked))
            shape = (params["tab"], *sorted(params.keys() - {"back", "focus", "pane", "refresh"}))
            bare = re.sub(r"&(back|focus|pane|refresh)=[^&]+", "", linked)
            if bare not in routes and followed[shape] < alike:
                followed[shape] += 1
                routes.append(bare)


def find_forms(table):
    """Returns {page: {route: its new commands}}."""
    found, known = {}, defaultdict(set)
    for page in sorted(PAGES.values(), key=lambda page: page.name not in VISITORS):
        for route, html in follow_links(table, page):
            on_this_screen = known[dict(parse_qsl(route))["tab"]]
            if "data-address" not in html and (new := commands_in(html) - on_this_screen):
                found.setdefault(page.name, {})[route] = new
                on_this_screen |= new
    return found
