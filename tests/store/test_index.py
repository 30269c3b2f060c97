import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import duckdb
import pytest

from mojlib.store import index, transaction
from mojlib.store.database import Database
from tests.store.memory import audit, audit_memory

STATES = ["waiting", "open", "released"]


@pytest.fixture
def db(tmp_path):
    with closing(Database(tmp_path / "contest.duckdb")) as db:
        yield db
        audit_memory(db)


def add(sql, state="open"):
    return sql.insert("reviews", submission_id=1, judging_id=1, state=state)


def ids(sql, state="open"):
    return [review.id for review in sql.find("reviews", state=state)]


def no_query():
    raise AssertionError("it asked the database")


def test_a_group_follows_the_writer_with_no_further_query(db, monkeypatch):
    assert db.read(ids) == []
    with db.writing() as sql:
        first, second = add(sql, "waiting"), add(sql)
        assert ids(sql) == [second]
    with db.writing() as sql:
        sql.update("reviews", first, state="open")
        sql.update("reviews", second, reason="why")
    monkeypatch.setattr(db, "_snapshot", no_query)
    assert db.read(lambda sql: [(each.id, each.reason) for each in sql.find("reviews", state="open")]) == [
        (first, None),
        (second, "why"),
    ]


def test_a_slow_reading_is_kept_with_what_it_missed(db, monkeypatch):
    with db.reading() as early:
        with db.writing() as sql:
            added = add(sql)
        assert ids(early) == []
        assert ids(early) == []
    monkeypatch.setattr(db, "_snapshot", no_query)
    assert db.read(ids) == [added]


def test_a_reader_that_is_overtaken_starts_again(db):
    db.read(ids)
    seen = []

    def work(sql):
        seen.append(from_memory := ids(sql))
        if len(seen) == 1:
            with db.writing() as other:
                add(other)
        return from_memory, sql.column("SELECT id FROM reviews")

    assert (db.read(work), seen) == (([1], [1]), [[], [1]])


def test_a_commit_that_fails_leaves_nothing_in_memory(db):
    db.read(ids)
    with pytest.raises(duckdb.Error), db.writing() as sql:  # noqa: PT012
        add(sql)
        sql.transaction.cursor().close()
    assert db.read(ids) == []


@pytest.mark.parametrize("cramped", [False, True])
def test_memory_always_says_what_the_snapshot_would(db, monkeypatch, cramped):
    if cramped:
        monkeypatch.setattr(index, "KEPT_GROUPS", 4)
        monkeypatch.setattr(index, "KEPT_COMMITS", 1)
        monkeypatch.setattr(transaction, "MAX_FOLLOWED_CHANGES", 2)

    def compare(sql, state):
        assert ids(sql, state) == sql.column("SELECT id FROM reviews WHERE state = ? ORDER BY id", state)

    def write(sql, chance):
        for _ in range(chance.randint(1, 4)):
            what, state = chance.random(), chance.choice(STATES)
            if what < 0.3:
                add(sql, state)
            elif what < 0.95:
                sql.update("reviews", chance.randint(1, 20), state=state, opened_at=what)
            else:
                sql.run("UPDATE reviews SET state = ? WHERE id % 3 = 0", state)
            compare(sql, chance.choice(STATES))
        if chance.random() < 0.1:
            raise InterruptedError

    def work(seed):
        chance = random.Random(seed)
        for _ in range(50):
            if chance.random() < 0.4:
                with suppress(InterruptedError), db.writing() as sql:
                    write(sql, chance)
            else:
                db.read(lambda sql: compare(sql, chance.choice(STATES)))
        with db.reading() as sql:
            audit(sql)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, range(4)))
