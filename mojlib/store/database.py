"""The database: one writer at a time, any number of readers, and numbered migrations."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb

from mojlib.record import Record
from mojlib.rules.refusal import Refused
from mojlib.store.recall import Recall, Rows, Versions

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
VIEWS = Path(__file__).with_name("views.sql")
CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "threads": 1,  # the queries are small, and the cores belong to the graders
}


@dataclass(frozen=True)
class Transaction:
    cursor: duckdb.DuckDBPyConnection
    recall: Recall
    versions: Versions  # of the tables in its snapshot
    written: set[str] = field(default_factory=set)

    def run(self, query: str, values: tuple[object, ...]) -> duckdb.DuckDBPyConnection:
        self.written.update(self.recall.tables_written(query))
        return self.cursor.execute(query, values)

    def fetch(self, query: str, values: tuple[object, ...]) -> Rows:
        self.written.update(self.recall.tables_written(query))
        key = query, repr(values)
        stamp = [
            None if each in self.written else self.versions[each] for each in self.recall.tables_read(query)
        ]
        if (rows := self.recall.get(key, stamp)) is None:
            self.cursor.execute(query, values)
            rows = [column[0] for column in self.cursor.description], self.cursor.fetchall()
            self.recall.keep(key, stamp, rows)
        return rows


class Sql:
    """Queries in one transaction. Values travel as parameters; table and column names come from our code."""

    def __init__(self, transaction: Transaction) -> None:
        self.transaction = transaction

    def run(self, query: str, *values: object) -> duckdb.DuckDBPyConnection:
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

    def insert(self, table: str, /, **row: object) -> Any:
        """Returns the new row's first column, which is its key."""
        marks = ", ".join("?" * len(row))
        return self.value(
            f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks}) RETURNING *", *row.values()
        )

    def update(self, table: str, key: object, /, **changes: object) -> None:
        """`key` is the row's id, or an account's login."""
        assignments = ", ".join(f"{column} = ?" for column in changes)
        key_column = "login" if table == "accounts" else "id"
        self.run(f"UPDATE {table} SET {assignments} WHERE {key_column} = ?", *changes.values(), key)


class Database:
    def __init__(
        self, path: Path, before_migrating: Callable[["Database"], object] = lambda database: None
    ) -> None:
        self._path = path
        self._connection = duckdb.connect(path, config=CONFIG)
        self._writer = threading.Lock()  # DuckDB alone would let two transactions pass the same check
        self._upkeep = threading.RLock()
        self._recall = Recall()
        self._closed = False
        try:
            self._migrate(before_migrating)
        except BaseException:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[Sql]:
        """A consistent snapshot, which never waits for the writer."""
        with self._cursor() as cursor:
            before = self._recall.versions
            cursor.execute(
                "BEGIN TRANSACTION READ ONLY; FROM migrations LIMIT 0"
            )  # a query fixes the snapshot
            after = self._recall.versions
            certain = {
                table: version if version == after[table] else None for table, version in before.items()
            }
            yield Sql(Transaction(cursor, self._recall, certain))

    @contextmanager
    def writing(self) -> Iterator[Sql]:
        """On disk when the block ends; undone if it raises.

        Never swallow a database error inside it: DuckDB would then discard the transaction in silence.
        """
        with self._writer, self._cursor() as cursor:
            cursor.begin()
            transaction = Transaction(cursor, self._recall, self._recall.versions)
            yield Sql(transaction)
            self._recall.committing(transaction.written)
            try:
                cursor.commit()
            finally:
                self._recall.committed()

    @contextmanager
    def _cursor(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """A disk that fills during a checkpoint spoils the connection, though not the file."""
        connection = self._connection
        try:
            with connection.cursor() as cursor:
                yield cursor
        except (duckdb.FatalException, duckdb.ConnectionException):
            with self._upkeep:
                if self._connection is connection and not self._closed:
                    connection.close()
                    self._connection = duckdb.connect(self._path, config=CONFIG)
            raise

    def copy_to(self, path: Path) -> None:
        """A consistent copy, made while others read and write. Copying the file itself would drop its lock."""
        with self._upkeep, self._cursor() as cursor:
            target = str(path).replace("'", "''")
            cursor.execute(f"ATTACH '{target}' AS backup")
            try:
                cursor.execute(f'COPY FROM DATABASE "{self._path.stem}" TO backup')
            finally:
                cursor.execute("DETACH backup")

    def close(self) -> None:
        with self._writer, self._upkeep:
            self._closed = True
            self._connection.close()

    def _migrate(self, before_migrating: Callable[["Database"], object]) -> None:
        with self.writing() as sql:
            sql.run("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)")
            applied = set(sql.column("SELECT name FROM migrations"))
        if applied - {migration.stem for migration in MIGRATIONS}:
            raise Refused("newer_format", "A newer mojlib has used this contest. Upgrade mojlib to open it.")
        due = [migration for migration in MIGRATIONS if migration.stem not in applied]
        if applied and due:
            before_migrating(self)
        with self.writing() as sql:
            for migration in due:
                sql.run(migration.read_text("utf-8"))
                sql.insert("migrations", name=migration.stem)
            sql.run(VIEWS.read_text("utf-8"))
            tables = sql.column("SELECT table_name FROM duckdb_tables()")
            views = dict(sql.tuples("SELECT view_name, sql FROM duckdb_views() WHERE NOT internal"))
        self._recall = Recall(tables, views)
