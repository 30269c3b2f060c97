"""What has changed, and the readings that are still good."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Any

from pydantic_core import to_json

from mojlib.record import loads, tag_of

COSTLY_SECONDS = 0.02
REST_FACTOR = 12  # so that no one view takes more than a thirteenth of the daemon
KEPT_READINGS = 4096
KEPT_BYTES = 64 * 2**20


class Reading:
    """What an operation returned, as the API sends it. Others hold it too, so its `value` is read-only."""

    def __init__(self, result: object) -> None:
        self.json = to_json(result)
        self.as_of = 0
        self.rests_until = 0.0

    @property
    def is_resting(self) -> bool:
        return time.monotonic() < self.rests_until

    @cached_property
    def tag(self) -> str:
        return tag_of(self.json)

    @cached_property
    def value(self) -> Any:
        return loads(self.json)


class Topics:
    """Changes are numbered. A reading is as new as the last change that was made before it began."""

    def __init__(self) -> None:
        self.listeners: list[
            Callable[[frozenset[str]], None]
        ] = []  # called on the thread that made the change
        self.latest = 0
        self._changes: dict[str, int] = {}
        self._readings: OrderedDict[Hashable, Reading] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def touch(self, *topics: str) -> None:
        if not topics:
            return
        with self._lock:
            self.latest += 1
            self._changes.update(dict.fromkeys(topics, self.latest))
        for listener in self.listeners:
            listener(frozenset(topics))

    def last_change(self, topics: Iterable[str]) -> int:
        return max(self._changes.get(topic, 0) for topic in topics)

    def recall(self, key: Hashable) -> Reading | None:
        with self._lock:
            if key in self._readings:
                self._readings.move_to_end(key)
            return self._readings.get(key)

    def keep(self, key: Hashable, reading: Reading, as_of: int, cpu_seconds: float) -> None:
        reading.as_of = as_of
        if cpu_seconds > COSTLY_SECONDS:
            reading.rests_until = time.monotonic() + cpu_seconds * REST_FACTOR
        with self._lock:
            if replaced := self._readings.pop(key, None):
                self._bytes -= len(replaced.json)
            self._readings[key] = reading
            self._bytes += len(reading.json)
            while len(self._readings) > KEPT_READINGS or self._bytes > KEPT_BYTES:
                self._bytes -= len(self._readings.popitem(last=False)[1].json)
