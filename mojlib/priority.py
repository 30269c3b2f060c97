"""Leaving the cores to the daemon whenever it wants them."""

import os
from contextlib import suppress
from pathlib import Path

NICENESS = 10  # a tenth of the daemon's share. A run is not charged for the time that it waits for a core


def yield_to_the_daemon() -> None:
    """For a process that leads a session of its own. The threads and children that it starts from now on follow."""
    niceness = os.nice(NICENESS)
    with suppress(OSError):  # where Linux shares the cores out by session, it is the session that counts
        Path("/proc/self/autogroup").write_text(str(niceness))
