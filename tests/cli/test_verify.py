import json
import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.formats.samples import under, write

MOJLIB = Path(sys.executable).with_name("mojlib")
GOOD = {
    "problem.yaml": 'name: "[bold]Echo\\e[2J"\nlimits: {time_limit: 2}',
    "data/secret/1.in": "1\n",
    "data/secret/1.ans": "1\n",
    "submissions/accepted/echo.c": '#include <stdio.h>\nint main() { puts("1"); }',
}


def run(*arguments):
    return subprocess.run(
        [MOJLIB, *arguments], capture_output=True, text=True, env=os.environ | {"LC_ALL": "C.UTF-8"}
    )


@pytest.fixture
def contest(tmp_path):
    mislabelled = GOOD | {"data/secret/1.ans": "2\n"}
    return write(
        tmp_path, under("a", {"problem.yaml": "limits: 1"}) | under("b", GOOD) | under("c", mislabelled)
    )


def test_json_has_a_line_for_each_problem_even_after_an_unreadable_one(contest):
    done = run("verify", contest, "--json")
    unreadable, good, mislabelled = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, unreadable["ok"], good["ok"], mislabelled["ok"]) == (1, False, True, False)
    assert unreadable["findings"][0]["code"] == "bad_setting"
    assert (good["solutions"][0]["score"], good["times"]["proposed"]) == (100, 1)
    assert (mislabelled["solutions"][0]["state"], mislabelled["solutions"][0]["verdict"]) == ("differs", "WA")


def test_the_report_keeps_an_authors_text_as_text(contest):
    done = run("verify", contest / "b", "--time-limit", "3")
    assert done.returncode == 0
    for words in (
        r"[bold]Echo\x1b[2J",
        "✓ accepted/echo.c AC 100",
        "Time limit: 3 s.",
        "Problems in order: 1 of 1.",
    ):
        assert words in done.stdout


def test_a_terminal_sees_solutions_while_they_run(contest):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "LC_ALL": "C.UTF-8"}
    with subprocess.Popen([MOJLIB, "verify", contest / "b"], stdout=theirs, env=environment):
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while piece := os.read(ours, 4096):
                shown += piece
    os.close(ours)
    assert shown.decode().index("…") < shown.decode().index("✓")


def test_normalise(tmp_path):
    package = write(tmp_path / "p", {"1.in": "1\r\n", "1.ans": "1\n"})
    assert "1 file was changed" in run("normalise", package, "--out", tmp_path / "q").stdout
    assert (tmp_path / "q" / "1.in").read_bytes() == b"1\n"
