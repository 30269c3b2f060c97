"""Small query results, kept until a table that they were read from is written.

DuckDB spends 1 to 4 ms planning even a tiny query, and most of ours (settings, the round, the open items)
give the same rows hundreds of times in a row. Our queries depend on their tables and parameters alone.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

Rows = tuple[list[str], list[tuple[Any, ...]]]  # column names, and rows
Versions = Mapping[str, int | None]  # by table; None while a commit is under way

KEPT_RESULTS = 1000
KEPT_ROWS = 1500
WRITE = re.compile(r"\s*(?:INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM)\s+(\w+)\s[^;]*$", re.IGNORECASE)
READ = re.compile(r"\s*(?:SELECT|WITH)\b(?![\s\S]*\b(?:INSERT|UPDATE|DELETE|nextval)\b)", re.IGNORECASE)


class Recall:
    def __init__(self, tables: Iterable[str] = (), views: Mapping[str, str] = {}) -> None:
        self.versions: Versions = dict.fromkeys(tables, 0)  # replaced, never changed
        self._views = views
        self._commits = 0
        self._kept: dict[tuple[str, str], tuple[list[int | None], Rows]] = {}
        self.tables_read = lru_cache(maxsize=KEPT_RESULTS)(self._tables_named)

    def _tables_named(self, query: str) -> tuple[str, ...]:
        words = set(re.findall(r"\w+", query.lower()))
        views: set[str] = set()
        while more := (words & self._views.keys()) - views:
            views |= more
            words.update(*(re.findall(r"\w+", self._views[view].lower()) for view in more))
        return tuple(sorted(words & self.versions.keys()))

    def tables_written(self, statement: str) -> Iterable[str]:
        """All of them, where it cannot tell."""
        if READ.match(statement):
            return ()
        written = WRITE.match(statement)
        return [written[1].lower()] if written else self.versions

    def committing(self, tables: Iterable[str]) -> None:
        self.versions = {**self.versions, **dict.fromkeys(tables)}

    def committed(self) -> None:
        self._commits += 1
        self.versions = {table: self._commits if at is None else at for table, at in self.versions.items()}

    def get(self, key: tuple[str, str], stamp: list[int | None]) -> Rows | None:
        kept = self._kept.get(key)
        return kept[1] if kept and kept[0] == stamp else None

    def keep(self, key: tuple[str, str], stamp: list[int | None], rows: Rows) -> None:
        if len(self._kept) >= KEPT_RESULTS:
            self._kept = {}
        if stamp and None not in stamp and len(rows[1]) <= KEPT_ROWS:
            self._kept[key] = stamp, rows
