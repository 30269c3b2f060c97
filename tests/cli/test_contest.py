import shlex
import subprocess
from importlib.metadata import version

from mojlib.contest.creation import create_contest
from tests.daemon import MOJLIB
from tests.table import refusal_of


def run(*arguments):
    return subprocess.run([MOJLIB, *arguments], capture_output=True, text=True)


def test_the_version():
    assert run("--version").stdout == f"mojlib {version('mojlib')}\n"


def test_the_next_step_can_be_pasted(tmp_path):
    said = run("init", folder := tmp_path / "Ana's camp").stdout
    assert shlex.split(said.splitlines()[-1]) == ["Next:", "mojlib", "serve", str(folder)]


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    assert refusal_of(create_contest, tmp_path / "file" / "camp") == "cannot_write"
    failed = run("init", tmp_path / ("long" * 80))
    assert (failed.returncode, failed.stderr.count("\n")) == (1, 1)


def test_a_bad_start_is_told_before_the_packages_are_read(tmp_path):
    assert (
        refusal_of(create_contest, tmp_path / "camp", problems=[tmp_path / "none"], start="25:00")
        == "bad_time"
    )
    assert list(tmp_path.iterdir()) == []
