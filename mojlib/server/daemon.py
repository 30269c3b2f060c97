"""`mojlib serve`: opens the contest, and starts and supervises everything behind its one port."""

import asyncio
import ctypes
import gc
import logging
import math
import os
import resource
import shutil
import signal
import socket
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path

import duckdb
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets, bind_unix_socket

from mojlib.client.folder import FolderTransport
from mojlib.cluster import Fleet, assemble
from mojlib.cluster.addresses import EVERY_ADDRESS, own_addresses
from mojlib.contest import Contest
from mojlib.contest.engine.context import Caller
from mojlib.contest.engine.timekeeping import note_time
from mojlib.contest.room.overview import Ticker
from mojlib.contest.storage import backups
from mojlib.grading.grader import physical_cores
from mojlib.i18n import _
from mojlib.rules.refusal import Refused
from mojlib.server import tls
from mojlib.server.dispatcher import Dispatcher
from mojlib.server.forwarding import GATEWAY_SOCKET
from mojlib.server.handler import Listener
from mojlib.server.hunter import Hunter
from mojlib.server.proxy import Proxy
from mojlib.server.relays import relay_all
from mojlib.server.routes import application
from mojlib.server.services import Services

TICK_SECONDS = 0.25
COLLECTION_SECONDS = 120
FOLDER_WAIT_SECONDS = 120
MAX_DESCRIPTORS = 65_536
MAX_FORM_BYTES = 64 * 1024
LIBC = ctypes.CDLL(None)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Options:
    host: str = "127.0.0.1"
    port: int = 8000
    graders: int | None = None  # by default, one for each core
    plain_http: bool = False
    certificate: Path | None = None
    key: Path | None = None
    cluster_port: int | None = None
    proxy: Proxy | None = None  # whose forwarded headers are believed


@dataclass(frozen=True)
class Address:
    url: str
    fingerprint: str | None
    other_urls: list[str]  # on this machine's other networks, and by its name


def serve(folder: Path, options: Options, on_ready: Callable[[Address], None]) -> None:
    """Returns on SIGINT or SIGTERM, or when its terminal is closed."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    sys.setswitchinterval(0.0005)  # a query hands the interpreter over, and must soon get it back
    _usual, most = resource.getrlimit(resource.RLIMIT_NOFILE)  # the usual 1,024 do not last a room of 300
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, MAX_DESCRIPTORS), most))
    asyncio.run(_serve(folder, options, on_ready))


async def _serve(folder: Path, options: Options, on_ready: Callable[[Address], None]) -> None:
    async with AsyncExitStack() as resources:
        contest = resources.enter_context(await _open(folder))
        contest.database.verify()
        sockets = _bind(options)
        resources.callback(_save, contest, stopping=True)
        runtime = resources.enter_context(_runtime_folder(contest.folder))
        services = resources.enter_context(closing(Services(contest, runtime)))
        contest.graders = graders = resources.enter_context(closing(_graders(contest.folder, options)))
        gc.freeze()  # so that no collection ever walks the libraries again
        gc.set_threshold(1000, 10, 5000)  # short pauses; full collections are left to `_collect_garbage`
        address = _listen(services, sockets, options, resources)

        stop = asyncio.Event()
        under_nohup = signal.getsignal(signal.SIGHUP) is signal.SIG_IGN
        for stopper in (signal.SIGINT, signal.SIGTERM, *(() if under_nohup else (signal.SIGHUP,))):
            asyncio.get_running_loop().add_signal_handler(stopper, stop.set)
        parts: list[Callable[[], Awaitable[None]]] = [
            lambda: _gateway(runtime),
            lambda: _tick(services),
            lambda: _save_logins(services),
            lambda: _watch_dashboards(services),
            lambda: _back_up(services),
            lambda: _collect_garbage(services),
            Dispatcher(services, graders).run,
            Hunter(services, graders, _cores(options)).run,
            lambda: relay_all(services),
        ]
        running = [asyncio.create_task(_keep_running(part)) for part in parts]
        try:
            on_ready(address)
            await services.in_background(lambda: import_module("numpy"))  # or the first snapshot would wait
            await stop.wait()
        finally:
            for task in running:
                task.cancel()
            await asyncio.wait(running)


async def _open(folder: Path) -> Contest:
    """A notebook or a command has the folder only for a moment, so we wait for it. For another daemon we do not."""
    deadline, announced = time.monotonic() + FOLDER_WAIT_SECONDS, False
    while True:
        try:
            return Contest(folder)
        except Refused as refusal:
            if refusal.code != "in_use" or FolderTransport(folder).is_served() or time.monotonic() > deadline:
                raise
        if not announced:
            announced = True
            print(
                _("Another mojlib has {folder} open. Waiting for it…").format(folder=folder), file=sys.stderr
            )
        await asyncio.sleep(0.05)


def _cores(options: Options) -> int:
    return physical_cores() if options.graders is None else options.graders


def _graders(folder: Path, options: Options) -> Fleet:
    return assemble(folder, _cores(options), options.host, options.cluster_port)


def _bind(options: Options) -> list[socket.socket]:
    try:
        return bind_sockets(options.port, options.host, backlog=1024)
    except (OSError, OverflowError) as error:
        raise Refused(
            "cannot_listen",
            "Cannot listen on {host}, port {port}: {error}. Choose another with --host or --port.",
            host=options.host,
            port=options.port,
            error=error,
        ) from None


def _listen(
    services: Services, sockets: list[socket.socket], options: Options, resources: AsyncExitStack
) -> Address:
    context = fingerprint = None
    if options.certificate or not (options.plain_http or tls.is_loopback(options.host)):
        certificate = options.certificate or tls.own_certificate(services.contest.folder)
        context, fingerprint = tls.server_context(certificate, options.key)
    port = sockets[0].getsockname()[1]
    listeners = {
        Listener.NETWORK: sockets,
        Listener.OWNER: [bind_unix_socket(f"{services.runtime}/owner.sock")],
        Listener.KERNELS: [bind_unix_socket(f"{services.runtime}/kernels.sock")],
    }
    for listener, bound in listeners.items():
        make = (
            partial(tls.Server, context=context) if context and listener is Listener.NETWORK else HTTPServer
        )
        server = make(application(services, listener, port, options.proxy), max_body_size=MAX_FORM_BYTES)
        server.add_sockets(bound)
        resources.push_async_callback(server.close_all_connections)
        resources.callback(server.stop)
    hosts = own_addresses() if options.host in EVERY_ADDRESS else [options.host]
    scheme = "https" if context else "http"
    url, *others = (f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}/" for host in hosts)
    return Address(url, fingerprint, others)


@contextmanager
def _runtime_folder(folder: Path) -> Iterator[Path]:
    """`run/` in the contest's folder, by a name that is short enough for sockets however deep that lies."""
    run = folder / "run"
    shutil.rmtree(run, ignore_errors=True)
    run.mkdir(mode=0o700, exist_ok=True)
    descriptor = os.open(run, os.O_RDONLY)
    try:
        yield Path(f"/proc/{os.getpid()}/fd/{descriptor}")
    finally:
        os.close(descriptor)
        shutil.rmtree(run, ignore_errors=True)


async def _keep_running(part: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await part()
        except Exception:
            log.exception("A part of the daemon failed. Restarting it.")
        await asyncio.sleep(0.5)


async def _tick(services: Services) -> None:
    ticker = Ticker(services.contest)
    while True:
        await services.on(services.readers, ticker.tick)
        due = min(services.contest.awaited.copy(), default=math.inf)  # so that a ghost's run comes on time
        await asyncio.sleep(min(TICK_SECONDS, due - services.contest.clock()))


async def _save_logins(services: Services) -> None:
    while True:
        await asyncio.sleep(1)
        await services.in_background(services.logins.save)


async def _watch_dashboards(services: Services) -> None:
    while True:
        await asyncio.sleep(1)
        await services.in_background(services.contest.dashboards.refresh)


async def _back_up(services: Services) -> None:
    while True:
        await asyncio.sleep(backups.CHECK_SECONDS)
        await services.lull()  # a backup shares the disk with each commit
        await services.on(services.slow, lambda: _save(services.contest))


def _save(contest: Contest, *, stopping: bool = False) -> None:
    with suppress(duckdb.Error), Caller(contest).writing() as tx:  # a full disk must not stop the backups
        note_time(tx)
    backups.back_up_if_due(contest, stopping=stopping)


async def _collect_garbage(services: Services) -> None:
    """A full collection stops every thread while it walks the rows in memory."""
    while True:
        await asyncio.sleep(COLLECTION_SECONDS)
        await services.lull()
        gc.collect()
        LIBC.malloc_trim(0)


async def _gateway(runtime: Path) -> None:
    """We hold its socket, so requests wait while it starts. It ends when its input does, however we end."""
    with bind_unix_socket(str(runtime / GATEWAY_SOCKET)) as listener:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "mojlib.server.gateway", runtime.name, str(listener.fileno())),
            stdin=asyncio.subprocess.PIPE,
            pass_fds=[int(runtime.name), listener.fileno()],
            start_new_session=True,
        )
    try:
        log.warning("The gateway ended with status %d. Restarting it.", await process.wait())
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        await process.wait()
