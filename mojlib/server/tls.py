"""TLS, with the organiser's certificate or with one that the contest makes for itself and keeps."""

import asyncio
import ipaddress
import logging
import socket
import ssl
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from tornado.httpserver import HTTPServer
from tornado.httputil import HTTPHeaders, HTTPServerRequest, ResponseStartLine
from tornado.iostream import IOStream

from mojlib.rules.refusal import Refused
from mojlib.store.private import write_private

HANDSHAKE = b"\x16"  # the first byte that a TLS client sends
HANDSHAKE_SECONDS = 30


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def server_context(certificate: Path, key: Path | None) -> tuple[ssl.SSLContext, str]:
    """With the certificate's SHA-256 fingerprint, as browsers show it."""
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key)
    except OSError as error:
        raise Refused(
            "bad_certificate",
            "Cannot use {path}: {error}. Give a PEM certificate and its key.",
            path=certificate,
            error=error,
        ) from None
    fingerprint = x509.load_pem_x509_certificate(certificate.read_bytes()).fingerprint(hashes.SHA256())
    return context, fingerprint.hex(":").upper()


def own_certificate(folder: Path) -> Path:
    path = folder / "tls.pem"
    if path.exists():
        return path
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "mojlib")])
    now = datetime.now(UTC)
    host = socket.gethostname().encode("ascii", "ignore").decode()  # a certificate can hold no other
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=2))
        .not_valid_after(now + timedelta(days=390))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(host or "mojlib")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    write_private(path, (certificate.public_bytes(pem) + secret).decode())
    return path


class Server(HTTPServer):
    """Serves only over TLS, and sends on to it whoever typed the address without `https://`."""

    def initialize(self, *args: Any, context: ssl.SSLContext, **kwargs: Any) -> None:  # type: ignore[override]
        super().initialize(*args, **kwargs)
        self._context = context
        self._signpost = HTTPServer(_redirect, no_keep_alive=True, max_body_size=kwargs.get("max_body_size"))

    async def handle_stream(self, stream: IOStream, address: tuple[Any, ...]) -> None:  # type: ignore[override]
        try:
            async with asyncio.timeout(HANDSHAKE_SECONDS):
                if await _first_byte(stream.socket) == HANDSHAKE:
                    super().handle_stream(await stream.start_tls(True, self._context), address)
                else:
                    self._signpost.handle_stream(stream, address)
        except OSError:
            if stream.socket is not None:  # or else TLS has taken it over, and closed it
                stream.close()


async def _first_byte(connection: socket.socket) -> bytes:
    """It is left there to be read."""
    loop, arrived = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(connection, arrived.set)
    try:
        await arrived.wait()
    finally:
        loop.remove_reader(connection)
    return connection.recv(1, socket.MSG_PEEK)


def _redirect(request: HTTPServerRequest) -> None:
    assert request.connection is not None
    headers = HTTPHeaders({"Location": f"https://{request.host}{request.uri}", "Content-Length": "0"})
    request.connection.write_headers(ResponseStartLine("HTTP/1.1", 303, "See Other"), headers)
    request.connection.finish()


def _is_news(record: logging.LogRecord) -> bool:
    """A browser breaks off a handshake each time that it meets a certificate which no authority signed."""
    return not str(record.msg).startswith("SSL Error on")


logging.getLogger("tornado.general").addFilter(_is_news)
