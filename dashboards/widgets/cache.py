"""The views that widgets have read, kept current by one feed."""

import json
import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from mojlib.client.feed import MAX_FOLLOWED, Feed, Update
from mojlib.client.transport import Answer
from mojlib.record import tag_of

Reader = Callable[[], None]
"""Called, on any thread, when a view that it read has changed."""


class CachedView:
    def __init__(self, answer: Answer) -> None:
        self.answer = answer
        self.tag = tag_of(answer.body)
        self.expired = False

    @cached_property
    def value(self) -> Any:
        """Shared by all who read it, so nobody may change it."""
        return self.answer.value()


Fetch = Callable[[str, Mapping[str, Any]], CachedView]


class ViewCache:
    """It holds a view for as long as some reader's latest drawing used it. Safe on any thread."""

    def __init__(self, post: Callable[[str, Mapping[str, Any]], Answer]) -> None:
        self._post = post
        self._lock = threading.Lock()
        self._entries: dict[str, CachedView] = {}
        self._readers: dict[Reader, set[str]] = {}
        self._feed: Feed | None = None
        self._stated: dict[str, str] = {}  # the tags that the daemon takes us to hold

    @contextmanager
    def reading(self, reader: Reader) -> Iterator[Fetch]:
        """One drawing. Afterwards the reader follows just what it fetched."""
        used: set[str] = set()

        def fetch(view: str, arguments: Mapping[str, Any]) -> CachedView:
            used.add(key := json.dumps([view, arguments], default=str))
            with self._lock:
                self._readers.setdefault(reader, set()).add(key)
                entry = self._entries.get(key)
            if entry is None or entry.expired:
                entry = CachedView(self._post(view, arguments))
                if not entry.answer.is_file:  # a download is neither kept nor followed
                    with self._lock:
                        self._store(key, entry, fetched_by=reader)
            return entry

        try:
            yield fetch
        finally:
            self._keep(reader, used)

    def forget(self, reader: Reader) -> None:
        self._keep(reader, set())

    def expire(self) -> None:
        """After a command, whose effects the feed may not have brought yet."""
        with self._lock:
            for entry in self._entries.values():
                entry.expired = True

    def follow_on(self, feed: Feed) -> None:
        with self._lock:
            self._feed, self._stated = feed, {}
            self._state()

    def receive(self, updates: Collection[Update]) -> None:
        with self._lock:
            for update in updates:
                if self._feed and not self._feed.has_crossed(update):
                    self._store(update.key, entry := CachedView(update.answer))
                    self._stated[update.key] = entry.tag

    def poll(self) -> None:
        """Has those views fetched again for which the feed has no room."""
        with self._lock:
            for key in list(self._entries)[MAX_FOLLOWED:]:
                self._entries[key].expired = True
                self._wake(key)

    def _store(self, key: str, entry: CachedView, fetched_by: Reader | None = None) -> None:
        old, self._entries[key] = self._entries.get(key), entry
        if old and old.tag != entry.tag:
            self._wake(key, but=fetched_by)

    def _wake(self, key: str, but: Reader | None = None) -> None:
        for reader, keys in self._readers.items():
            if key in keys and reader != but:
                reader()

    def _keep(self, reader: Reader, keys: set[str]) -> None:
        with self._lock:
            self._readers[reader] = keys
            if not keys:
                del self._readers[reader]
            wanted = set[str]().union(*self._readers.values())
            self._entries = {key: entry for key, entry in self._entries.items() if key in wanted}
            self._state()

    def _state(self) -> None:
        tags = {key: entry.tag for key, entry in list(self._entries.items())[:MAX_FOLLOWED]}
        if self._feed and tags != self._stated:
            self._feed.follow(tags)
            self._stated = tags
