"""The database: one writer at a time, any number of readers, and numbered migrations."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import duckdb

from mojlib.rules.refusal import Refused
from mojlib.store.layout import BACKUPS
from mojlib.store.runs import RUN_VIEWS
from mojlib.store.statements import Schema
from mojlib.store.transaction import Memory, Sql, Transaction

T = TypeVar("T")
MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
VIEWS = Path(__file__).with_name("views.sql")
CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "storage_compatibility_version": "v2.0.0",  # that of the oldest DuckDB that mojlib runs on
    "threads": 1,  # the queries are small, and the cores belong to the graders
}
BACKUP_STORAGE = "v1.0.0"  # so that any DuckDB since can read a backup
DAMAGE = (
    "Corrupt",
    "not a valid DuckDB",
    "Could not read enough bytes",
    "Could not read all bytes",
    "replaying WAL",
)


@contextmanager
def _naming_damage(path: Path) -> Iterator[None]:
    """DuckDB gives a damaged file and a full disk the same type of error, so its words must tell."""
    try:
        yield
    except duckdb.Error as error:
        says_damage = any(each in str(error) for each in DAMAGE)
        if not (says_damage or isinstance(error, duckdb.SerializationException)):
            raise
        raise Refused(
            "damaged_database",
            "The database is damaged: {error}. Bring back a backup: mojlib restore {backups} NEW",
            error=str(error).partition("\n")[0],
            backups=path.with_name(BACKUPS),
        ) from None


def check_place(path: Path) -> None:
    """DuckDB takes all after a `?` for a URL's query, and so puts its log elsewhere. It sees through links."""
    if "?" in str(path.resolve()):
        raise Refused(
            "bad_folder",
            "The database cannot live under a name with “?” in it: {path}. Rename that folder, or choose another.",
            path=path.resolve(),
        )


class _Overtaken(BaseException):
    """A commit came between a reader's answers from memory and its first query."""


class Database:
    def __init__(
        self, path: Path, before_migrating: Callable[["Database"], object] = lambda database: None
    ) -> None:
        check_place(path)
        self._path = path
        with _naming_damage(path):
            self._connection = duckdb.connect(path, config=CONFIG)
        self._writer = threading.Lock()  # DuckDB alone would let two transactions pass the same check
        self._upkeep = threading.RLock()
        self._memory = Memory()
        self.changes = self._memory.changes
        self._begun = self._finished = 0  # the numbers of the latest commits
        self._closed = False
        try:
            self._migrate(before_migrating)
        except BaseException:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[Sql]:
        """A consistent snapshot, which never waits for the writer."""
        as_of = self.changes.latest, self._finished
        with self._snapshot() as cursor:
            yield Sql(Transaction(lambda: cursor, self._memory, *as_of))

    def read(self, work: Callable[[Sql], T]) -> T:
        """Like `reading`, but takes the snapshot only if memory lacks an answer. `work` may be run twice."""
        as_of = self.changes.latest, self._finished
        with suppress(_Overtaken), ExitStack() as resources:

            @cache
            def late_snapshot() -> duckdb.DuckDBPyConnection:
                cursor = resources.enter_context(self._snapshot())
                if self._begun != as_of[1]:
                    raise _Overtaken
                return cursor

            return work(Sql(Transaction(late_snapshot, self._memory, *as_of)))
        with self.reading() as sql:
            return work(sql)

    @contextmanager
    def _snapshot(self) -> Iterator[duckdb.DuckDBPyConnection]:
        with self._cursor() as cursor:
            yield cursor.execute("BEGIN TRANSACTION READ ONLY; FROM migrations LIMIT 0")  # a query fixes it

    @contextmanager
    def writing(self) -> Iterator[Sql]:
        """On disk when the block ends; undone if it raises.

        Never swallow a database error inside it: DuckDB would then discard the transaction in silence.
        """
        with self._writer, self._cursor() as cursor:
            cursor.begin()
            transaction = Transaction(lambda: cursor, self._memory, self.changes.latest, self._finished)
            yield Sql(transaction)
            self._begun += 1
            try:  # memory is told first, so that no reader who sees the commit is given older rows
                self.changes.committing = transaction.touched
                self._memory.indexes.committing(self._begun, transaction.written)
                cursor.commit()
            except BaseException:
                self._memory.indexes.committing(self._begun, dict.fromkeys(transaction.written))
                raise
            finally:
                self._finished = self._begun
                self.changes.touch(*transaction.touched)
                self.changes.committing = frozenset()

    @contextmanager
    def _cursor(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """A disk that fills during a checkpoint spoils the connection, though not the file."""
        connection = self._connection
        try:
            with _naming_damage(self._path), connection.cursor() as cursor:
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
            cursor.execute(f"ATTACH '{target}' AS backup (STORAGE_VERSION '{BACKUP_STORAGE}')")
            try:
                cursor.execute(f'COPY FROM DATABASE "{self._path.stem}" TO backup')
            finally:
                cursor.execute("DETACH backup")

    def verify(self) -> None:
        """Reads every row, since reading a block checks its sum."""
        with self._cursor() as cursor:
            for (table,) in cursor.execute(
                "SELECT table_name FROM duckdb_tables() WHERE database_name = current_database()"
            ).fetchall():
                cursor.execute(f"SELECT sum(hash(COLUMNS(*))) FROM {table}").fetchall()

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
            sql.run(RUN_VIEWS)
            sql.run(VIEWS.read_text("utf-8"))
            columns = sql.tuples(
                "SELECT table_name, list(column_name) FROM duckdb_columns() "
                "WHERE table_oid IN (SELECT table_oid FROM duckdb_tables()) GROUP BY ALL"
            )
            views = dict(sql.tuples("SELECT view_name, sql FROM duckdb_views() WHERE NOT internal"))
        self._memory.schema = Schema(dict(columns), views)
