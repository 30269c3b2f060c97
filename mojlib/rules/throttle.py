"""How fast requests may come."""

from dataclasses import dataclass, field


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
