"""The HTTP API: `POST /api/<name>` for every command and view, and `GET` for views."""

import shutil
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pydantic import BaseModel, TypeAdapter
from tornado.web import stream_request_body

from mojlib.contest.engine.arguments import Download
from mojlib.contest.engine.operations import operation_named
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import CHIEFS, Role
from mojlib.server.handler import Handler
from mojlib.server.limits import check_json_values
from mojlib.validation import refusing_invalid

MAX_REQUEST_MIB = 28  # a file of 20 MiB, in base64
MAX_UPLOAD_MIB = 2048
ARGUMENTS = TypeAdapter(dict[str, Any])


class JsonHandler(Handler):
    answers_json = True

    def answer(self, body: bytes) -> None:
        self.set_header("Content-Type", "application/json")
        self.finish(body)

    @property
    def announced_bytes(self) -> int:
        length = self.request.headers.get("Content-Length", "")
        return int(length) if length.isdecimal() else 0

    def accept_body(self, limit_mib: int) -> None:
        """For a handler that streams its body: refuses one that is too large before it is sent."""
        if self.announced_bytes > limit_mib << 20:
            raise Refused("too_large", "This request may take up to {mib} MiB. Send less.", mib=limit_mib)
        self.request.connection.set_max_body_size(limit_mib << 20)  # type: ignore[union-attr]


class Credentials(BaseModel):
    login: str
    password: str


class LogIn(JsonHandler):
    def count_request(self) -> None:
        """Wrong passwords have a throttle of their own, and a right one always passes."""

    async def post(self) -> None:
        with refusing_invalid():
            given = Credentials.model_validate_json(self.request.body)
        self.answer(f'"{await token_for(self, given.login, given.password)}"'.encode())


async def token_for(handler: Handler, login: str, password: str, browser: str = "") -> str:
    services, address, locale = handler.services, handler.visit.address, handler.browser_locale
    return await services.on(
        services.hashers, lambda: services.logins.log_in(login, password, address, locale, browser)
    )


class Collecting(JsonHandler):
    """Holds a body that may be large, once it knows who sends it. Subclasses need `stream_request_body`."""

    _large_for: str | None = None  # the login against which it counts

    def initialize(self) -> None:
        self.body = bytearray()

    def collect_body(self, limit_mib: int) -> None:
        self.accept_body(limit_mib)
        is_large = "Transfer-Encoding" in self.request.headers or self.announced_bytes > 1 << 20
        if is_large and limit_mib > 1:
            self.services.limits.begin_large_request(login := self.user.login)
            self._large_for = login

    def data_received(self, chunk: bytes) -> None:
        self.body += chunk

    @property
    def json_body(self) -> bytearray:
        check_json_values(self.body)
        return self.body

    def on_finish(self) -> None:
        if self._large_for is not None:
            self.services.limits.end_large_request(self._large_for)
        self._large_for, self.body = None, bytearray()

    def on_connection_close(self) -> None:
        super().on_connection_close()
        self.on_finish()


@stream_request_body
class Call(Collecting):
    def prepare(self) -> None:
        super().prepare()
        self.operation = operation_named(self.path_args[0])
        self.operation.permit(self.user.role)
        self.collect_body(MAX_REQUEST_MIB if self.operation.writes or self.user.role is Role.ADMIN else 1)

    async def post(self, name: str) -> None:
        if not self.request.headers.get("Content-Type", "").startswith("application/json"):
            raise Refused("bad_request", "Send the arguments as application/json.")
        with refusing_invalid():
            arguments = ARGUMENTS.validate_json(self.json_body or b"{}")
        await self._call(arguments)

    async def get(self, name: str) -> None:
        if self.operation.writes:
            raise Refused("bad_request", "{name} is a command. Send it with POST.", name=name)
        await self._call({key: self.get_query_argument(key) for key in self.request.query_arguments})

    async def _call(self, arguments: dict[str, Any]) -> None:
        result = await self.services.call(self.user, self.operation.name, arguments)
        if not isinstance(result, Download):
            self.answer(result.json)
            return
        # Only a PDF is shown in place. Anything else could be a page of someone's making.
        disposition = "inline" if result.media_type == "application/pdf" else "attachment"
        self.set_header(
            "Content-Disposition", f"{disposition}; filename*=UTF-8''{quote(result.name, safe='')}"
        )
        self.set_header("Content-Type", result.media_type)
        self.finish(await self.services.on(self.services.slow, result.read))


@stream_request_body
class Upload(JsonHandler):
    """Takes a package, and answers with the path to name in a command. It is kept until the daemon stops."""

    SUPPORTED_METHODS = ("PUT",)
    path: Path | None = None

    def prepare(self) -> None:
        super().prepare()
        if self.user.role not in CHIEFS:
            raise Refused("forbidden", "Only chiefs and admins may upload packages.")
        self.accept_body(MAX_UPLOAD_MIB)
        name = Path(self.path_args[0].replace("\0", "")).name.lstrip(".")[-60:] or "package.zip"
        (uploads := self.services.contest.uploads).mkdir(exist_ok=True)
        self.path = Path(tempfile.mkdtemp(dir=uploads), name)
        self.file = self.path.open("wb")

    def data_received(self, chunk: bytes) -> None:
        if self.path:
            self.file.write(chunk)

    def put(self, name: str) -> None:
        self.file.close()
        path, self.path = self.path, None
        self.answer(TypeAdapter(Path | None).dump_json(path))

    def on_connection_close(self) -> None:
        super().on_connection_close()
        if self.path:
            self.file.close()
            shutil.rmtree(self.path.parent)
