"""How far the contest had got, noted outside the database.

DuckDB takes a log that was cut short for one that a crash interrupted, and opens what is left without a word.
"""

import os
import struct
import threading
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mojlib.store.layout import ACKNOWLEDGED

FORMAT = struct.Struct("<QQ")


class HighWaterMark(NamedTuple):
    """The highest ids."""

    event: int = 0
    run: int = 0


def acknowledged_in(folder: Path) -> HighWaterMark:
    try:
        return HighWaterMark(*FORMAT.unpack((folder / ACKNOWLEDGED).read_bytes()))
    except (FileNotFoundError, struct.error):
        return HighWaterMark()


class Acknowledged:
    """It is written after each commit and never synced, so it may lag behind the database, but never leads."""

    def __init__(self, folder: Path) -> None:
        self.progress = acknowledged_in(folder)
        self._lock = threading.Lock()
        self._descriptor = os.open(folder / ACKNOWLEDGED, os.O_WRONLY | os.O_CREAT, 0o600)

    def note(self, progress: HighWaterMark) -> None:
        with self._lock, suppress(OSError):  # the commit stands
            self.progress = HighWaterMark(*map(max, self.progress, progress))
            os.pwrite(self._descriptor, FORMAT.pack(*self.progress), 0)

    def close(self) -> None:
        os.close(self._descriptor)
