"""What the daemon's handlers share."""

import asyncio
import os
import threading
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, TypeVar

from mojlib.contest import Contest
from mojlib.contest.engine.arguments import Download
from mojlib.contest.engine.context import User
from mojlib.contest.engine.operations import operation_named
from mojlib.contest.engine.reading import Reading
from mojlib.contest.people.logins import Logins
from mojlib.server.frames import Frames
from mojlib.server.limits import RateLimits
from mojlib.server.subscriptions import Subscription, Subscriptions
from mojlib.store.changes import Topic, table_topic

T = TypeVar("T")
GIVE_WAY_SECONDS = 0.015
LULL_SECONDS = 2  # longer than a backup of a camp takes
LONGEST_RUSH_SECONDS = 60


class Services:
    """Each kind of work has its own threads, so that neither a rush of logins nor of pages delays a vote."""

    def __init__(self, contest: Contest, runtime: Path) -> None:
        self.contest = contest
        self.runtime = runtime  # the private folder of sockets
        self.logins = Logins(contest)
        self.limits = RateLimits(contest)
        self.writer = ThreadPoolExecutor(1, "writer")
        self.readers = ThreadPoolExecutor(2, "reader")
        self.renderers = ThreadPoolExecutor(1, "renderer")
        self.slow = ThreadPoolExecutor(4, "slow")
        self.hashers = ThreadPoolExecutor(os.cpu_count(), "hasher")
        self.jury_frames = Frames("jury", lambda: contest.topics.latest, self.give_way)
        self.room_frames = Frames("room", lambda: contest.topics.latest, self.give_way)
        self._background = ThreadPoolExecutor(1, "background")
        self._loop = asyncio.get_running_loop()
        self._urgent = 0  # commands that someone is waiting for
        self._calm = threading.Event()
        self._calm.set()
        self._subscriptions = Subscriptions()
        contest.topics.listeners.append(self._announce)

    async def call(self, user: User, name: str, arguments: Mapping[str, Any]) -> Reading | Download:
        operation = operation_named(name)
        threads = self.slow if operation.slow else self.writer if operation.writes else self.readers
        as_of = self.contest.topics.latest
        with self._urgently() if threads is self.writer else nullcontext():
            return await self.on(threads, lambda: self.contest.call(user, name, arguments, as_of))

    @contextmanager
    def _urgently(self) -> Iterator[None]:
        self._urgent += 1
        self._calm.clear()
        try:
            yield
        finally:
            self._urgent -= 1
            if not self._urgent:
                self._calm.set()

    def give_way(self) -> None:
        """Threads share one interpreter. Work that nobody waits for lets submissions and votes finish first."""
        self._calm.wait(GIVE_WAY_SECONDS)

    async def lull(self) -> None:
        """Waits until nobody has logged in, opened a page or changed anything for a moment, or else for a minute."""
        topics = table_topic("sessions"), "presence", table_topic("events")
        with suppress(TimeoutError):
            async with self.subscribe(*topics) as activity, asyncio.timeout(LONGEST_RUSH_SECONDS):
                while await activity.wait(LULL_SECONDS):
                    pass

    async def in_background(self, work: Callable[[], T]) -> T:
        def in_turn() -> T:
            self.give_way()
            return work()

        return await self.on(self._background, in_turn)

    async def on(self, threads: ThreadPoolExecutor, work: Callable[[], T]) -> T:
        return await self._loop.run_in_executor(threads, work)

    @asynccontextmanager
    async def subscribe(self, *topics: Topic) -> AsyncIterator[Subscription]:
        subscription = Subscription(self._subscriptions)
        subscription.follow(topics)
        try:
            yield subscription
        finally:
            subscription.follow(())

    @asynccontextmanager
    async def present(self, user: User) -> AsyncIterator[None]:
        """Counts a user as being in the room for as long as they have a page or feed open."""
        contest = self.contest
        contest.present = contest.present + Counter([user.login])
        contest.topics.touch("presence")
        try:
            yield
        finally:
            contest.present = contest.present - Counter([user.login])
            contest.topics.touch("presence")

    def _announce(self, topics: frozenset[Topic]) -> None:
        self._loop.call_soon_threadsafe(self._subscriptions.wake, topics)

    def close(self) -> None:
        self.contest.topics.listeners.remove(self._announce)
        self.jury_frames.close()
        self.room_frames.close()
        for threads in (self.slow, self.hashers, self.readers, self.renderers, self._background, self.writer):
            threads.shutdown(cancel_futures=True)
