"""A round's clock. Contest time is in seconds since the start, and stands still during a pause."""

from dataclasses import dataclass, replace
from enum import StrEnum


class Phase(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    PAUSED = "paused"
    ENDED = "ended"


@dataclass(frozen=True)
class Clock:
    starts_at: float | None  # None until it is scheduled or started
    duration_seconds: float
    paused_at: float | None = None
    paused_seconds: float = 0.0
    freeze_pinned_seconds: float | None = None  # see `lasting`

    def elapsed(self, now: float) -> float:
        """Negative before a scheduled start. It runs on after the end, to say how late a run was."""
        if self.starts_at is None:
            return 0.0
        return (now if self.paused_at is None else self.paused_at) - self.starts_at - self.paused_seconds

    def phase(self, now: float, extra_seconds: float = 0.0) -> Phase:
        if self.starts_at is None or now < self.starts_at:
            return Phase.WAITING
        if self.elapsed(now) >= self.duration_seconds + extra_seconds:
            return Phase.ENDED
        return Phase.RUNNING if self.paused_at is None else Phase.PAUSED

    def ends_at(self, extra_seconds: float = 0.0) -> float | None:
        if self.starts_at is None or self.paused_at is not None:
            return None
        return self.starts_at + self.paused_seconds + self.duration_seconds + extra_seconds

    def freeze_seconds(self, freeze_minutes: int) -> float | None:
        """The contest time from which the public sees no verdicts."""
        if not freeze_minutes:
            return None
        if self.freeze_pinned_seconds is None:
            return max(0.0, self.duration_seconds - freeze_minutes * 60)
        return self.freeze_pinned_seconds if self.freeze_pinned_seconds < self.duration_seconds else None

    def paused(self, now: float) -> "Clock":
        return replace(self, paused_at=now)

    def resumed(self, now: float) -> "Clock":
        pause = 0.0 if self.paused_at is None else now - self.paused_at
        return replace(self, paused_at=None, paused_seconds=self.paused_seconds + pause)

    def lasting(self, seconds: float, now: float, freeze_minutes: int) -> "Clock":
        """With another length. The freeze follows the end, unless that would show or hide past verdicts."""
        elapsed = self.elapsed(now)
        before = self.freeze_seconds(freeze_minutes)
        pinned = None
        if freeze_minutes and self.phase(now) is not Phase.WAITING:
            if before is not None and before <= elapsed:
                pinned = before
            elif seconds - freeze_minutes * 60 < elapsed:
                pinned = elapsed
        return replace(self, duration_seconds=seconds, freeze_pinned_seconds=pinned)
