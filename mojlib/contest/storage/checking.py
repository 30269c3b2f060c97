"""Checking a contest, or its backups, against their hashes."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from mojlib.contest.engine.context import Caller
from mojlib.contest.engine.operations import command
from mojlib.grading.problem import Problem
from mojlib.record import Struct
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS
from mojlib.store.backups import Backup, backups_in
from mojlib.store.database import Database
from mojlib.store.files import DIGEST, DamagedFile, Files, paths_in
from mojlib.store.layout import DATABASE, FILES
from mojlib.store.transaction import Sql

DIGEST_COLUMNS = """
    SELECT table_name, column_name FROM duckdb_columns() JOIN duckdb_tables() USING (table_oid, table_name)
    WHERE column_name LIKE '%digest' AND column_name != 'output_digest'
"""  # By this convention a new table's files are checked too.
PACKAGE_COLUMNS = ("package_digest", "imported_digest", "official_digest")


class Damage(Struct):
    path: Path
    use: str


def needed_files(sql: Sql, files: Files) -> dict[str, str]:
    """Each digest that the database leads to, with a few words on what it is."""
    needed: dict[str, str] = {}
    packages: set[str] = set()
    for table, column in sql.run(DIGEST_COLUMNS).fetchall():
        digests = sql.column(f"SELECT DISTINCT {column} FROM {table} WHERE {column} != ''")
        needed |= dict.fromkeys(digests, f"{table}.{column}")
        packages.update(digests if column in PACKAGE_COLUMNS else ())
    for text in sql.column("SELECT request || downloads FROM batches"):
        needed |= dict.fromkeys(re.findall(f'"({DIGEST.pattern})"', text), "batches")
    for digest in packages:
        with suppress(DamagedFile):
            problem = files.read_model(Problem, digest)
            needed |= {path.name: problem.name for path in paths_in(problem)}
            needed |= {
                path.name: f"{problem.name}/{test.name}" for test in problem.tests for path in paths_in(test)
            }
    return needed


def damaged_files(database: Database, files: Files) -> list[Damage]:
    with database.reading() as sql:
        needed = needed_files(sql, files)
    return [
        Damage(path=files.root / digest, use=use)
        for digest, use in sorted(needed.items())
        if not files.has(digest)
    ]


@command(ADMINS, slow=True)
def check_storage(caller: Caller) -> list[Damage]:
    """Read the database and every file that it needs. Returns those that are missing or damaged."""
    caller.contest.database.verify()
    caller.contest.files.forget_checks()
    return damaged_files(caller.contest.database, caller.contest.files)


def find_backups(source: Path) -> list[Backup]:
    """Oldest first. `source` is a backup's file, or the folder of a contest's backups, or the one above that."""
    if not source.is_dir():
        found = [each for each in backups_in(source.parent) if each.path == source]
    else:
        found = backups_in(source) or _of_the_one_contest_in(source)
    if not found:
        raise Refused(
            "no_backup", "{path} is no backup. Give a backup folder, or a file in one.", path=source
        )
    return found


def _of_the_one_contest_in(source: Path) -> list[Backup]:
    contests = []
    for folder in sorted(source.iterdir()):
        with suppress(OSError):  # such as a disk's lost+found
            if found := backups_in(folder):
                contests.append(found)
    if len(contests) > 1:
        raise Refused(
            "several_backups",
            "Several contests are backed up there. Choose one of these: {folders}",
            folders=", ".join(str(each[-1].path) for each in contests),
        )
    return contests[0] if contests else []


@contextmanager
def naming_damage(path: Path) -> Iterator[None]:
    """For work on a copy of the database at `path`."""
    try:
        yield
    except Refused as refusal:
        if refusal.code != "damaged_database":
            raise
        raise Refused(
            "damaged_backup",
            "{path} cannot be read back: {error}. Name an earlier backup.",
            path=path,
            error=refusal.values["error"],
        ) from None


def check_backups(source: Path) -> tuple[list[Refused], list[Damage]]:
    """The databases that cannot be read, and the files that the others lack. It writes nothing there."""
    backups = find_backups(source)
    files = Files(backups[0].path.with_name(FILES), create=False)
    unreadable = []
    damaged: dict[Path, Damage] = {}
    for backup in backups:
        try:
            with (
                tempfile.TemporaryDirectory() as scratch,
                naming_damage(backup.path),
                closing(Database(shutil.copyfile(backup.path, Path(scratch, DATABASE)))) as database,
            ):
                database.verify()
                damaged |= {each.path: each for each in damaged_files(database, files)}
        except Refused as refusal:
            unreadable.append(refusal)
    return unreadable, list(damaged.values())
