"""What has changed and when, and a cache of results that last until something which they read has changed."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Collection, Hashable, Iterable, Set
from dataclasses import dataclass
from itertools import repeat
from typing import Generic, TypeVar

T = TypeVar("T")
Topic = Hashable
"""A table, its rows with one value in one column, or a name for something outside the database."""

KEY_COLUMNS = ("id", "submission_id", "review_id", "login", "judge", "kind", "state", "ended_at", "ending")
"""Those by which rows are told apart, the most selective first. Every column of an index is among them."""
MAX_ROW_TOPICS = 250  # whoever reads more groups of a table follows all of it
KEPT_TOPICS = 100_000


def table_topic(table: str) -> Topic:
    """Touched by every write."""
    return (table,)


def unknown_rows_topic(table: str) -> Topic:
    """Touched by a write that cannot say which rows it changed."""
    return table, None


def row_topics(table: str, column: str, values: Collection[object]) -> list[Topic]:
    if len(values) > MAX_ROW_TOPICS:
        return [table_topic(table)]
    return [unknown_rows_topic(table), *((table, column, value) for value in values)]


class ChangeLog:
    """Changes are numbered, and a commit gets its number only once it can be read."""

    def __init__(self) -> None:
        self.listeners: list[Callable[[frozenset[Topic]], None]] = []  # called on the changer's thread
        self.latest = 0
        self.committing: Set[Topic] = frozenset()  # those of a commit that has no number yet
        self._numbers: tuple[dict[Topic, int], int] = {}, 0  # by topic, and for any that is not listed
        self._lock = threading.Lock()

    def touch(self, *topics: Topic) -> None:
        if not topics:
            return
        with self._lock:
            if len(self._numbers[0]) > KEPT_TOPICS:
                self._numbers = {}, self.latest
            self._numbers[0].update(dict.fromkeys(topics, self.latest + 1))
            self.latest += 1
        for listener in self.listeners:
            listener(frozenset(topics))

    def last_change(self, topics: Iterable[Topic]) -> int:
        numbers, otherwise = self._numbers
        return max(map(numbers.get, topics, repeat(otherwise)), default=0)


@dataclass(slots=True)
class Entry(Generic[T]):
    value: T
    topics: Set[Topic]  # what was read to make it
    as_of: int  # the latest change before the reading began
    size: int = 0


class ResultCache(Generic[T]):
    """Drops the entries that were used longest ago, once their sizes add up to more than its capacity."""

    def __init__(self, capacity: int) -> None:
        self._capacity, self.size = capacity, 0
        self._entries: OrderedDict[Hashable, Entry[T]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Entry[T] | None:
        with self._lock:
            if entry := self._entries.get(key):
                self._entries.move_to_end(key)
            return entry

    def put(self, key: Hashable, entry: Entry[T]) -> None:
        with self._lock:
            if replaced := self._entries.pop(key, None):
                self.size -= replaced.size
                entry = max(entry, replaced, key=lambda each: each.as_of)
            self._entries[key] = entry
            self.size += entry.size
            while self.size > self._capacity:
                self.size -= self._entries.popitem(last=False)[1].size
