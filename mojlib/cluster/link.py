"""Dask as the hub, workers and local clients all use it: one port in the whole cluster, under mutual TLS."""

import asyncio
import logging
import threading
import uuid
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from importlib.metadata import version
from typing import Any, TypeVar

import dask
from distributed import Security
from distributed.comm import inproc
from distributed.comm.addressing import unparse_host_port
from distributed.comm.core import FatalCommClosedError
from distributed.comm.registry import backends
from distributed.core import ConnectionPool

from mojlib.cluster.credentials import Identity, Invitation
from mojlib.rules.refusal import Refused

T = TypeVar("T")

RELEASE = f"mojlib {version('mojlib')}, Dask {version('distributed')}"
CONNECT_SECONDS = 5

dask.config.set(
    {
        "distributed.scheduler.worker-ttl": "3s",  # how often it looks; it waits ten heartbeats in any case
        "distributed.comm.timeouts.connect": f"{CONNECT_SECONDS}s",
        "distributed.comm.timeouts.tcp": "12s",
        "distributed.scheduler.http.routes": [],
        "distributed.worker.http.routes": [],
        "distributed.worker.profile.enabled": False,
        "distributed.admin.tick.interval": "1s",
        "distributed.admin.system-monitor.interval": "5s",
    }
)
for _name in ("distributed", "distributed.client"):  # they report each lost connection as a crash
    logging.getLogger(_name).setLevel(logging.CRITICAL)


class _InMemory(inproc.InProcBackend):
    """A worker listens only inside its own process. To the scheduler, that address is then just a name."""

    def get_address_host(self, loc: str) -> str:
        return loc.partition("/")[0]


inproc.global_manager._ip = uuid.uuid4().hex  # so that no two processes have the same one
backends["inproc"] = _InMemory()


class WithoutHttp:
    """Dask's nodes open a plain HTTP port even when their dashboard is off."""

    def start_http_server(self, *_arguments: Any, **_named: Any) -> None:
        pass


def security(identity: Identity, role: str) -> Security:
    keys = {f"tls_{role}_cert": identity.certificate, f"tls_{role}_key": identity.key}
    return Security(require_encryption=True, tls_ca_file=identity.authority, **keys)


@asynccontextmanager
async def calling(invitation: Invitation) -> AsyncIterator[Any]:
    """Finds the hub, and gives its handlers as methods. Refused as `no_hub` if it may yet come."""
    arguments = security(invitation.identity, "worker").get_connection_args("worker")
    pool = await ConnectionPool(connection_args=arguments, timeout=CONNECT_SECONDS)
    try:
        yield await _greet(pool, invitation)
    finally:
        await pool.close()


async def _greet(pool: ConnectionPool, invitation: Invitation) -> Any:
    addresses = [unparse_host_port(host, invitation.port) for host in invitation.hosts]
    refusal = Refused(
        "no_hub",
        "Nothing answers at {address}. Is mojlib serve running there, with --cluster-port?",
        address=", ".join(addresses),
    )
    for address in addresses:
        hub = pool(f"tls://{address}")
        try:
            async with asyncio.timeout(2 * CONNECT_SECONDS):
                theirs = await hub.mojlib_release()
        except FatalCommClosedError:
            refusal = Refused(
                "wrong_contest",
                "This invitation is not for the contest at {address}. Get a new one with mojlib invite.",
                address=address,
            )
        except OSError:
            continue
        else:
            if theirs == RELEASE:
                return hub
            raise Refused(
                "other_release",
                "The contest runs {theirs}, and this machine {ours}. Install the same here.",
                theirs=theirs,
                ours=RELEASE,
            )
    raise refusal


@contextmanager
def on_own_loop(context: AbstractAsyncContextManager[T]) -> Iterator[tuple[asyncio.AbstractEventLoop, T]]:
    """Keeps an asynchronous context open on a thread of its own, for callers that are not asynchronous."""
    entered = Future[tuple[asyncio.AbstractEventLoop, T]]()
    leave = asyncio.Event()

    async def stay() -> None:
        try:
            async with context as value:
                entered.set_result((asyncio.get_running_loop(), value))
                await leave.wait()
        except Exception as error:
            if entered.done():
                raise
            entered.set_exception(error)

    thread = threading.Thread(target=asyncio.run, args=[stay()], name="cluster", daemon=True)
    thread.start()
    loop, value = entered.result()
    try:
        yield loop, value
    finally:
        loop.call_soon_threadsafe(leave.set)
        thread.join(2 * CONNECT_SECONDS)
