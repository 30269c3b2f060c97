"""The way in, from an address that others share."""

import asyncio
from base64 import b64encode
from contextlib import closing
from types import SimpleNamespace

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets

from mojlib.server import limits
from mojlib.server.handler import Listener
from mojlib.server.routes import application
from mojlib.server.services import Services
from tests.server.web import Visitor
from tests.table import PASSWORD


def visiting(table, visit):
    """Serves the table, whose clock stands still, for as long as `visit` takes."""

    async def serve():
        [listener] = bind_sockets(0, "127.0.0.1")
        site = SimpleNamespace(port=listener.getsockname()[1])
        with closing(Services(table.contest, table.folder)) as services:
            server = HTTPServer(application(services, Listener.NETWORK, site.port))
            server.add_socket(listener)
            try:
                await asyncio.to_thread(visit, site)
            finally:
                server.stop()
                await server.close_all_connections()

    asyncio.run(serve())


def test_a_script_that_polls_keeps_nobody_from_logging_in(table, monkeypatch):
    monkeypatch.setattr(limits, "ANONYMOUS_REQUESTS_A_MINUTE", 5)

    def visit(site):
        anyone = Visitor(site)
        assert [anyone.get("/api/board").status for _ in range(6)] == [200] * 5 + [429]
        assert (anyone.get("/contest/team/").status, anyone.get("/").status) == (302, 200)
        assert {Visitor(site, "t1").get("/api/board").status for _ in range(6)} == {200}
        basic = {"Authorization": f"Basic {b64encode(f't2:{PASSWORD}'.encode()).decode()}"}
        assert anyone.ask("GET", "/api/contests", headers=basic).status == 200
        assert anyone.get("/api/contests").status == 429

    visiting(table, visit)


def test_a_private_board_needs_a_login_by_every_way(table):
    reads = (
        "/api/board",
        "/api/camp_standings",
        "/api/contests/1/scoreboard",
        "/api/contests/1/event-feed?stream=0",
    )

    def visit(site):
        anyone, team = Visitor(site), Visitor(site, "t1")
        assert {anyone.get(path).status for path in reads} == {200}
        table.admin.configure(private_board=True)
        assert {anyone.get(path).status for path in reads} == {401}
        assert anyone.get("/contest/score/").getheader("Location") == "/?next=score"
        assert "/contest/score/" not in anyone.get("/").text
        assert {team.get(path).status for path in (*reads, "/contest/score/")} == {200}

    visiting(table, visit)


def test_requests_keep_a_login_alive(table):
    def visit(site):
        team, statuses = Visitor(site, "t1"), []
        for hours in (15, 15, 17):
            table.wait(hours * 3600)
            statuses.append(team.get("/api/submissions").status)
        assert statuses == [200, 200, 401]

    visiting(table, visit)
