import shutil
import stat
from pathlib import Path

import pytest

from mojlib import Refused
from mojlib.contest import Contest
from mojlib.contest.creation import create_contest
from mojlib.contest.storage.restoring import restore
from mojlib.store.acknowledged import acknowledged_in
from tests.table import Table, refusal_of


@pytest.fixture
def stick(table, tmp_path):
    (stick := tmp_path / "stick").mkdir()
    (stick / "photos").mkdir()
    (stick / "notes.txt").touch()
    table.admin.back_up(to=str(stick))
    return stick


def test_the_folder_that_was_backed_up_to_is_enough(stick, tmp_path):
    assert restore(stick, tmp_path / "again").path.parent.parent == stick
    assert stat.S_IMODE((tmp_path / "again").stat().st_mode) == 0o700
    assert sorted(path.name for path in (tmp_path / "again").iterdir()) == ["contest.duckdb", "files"]


def test_one_of_several_contests_is_never_guessed(stick, tmp_path):
    shutil.copytree(next(stick.glob("camp-*")), stick / "other")
    assert refusal_of(restore, stick, tmp_path / "again") == "several_backups"


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data[:20000].ljust(len(data))],
)
def test_a_damaged_backup_is_named_and_leaves_nothing(table, tmp_path, damage):
    path = Path(table.admin.back_up()[0].path)
    path.write_bytes(damage(path.read_bytes()))
    assert refusal_of(restore, path, tmp_path / "again") == "damaged_backup"
    assert [each.name for each in tmp_path.iterdir()] == ["camp"]


def test_a_drill_stays_off_the_real_backups_and_reuses_no_receipt(table, stick, tmp_path):
    _, real = table.admin.back_up(backup_folder=str(stick))
    receipt = table.submit()
    restored = restore(stick, tmp_path / "drill" / "camp")
    with (drill := Table(tmp_path / "drill" / "camp")).contest:
        assert drill.submit() == restored.next_run > receipt
        drill.admin.back_up()
        assert restore(stick, tmp_path / "again").path == Path(real.path)
        assert "no longer backs up" in drill.screen(drill.admin, "judge")
        _, own = drill.admin.back_up(backup_folder=str(stick))
        assert Path(own.path).parent != Path(real.path).parent
        assert drill.admin.backup_failures() == []


def test_a_log_cut_short_is_noticed_and_what_is_left_can_be_kept(table, tmp_path):
    table.restart()
    runs = [table.submit() for _ in range(10)]
    crashed = shutil.copytree(table.folder, tmp_path / "crashed")
    log = crashed / "contest.duckdb.wal"
    log.write_bytes(log.read_bytes()[: log.stat().st_size // 2])
    for _ in range(2):
        with pytest.raises(Refused, match=r"run \d of 10\. .* mojlib restore"):
            Contest(crashed)
    restore(crashed, tmp_path / "again")
    with (again := Table(tmp_path / "again")).contest:
        assert set() < {run.id for run in again.t1.submissions()} < set(runs)
        assert again.submit(team="t2") > runs[-1]


def test_every_commit_is_acknowledged_however_it_wrote_its_events(table):
    def is_acknowledged():
        return acknowledged_in(table.folder) == (table.rows("SELECT max(id) AS id FROM events")[0].id, run)

    run = table.run("WA")
    assert is_acknowledged()
    table.t1.ask("May a be 0?")  # as nobody
    assert is_acknowledged()
    rejudge = table.chief.rejudge()  # in one statement
    assert is_acknowledged()
    table.grade(run, "AC")
    table.chief.apply_rejudge(rejudge)  # in bulk
    assert is_acknowledged()


@pytest.mark.parametrize("kept", [0, 100, 5000, 20_000, 300_000])
@pytest.mark.parametrize("padded", [False, True])
def test_a_damaged_database_leads_to_restore(table, kept, padded):
    table.contest.close()
    data = (path := table.folder / "contest.duckdb").read_bytes()
    path.write_bytes(data[:kept].ljust(len(data) * padded))
    with pytest.raises(Refused, match=r"damaged.*mojlib restore"), Contest(table.folder) as contest:
        contest.database.verify()


@pytest.mark.parametrize("name", ["why?/camp", "camp?"])
def test_a_question_mark_in_the_path_is_refused(tmp_path, name):
    assert refusal_of(create_contest, tmp_path / name) == "bad_folder"
    assert list(tmp_path.iterdir()) == []
