"""What /proc says of a task, which may end at any moment."""

import os


def read(task: int, name: str) -> bytes:
    try:
        file = os.open(f"/proc/{task}/{name}", os.O_RDONLY)
    except OSError:  # it has just ended
        return b""
    try:
        return os.read(file, 4096)
    except OSError:
        return b""
    finally:
        os.close(file)


def number(status: bytes, label: bytes) -> int:
    """A field of /proc/PID/status. The task's name, which it chooses, is on a line before them all."""
    start = status.find(b"\n" + label)
    return 0 if start < 0 else int(status[start : start + 40].split()[1])


def size(status: bytes, label: bytes) -> int:
    """In bytes."""
    return number(status, label) << 10


def stat(task: int) -> list[bytes]:
    """The fields of /proc/PID/stat from the third, its state, on."""
    return read(task, "stat").rpartition(b")")[2].split()


def is_awake(task: int) -> bool:
    """It has a core, or waits for one, for the disk or for its tracer."""
    return stat(task)[:1] in ([b"R"], [b"D"], [b"t"])


def stack_start(task: int) -> int:
    return int(fields[25]) if (fields := stat(task)) else 0
