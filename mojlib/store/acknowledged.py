"""How far the contest had got, noted outside the database.

DuckDB takes a log that was cut short for one that a crash interrupted, and opens what is left without a word.
"""

import os
import struct
import threading
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mojlib.store.changes import unknown_rows_topic
from mojlib.store.layout import ACKNOWLEDGED
from mojlib.store.transaction import Sql

FORMAT = struct.Struct("<QQ")
TABLES = ("events", "submissions")


class HighWaterMark(NamedTuple):
    """The highest ids."""

    event: int = 0
    run: int = 0


def stored_in(sql: Sql) -> HighWaterMark:
    return HighWaterMark(*(sql.value(f"SELECT max(id) FROM {table}") or 0 for table in TABLES))


def written_by(sql: Sql) -> HighWaterMark:
    """Ask before the commit. It takes no query where the transaction knows the rows that it touched."""
    touched = sql.transaction.touched
    if not touched.isdisjoint(map(unknown_rows_topic, TABLES)):
        return stored_in(sql)
    rows = [topic for topic in touched if isinstance(topic, tuple) and topic[1:2] == ("id",)]
    return HighWaterMark(*(max((row[2] for row in rows if row[0] == table), default=0) for table in TABLES))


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
