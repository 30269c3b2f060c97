"""How long password guessing must wait."""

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
