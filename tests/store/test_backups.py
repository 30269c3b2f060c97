import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from typer.testing import CliRunner

from mojlib.cli import app
from mojlib.contest.storage.backups import back_up_if_due
from mojlib.contest.storage.restoring import restore
from tests.table import Table, refusal_of


def test_a_restore_elsewhere_is_whole_and_says_what_is_missing(table, tmp_path):
    (disk := tmp_path / "it's a disk").mkdir()
    table.admin.configure(backup_folder=str(disk))
    table.vote(kept := table.run("WA"), j1="WA", j2="WA")
    _, second = table.admin.back_up()
    table.run()
    table.contest.close()
    shutil.rmtree(table.folder)

    said = (
        CliRunner()
        .invoke(app, ["restore", second.path, str(tmp_path / "again")], catch_exceptions=False)
        .stdout
    )
    assert "is missing" in said
    again = Table(tmp_path / "again")
    with again.contest:
        assert [(run.id, run.verdict) for run in again.t1.submissions()] == [(kept, "WA")]
        assert "input()" in again.j1.evidence(kept).source
        assert again.t1.statement("A").samples
        again.vote(fresh := again.run(team="t2"), j1="AC", j2="AC")
        assert fresh > kept


def test_backups_are_consistent_while_others_write(table, tmp_path):
    with ThreadPoolExecutor(1) as thread:
        writing = thread.submit(lambda: [table.submit() for _ in range(40)])
        made = [table.admin.back_up()[0] for _ in range(2)]
        writing.result()
    for number, backup in enumerate(made):
        restore(Path(backup.path), tmp_path / str(number))
        again = Table(tmp_path / str(number))
        with again.contest:
            assert len(again.rows("FROM submissions")) == len(again.rows("FROM judgings"))
            assert all(again.t1.source_file(run.id) for run in again.t1.submissions())


def test_automatic_backups_follow_changes(table):
    counts = []
    for seconds, change in [(0, True), (100, True), (250, False), (400, False)]:
        table.wait(1)
        if change:
            table.submit()
        table.wait(seconds)
        back_up_if_due(table.contest)
        counts.append(len(table.admin.backups()))
    assert counts == [1, 1, 2, 2]


def test_refusals(table, tmp_path):
    [backup] = table.admin.back_up()
    assert refusal_of(restore, Path(backup.path), table.folder) == "not_empty"
    assert refusal_of(restore, tmp_path, tmp_path / "new") == "no_backup"
    assert refusal_of(table.admin.back_up, to=str(tmp_path / "unplugged")) == "backup_failed"
