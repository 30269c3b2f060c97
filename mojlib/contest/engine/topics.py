"""What has changed, and the readings that are still good."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from pydantic_core import to_json

from mojlib.record import loads, tag_of

COSTLY_SECONDS = 0.01
REST_FACTOR = 12  # so that no one view takes more than a thirteenth of the daemon
KEPT_READINGS = 4096
KEPT_BYTES = 64 * 2**20
AS_IS_BYTES = 2**18  # what a reading counts for when its JSON may never be made


class Reading:
    """What an operation returned, as the API sends it. Others hold it too, so its `value` is read-only."""

    def __init__(self, result: object, *, as_is: bool = False) -> None:
        self._json = None if as_is else to_json(result)
        self._value = result if as_is else None
        self._tag = ""
        self.size = len(self._json) if self._json else AS_IS_BYTES
        self.as_of = 0
        self.cpu_seconds = self.rests_until = 0.0

    @property
    def is_resting(self) -> bool:
        return time.monotonic() < self.rests_until

    # Not cached_property, which in Python 3.11 makes all threads take turns for all instances.

    @property
    def json(self) -> bytes:
        self._json = self._json or to_json(self._value)
        return self._json

    @property
    def tag(self) -> str:
        self._tag = self._tag or tag_of(self.json)
        return self._tag

    @property
    def value(self) -> Any:
        if self._value is None:
            self._value = loads(self.json)
        return self._value


class Topics:
    """Changes are numbered. A reading is as new as the last change that was made before it began."""

    def __init__(self) -> None:
        self.listeners: list[Callable[[frozenset[str]], None]] = []  # called on the changer's thread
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
        reading.as_of, reading.cpu_seconds = as_of, cpu_seconds
        with self._lock:
            if replaced := self._readings.pop(key, None):
                self._bytes -= replaced.size
                usual_seconds = min(cpu_seconds, replaced.cpu_seconds)  # one slow reading may be chance
                if usual_seconds > COSTLY_SECONDS:
                    reading.rests_until = time.monotonic() + usual_seconds * REST_FACTOR
                reading = max(reading, replaced, key=lambda each: each.as_of)
            self._readings[key] = reading
            self._bytes += reading.size
            while len(self._readings) > KEPT_READINGS or self._bytes > KEPT_BYTES:
                self._bytes -= self._readings.popitem(last=False)[1].size
