import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pytest
from click.testing import CliRunner

from mojlib.cli import app
from mojlib.contest.storage.backups import back_up_if_due
from mojlib.contest.storage.restoring import restore
from mojlib.store.backups import backups_in
from tests.daemon import Daemon
from tests.table import ADD, Table, refusal_of


def test_a_restore_elsewhere_is_whole_and_says_what_is_missing(table, tmp_path):
    (disk := tmp_path / "it's a disk?").mkdir()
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


def test_a_closing_is_backed_up_at_once(table, tmp_path):
    table.admin.end_round()
    table.admin.close_round()
    back_up_if_due(table.contest)
    assert [backup.reason for backup in table.admin.backups()] == ["closing", "promotion"]
    restore(table.folder / "backups", tmp_path / "again")
    with (again := Table(tmp_path / "again")).contest:
        assert again.admin.overview().round.state == "closed"


def test_the_latest_backup_is_restored_though_the_clock_went_back(table, tmp_path):
    table.admin.back_up()
    table.now -= 6 * 3600
    table.admin.configure(name="Later")
    [latest] = table.admin.back_up()
    assert restore(table.folder / "backups", tmp_path / "again").path == Path(latest.path)


@pytest.mark.parametrize("stopper", [signal.SIGTERM, signal.SIGHUP], ids=["stopped", "terminal closed"])
def test_a_clean_stop_backs_up(table, tmp_path, stopper, request):
    inherited = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests themselves may run under nohup
    request.addfinalizer(lambda: signal.signal(signal.SIGHUP, inherited))
    (stick := tmp_path / "stick").mkdir()
    table.admin.back_up(backup_folder=str(stick))
    table.contest.close()
    with Daemon(table.folder, graders=0) as daemon:
        team = daemon.connect("t1")
        runs = [team.submit("A", text=f"{ADD}# {number}", language="python") for number in range(5)]
        daemon.process.send_signal(stopper)
        daemon.process.wait(30)
    restore(stick, tmp_path / "again")
    with (again := Table(tmp_path / "again")).contest:
        assert sorted(run.id for run in again.t1.submissions()) == runs


def test_a_second_disk_that_is_pulled_out_fills_and_comes_back(table, tmp_path):
    table.contest.close()
    command = [sys.executable, "-m", "tests.store.pulled_disk", table.folder, tmp_path / "media" / "stick"]
    subprocess.run(
        ["unshare", "--map-root-user", "--mount", *command], check=True, cwd=Path(__file__).parents[2]
    )


@pytest.mark.parametrize(
    "place", ["~no-such-user/backups", "x" * 900, "absent"], ids=["home", "long", "absent"]
)
def test_a_folder_that_is_not_there_is_not_saved(table, place):
    assert refusal_of(table.admin.configure, backup_folder=place) == "backup_failed"
    assert refusal_of(table.admin.back_up, backup_folder=place) == "backup_failed"
    assert table.admin.settings().backup_folder == ""


def test_a_copied_contest_stays_out_of_the_originals_backups(table, tmp_path):
    (stick := tmp_path / "stick").mkdir()
    _, made = table.admin.back_up(backup_folder=str(stick))
    table.contest.close()
    with (copy := Table(shutil.copytree(table.folder, tmp_path / "drill" / "camp"))).contest:
        assert refusal_of(copy.admin.back_up) == "backup_failed"
    assert len(backups_in(Path(made.path).parent)) == 1


def test_a_backup_is_in_a_format_that_older_duckdbs_read(table):
    with duckdb.connect(table.admin.back_up()[0].path, read_only=True) as backup:
        [(tags,)] = backup.execute("SELECT tags FROM duckdb_databases() WHERE NOT internal").fetchall()
    assert tags["storage_version"] == "v1.0.0+"


def test_refusals(table, tmp_path):
    [backup] = table.admin.back_up()
    assert refusal_of(restore, Path(backup.path), table.folder) == "not_empty"
    assert refusal_of(restore, tmp_path, tmp_path / "new") == "no_backup"
    assert refusal_of(table.admin.back_up, to=str(tmp_path / "unplugged")) == "backup_failed"
