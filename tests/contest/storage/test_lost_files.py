"""Whichever stored file is lost, the contest goes on round it."""

from contextlib import closing

import pytest

from mojlib.contest.engine.context import Caller
from mojlib.contest.storage.checking import needed_files
from mojlib.remote.judges import FILE, RemoteJudge, save_judges
from tests.table import Table, make_contest, refusal_of, write_problem


def line_of(table, key):
    table.wait(5)
    return next(line for line in table.admin.readiness().lines if line.key == key)


def lose_package(table):
    [row] = table.rows("SELECT package_digest FROM problems WHERE letter = 'A'")
    table.contest.files.path(row.package_digest).unlink()
    table.restart()


def test_no_lost_file_takes_a_screen_with_it(table):
    table.admin.generate_document("time_limits")
    run, failed = table.run("WA"), table.submit("t2")
    for _attempt in range(3):
        table.grade(failed, "JE")
    screens = [
        ("t1", "team", "", "Submit"),
        ("t1", "team", "tab=problems", "Problem sum"),
        ("j1", "judge", f"tab=review&id={run}", "Python"),
        ("chief", "chief", "tab=conflicts", "Void this run"),
        ("admin", "admin", "tab=packages", "Problem add"),
        ("admin", "admin", "tab=documents", "Problem booklet"),
        ("admin", "admin", "tab=readiness", "Disk space"),
    ]
    with Caller(table.contest).reading() as tx:
        needed = needed_files(tx, tx.files)
    for digest, use in needed.items():
        content = table.contest.files.read(digest)
        table.contest.files.path(digest).unlink()
        table.contest.package.cache_clear()
        table.admin.configure(name=digest)  # so that every view is read again
        for who, page, route, text in screens:
            assert text in table.screen(getattr(table, who), page, route), (use, page, route)
        table.contest.files.put(content)


def test_a_problem_whose_package_is_lost_takes_runs_and_can_be_replaced(table, tmp_path):
    earlier = table.run("WA")
    lose_package(table)
    voided, waiting = table.submit(), table.submit()
    assert refusal_of(lambda: table.ticket(waiting).job) == "damaged_file"
    table.chief.void(voided)
    assert table.t1.submission(voided).verdict == "JE"
    assert "missing or damaged" in table.t1.statement("A").damage
    assert refusal_of(table.admin.generate_document, "booklet") == "damaged_file"

    (package := write_problem(tmp_path / "again")).joinpath("2.ans").write_text("43\n")
    table.admin.replace_package("A", package)
    table.grade(waiting)
    assert table.t1.statement("A").damage is None
    assert [(item.id, item.stale) for item in table.chief.queue()] == [(earlier, True), (waiting, False)]


@pytest.mark.parametrize(
    "content", [b"1 2\n", b"# Problem add\n\nAdd $a$ and $b$.\n"], ids=["sample", "text"]
)
def test_an_emptied_statement_or_sample_is_not_shown_as_empty(table, content):
    table.contest.files.path(table.contest.files.put(content)).write_bytes(b"")
    assert "missing or damaged" in table.screen(table.t1, "team", "tab=problems")


@pytest.fixture
def waiting(tmp_path):
    table = Table(make_contest(tmp_path / "waiting", start=None))
    with closing(table.contest):
        yield table


def test_a_damaged_test_is_a_no_go(waiting):
    assert line_of(waiting, "problems").status == "warn"
    waiting.contest.files.path(waiting.contest.files.put(b"42\n")).write_bytes(b"")
    line = line_of(waiting, "problems")
    assert (line.status, line.missing) == ("fail", ["A", "B"])


def test_a_remote_judge_that_a_restore_left_out_is_a_no_go(waiting):
    judge = RemoteJudge(
        name="far", kind="clics", url="http://127.0.0.1:1", contest="c", login="l", secret="s"
    )
    save_judges(waiting.folder, {"far": judge})
    waiting.admin.add_remote_problem("far", "hello", "Hello")
    assert line_of(waiting, "problems").status == "warn"
    (waiting.folder / FILE).unlink()
    assert line_of(waiting, "problems").status == "fail"
