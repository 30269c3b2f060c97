"""The database: one writer at a time, any number of readers, and numbered migrations."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from mojlib.record import Record
from mojlib.rules.refusal import Refused

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
VIEWS = Path(__file__).with_name("views.sql")
CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "threads": 1,  # the queries are small, and the cores belong to the graders
}


class Sql:
    """One transaction. Values always travel as parameters; table and column names come from our code."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection

    def run(self, query: str, *values: object) -> duckdb.DuckDBPyConnection:
        return self.connection.execute(query, values)

    def rows(self, query: str, *values: object) -> list[Record]:
        cursor = self.run(query, *values)
        names = [column[0] for column in cursor.description]
        return [Record(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def row(self, query: str, *values: object) -> Record | None:
        return next(iter(self.rows(query, *values)), None)

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.run(query, *values).fetchall()]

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
    def __init__(self, path: Path) -> None:
        self._connection = duckdb.connect(path, config=CONFIG)
        self._writer = threading.Lock()  # DuckDB alone would let two transactions pass the same check
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[Sql]:
        """A consistent snapshot, which never waits for the writer."""
        with self._connection.cursor() as cursor:
            cursor.execute("BEGIN TRANSACTION READ ONLY")
            yield Sql(cursor)

    @contextmanager
    def writing(self) -> Iterator[Sql]:
        """On disk when the block ends; undone if it raises.

        Never swallow a database error inside it: DuckDB would then discard the transaction in silence.
        """
        with self._writer, self._connection.cursor() as cursor:
            cursor.begin()
            yield Sql(cursor)
            cursor.commit()

    def close(self) -> None:
        with self._writer:
            self._connection.close()

    def _migrate(self) -> None:
        with self.writing() as sql:
            sql.run("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)")
            applied = set(sql.column("SELECT name FROM migrations"))
        if applied - {migration.stem for migration in MIGRATIONS}:
            raise Refused("newer_format", "A newer mojlib has used this contest. Upgrade mojlib to open it.")
        for migration in MIGRATIONS:
            if migration.stem not in applied:
                with self.writing() as sql:
                    sql.run(migration.read_text("utf-8"))
                    sql.insert("migrations", name=migration.stem)
        with self.writing() as sql:
            sql.run(VIEWS.read_text("utf-8"))
