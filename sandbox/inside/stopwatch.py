"""Divides a run's time into awake and asleep, by looking at its tasks at each poll.

The kernel's own count of waiting for a core will not do: it is kept for each thread, and ends with it.
"""

from . import proc

MAX_STEP_SECONDS = 0.25  # a longer gap between two polls was a pause of the box or of the machine


class Stopwatch:
    def __init__(self, started: float) -> None:
        self.awake_seconds = self.asleep_seconds = 0.0
        self.is_asleep = False
        self._last_poll = started

    def poll(self, now: float, new_cpu_seconds: float, tasks: set[int]) -> None:
        step_seconds, self._last_poll = min(now - self._last_poll, MAX_STEP_SECONDS), now
        computing = new_cpu_seconds > step_seconds / 2  # the usual case, in which nothing need be read
        self.is_asleep = bool(tasks) and not computing and not any(map(proc.is_awake, tasks))
        if self.is_asleep:
            self.asleep_seconds += step_seconds
        else:
            self.awake_seconds += step_seconds
