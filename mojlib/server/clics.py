"""The CLICS Contest API over HTTP: its addresses, Basic authentication, submitting, and the event feed."""

import asyncio
import base64
import hashlib
import time
from contextlib import suppress
from importlib.metadata import version
from typing import Annotated, Any, Literal

from pydantic import Base64Bytes, BaseModel, Field
from pydantic_core import to_json
from tornado.httputil import HTTPInputError, parse_body_arguments
from tornado.iostream import StreamClosedError
from tornado.web import stream_request_body

from mojlib.contest.engine.arguments import Download
from mojlib.contest.engine.context import User
from mojlib.contest.engine.operations import operation_named
from mojlib.contest.engine.reading import Reading
from mojlib.contest.people.logins import session_of
from mojlib.contest.results.clics import Endpoint
from mojlib.contest.runs.submissions import ANSWERS, MAX_ANSWERS_KIB
from mojlib.formats import contest_api
from mojlib.grading.zips import zipped
from mojlib.i18n import _, use_locale
from mojlib.record import Record
from mojlib.rules.refusal import Refused
from mojlib.server.api import MAX_REQUEST_MIB, Collecting, JsonHandler, token_for
from mojlib.server.handler import STATUSES
from mojlib.server.readings import Readings
from mojlib.validation import refusing_invalid

KEEP_ALIVE_SECONDS = 30
NOT_FOUND = ("unknown_round", "unknown_submission")


class ClicsHandler(JsonHandler):
    session: str | None = None  # the one that stands for this request's Basic credentials

    @property
    def user(self) -> User:
        return (self.session and self.services.logins.use(self.session, self.visit.address)) or super().user

    async def prepare(self) -> None:  # type: ignore[override]
        super().prepare()
        scheme, _, credentials = self.request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "basic":
            await self._authenticate(credentials)
        super().count_request()

    def count_request(self) -> None:
        """Not until `prepare` knows whose it is."""

    async def _authenticate(self, credentials: str) -> None:
        """Clients send their password with each poll. It is hashed once, and its session is used from then on."""
        try:
            login, _, password = base64.b64decode(credentials).decode().partition(":")
        except ValueError:
            raise Refused("bad_login", "Send login:password in UTF-8, as base64.") from None
        tokens: dict[bytes, asyncio.Future[str]] = self.settings.setdefault("basic_tokens", {})
        key = hashlib.sha256(f"{login.strip().lower()}:{password}".encode()).digest()
        known = tokens.get(key)
        if known is None or (known.done() and not self.services.logins.user(session_of(known.result()))):
            known = tokens[key] = asyncio.ensure_future(token_for(self, login, password))
        try:
            self.session = session_of(await known)
        except Exception:
            tokens.pop(key, None)
            raise

    async def read(self, view: str, **arguments: object) -> Reading:
        reading = await self.services.call(self.user, view, arguments)
        assert isinstance(reading, Reading)
        return reading

    async def find(self, round_id: str, endpoint: str, object_id: str) -> Record:
        reading = await self.read("clics", endpoint=endpoint, round=round_id)
        objects = await self.services.on(self.services.slow, lambda: reading.value)
        for each in objects if isinstance(objects, list) else ():
            if each.id == object_id:
                return Record(each)
        raise Refused("not_found", "There is nothing at this address.")

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        refusal = kwargs.get("exc_info", (None, None))[1]
        message = self._reason
        if isinstance(refusal, Refused):
            status_code = 404 if refusal.code in NOT_FOUND else STATUSES.get(refusal.code, 400)
            with use_locale(self.user.locale):
                message = refusal.sentence(_)
        self.set_status(status_code)
        if status_code == 401:
            self.set_header("WWW-Authenticate", 'Basic realm="mojlib", charset="UTF-8"')
        self.answer(to_json({"code": status_code, "message": message}))


class Information(ClicsHandler):
    def get(self) -> None:
        about = {
            "version": contest_api.VERSION,
            "version_url": f"https://ccs-specs.icpc.io/{contest_api.VERSION}/contest_api",
            "provider": {"name": "mojlib", "version": version("mojlib")},
        }
        self.answer(to_json(about))


class Missing(ClicsHandler):
    def get(self) -> None:
        raise Refused("not_found", "There is nothing at this address.")


class Contests(ClicsHandler):
    async def get(self) -> None:
        self.answer((await self.read("clics_contests")).json)


class Objects(ClicsHandler):
    async def get(self, round_id: str, endpoint: str = Endpoint.CONTEST, object_id: str = "") -> None:
        if object_id:
            self.answer(to_json(await self.find(round_id, endpoint, object_id)))
            return
        wanted = {
            key: self.get_query_argument(key) for key in self.request.query_arguments if key.endswith("_id")
        }
        group_id = wanted.pop("group_id", "") if endpoint == Endpoint.SCOREBOARD else ""
        reading = await self.read("clics", endpoint=endpoint, round=round_id, group_id=group_id)
        self.answer(await self.services.on(self.services.slow, lambda: _filtered(reading, wanted)))


def _filtered(reading: Reading, wanted: dict[str, str]) -> bytes:
    if not wanted or not isinstance(reading.value, list):
        return reading.json
    return to_json(
        [each for each in reading.value if all(each.get(key, "") == wanted[key] for key in wanted)]
    )


class Archive(BaseModel):
    data: Base64Bytes
    mime: Literal["application/zip"] = "application/zip"


class Submission(BaseModel):
    """What a team may send. The server alone gives a run its id and time."""

    problem_id: str
    language_id: str
    files: Annotated[list[Archive], Field(min_length=1, max_length=1)]
    team_id: str | None = None
    id: None = None
    time: None = None
    contest_time: None = None


@stream_request_body
class Submissions(Objects, Collecting):
    async def prepare(self) -> None:  # type: ignore[override]
        await super().prepare()
        if self.request.method == "POST":
            operation_named("submit").permit(self.user.role)
            self.collect_body(MAX_REQUEST_MIB)

    async def post(self, round_id: str, endpoint: str) -> None:
        """A double submission gets the run that is stored already: these clients cannot say `again`."""
        arguments = await self.services.on(self.services.slow, self._arguments)
        try:
            run = (await self.read("submit", round=round_id, **arguments)).value
            self.set_status(201)
        except Refused as refusal:
            if refusal.code != "repeated":
                raise
            run = refusal.values["run"]
        self.set_header("Location", self.url(f"/api/contests/{round_id}/submissions/{run}"))
        self.answer(to_json(await self.find(round_id, endpoint, str(run))))

    def _arguments(self) -> dict[str, object]:
        is_form = self.request.headers.get("Content-Type", "").startswith("multipart/form-data")
        problem, language, name, content = self._from_form() if is_form else self._from_json()
        source = {"name": name[-200:], "data": base64.b64encode(content).decode()}
        return {"problem": problem, "language": language, "source": source}

    def _from_json(self) -> tuple[str, str, str, bytes]:
        with refusing_invalid():
            sent = Submission.model_validate_json(self.json_body)
        if sent.team_id not in (None, contest_api.identifier(self.user.login)):
            raise Refused("forbidden", "You may submit only as yourself. Leave team_id out.")
        file = ("answers.zip", sent.files[0].data)
        if sent.language_id != ANSWERS:
            file = contest_api.only_file(sent.files[0].data, MAX_ANSWERS_KIB * 1024)
        return sent.problem_id, sent.language_id, *file

    def _from_form(self) -> tuple[str, str, str, bytes]:
        """As DOMjudge's submit client sends it."""
        request = self.request
        with suppress(HTTPInputError):
            parse_body_arguments(
                request.headers["Content-Type"], bytes(self.body), request.body_arguments, request.files
            )
        files = [file for field in request.files.values() for file in field]
        if len(files) != 1:
            raise Refused("bad_request", "Send exactly one source file.")
        problem, language = (self.get_body_argument(name, "") for name in ("problem", "language"))
        return problem, language, files[0].filename, files[0].body


class SourceFiles(ClicsHandler):
    async def get(self, round_id: str, run: str) -> None:
        await self.find(round_id, Endpoint.SUBMISSIONS, run)
        source = await self.services.call(self.user, "source_file", {"submission": run})
        assert isinstance(source, Download)
        self.set_header("Content-Type", "application/zip")
        self.finish(
            await self.services.on(self.services.slow, lambda: zipped([(source.name, source.read())]))
        )


class EventFeed(ClicsHandler):
    """Sends every object, and from then on each that differs from what this client was sent."""

    streaming: asyncio.Task[None] | None = None

    async def get(self, round_id: str) -> None:
        if "since_token" in self.request.query_arguments:
            raise Refused("bad_request", "This feed has no tokens. Read it again from its start.")
        self.sent: dict[tuple[str, str | None], Record] = {}
        once = self.get_query_argument("stream", "true").lower() in ("false", "0")
        self.arguments = {"round": round_id, "final": once}
        self.set_header("Content-Type", "application/x-ndjson")
        with self.services.limits.event_feed(self.user.login):
            if once:
                self.write(await self._news())
                return
            self.streaming = asyncio.create_task(self._stream())
            with suppress(asyncio.CancelledError, StreamClosedError):
                await self.streaming

    async def _stream(self) -> None:
        user = self.user
        async with self.services.subscribe() as subscription:
            touched, sent_at = True, time.monotonic()
            while self.user.login == user.login:
                started = time.monotonic()
                lines = await self._news() if touched else b""
                subscription.follow(self.readings.topics)
                if self.readings.are_stale():
                    subscription.touched.set()
                if lines or started >= sent_at + KEEP_ALIVE_SECONDS:
                    sent_at = started
                    self.write(lines or b"\n")
                    await self.flush()
                if self.sent[Endpoint.STATE, None].end_of_updates:
                    return
                await asyncio.sleep(4 * (time.monotonic() - started))  # a fifth of the daemon's time at most
                touched = await subscription.wait(max(0, sent_at + KEEP_ALIVE_SECONDS - time.monotonic()))

    async def _news(self) -> bytes:
        """On a thread that no vote or page waits for."""
        self.readings = Readings(self.services.contest, self.user)

        def compare() -> bytes:
            events = self.readings.value("clics_events", self.arguments)
            now = {(event.type, event.id): event.data for event in events}
            changed = [key for key in now if now[key] != self.sent.get(key)]
            gone = [key for key in reversed(self.sent) if key not in now]
            self.sent = now
            keys = sorted(changed + gone, key=lambda key: key[0] == Endpoint.STATE)
            return contest_api.ndjson(
                {"type": kind, "id": id_, "data": now.get((kind, id_))} for kind, id_ in keys
            )

        return await self.services.on(self.services.slow, compare)

    def on_connection_close(self) -> None:
        if self.streaming:
            self.streaming.cancel()


_BASE = r"/api(?:/v4)?"  # older DOMjudge clients add the version
_CONTEST = _BASE + r"/contests/(\d{1,9})"
_ENDPOINTS = "|".join(endpoint for endpoint in Endpoint if endpoint is not Endpoint.CONTEST)
ROUTES: list[Any] = [
    (_BASE + "/?", Information),
    (_BASE + "/contests/?", Contests),
    (_CONTEST + "/?", Objects),
    (_CONTEST + "/event-feed", EventFeed),
    (_CONTEST + "/(submissions)/?", Submissions),
    (_CONTEST + r"/submissions/(\d+)/files", SourceFiles),
    (_CONTEST + f"/({_ENDPOINTS})/?", Objects),
    (_CONTEST + f"/({_ENDPOINTS})/([^/]+)", Objects),
    (_BASE + "/contests/.*", Missing),
]
