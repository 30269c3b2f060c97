"""What has changed, and the readings that are still good."""

import itertools
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Any

from pydantic_core import to_json

from mojlib.record import loads

KEPT_READINGS = 4096
KEPT_BYTES = 64 * 2**20


class Reading:
    """What an operation returned, as the API sends it. Others hold it too, so its `value` is read-only."""

    def __init__(self, result: object) -> None:
        self.json = to_json(result)

    @cached_property
    def value(self) -> Any:
        return loads(self.json)


class Topics:
    def __init__(self) -> None:
        self.listeners: list[
            Callable[[frozenset[str]], None]
        ] = []  # called on the thread that made the change
        self._versions: dict[str, int] = {}
        self._counter = itertools.count(1)
        self._readings: OrderedDict[Hashable, tuple[tuple[int, ...], Reading]] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def touch(self, *topics: str) -> None:
        with self._lock:
            self._versions.update(dict.fromkeys(topics, next(self._counter)))
        if topics:
            for listener in self.listeners:
                listener(frozenset(topics))

    def stamp(self, topics: Iterable[str]) -> tuple[int, ...]:
        """Take it before reading: then a change that races the reading makes it stale, never wrong."""
        return tuple(self._versions.get(topic, 0) for topic in topics)

    def recall(self, key: Hashable, stamp: tuple[int, ...]) -> Reading | None:
        with self._lock:
            kept = self._readings.get(key)
            if kept is None or kept[0] != stamp:
                return None
            self._readings.move_to_end(key)
            return kept[1]

    def keep(self, key: Hashable, stamp: tuple[int, ...], reading: Reading) -> None:
        with self._lock:
            if replaced := self._readings.pop(key, None):
                self._bytes -= len(replaced[1].json)
            self._readings[key] = (stamp, reading)
            self._bytes += len(reading.json)
            while len(self._readings) > KEPT_READINGS or self._bytes > KEPT_BYTES:
                self._bytes -= len(self._readings.popitem(last=False)[1][1].json)
