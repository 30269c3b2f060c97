"""The daemon's end of the cluster: a Dask scheduler, whose workers it offers to the fleet as nodes.

Workers have no port, so Dask cannot fetch anything from them. They call the `mojlib_` handlers instead.
"""

import asyncio
import itertools
import pickle
from collections.abc import AsyncIterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from distributed import Client, Scheduler, SchedulerPlugin

from mojlib.cluster import credentials, link, transfer, worker
from mojlib.cluster.fleet import Fleet
from mojlib.cluster.node import Lost, Profile
from mojlib.grading.job import Job, OnStatus, Result
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Status, Verdict


class _Scheduler(link.WithoutHttp, Scheduler):
    async def listen(self, port_or_addr: Any = None, allow_offload: Any = True, **options: Any) -> None:
        """Bound to every address, Dask would look for a route to the internet to choose its own name."""
        named = {"default_host": "localhost"} if port_or_addr.startswith("tls:") else {}
        await Scheduler.listen(self, port_or_addr, allow_offload, **options, **named)


@dataclass(eq=False)
class Worker:
    """One connection of a worker, as a node of the fleet."""

    hub: "Hub"
    address: str
    profile: Profile

    @property
    def languages(self) -> frozenset[str]:
        return frozenset(self.profile.versions)

    def submit(self, job: Job, on_status: OnStatus | None = None) -> Future[Result]:
        return asyncio.run_coroutine_threadsafe(self.hub.grade(self, job, on_status), self.hub.loop)


@dataclass(frozen=True)
class _Task:
    worker: Worker
    on_status: OnStatus | None
    outcome: asyncio.Future[Result]


class Hub(SchedulerPlugin):
    """All of it runs on the scheduler's loop."""

    def __init__(self, fleet: Fleet, scheduler: Scheduler, client: Client, outbox: transfer.Outbox) -> None:
        self.loop = asyncio.get_running_loop()
        self._fleet, self._scheduler, self._client, self._outbox = fleet, scheduler, client, outbox
        self._workers: dict[str, Worker] = {}  # by Dask's address
        self._tasks: dict[int, _Task] = {}
        self._numbers = itertools.count()

    def handlers(self) -> dict[str, Any]:
        return {
            "mojlib_release": lambda: link.RELEASE,
            "mojlib_profile": self._take_profile,
            "mojlib_chunk": self._outbox.chunk,
            "mojlib_news": self._take_news,
            "mojlib_goodbye": lambda address: self._part(address, lost=False),
            "mojlib_offer": lambda: [self._fleet.capacity, sorted(self._fleet.languages)],
            "mojlib_submit": self._grade_for_client,
        }

    async def grade(self, node: Worker, job: Job, on_status: OnStatus | None) -> Result:
        try:
            packed = await asyncio.to_thread(self._outbox.pack, job)
        except OSError as error:
            return Result(Verdict.JE, message=str(error))
        if node.address not in self._workers:
            raise Lost
        number = next(self._numbers)
        task = self._tasks[number] = _Task(node, on_status, self.loop.create_future())
        running = self._client.submit(
            worker.grade, number, packed, key=("grade", number), workers=[node.address], pure=False
        )
        ended = asyncio.ensure_future(running.exception())
        try:
            await asyncio.wait([task.outcome, ended], return_when=asyncio.FIRST_COMPLETED)
            if task.outcome.done():
                return task.outcome.result()
            return Result(Verdict.JE, message=f"{node.profile.name}: {ended.result()!r}")
        finally:
            del self._tasks[number]
            ended.cancel()
            running.release()

    def remove_worker(self, scheduler: Scheduler, worker: str, **_details: Any) -> None:
        self._part(worker, lost=True)

    def _part(self, address: str, *, lost: bool) -> None:
        if node := self._workers.pop(address, None):
            self._fleet.part(node, lost=lost)
        for task in self._tasks.values():
            if task.worker is node and not task.outcome.done():
                task.outcome.set_exception(Lost())

    def _take_profile(self, address: str, profile: bytes) -> None:
        if address in self._scheduler.workers:
            told = pickle.loads(profile)
            node = self._workers.setdefault(address, Worker(self, address, told))
            node.profile = told
            self._fleet.join(node)

    def _take_news(self, address: str, number: int, news: bytes) -> None:
        """A worker that was given up for lost may still report, on a job that has gone elsewhere."""
        task, told = self._tasks.get(number), pickle.loads(news)
        if task is None or task.worker.address != address or task.outcome.done():
            return
        if not isinstance(told, Status):
            task.outcome.set_result(told)
        elif task.on_status:
            task.on_status(told)

    async def _grade_for_client(self, packed: bytes) -> bytes:
        return pickle.dumps(await asyncio.wrap_future(self._fleet.submit(transfer.unpack(packed, Path))))


@asynccontextmanager
async def _serving(fleet: Fleet, folder: Path, host: str, port: int) -> AsyncIterator[None]:
    scheduler = _Scheduler(
        host=host or "0.0.0.0",
        port=port,
        protocol="tls",
        security=link.security(credentials.issue(folder, for_hub=True), "scheduler"),
        dashboard=False,
        extensions={},
    )
    try:
        await scheduler
    except (OSError, RuntimeError) as error:
        raise Refused(
            "cannot_listen",
            "Cannot take workers on port {port}: {error}. Choose another with --cluster-port.",
            port=port,
            error=error.__cause__ or error,
        ) from None
    async with scheduler:
        credentials.note_address(folder, host, scheduler.port)
        await scheduler.listen("inproc://")
        inside = scheduler.listeners[-1].contact_address
        async with Client(inside, asynchronous=True, set_as_default=False, timeout=60) as client:
            hub = Hub(fleet, scheduler, client, transfer.Outbox(folder / "files"))
            scheduler.add_plugin(hub, name="mojlib")
            scheduler.handlers.update(hub.handlers())
            yield


def open_hub(fleet: Fleet, folder: Path, host: str, port: int) -> AbstractContextManager[object]:
    return link.on_own_loop(_serving(fleet, folder, host, port))
