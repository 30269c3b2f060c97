"""How long password guessing must wait, and how fast requests may come."""

from dataclasses import dataclass, field

FORGET_SECONDS = 900
LONGEST_WAIT_SECONDS = 300


@dataclass
class Throttle:
    """After `free` failures under one key, each further try waits twice as long as the last."""

    free: int
    _failures: dict[str, tuple[int, float]] = field(default_factory=dict)  # the oldest comes first

    def wait_seconds(self, key: str, now: float) -> float:
        count, last = self._failures.get(key, (0, now))
        if count < self.free:
            return 0.0
        return max(0.0, last + min(2.0 ** min(count - self.free + 1, 16), LONGEST_WAIT_SECONDS) - now)

    def fail(self, key: str, now: float) -> None:
        while (
            self._failures and self._failures[oldest := next(iter(self._failures))][1] < now - FORGET_SECONDS
        ):
            del self._failures[oldest]
        count, _ = self._failures.pop(key, (0, now))
        self._failures[key] = (count + 1, now)

    def forget(self, key: str) -> None:
        self._failures.pop(key, None)


@dataclass
class Allowance:
    """So many requests a minute under each key. A whole minute's worth may come at once."""

    a_minute: int
    _spent_until: dict[str, float] = field(default_factory=dict)  # the least recently used comes first

    def take(self, key: str, now: float) -> bool:
        while self._spent_until and self._spent_until[oldest := next(iter(self._spent_until))] <= now:
            del self._spent_until[oldest]
        until = max(self._spent_until.get(key, now), now) + 60 / self.a_minute
        if until > now + 60:
            return False
        self._spent_until.pop(key, None)
        self._spent_until[key] = until
        return True
