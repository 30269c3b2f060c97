"""Each role at each address that is neither an operation nor a page, from our own site and from another."""

import re
import stat
import sys
from pathlib import Path

import pytest
from websockets.exceptions import InvalidStatus

import mojlib
from mojlib.rules.roles import CHIEFS, EVERYONE, JURY, Role
from mojlib.server.routes import API, BROWSER
from tests.contest.permissions import LOGINS
from tests.server.panels import kernel_of
from tests.server.web import JSON, Visitor
from tests.table import ADD

ELSEWHERE = ("http://127.0.0.1:1", "null")
READERS = {
    "/contest/score": EVERYONE,
    "/contest/ajuda/cjudge.html": EVERYONE,
    "/static/icon.svg": EVERYONE,
    "/static/css/all.css": EVERYONE,
    "/static/fonts/STIXTwoMath-Regular.ttf": EVERYONE,
    "/export/round.csv": CHIEFS,
    "/export/camp.html": CHIEFS,
    "/export/event-feed.ndjson": CHIEFS,
    "/panel/voila/static/voila.js": JURY | {Role.SCREEN},
    "/api/": EVERYONE,
    "/api/contests/": EVERYONE,
    "/api/contests/1": EVERYONE,
    "/api/contests/1/scoreboard": EVERYONE,
    "/api/contests/1/submissions": EVERYONE,
    "/api/contests/1/problems/A": EVERYONE,
    "/api/contests/1/submissions/1/files": CHIEFS,  # and the team that sent it; a judge could tell whose it is
    "/api/contests/1/nothing": set(),
}
TRIED_ELSEWHERE = (
    *("/", "/contest/team/", "/api/log_in", "/api/submit", "/upload/a.zip", "/watch", "/live/team"),
    *("/api/contests/1/event-feed", "/panel/api/kernels/1/channels"),
    *("/contest/judge/", "/contest/dashboards/own/"),
)


@pytest.fixture(scope="module")
def served(served):
    served.connect("t2").submit("A", text=ADD, language="python")
    return served


def test_every_route_is_tried():
    routes = [pattern for pattern, *_ in API + BROWSER]
    tried = {
        next(each for each in routes if re.fullmatch(each, path)) for path in [*READERS, *TRIED_ELSEWHERE]
    }
    assert tried == set(routes)


@pytest.mark.parametrize("role", list(Role))
def test_each_role_reads_only_what_is_for_it(served, role):
    visitor = Visitor(served, LOGINS[role])
    statuses = {path: visitor.get(path).status for path in READERS}
    assert {path for path, status in statuses.items() if status < 400} == {
        path for path, roles in READERS.items() if role in roles
    }
    assert max(statuses.values()) < 500


@pytest.mark.parametrize("origin", ELSEWHERE)
def test_another_site_cannot_use_a_login(served, origin):
    admin, team = Visitor(served, "admin.admin"), Visitor(served, "t1")
    kernel = kernel_of(admin.get("/contest/admin/").text)
    for visitor, path in [(team, "/live/team"), (admin, f"/panel/api/kernels/{kernel}/channels")]:
        with pytest.raises(InvalidStatus):
            visitor.socket(path, origin=origin)
    admin.headers |= JSON | {"Origin": origin}
    for method, path in [
        ("PUT", "/upload/a.zip"),
        ("POST", "/api/log_in"),
        ("POST", "/api/contests/1/submissions"),
        ("POST", f"/panel/voila/api/shutdown/{kernel}"),
    ]:
        assert (path, admin.ask(method, path, "{}").status) == (path, 403)
    assert admin.get("/export/round.csv").status == 403


def test_a_panel_tells_no_path_of_the_server(served):
    page = Visitor(served, LOGINS[Role.SCREEN]).get("/contest/wall/").text
    assert kernel_of(page)
    places = (served.folder, sys.prefix, Path(mojlib.__file__).parents[1], "/proc/")
    assert [place for place in places if f'"{place}' in page] == []


def test_no_other_user_can_reach_what_a_contest_writes(served, tmp_path):
    admin = mojlib.attach(served.folder)
    admin.back_up(to=str(tmp_path))
    private = [served.folder, served.folder / "run", *served.folder.glob("run/*.sock"), *tmp_path.iterdir()]
    assert len(private) == 6
    assert [path for path in private if stat.S_IMODE(path.stat().st_mode) & 0o077] == []
