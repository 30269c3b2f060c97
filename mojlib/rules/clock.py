"""A round's clock. Contest time is in seconds since the start, and stands still during a pause."""

from dataclasses import dataclass, replace
from enum import StrEnum
from math import inf


class Phase(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    PAUSED = "paused"
    ENDED = "ended"


@dataclass(frozen=True)
class Clock:
    starts_at: float | None  # None until it is scheduled or started
    duration_seconds: float  # infinite for homework that has no deadline
    paused_at: float | None = None
    paused_seconds: float = 0.0
    freeze_pinned_seconds: float | None = None  # see `lasting`
    held_at: float | None = None  # see `held`
    held_start: float | None = None
    skipped: bool = False  # ended before its start
    deadline_at: float | None = None  # see `starting`

    @property
    def endless(self) -> bool:
        return self.duration_seconds == inf

    def length_seconds(self, extra_seconds: float = 0.0) -> float | None:
        return None if self.endless else self.duration_seconds + extra_seconds

    def elapsed(self, now: float) -> float:
        """Negative before a scheduled start. It runs on after the end, to say how late a run was."""
        if self.starts_at is None:
            return 0.0
        return (now if self.paused_at is None else self.paused_at) - self.starts_at - self.paused_seconds

    def phase(self, now: float, extra_seconds: float = 0.0) -> Phase:
        if self.skipped:
            return Phase.ENDED
        if self.starts_at is None or (self.paused_at is None and now < self.starts_at):
            return Phase.WAITING
        if self.elapsed(now) >= self.duration_seconds + extra_seconds:
            return Phase.ENDED
        return Phase.RUNNING if self.paused_at is None else Phase.PAUSED

    def ends_at(self, extra_seconds: float = 0.0) -> float | None:
        if self.starts_at is None or self.paused_at is not None or self.endless:
            return None
        return self.starts_at + self.paused_seconds + self.duration_seconds + extra_seconds

    def freeze_seconds(self, freeze_minutes: int) -> float | None:
        """The contest time from which the public sees no verdicts."""
        if not freeze_minutes or (self.endless and self.freeze_pinned_seconds is None):
            return None
        if self.freeze_pinned_seconds is None:
            return max(0.0, self.duration_seconds - freeze_minutes * 60)
        return self.freeze_pinned_seconds if self.freeze_pinned_seconds < self.duration_seconds else None

    def starting(self, at: float | None) -> "Clock":
        """With another start. Where a deadline was set, that stays and the length gives way."""
        if self.deadline_at is None:
            return replace(self, starts_at=at)
        return replace(
            self, starts_at=at, duration_seconds=inf if at is None else max(0.0, self.deadline_at - at)
        )

    def skip(self) -> "Clock":
        return Clock(None, self.duration_seconds, skipped=True, deadline_at=self.deadline_at)

    def paused(self, now: float) -> "Clock":
        return replace(self, paused_at=now)

    def resumed(self, now: float) -> "Clock":
        pause = 0.0 if self.paused_at is None else now - self.paused_at
        clock = self.shifted(min(0.0, pause))  # the machine's clock may have been set back since
        return replace(clock, paused_at=None, paused_seconds=self.paused_seconds + max(0.0, pause))

    def shifted(self, seconds: float) -> "Clock":
        """The same clock, on a machine whose time of day has been moved."""
        return replace(
            self,
            starts_at=self.starts_at and self.starts_at + seconds,
            paused_at=self.paused_at and self.paused_at + seconds,
            deadline_at=self.deadline_at and self.deadline_at + seconds,
        )

    def held(self, last_known: float) -> "Clock":
        """Paused, or with its start withdrawn, until someone says how much time has passed."""
        if self.phase(last_known) is Phase.WAITING:
            return replace(self, starts_at=None, held_at=last_known, held_start=self.starts_at)
        return replace(self, paused_at=last_known, held_at=last_known, held_start=None)

    @property
    def is_held(self) -> bool:
        """Resuming or scheduling it in the usual way ends a hold too."""
        return self.held_at is not None and (self.starts_at is None or self.paused_at == self.held_at)

    def released(self, now: float, passed_seconds: float) -> "Clock":
        """A round whose start was missed starts now, whole."""
        free = replace(self, held_at=None, held_start=None)
        if self.held_start is None or self.held_at is None:
            return free.resumed(now - passed_seconds)
        return free.starting(now + max(0.0, self.held_start - self.held_at - passed_seconds))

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
        return replace(self, duration_seconds=seconds, freeze_pinned_seconds=pinned, deadline_at=None)
