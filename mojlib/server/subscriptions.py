"""Waking the tasks that wait for a change."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from mojlib.store.changes import Topic


class Subscriptions:
    """Kept by topic, so that a change costs nothing for the pages that it does not concern. For the event loop."""

    def __init__(self) -> None:
        self.by_topic: defaultdict[Topic, list[Subscription]] = defaultdict(list)

    def wake(self, topics: Iterable[Topic]) -> None:
        for topic in topics:
            for subscription in self.by_topic.get(topic, ()):
                subscription.touched.set()


class Subscription:
    def __init__(self, among: Subscriptions) -> None:
        self.touched = asyncio.Event()
        self._by_topic = among.by_topic
        self._topics: frozenset[Topic] = frozenset()

    def follow(self, topics: Iterable[Topic]) -> None:
        """These, in place of those that it followed before."""
        before, self._topics = self._topics, frozenset(topics)
        for topic in self._topics - before:
            self._by_topic[topic].append(self)
        for topic in before - self._topics:
            self._by_topic[topic].remove(self)
            if not self._by_topic[topic]:
                del self._by_topic[topic]

    async def wait(self, timeout_seconds: float | None = None) -> bool:
        """Whether a topic has been touched since the last wait."""
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout_seconds):
                await self.touched.wait()
        touched = self.touched.is_set()
        self.touched.clear()
        return touched
