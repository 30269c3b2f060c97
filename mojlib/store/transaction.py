"""Queries in one transaction, answered from memory where that is sure to give the same rows."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from duckdb import DuckDBPyConnection

from mojlib.record import Record
from mojlib.store.index import INDEXES, Change, Group, Indexes, Stored, changed, row_type
from mojlib.store.recall import Recall, Rows

MAX_FOLLOWED_CHANGES = 100  # to one table; past that, reading it again is quicker


@dataclass(frozen=True)
class Transaction:
    cursor: Callable[[], DuckDBPyConnection]
    recall: Recall
    indexes: Indexes
    as_of: int  # the last commit that it is sure to see
    written: dict[str, list[Change] | None] = field(default_factory=dict)

    def run(self, query: str, values: Sequence[object]) -> DuckDBPyConnection:
        self.written.update(dict.fromkeys(self.recall.tables_written(query)))
        return self.cursor().execute(query, values)

    def fetch(self, query: str, values: Sequence[object]) -> Rows:
        recall = self.recall
        if recall.tables_written(query) or not recall.tables_read(query).isdisjoint(self.written):
            return _rows(self.run(query, values))
        if (rows := recall.get(query, values, self.as_of)) is None:
            recall.keep(query, values, self.as_of, rows := _rows(self.run(query, values)))
        return rows

    def find(self, table: str, column: str, values: Collection[Any]) -> dict[Any, Group]:
        index, own = self.indexes.of(table, column), self.written.get(table, [])
        if own is None:
            return self._read_groups(table, column, values)
        found = index.get(values, self.as_of)
        if column == "id":
            found |= {new.id: () for _old, new in own if new.id in values}
        if missing := [value for value in values if value not in found]:
            found |= (groups := self._read_groups(table, column, missing))
            if not own:
                index.keep(groups, self.as_of)
        return {value: changed(group, column, value, own) for value, group in found.items()} if own else found

    def _read_groups(self, table: str, column: str, values: Collection[Any]) -> dict[Any, Group]:
        groups: dict[Any, list[Stored]] = {value: [] for value in values}
        if len(groups) == 1:
            query, given = f"SELECT * FROM {table} WHERE {column} IS NOT DISTINCT FROM ?", [*groups]
        else:
            query, given = f"SELECT * FROM {table} WHERE {column} IN ?", [[*groups]]
        names, rows = _rows(self.cursor().execute(query, given))
        stored, place = row_type(*names), names.index(column)
        for row in sorted(rows):
            groups[row[place]].append(stored._make(row))
        return {value: tuple(group) for value, group in groups.items()}

    def insert(self, table: str, row: dict[str, object]) -> Stored:
        query = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))}) RETURNING *"
        followed = self._followed(table)
        names, [values] = _rows(self.cursor().execute(query, [*row.values()]))
        if followed is not None:
            followed.append(Change(None, row_type(*names)._make(values)))
        return values

    def update(self, table: str, column: str, key: object, changes: dict[str, object]) -> None:
        followed = self._followed(table)
        found = () if followed is None else self.find(table, column, [key])[key]
        assignments = ", ".join(f"{name} = ?" for name in changes)
        self.cursor().execute(
            f"UPDATE {table} SET {assignments} WHERE {column} = ?", [*changes.values(), key]
        )
        if followed is not None:
            followed.extend(Change(old, old._replace(**changes)) for old in found)

    def _followed(self, table: str) -> list[Change] | None:
        """Notes that the table is written. Where its changes are followed row by row, this is their list."""
        changes = self.written.setdefault(table, [])
        if table not in INDEXES or len(changes or ()) >= MAX_FOLLOWED_CHANGES:
            self.written[table] = None
        return self.written[table]


def _rows(cursor: DuckDBPyConnection) -> Rows:
    return [column[0] for column in cursor.description], cursor.fetchall()


class Sql:
    """Values travel as parameters; table and column names come from our code."""

    def __init__(self, transaction: Transaction) -> None:
        self.transaction = transaction

    def run(self, query: str, *values: object) -> DuckDBPyConnection:
        return self.transaction.run(query, values)

    def tuples(self, query: str, *values: object) -> Sequence[tuple[Any, ...]]:
        return self.transaction.fetch(query, values)[1]

    def rows(self, query: str, *values: object) -> list[Record]:
        names, rows = self.transaction.fetch(query, values)
        return [Record(zip(names, row, strict=True)) for row in rows]

    def row(self, query: str, *values: object) -> Record | None:
        return next(iter(self.rows(query, *values)), None)

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.tuples(query, *values)]

    def value(self, query: str, *values: object) -> Any:
        return next(iter(self.column(query, *values)), None)

    def find(self, table: str, /, **wanted: object) -> Group:
        """`find("votes", review_id=7)`: rows by one of the columns in `INDEXES`, usually with no query."""
        [(column, value)] = wanted.items()
        return self.find_each(table, **{column: [value]})[value]

    def find_each(self, table: str, /, **wanted: Collection[object]) -> dict[Any, Group]:
        """`find` for many values, with one query at most."""
        [(column, values)] = wanted.items()
        return self.transaction.find(table, column, values) if values else {}

    def insert(self, table: str, /, **row: object) -> Any:
        """Returns the new row's first column, which is its key."""
        return self.transaction.insert(table, row)[0]

    def update(self, table: str, key: object, /, **changes: object) -> None:
        """`key` is the row's id, or an account's login."""
        self.transaction.update(table, "login" if table == "accounts" else "id", key, changes)
