import hashlib
from pathlib import Path

import pytest
from click.testing import CliRunner

from mojlib.cli import app
from mojlib.contest.storage.restoring import restore
from tests.table import refusal_of

ANSWER = hashlib.sha256(b"42\n").hexdigest()
DAMAGES = pytest.mark.parametrize(
    "damage", [Path.unlink, lambda path: path.write_bytes(b"")], ids=["gone", "empty"]
)


def check(folder):
    result = CliRunner().invoke(app, ["check", str(folder)], catch_exceptions=False)
    return result.exit_code, result.stdout


@pytest.fixture
def backup(table, tmp_path):
    (stick := tmp_path / "stick").mkdir()
    table.run()
    return Path(table.admin.back_up(to=str(stick))[0].path)


@DAMAGES
def test_a_damaged_file_on_the_stick_is_named_refused_and_mended(table, backup, tmp_path, damage):
    stick = tmp_path / "stick"
    damage(backup.with_name("files") / ANSWER)
    status, said = check(stick)
    assert status == 1
    assert ANSWER in said
    assert refusal_of(restore, stick, tmp_path / "again") == "damaged_backup"
    assert restore(stick, tmp_path / "again", incomplete=True).lacking_files == 1
    table.admin.back_up(to=str(stick))
    assert check(stick)[0] == 0


@DAMAGES
def test_a_damaged_file_in_the_contest_is_named_and_mended_from_the_stick(table, backup, tmp_path, damage):
    damage(table.folder / "files" / ANSWER)
    table.contest.close()
    status, said = check(table.folder)
    assert status == 1
    assert ANSWER in said
    table.open()
    table.admin.back_up(to=str(tmp_path / "stick"))
    assert table.admin.check_storage() == []


def test_a_damaged_database_is_found_among_good_ones(table, backup, tmp_path):
    table.admin.back_up(to=str(tmp_path / "stick"))
    backup.write_bytes(backup.read_bytes()[:20_000])
    status, said = check(tmp_path / "stick")
    assert status == 1
    assert backup.name in said


@DAMAGES
def test_a_file_that_no_backup_has_is_a_warning_until_it_is_mended(table, damage):
    damage(table.folder / "files" / ANSWER)
    table.admin.back_up()
    assert len(table.admin.backup_warnings()) == 1
    table.contest.files.put(b"42\n")
    table.admin.back_up()
    assert table.admin.backup_warnings() == []


@DAMAGES
def test_a_damaged_problem_is_not_verified(table, damage):
    damage(table.folder / "files" / ANSWER)
    assert refusal_of(table.admin.verify_problems) == "damaged_file"
