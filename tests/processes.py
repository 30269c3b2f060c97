"""For tests of what outlives what."""

import time
from pathlib import Path


def _living():
    """Each process that is no zombie, with its parent."""
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, parent = path.read_text().rpartition(")")[2].split()[:2]
        except (OSError, ValueError):
            continue
        if state != "Z":
            yield int(path.parent.name), int(parent)


def descendants(pid):
    parents, found = dict(_living()), {pid}
    while more := {child for child, parent in parents.items() if parent in found} - found:
        found |= more
    return found - {pid}


def wait_until_gone(pids, seconds=20):
    deadline = time.monotonic() + seconds
    while left := pids & dict(_living()).keys():
        assert time.monotonic() < deadline, f"still running: {left}"
        time.sleep(0.02)
