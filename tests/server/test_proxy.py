"""A contest under https://…/camp/, behind nginx."""

import http.client
import re
import ssl
import threading
from contextlib import closing
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import mojlib
from mojlib.client.feed import open_feed
from mojlib.contest import Contest
from mojlib.dashboards.markup import STATIC, TEMPLATES
from mojlib.server import tls
from mojlib.server.proxy import parse_proxy
from tests.browsing import confirm
from tests.daemon import Daemon, eventually
from tests.server.nginx import nginx
from tests.server.web import FORM
from tests.table import PASSWORD, make_contest, refusal_of


class Site:
    def __init__(self, daemon, port, folder):
        self.daemon, self.port, self.url = daemon, port, f"https://127.0.0.1:{port}/camp"
        self.fingerprint = tls.server_context(tls.own_certificate(folder), None)[1]
        self.admin = mojlib.attach(daemon.folder)

    def ask(self, desk, method, path, body=None, headers=None, *, direct=False):
        """From a `desk`, which is a loopback address."""
        source = {"source_address": (desk, 0), "timeout": 60}
        connection = (
            http.client.HTTPConnection("127.0.0.1", self.daemon.port, **source)
            if direct
            else http.client.HTTPSConnection(
                "127.0.0.1", self.port, context=ssl._create_unverified_context(), **source
            )
        )
        with closing(connection):
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            response.read()
        return response

    def log_in(self, desk, login, password=PASSWORD, headers=None, *, direct=False):
        form = urlencode({"login": login, "password": password})
        return self.ask(
            desk, "POST", "/" if direct else "/camp/", form, FORM | (headers or {}), direct=direct
        )


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The daemon starts while something else, such as `mojlib lab`, has the folder open."""
    folder = make_contest(tmp_path_factory.mktemp("proxied") / "camp")
    other, log = Contest(folder), folder.with_suffix(".log")

    def let_go_once_awaited():
        with other:
            eventually(lambda: log.exists() and "Waiting for it" in log.read_text())

    threading.Thread(target=let_go_once_awaited).start()
    own = tmp_path_factory.mktemp("nginx")
    with Daemon(folder, "--behind-proxy", "127.0.0.1", graders=0) as daemon, nginx(own, daemon.port) as port:
        yield Site(daemon, port, own)
    assert "Traceback" not in daemon.log.read_text()


def test_cookies_and_redirects_are_for_the_proxys_address(site):
    entry = site.log_in("127.0.0.2", "j2.judge", headers={"Origin": site.url.removesuffix("/camp")})
    assert (entry.status, entry.getheader("Location")) == (303, "/camp/contest/judge/")
    assert ["Path=/camp/; " in each and "Secure" in each for each in entry.headers.get_all("Set-Cookie")] == [
        True,
        True,
    ]
    assert site.log_in("127.0.0.2", "j2.judge", headers={"Origin": "https://127.0.0.1:1"}).status == 403
    moves = {
        "/camp/contest/team/": "/camp/?next=team",
        "/camp/contest/score?group=A": "/camp/contest/score/?group=A",
    }
    assert {path: site.ask("127.0.0.2", "GET", path).getheader("Location") for path in moves} == moves


def test_only_the_proxy_is_believed(site):
    claims = {"X-Forwarded-For": "127.0.0.99", "X-Forwarded-Prefix": "/other", "X-Forwarded-Proto": "https"}
    site.log_in("127.0.0.3", "j3.judge", headers=claims)
    direct = site.log_in("127.0.0.4", "j3.judge", headers=claims, direct=True)
    assert (direct.getheader("Location"), "Secure" in direct.getheader("Set-Cookie")) == (
        "/contest/judge/",
        False,
    )
    assert {each.address for each in site.admin.access("j3.judge").sessions} == {"127.0.0.3", "127.0.0.4"}
    assert refusal_of(parse_proxy, "nginx") == "bad_proxy"


def test_the_client_follows_the_prefix(site):
    for url in (site.url, f"{site.url}/contest/team/"):
        team = mojlib.connect(url, "t3", PASSWORD, fingerprint=site.fingerprint)
        assert team.overview().login == "t3"
    with open_feed(team.transport) as feed:
        assert feed.receive().now


def test_pages_and_panels_stay_under_the_prefix(site, room):
    admin = room.visit(site.url, "admin.admin", "/contest/admin/?tab=accounts", ignore_https_errors=True)
    team = room.visit(site.url, "t1", "/contest/team/", ignore_https_errors=True)
    site.log_in("127.0.0.5", "t1")
    for _guess in range(5):
        site.log_in("127.0.0.1", "t1", "guess")
    expect(admin.locator("#machines-t1")).to_contain_text("also seen at 127.0.0.5")
    expect(admin.locator("#lock-t1")).to_contain_text("127.0.0.1")
    for page in (admin, team):
        addresses = page.eval_on_selector_all(
            "[href], [src]", "all => all.map(each => each.href || each.src)"
        )
        assert [each for each in addresses if each.startswith("http") and not each.startswith(site.url)] == []

    admin.get_by_role("button", name="Release the machine").click()
    confirm(admin)
    team.fill("[name=login]", "t1")  # it was logged out, and its browser is known in spite of the lock
    team.fill("[name=password]", PASSWORD)
    team.keyboard.press("Enter")
    team.wait_for_url(f"{site.url}/contest/team/")
    admin.get_by_role("button", name="Clear the lock").click()
    expect(admin.locator("#lock-t1, #machines-t1")).to_have_count(0)


def test_no_template_or_script_has_an_address_that_would_lose_the_prefix():
    bare = re.compile(r"""\b(href|src|action|data[-_]then)="/|(fetch|WebSocket|import|assign)\(["'`]/""")
    files = [*TEMPLATES.rglob("*.html"), *STATIC.rglob("*.js")]
    assert [file.name for file in files if bare.search(file.read_text())] == []
