"""Bringing open pages up to date together, so that they share each reading however fast changes come."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")
Look = tuple[Callable[[int], Any], asyncio.Future[Any]]
Outcome = tuple[asyncio.Future[Any], Callable[[Any], None], Any]

FRAMES_A_SECOND = 10
FRAMES_IN_A_BURST = 6
IDLE_FACTOR = 2  # so that a stream of changes takes at most a third of the daemon
LONGEST_PERIOD_SECONDS = 0.5
BATCH_SECONDS = 0.005
LONGEST_DELAY_SECONDS = 0.5  # that commands cause a frame, or a slow disk would hold one up for seconds


class FramePacer:
    """A change after a calm goes out at once. Under a stream, a few frames go each second: fewer if they cost."""

    def __init__(self) -> None:
        self._due = 0.0

    def pause_after(self, started: float, cpu_seconds: float, now: float) -> float:
        period = min(max(1 / FRAMES_A_SECOND, (1 + IDLE_FACTOR) * cpu_seconds), LONGEST_PERIOD_SECONDS)
        self._due = max(self._due, started) + period
        return max(0, self._due - now - FRAMES_IN_A_BURST / FRAMES_A_SECOND)


class Frames:
    """A frame takes every look that is waiting, on one thread, and gives them all the same `as_of`."""

    def __init__(self, name: str, latest_change: Callable[[], int], give_way: Callable[[], None]) -> None:
        self._latest_change, self._give_way = latest_change, give_way
        self._thread = ThreadPoolExecutor(1, name)
        self._waiting: list[Look] = []
        self._wanted = asyncio.Event()
        self._loop = asyncio.get_running_loop()
        self._task = asyncio.create_task(self._run())

    async def look(self, work: Callable[[int], T]) -> T:
        """`work` is given the number of the latest change."""
        done: asyncio.Future[T] = self._loop.create_future()
        self._waiting.append((work, done))
        self._wanted.set()
        return await done

    async def _run(self) -> None:
        pace = FramePacer()
        while await self._wanted.wait():
            self._wanted.clear()
            waiting, self._waiting = self._waiting, []
            started = time.monotonic()
            cpu_seconds = await self._loop.run_in_executor(self._thread, self._frame, waiting)
            await asyncio.sleep(pace.pause_after(started, cpu_seconds, time.monotonic()))

    def _frame(self, looks: list[Look]) -> float:
        """Results go to the event loop in batches, since each hand-over costs as much as a small look."""
        started = delivered = time.thread_time()
        as_of, gives_way_until = self._latest_change(), time.monotonic() + LONGEST_DELAY_SECONDS
        outcomes: list[Outcome] = []
        for number, (work, done) in enumerate(looks, 1):
            if time.monotonic() < gives_way_until:
                self._give_way()
            try:
                outcomes.append((done, done.set_result, work(as_of)))
            except Exception as error:
                outcomes.append((done, done.set_exception, error))
            if number == len(looks) or time.thread_time() > delivered + BATCH_SECONDS:
                self._loop.call_soon_threadsafe(_deliver, outcomes)
                delivered, outcomes = time.thread_time(), []
        return time.thread_time() - started

    def close(self) -> None:
        self._task.cancel()
        self._thread.shutdown()


def _deliver(outcomes: list[Outcome]) -> None:
    for done, settle, outcome in outcomes:
        if not done.cancelled():  # as when its page has closed
            settle(outcome)
