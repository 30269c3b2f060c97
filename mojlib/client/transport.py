"""How a request reaches the contest: over the network, or over a Unix socket."""

import hashlib
import http.client
import json
import os
import re
import select
import socket
import ssl
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Protocol, Self
from urllib.parse import quote, urlsplit

from mojlib.i18n import current_locale
from mojlib.record import loads
from mojlib.rules.refusal import Refused

CONNECT_SECONDS = 10
SLOWING_SECONDS = 0.25
PAGE_PATH = re.compile(r"(/contest/(team|judge|chief|admin|staff|wall|reveal|score))?/*$")


@dataclass(frozen=True)
class Answer:
    body: bytes
    refused: bool = False
    filename: str = ""  # of a download

    @property
    def is_file(self) -> bool:
        return bool(self.filename)

    @property
    def is_too_fast(self) -> bool:
        return self.refused and loads(self.body).code == "too_fast"

    def checked(self) -> Self:
        if self.refused:
            refusal = loads(self.body)
            raise Refused(refusal.code, "{message}", message=refusal.message)
        return self

    def value(self) -> Any:
        return self.body if self.checked().is_file else loads(self.body)


class Transport(Protocol):
    def post(self, name: str, arguments: Mapping[str, Any]) -> Answer: ...

    def place(self, package: Path) -> str:
        """Makes a file or folder of ours readable by the daemon, and says where."""

    def live(self) -> "HttpTransport":
        """The way to the running daemon, for pushed updates."""


class HttpTransport:
    def __init__(
        self, dial: Callable[[], socket.socket], host: str, authorization: str = "", prefix: str = ""
    ) -> None:
        self._dial = dial
        self.host = host
        self.prefix = prefix  # under which a proxy serves the contest
        self.authorization = authorization
        self._local = threading.local()  # each thread keeps its own connection open

    @classmethod
    def to_url(cls, url: str, fingerprint: str | None) -> Self:
        """The contest's address, or that of one of its pages."""
        with suppress(ValueError):
            parts = urlsplit(url)
            if parts.scheme in ("http", "https") and parts.hostname:
                secure = parts.scheme == "https"
                if fingerprint and not secure:  # the password would travel in the clear, to anyone
                    raise Refused("bad_url", "A fingerprint needs an address that begins with https://.")
                port = parts.port or (443 if secure else 80)
                dial = partial(_dial_tcp, parts.hostname, port, secure, fingerprint)
                return cls(dial, parts.netloc, prefix=quote(PAGE_PATH.sub("", parts.path)))
        raise Refused("bad_url", "Give the contest's address in full, such as http://localhost:8000.")

    @classmethod
    def to_socket(cls, path: Path, authorization: str = "") -> Self:
        return cls(partial(_dial_unix, path), "localhost", authorization)

    def dial(self) -> socket.socket:
        try:
            return self._dial()
        except ssl.SSLCertVerificationError:
            raise Refused(
                "untrusted", "The certificate is not trusted. Give the fingerprint that mojlib serve printed."
            ) from None
        except OSError as error:
            raise Refused(
                "unreachable",
                "Cannot reach {host}: {error}. Is mojlib serve running?",
                host=self.host,
                error=error,
            ) from None

    def post(self, name: str, arguments: Mapping[str, Any]) -> Answer:
        """A script that goes faster than it may is slowed down, rather than refused."""
        body = json.dumps(arguments, default=str).encode()
        while (answer := self._request("POST", f"/api/{quote(name)}", body)).is_too_fast:
            time.sleep(SLOWING_SECONDS)
        return answer

    def place(self, package: Path) -> str:
        from mojlib.client.packing import as_one_file

        with as_one_file(package) as archive, archive.open("rb") as body:
            size = {"Content-Length": str(archive.stat().st_size)}
            return str(self._request("PUT", f"/upload/{quote(archive.name)}", body, size).value())

    def live(self) -> Self:
        return self

    def _request(self, method: str, path: str, body: Any, headers: Mapping[str, str] = {}) -> Answer:
        connection = self._connection()
        usual = {"Authorization": self.authorization, "Accept-Language": current_locale.get()}
        try:
            with suppress(BrokenPipeError, ConnectionResetError):  # refused before all was sent: read why
                connection.request(
                    method, self.prefix + path, body, {"Content-Type": "application/json", **usual, **headers}
                )
            response = connection.getresponse()
            content = response.read()
        except (OSError, http.client.HTTPException) as error:
            connection.close()
            raise Refused(
                "interrupted",
                "The connection broke ({error}). Check whether this took effect before you repeat it.",
                error=error,
            ) from None
        filename = response.headers.get_filename("")
        if response.getheader("Location", "").startswith(f"https://{self.host}/"):
            raise Refused("bad_url", "This contest is at https://{host}. Use that address.", host=self.host)
        if not filename and response.getheader("Content-Type") != "application/json":
            raise Refused(
                "bad_url", "{host} does not answer as mojlib does. Check the address.", host=self.host
            )
        return Answer(content, refused=response.status != 200, filename=filename)

    def _connection(self) -> http.client.HTTPConnection:
        if not hasattr(self._local, "connection"):
            self._local.connection = http.client.HTTPConnection(self.host)
        connection: http.client.HTTPConnection = self._local.connection
        if connection.sock is None or _hung_up(connection.sock):
            connection.close()
            connection.sock = self.dial()
        return connection


def _hung_up(idle: socket.socket) -> bool:
    poller = select.poll()
    poller.register(idle, select.POLLRDHUP)
    return bool(poller.poll(0))


def _dial_tcp(host: str, port: int, secure: bool, fingerprint: str | None) -> socket.socket:
    connection = socket.create_connection((host, port), CONNECT_SECONDS)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if secure:
        context = ssl.create_default_context()
        if fingerprint:
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        connection = context.wrap_socket(connection, server_hostname=host)
        actual = hashlib.sha256(connection.getpeercert(binary_form=True) or b"").hexdigest()
        if fingerprint and actual != "".join(fingerprint.replace(":", " ").split()).lower():
            connection.close()
            raise Refused(
                "untrusted", "The certificate does not match that fingerprint. Tell the organisers."
            )
    connection.settimeout(None)
    return connection


def _dial_unix(path: Path) -> socket.socket:
    """By way of its folder's descriptor, because a socket's path may be only 107 bytes long."""
    folder = os.open(path.parent, os.O_PATH)
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.connect(f"/proc/self/fd/{folder}/{path.name}")
    except OSError:
        connection.close()
        raise
    finally:
        os.close(folder)
    return connection
