"""Requests past the stated limits, sent to a daemon that has little memory and CPU time left."""

import json
import re
import resource
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from mojlib.server import limits
from tests.daemon import Daemon, eventually
from tests.server.web import JSON, Visitor
from tests.table import ADD, make_contest

SPARE_MIB, CPU_SECONDS = 500, 30
LARGE = 27 << 20


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    usual = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(1024, usual[1]), usual[1]))
    try:
        daemon = Daemon(make_contest(tmp_path_factory.mktemp("capped") / "camp"), graders=0)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, usual)
    with daemon:
        pid = daemon.process.pid
        used_kib = int(re.search(r"VmData:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
        resource.prlimit(pid, resource.RLIMIT_DATA, ((used_kib << 10) + (SPARE_MIB << 20),) * 2)
        resource.prlimit(pid, resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)
        yield daemon
        assert daemon.connect("j1.judge").submit("A", text=ADD, language="python")
    assert "Traceback" not in daemon.log.read_text()


def test_the_daemon_may_hold_a_socket_for_every_page(capped):
    soft, hard = resource.prlimit(capped.process.pid, resource.RLIMIT_NOFILE)
    assert soft >= min(hard, 10_000)


@pytest.mark.parametrize(
    ("path", "body", "code"),
    [
        ("/api/submit", lambda: '{"text": [' + "[]," * (LARGE // 3) + "0]}", "too_large"),
        ("/api/submit", lambda: "[" * 400_000, "bad_argument"),
        ("/api/submit", lambda: '{"problem": ' + "9" * LARGE + "}", "bad_argument"),
        ("/api/submit", lambda: json.dumps({"problem": "A", "text": "x" * LARGE}), "too_large"),
        ("/api/submit", lambda: json.dumps({"problem": "A" * LARGE}), "bad_argument"),
        ("/api/submit", lambda: json.dumps(dict.fromkeys(range(400_000))), "bad_argument"),
        ("/api/ask", lambda: json.dumps({"text": "x" * LARGE}), "bad_argument"),
        ("/api/request_printout", lambda: json.dumps({"text": "\n" * (LARGE // 2) + "x"}), "too_large"),
        ("/api/contests/1/submissions", lambda: '{"files": [' + "{}," * (LARGE // 3) + "0]}", "too_large"),
    ],
)
def test_a_bloated_request_is_refused(capped, path, body, code):
    response = Visitor(capped, "t1").ask("POST", path, body(), JSON)
    assert 400 <= response.status < 500
    assert code in response.text or response.status == 413
    assert len(response.text) < 1000


def test_few_large_requests_are_held_at_once(capped):
    team = Visitor(capped, "t2")
    head = (
        f"POST /api/submit HTTP/1.1\r\nHost: x\r\nCookie: {team.headers['Cookie']}\r\n"
        f"Expect: 100-continue\r\nContent-Length: {LARGE}\r\n\r\n"
    )

    def begin(connections):
        connection = connections.enter_context(closing(socket.create_connection(("127.0.0.1", capped.port))))
        connection.sendall(head.encode())
        return int(connection.recv(12)[-3:])

    with ExitStack() as connections:
        statuses = [begin(connections) for _ in range(limits.LARGE_REQUESTS + 1)]
        assert statuses == [100] * limits.LARGE_REQUESTS + [429]
    with ExitStack() as connections:
        eventually(lambda: begin(connections) == 100)


def test_one_account_opens_only_so_many_pages(capped):
    team = Visitor(capped, "t2")
    with ExitStack() as pages:
        for _ in range(limits.OPEN_PAGES):
            pages.enter_context(team.socket("/live/team")).recv()
        with pytest.raises(InvalidStatus, match="429"):
            pages.enter_context(team.socket("/live/team"))


def test_only_so_many_event_feeds_stream_at_once(capped):
    def begin(connections):
        connection = connections.enter_context(closing(HTTPConnection("127.0.0.1", capped.port)))
        connection.request("GET", "/api/contests/1/event-feed")
        return connections.enter_context(connection.getresponse()).status

    with ExitStack() as connections:
        assert [begin(connections) for _ in range(limits.EVENT_FEEDS + 1)] == [200] * limits.EVENT_FEEDS + [
            429
        ]
    with ExitStack() as connections:
        eventually(lambda: begin(connections) == 200)


def test_a_flood_is_refused_for_its_sender_alone_and_the_client_slows_down(capped):
    team, client = Visitor(capped, "t3"), capped.connect("t3")
    with team.socket("/live/team") as page, pytest.raises(ConnectionClosed, match="1008"):  # noqa: PT012
        for _ in range(10 * limits.REQUESTS_A_MINUTE):
            page.send('{"route": ""}')
        while True:
            page.recv(60)
    eventually(lambda: any("too_fast" in team.get("/api/overview").text for _ in range(100)))
    assert {client.overview().login for _ in range(10)} == {"t3"}
    assert Visitor(capped, "t1").get("/api/overview").status == 200
