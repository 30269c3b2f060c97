"""Leaving the cores to the daemon whenever it wants them."""

import os
from contextlib import suppress
from pathlib import Path

NICENESS = 5  # a third of the daemon's share; much less, and a busy laptop could starve a run into TLE


def yield_to_the_daemon() -> None:
    """For a process that leads a session of its own and has no threads yet. Its children follow it."""
    niceness = os.nice(NICENESS)
    with suppress(OSError):  # where Linux shares the cores out by session, it is the session that counts
        Path("/proc/self/autogroup").write_text(str(niceness))
