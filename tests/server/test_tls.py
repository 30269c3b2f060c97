import asyncio
import http.client
import socket
import stat
from contextlib import closing

import pytest
from tornado.netutil import bind_sockets
from tornado.web import Application, RequestHandler

import mojlib
from mojlib.client.transport import HttpTransport
from mojlib.server import tls
from tests.table import refusal_of


class Scheme(RequestHandler):
    def post(self):
        self.set_header("Content-Type", "application/json")
        self.write(f'"{self.request.protocol}"')


@pytest.fixture
def visit(tmp_path):
    """Runs a client beside a server, and returns what the client does."""
    context, fingerprint = tls.server_context(tls.own_certificate(tmp_path), None)

    async def beside(client):
        [listener] = bind_sockets(0, "127.0.0.1")
        server = tls.Server(Application([(".*", Scheme)]), context=context)
        server.add_socket(listener)
        try:
            return await asyncio.to_thread(client, listener.getsockname()[1], fingerprint)
        finally:
            server.stop()
            await server.close_all_connections()

    return lambda client: asyncio.run(beside(client))


def test_the_certificate_is_private_and_kept(tmp_path):
    first = tls.own_certificate(tmp_path).read_bytes()
    assert tls.own_certificate(tmp_path).read_bytes() == first
    assert stat.S_IMODE((tmp_path / "tls.pem").stat().st_mode) == 0o600


def test_an_address_typed_without_https_leads_to_it(visit):
    def browser(port, _fingerprint):
        with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("GET", "/contest/score/?tab=camp")
            assert connection.getresponse().getheader("Location") == (
                f"https://127.0.0.1:{port}/contest/score/?tab=camp"
            )
        with pytest.raises(mojlib.Refused, match=f"is at https://127.0.0.1:{port}"):
            mojlib.connect(f"http://127.0.0.1:{port}", "t1", "secret")

    visit(browser)


def test_handshakes_that_are_broken_off_harm_nothing_and_are_not_logged(visit, caplog):
    def clients(port, fingerprint):
        url = f"https://127.0.0.1:{port}"
        socket.create_connection(("127.0.0.1", port)).close()
        with socket.create_connection(("127.0.0.1", port)):  # a browser's idle spare
            assert refusal_of(mojlib.connect, url, "t1", "secret") == "untrusted"
            return HttpTransport.to_url(url, fingerprint.replace(":", " ")).post("any", {}).value()

    assert visit(clients) == "https"
    assert caplog.text == ""


def test_a_handshake_that_stalls_is_hung_up_on(visit, monkeypatch):
    monkeypatch.setattr(tls, "HANDSHAKE_SECONDS", 0.1)

    def laptop_that_fell_asleep(port, _fingerprint):
        with socket.create_connection(("127.0.0.1", port), timeout=10) as connection:
            connection.send(tls.HANDSHAKE)
            return connection.recv(1)

    assert visit(laptop_that_fell_asleep) == b""


@pytest.mark.parametrize("name", ["张三-PC", "joão..casa", ""])
def test_a_machine_of_any_name_gets_a_certificate(tmp_path, monkeypatch, name):
    monkeypatch.setattr(socket, "gethostname", lambda: name)
    assert tls.server_context(tls.own_certificate(tmp_path), None)[1]


def test_a_fingerprint_is_never_ignored():
    assert refusal_of(HttpTransport.to_url, "http://127.0.0.1:8000", "00" * 32) == "bad_url"
