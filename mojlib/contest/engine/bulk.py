"""Writing thousands of rows in one transaction, at the cost of a few statements."""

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

DEFERRED = ("submissions", "judgings", "reviews", "releases", "draws", "events", "persons", "line_ups")
CELLS = """(SELECT unnest(from_json(?, '[["VARCHAR"]]')) AS cells)"""

LISTED = "SELECT unnest(?::JSON::INTEGER[])"  # of what is `listed`
Row = dict[str, object]
Ids = tuple[int, ...]


def listed(ids: Iterable[int]) -> str:
    """DuckDB takes this far faster than a long list."""
    return to_json(list(ids)).decode()


@contextmanager
def in_bulk(tx: Tx) -> Iterator[Tx]:
    """The same transaction, but inserts and updates of DEFERRED tables wait for the end, or for a query of theirs.

    So such an `insert` returns no id. One bulk within another is the same one, or it would miss what waits there.
    Wherever a write takes an id, it here takes `Ids` too, and is then made for each of them.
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
            for columns, rows in groupby(self._inserts.pop(table, []), key=_columns):
                self._run(f"INSERT INTO {table} BY NAME {_selection(columns)}", rows)
            updates = ({"id": key, **changes} for key, changes in self._updates.pop(table, {}).items())
            for columns, rows in groupby(sorted(updates, key=_columns), key=_columns):
                assignments = ", ".join(f"{name} = new.{name}" for name, _is_many in columns[1:])
                changed = f"FROM ({_selection(columns)}) new WHERE {table}.id = new.id::INTEGER"
                self._run(f"UPDATE {table} SET {assignments} {changed}", rows)

    def _run(self, statement: str, rows: Iterable[Row]) -> None:
        """As one JSON text, which DuckDB takes far faster than lists of Python's values."""
        self._tx.run(statement, to_json([[*row.values()] for row in rows]).decode())


def _columns(row: Row) -> list[tuple[str, bool]]:
    """Each one's name, and whether it holds `Ids`."""
    return [(name, isinstance(value, tuple)) for name, value in row.items()]


def _selection(columns: list[tuple[str, bool]]) -> str:
    cells = (
        f"unnest(cells[{place}]::INTEGER[]) AS {name}" if is_many else f"cells[{place}] AS {name}"
        for place, (name, is_many) in enumerate(columns, 1)
    )
    return f"SELECT {', '.join(cells)} FROM {CELLS}"
