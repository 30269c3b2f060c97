"""`mojlib worker`: this machine's own graders, put to work for a contest on another."""

import asyncio
import hashlib
import pickle
import signal
import tempfile
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from cryptography import x509
from distributed import Worker, get_worker

from mojlib.cluster import link
from mojlib.cluster.credentials import Invitation
from mojlib.cluster.node import Node
from mojlib.cluster.transfer import Inbox
from mojlib.grading.cache import Cache
from mojlib.grading.job import Result
from mojlib.i18n import _
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Status

RETRY_SECONDS = 1
SLOTS = 1024  # Dask need not count them: the hub sends only as much as there are cores for


class _DaskWorker(link.WithoutHttp, Worker):
    node: Node
    inbox: Inbox


async def grade(number: int, packed: bytes) -> None:
    """The task that Dask runs here for each job."""
    worker, loop = get_worker(), asyncio.get_running_loop()
    assert isinstance(worker, _DaskWorker)
    hub = worker.scheduler
    job = await worker.inbox.unpack(
        packed, lambda digest, offset: hub.mojlib_chunk(digest=digest, offset=offset)
    )
    news = asyncio.Queue[Status | Result]()

    def tell(told: Status | Result) -> None:
        with suppress(RuntimeError):  # the worker is stopping
            loop.call_soon_threadsafe(news.put_nowait, told)

    worker.node.submit(job, tell).add_done_callback(lambda done: tell(done.result()))
    told: Status | Result = Status.PENDING
    while isinstance(told, Status):
        told = await news.get()
        if news.empty():  # or else it is old news
            await hub.mojlib_news(address=worker.address, number=number, news=pickle.dumps(told))


def work(invitation: Invitation, node: Node, say: Callable[[str], None]) -> None:
    """Until SIGINT or SIGTERM, and through any number of outages."""
    with suppress(asyncio.CancelledError):
        asyncio.run(_keep_joining(invitation, node, say))


def _inbox(invitation: Invitation) -> Inbox:
    """One for each contest, so that its tests are easy to find and delete."""
    authority = x509.load_pem_x509_certificate(invitation.identity.authority.encode())
    (tests := Cache().root / "tests").mkdir(mode=0o700, exist_ok=True)
    return Inbox(tests / hashlib.sha256(authority.subject.public_bytes()).hexdigest()[:16])


async def _keep_joining(invitation: Invitation, node: Node, say: Callable[[str], None]) -> None:
    task = asyncio.current_task()
    assert task is not None
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    asyncio.get_running_loop().add_signal_handler(signal.SIGINT, task.cancel)
    inbox, waiting = _inbox(invitation), False
    while True:
        try:
            async with link.calling(invitation) as hub:
                address = hub.address
            waiting = False
            await _serve(invitation, address, node, inbox, say)
        except Refused as refusal:
            if refusal.code != "no_hub":
                raise
            if not waiting:
                say(f"{refusal.sentence(_)} {_('Trying until it does.')}")
            waiting = True
        await asyncio.sleep(RETRY_SECONDS)


async def _serve(
    invitation: Invitation, address: str, node: Node, inbox: Inbox, say: Callable[[str], None]
) -> None:
    """One connection. A Dask worker never makes a second."""
    with tempfile.TemporaryDirectory(prefix="mojlib-worker-") as scratch:
        worker = _DaskWorker(
            address,
            protocol="inproc",
            security=link.security(invitation.identity, "worker"),
            nthreads=SLOTS,
            memory_limit=0,
            local_directory=scratch,
            death_timeout=2 * link.CONNECT_SECONDS,
            extensions={},
        )
        worker.node, worker.inbox = node, inbox
        try:
            await worker
            say(_("Joined the contest at {address}.").format(address=address.removeprefix("tls://")))
            await _keep_profile_known(worker, say)
        except asyncio.CancelledError:
            await _briefly(worker.scheduler.mojlib_goodbye(address=worker.address))
            raise
        except (OSError, RuntimeError) as error:
            say(_("The connection failed: {error}. Trying again.").format(error=error.__cause__ or error))
        else:
            say(_("The contest went away. This worker will join it again."))
        finally:
            await _briefly(worker.close(timeout=1, executor_wait=False))


async def _keep_profile_known(worker: _DaskWorker, say: Callable[[str], None]) -> None:
    known, languages = None, set[str]()
    while worker.status.name == "running":
        if (profile := worker.node.profile) != known:
            await worker.scheduler.mojlib_profile(address=worker.address, profile=pickle.dumps(profile))
            for language in profile.versions.keys() - languages:
                say(
                    _("Grading {language}: {version}").format(
                        language=language, version=profile.versions[language]
                    )
                )
            known, languages = profile, set(profile.versions)
        await asyncio.sleep(0.2)


async def _briefly(parting: Any) -> None:
    with suppress(OSError, RuntimeError):
        await asyncio.wait_for(parting, 3)
