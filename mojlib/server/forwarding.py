"""Panel traffic, passed on to the gateway over its private socket with the login that the daemon vouches for."""

import socket
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from tornado.httpclient import HTTPClientError, HTTPRequest, HTTPResponse
from tornado.netutil import Resolver
from tornado.simple_httpclient import SimpleAsyncHTTPClient
from tornado.web import HTTPError
from tornado.websocket import WebSocketClosedError, websocket_connect

from mojlib.dashboards.pages import PAGES
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import Role
from mojlib.server.handler import Handler, wrong_role
from mojlib.server.push import Socket

GATEWAY_SOCKET = "gateway.sock"
MAX_MESSAGE_BYTES = 64 * 2**20
HAVE_PANELS = {role for page in PAGES.values() if page.notebook for role in page.roles}


class ToSocket(Resolver):
    def initialize(self, path: Path) -> None:
        self.path = path

    async def resolve(self, host: str, port: int, family: int = 0) -> list[tuple[int, Any]]:
        return [(socket.AF_UNIX, str(self.path))]


def _route(handler: Handler) -> tuple[ToSocket, dict[str, str]]:
    """Nothing of the browser's request is passed on but its path: no cookie, header or body."""
    user = handler.user
    if user.role is Role.PUBLIC:
        raise Refused("login_required", "Log in first.")
    own = handler.services.contest.dashboards.found.values()
    if user.role not in HAVE_PANELS and not any(user.role in each.listing.roles for each in own):
        raise wrong_role()
    identity = {"X-Session": user.session, "X-Login": user.login, "X-Prefix": handler.visit.prefix}
    return ToSocket(path=handler.services.runtime / GATEWAY_SOCKET), identity


async def ask_gateway(handler: Handler, path: str, method: str = "GET") -> HTTPResponse:
    resolver, headers = _route(handler)
    body = b"" if method == "POST" else None
    request = HTTPRequest(
        f"http://localhost{path}", method, headers, body, follow_redirects=False, request_timeout=60
    )
    client = SimpleAsyncHTTPClient(force_instance=True, resolver=resolver)
    try:
        return await client.fetch(request, raise_error=False)
    except (OSError, HTTPClientError):
        return HTTPResponse(request, 503)
    finally:
        client.close()


class Forward(Handler):
    async def get(self) -> None:
        response = await ask_gateway(self, self.request.path, str(self.request.method))
        if response.code >= 300:
            raise HTTPError(max(response.code, 400))
        self.set_status(response.code)
        if response.code == 200:
            self.set_header("Content-Type", response.headers["Content-Type"])
            if "/api/kernels/" not in self.request.path:
                self.set_header("Cache-Control", "private, max-age=3600")
            self.write(response.body)

    post = get


class KernelSocket(Socket):
    @property
    def max_message_size(self) -> int:
        return MAX_MESSAGE_BYTES

    async def get(self, *args: Any, **kwargs: Any) -> None:
        resolver, headers = _route(self)
        try:
            self.upstream = await websocket_connect(
                HTTPRequest(f"ws://localhost{self.request.uri}", headers=headers),
                resolver=resolver,
                subprotocols=self.request.headers.get_list("Sec-WebSocket-Protocol") or None,
                max_message_size=MAX_MESSAGE_BYTES,
            )
        except (OSError, HTTPClientError):
            raise HTTPError(403) from None
        with closing(self.upstream):  # a kernel lives for as long as that is open
            await super().get(*args, **kwargs)  # returns when the socket closes

    def select_subprotocol(self, subprotocols: list[str]) -> str | None:
        return self.upstream.selected_subprotocol

    def on_message(self, message: str | bytes) -> None:
        with suppress(WebSocketClosedError):
            self.upstream.write_message(message, binary=isinstance(message, bytes))

    async def serve(self) -> None:
        while (message := await self.upstream.read_message()) is not None:
            if self.user.login != self.opened_by:
                return
            await self.write_message(message, binary=isinstance(message, bytes))
