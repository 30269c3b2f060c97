"""The contest's time: steady while the folder is open, and squared with the machine's clock when it opens.

Within one boot, the kernel's uptime says exactly how long the folder was closed. Across boots nothing does.
"""

import logging
import time
from dataclasses import asdict
from functools import cache
from pathlib import Path

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import rounds_where
from mojlib.rules.clock import Phase

TOLERANCE_SECONDS = 2

log = logging.getLogger(__name__)


def uptime() -> float:
    return time.clock_gettime(time.CLOCK_BOOTTIME)


@cache
def boot_id() -> str:
    return Path("/proc/sys/kernel/random/boot_id").read_text().strip()


class SteadyClock:
    """The time of day when it is made, and from then on unmoved by any change of the machine's clock."""

    def __init__(self) -> None:
        self.booted_at = time.time() - uptime()

    def __call__(self) -> float:
        return self.booted_at + uptime()


def machine_step_seconds(tx: Tx) -> float:
    """How far the machine's clock has been moved since the folder was opened."""
    clock = tx.contest.clock
    return time.time() - clock() if isinstance(clock, SteadyClock) else 0.0


def note_time(tx: Tx) -> None:
    """For the next opening to go by."""
    if isinstance(clock := tx.contest.clock, SteadyClock):
        tx.run("DELETE FROM last_seen WHERE true")
        tx.insert("last_seen", boot_id=boot_id(), booted_at=clock.booted_at, seen_at=tx.now)


def take_up_time(tx: Tx) -> None:
    """On opening: no round may start or end because the machine's clock has been changed."""
    seen = tx.row("SELECT * FROM last_seen")
    logged_at = tx.value("SELECT arg_max(logged_at, id) FROM events") or 0
    last_known = max(logged_at, seen.seen_at if seen else 0)
    if seen and seen.boot_id == boot_id():
        step = tx.now - max(last_known, seen.booted_at + uptime())
    else:
        step = min(0, tx.now - last_known)
        if seen:  # a contest from before this was noted has only the machine's word
            _hold_rounds(tx, last_known)
            _shift_virtual_runs(tx, max(0, tx.now - last_known), last_known)
    if abs(step) > TOLERANCE_SECONDS:
        _shift_deadlines(tx, step)
    note_time(tx)


def _hold_rounds(tx: Tx, last_known: float) -> None:
    for round_ in rounds_where(tx, "state = 'live' AND starts_at IS NOT NULL"):
        phase = round_.phase(last_known)
        if phase is Phase.WAITING or (phase is Phase.RUNNING and not round_.clock.endless):
            tx.update("rounds", round_.id, **asdict(round_.clock.held(last_known)))
            tx.log("round_held", round=round_.id, since=last_known)
            log.warning("The clock of %s is held, until an admin says how much time has passed.", round_.name)


def _shift_virtual_runs(tx: Tx, step: float, running_at: float) -> None:
    """They hold nobody up, so after a restart of the machine they simply go on from where they were."""
    tx.run(
        "UPDATE virtual_runs SET starts_at = starts_at + $1, ends_at = ends_at + $1 WHERE ends_at > $2",
        *(step, running_at),
    )


def _shift_deadlines(tx: Tx, step: float) -> None:
    """What is under way keeps the time that it had left. The record keeps the times that were shown."""
    for round_ in rounds_where(tx, "state != 'closed'"):
        if not round_.clock.is_held:
            tx.update("rounds", round_.id, **asdict(round_.clock.shifted(step)))
    tx.run(
        "UPDATE claims SET claimed_at = claimed_at + $1, expires_at = expires_at + $1 WHERE ended_at IS NULL",
        step,
    )
    tx.run("UPDATE questions SET reserved_until = reserved_until + ?", step)
    tx.run("UPDATE sessions SET expires_at = expires_at + ?", step)
    _shift_virtual_runs(tx, step, tx.now - step)
    tx.log("clock_corrected", seconds=step)
