"""Settling thousands of runs in one transaction, at the cost of a few statements and not of five for each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Any

from duckdb import DuckDBPyConnection
from pydantic_core import to_json

from mojlib.contest.engine.context import Tx
from mojlib.store.index import Groups
from mojlib.store.transaction import S, Values

DEFERRED = ("submissions", "reviews", "releases", "draws", "events")
CELLS = """(SELECT unnest(from_json(?, '[["VARCHAR"]]')) AS cells)"""

Row = dict[str, object]


@contextmanager
def in_bulk(tx: Tx) -> Iterator[Tx]:
    """The same transaction, but inserts and updates of DEFERRED tables wait for the end, or for a query of theirs.

    So such an `insert` returns no id. One bulk within another is the same one, or it would miss what waits there.
    """
    yield (bulk := tx if isinstance(tx, _Bulk) else _Bulk(tx))
    bulk.write(DEFERRED)


class _Bulk(Tx):
    def __init__(self, tx: Tx) -> None:
        super().__init__(tx, tx.contest, tx.user)
        self._tx, self.now = tx, tx.now
        self._inserts: defaultdict[str, list[Row]] = defaultdict(list)
        self._updates: defaultdict[str, dict[object, Row]] = defaultdict(dict)

    def insert(self, table: str, /, **row: object) -> Any:
        if table not in DEFERRED:
            return super().insert(table, **row)
        self._inserts[table].append(row)
        return None

    def update(self, table: str, key: object, /, **changes: object) -> None:
        if table in DEFERRED:
            self._updates[table].setdefault(key, {}).update(changes)
        else:
            super().update(table, key, **changes)

    def run(self, query: str, *values: object) -> DuckDBPyConnection:
        self.write(self.transaction.memory.schema.statement(query).tables)
        return super().run(query, *values)

    def tuples(self, query: str, *values: object) -> Sequence[tuple[Any, ...]]:
        self.write(self.transaction.memory.schema.statement(query).tables)
        return super().tuples(query, *values)

    def rows_as(self, kind: type[S], query: str, *values: object) -> list[S]:
        self.write(self.transaction.memory.schema.statement(query).tables)
        return super().rows_as(kind, query, *values)

    def groups(self, table: str, column: str, values: Values) -> Groups[Any]:
        self.write([table])
        return super().groups(table, column, values)

    def write(self, tables: Iterable[str]) -> None:
        for table in tables:
            for names, rows in groupby(self._inserts.pop(table, []), key=list):
                cells = ", ".join(f"cells[{place + 1}]" for place in range(len(names)))
                self._run(
                    f"INSERT INTO {table} ({', '.join(names)}) SELECT {cells} FROM {CELLS}",
                    [[*row.values()] for row in rows],
                )
            by_columns = defaultdict(list)
            for key, changes in self._updates.pop(table, {}).items():
                by_columns[tuple(changes)].append([key, *changes.values()])
            for columns, changed in by_columns.items():
                assignments = ", ".join(f"{name} = cells[{place}]" for place, name in enumerate(columns, 2))
                self._run(
                    f"UPDATE {table} SET {assignments} FROM {CELLS} WHERE id = cells[1]::INTEGER", changed
                )

    def _run(self, statement: str, rows: list[list[object]]) -> None:
        """As one JSON text, which DuckDB takes far faster than lists of Python's values."""
        self._tx.run(statement, to_json(rows).decode())
