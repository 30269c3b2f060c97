import shutil
import stat
from pathlib import Path

import pytest

from mojlib.contest.storage.restoring import restore
from tests.table import refusal_of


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
