import json
import stat

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from mojlib.contest.engine.operations import OPERATIONS
from mojlib.contest.people.logins import session_of
from mojlib.dashboards.pages import PAGES
from mojlib.rules.roles import Role
from tests.contest.permissions import ALLOWED, HOMES, LOGINS, OPENS
from tests.server.web import FORM, JSON, Visitor
from tests.table import ADD, refusal_of


def test_every_page_is_in_the_table():
    assert sorted(PAGES) == sorted(OPENS)


@pytest.mark.parametrize("role", list(Role))
def test_every_role_against_every_route(served, role):
    visitor = Visitor(served, LOGINS[role])
    denied = 401 if role is Role.PUBLIC else 403
    assert visitor.get("/").getheader("Location") == HOMES[role]
    for page, roles in OPENS.items():
        expected = 200 if role in roles else 302 if role is Role.PUBLIC else 403
        assert (page, visitor.get(f"/contest/{page}/").status) == (page, expected)
        if role not in roles:
            with pytest.raises(InvalidStatus):
                visitor.socket(f"/live/{page}")
    for name, roles in ALLOWED.items():
        expected = 400 if role in roles else denied
        assert (name, visitor.ask("POST", f"/api/{name}", '{"no_such_argument": 1}', JSON).status) == (
            name,
            expected,
        )
        assert (name, visitor.get(f"/api/{name}?no_such_argument=1").status) == (name, expected)
    assert visitor.ask("PUT", "/upload/a.zip", "x").status == (
        200 if role in (Role.ADMIN, Role.CHIEF) else 403
    )


def test_the_cookie_is_out_of_scripts_and_other_sites_reach(served):
    cookie = Visitor(served, "t1").entry.getheader("Set-Cookie")
    assert "HttpOnly" in cookie
    assert "SameSite=Lax" in cookie


def test_another_site_can_do_nothing(served):
    chief, elsewhere = Visitor(served, "chief.cjudge"), {"Origin": "http://127.0.0.1:1"}
    assert chief.ask("POST", "/api/set_quorum", '{"quorum": 1}', JSON | elsewhere).status == 403
    assert chief.ask("POST", "/api/set_quorum", '{"quorum": 1}', {"Content-Type": "text/plain"}).status == 400
    assert chief.ask("POST", "/", "login=t1&password=x", FORM | elsewhere).status == 403
    for name in (name for name, operation in OPERATIONS.items() if operation.writes):
        assert chief.get(f"/api/{name}").status in (400, 403)
    with pytest.raises(InvalidStatus):
        chief.socket("/watch", origin=elsewhere["Origin"])
    assert json.loads(chief.get("/api/settings").text)["quorum"] == 2


def test_a_kernels_credential_is_useless_on_the_network(served):
    token = served.connect("chief.cjudge").transport.authorization.split()[1]
    for scheme in ("Session", "Bearer"):
        answer = Visitor(served).ask(
            "GET", "/api/queue", headers={"Authorization": f"{scheme} {session_of(token)}"}
        )
        assert answer.status == 401


def test_logging_out_ends_open_sockets(served):
    team = Visitor(served, "t2")
    with team.socket("/live/team") as socket:
        team.ask("POST", "/api/log_out", "{}", JSON)
        with pytest.raises(ConnectionClosed):
            [socket.recv(30) for _ in range(5)]
    assert team.get("/api/submissions").status == 401


@pytest.mark.parametrize(
    "body",
    [
        "[]",
        "{",
        '{"problem": ["A"]}',
        '{"problem": "\\ud800"}',
        '{"problem": "A", "source": {"name": "a.py", "data": "!x"}}',
    ],
)
def test_malformed_requests_are_refused(served, body):
    assert Visitor(served, "t1").ask("POST", "/api/submit", body, JSON).status == 400


def test_too_large_a_request_is_refused_before_it_is_sent(served):
    team = Visitor(served, "t1")
    assert team.ask("POST", "/api/submit", None, JSON | {"Content-Length": str(10**10)}).status == 413
    assert refusal_of(served.connect("t1").submit, "A", text="#" * 300_000, language="python") == "too_large"


def test_a_source_is_only_ever_a_download(served):
    run = served.connect("t3").submit("A", text=f"{ADD}# <script>", language="python")
    answer = Visitor(served, "j1.judge").get(f"/api/source_file?submission={run}")
    assert answer.getheader("Content-Disposition") == f"attachment; filename*=UTF-8''run-{run}.py"
    assert answer.getheader("Content-Type") == "application/octet-stream"


@pytest.mark.parametrize(
    "path", ["/static/../pages.py", "/static/%2e%2e/pages.py", "/credentials.csv", "/contest/x/"]
)
def test_nothing_else_is_served(served, path):
    assert Visitor(served, "admin.admin").get(path).status in (403, 404)


def test_the_folder_is_its_owners_alone(served):
    modes = [
        stat.S_IMODE((served.folder / name).stat().st_mode)
        for name in (".", "credentials.csv", "run/owner.sock")
    ]
    assert modes == [0o700, 0o600, 0o600]
