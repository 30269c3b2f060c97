"""Small query results, kept until a table that they were read from is written.

DuckDB spends 0.5 to 4 ms planning even a tiny query, and most of ours (settings, the round, its problems)
give the same rows hundreds of times in a row. Our queries depend on their tables and parameters alone.
"""

import re
import threading
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

Rows = tuple[list[str], list[tuple[Any, ...]]]  # column names, and rows

KEPT_RESULTS = 1000
KEPT_ROWS = 1500  # of one result
KEPT_ROWS_IN_ALL = 50_000
WRITE = re.compile(r"\s*(?:INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM)\s+(\w+)\s[^;]*$", re.IGNORECASE)
READ = re.compile(r"\s*(?:SELECT|WITH)\b(?![\s\S]*\b(?:INSERT|UPDATE|DELETE|nextval)\b)", re.IGNORECASE)


class Recall:
    """Commits are numbered, and `as_of` is the last one that a transaction is sure to see."""

    def __init__(self, tables: Iterable[str] = (), views: Mapping[str, str] = {}) -> None:
        self._written_at = dict.fromkeys(tables, 0)
        self._views = views
        self._kept: dict[tuple[str, str], tuple[int, Rows]] = {}
        self._row_count = 0
        self._lock = threading.Lock()
        self.tables_read = lru_cache(maxsize=KEPT_RESULTS)(self._tables_read)
        self.tables_written = lru_cache(maxsize=KEPT_RESULTS)(self._tables_written)

    def _tables_read(self, query: str) -> frozenset[str]:
        words = set(re.findall(r"\w+", query.lower()))
        views: set[str] = set()
        while more := (words & self._views.keys()) - views:
            views |= more
            words.update(*(re.findall(r"\w+", self._views[view].lower()) for view in more))
        return frozenset(words & self._written_at.keys())

    def _tables_written(self, statement: str) -> tuple[str, ...]:
        """All of them, where it cannot tell."""
        if READ.match(statement):
            return ()
        written = WRITE.match(statement)
        return (written[1].lower(),) if written else tuple(self._written_at)

    def committing(self, number: int, tables: Iterable[str]) -> None:
        self._written_at |= dict.fromkeys(self._written_at.keys() & tables, number)

    def get(self, query: str, values: object, as_of: int) -> Rows | None:
        if (kept := self._kept.get((query, repr(values)))) is None:
            return None
        read_at, rows = kept
        last_write = max(self._written_at[table] for table in self.tables_read(query))
        return rows if last_write <= min(read_at, as_of) else None

    def keep(self, query: str, values: object, as_of: int, rows: Rows) -> None:
        if not self.tables_read(query) or len(rows[1]) > KEPT_ROWS:
            return
        key = query, repr(values)
        with self._lock:
            if len(self._kept) >= KEPT_RESULTS or self._row_count + len(rows[1]) > KEPT_ROWS_IN_ALL:
                self._kept, self._row_count = {}, 0
            if key in self._kept:
                _read_at, (_names, replaced) = self._kept[key]
                self._row_count -= len(replaced)
            self._kept[key] = as_of, rows
            self._row_count += len(rows[1])
