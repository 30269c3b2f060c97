import random
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest

from mojlib.store import database, transaction
from mojlib.store.backups import backups_in
from mojlib.store.database import Database
from tests.table import refusal_of

COUNT = "SELECT count(*) FROM extra_time"


@pytest.fixture
def db(tmp_path):
    db = Database(tmp_path / "contest.duckdb")
    yield db
    db.close()


def add_row(sql):
    sql.insert("extra_time", round_id=1, login="x", seconds=1)


def test_a_failed_transaction_leaves_nothing_even_in_what_is_cached(db):
    with pytest.raises(duckdb.Error), db.writing() as sql:  # noqa: PT012
        add_row(sql)
        assert sql.value(COUNT) == 1
        sql.run("SELECT nonsense")
    with db.reading() as sql:
        assert sql.value(COUNT) == 0


def test_a_query_is_optimised_though_a_write_before_it_was_not(db):
    setting = "SELECT current_setting('enable_optimizer')"
    with db.writing() as sql:
        add_row(sql)
        assert sql.transaction.cursor().execute(setting).fetchall() == [(False,)]
        assert db.read(lambda reader: reader.value(setting)) is True
        assert sql.value(setting) is True


def test_a_reader_keeps_its_snapshot(db):
    with db.reading() as early:
        with db.writing() as sql:
            add_row(sql)
        with db.reading() as late:
            assert (late.value(COUNT), early.value(COUNT), late.value(COUNT)) == (1, 0, 1)


def test_what_is_cached_is_what_the_database_would_say(db):
    def work(seed):
        chance = random.Random(seed)
        for _ in range(60):
            with (db.writing if (writes := chance.random() < 0.3) else db.reading)() as sql:
                cached = sql.value(COUNT)
                assert [(cached,)] == sql.run(COUNT).fetchall()
                if writes:
                    add_row(sql)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, range(4)))


def test_a_new_migration_runs_after_a_backup_and_older_code_then_refuses(table, tmp_path, monkeypatch):
    run = table.run()
    (migration := tmp_path / "9999_later.sql").write_text(
        "ALTER TABLE submissions ADD COLUMN note TEXT DEFAULT 'new'"
    )
    with monkeypatch.context() as later:
        later.setattr(database, "MIGRATIONS", [*database.MIGRATIONS, migration])
        table.restart()
    assert table.rows("SELECT id, note FROM submissions") == [{"id": run, "note": "new"}]
    assert [backup.reason for backup in backups_in(table.folder / "backups")] == ["migration"]
    assert refusal_of(table.restart) == "newer_format"


def test_what_is_cached_has_a_limit_in_all(db):
    with db.writing() as sql:
        sql.run("INSERT INTO extra_time SELECT range, 'x', 1 FROM range(?)", transaction.KEPT_ROWS)
    with db.reading() as sql:
        for page in range(100):
            sql.tuples("SELECT * FROM extra_time WHERE seconds > ?", -page)
        kept = sum(len(each.value[1]) for each in sql.transaction.memory.queries._entries.values())
    assert 0 < kept <= transaction.KEPT_ROWS_IN_ALL
