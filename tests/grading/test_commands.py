"""`mojlib grade` and `mojlib doctor`, as a user runs them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.grading import kit

MOJLIB = Path(sys.executable).with_name("mojlib")


@pytest.fixture
def mojlib(tmp_path):
    for number in (1, 2, 10):
        kit.file(tmp_path, f"twice/{number}.in", f"{number}\n")
        kit.file(tmp_path, f"twice/{number}.ans", f"{2 * number}\n")
    kit.file(tmp_path, "good.py", kit.TWICE)
    kit.file(tmp_path, "square.py", "print(int(input()) ** 2)")
    kit.file(tmp_path, "broken.c", "int main() {")
    kit.file(tmp_path, "notes.txt", "")

    def run(*arguments, before=":", **environment):
        command = ["/bin/sh", "-c", f'{before}; exec "$@"', "sh", MOJLIB, *arguments]
        environment = os.environ | {"LC_ALL": "C.UTF-8"} | environment
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    return run


def test_json_has_a_line_for_each_source_in_order(mojlib):
    done = mojlib("grade", "twice", "square.py", "broken.c", "./good.py", "--json")
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 0
    assert [(row["source"], row["verdict"], round(row["score"])) for row in rows] == [
        ("square.py", "WA", 33),
        ("broken.c", "CE", 0),
        ("./good.py", "AC", 100),
    ]
    assert [(test["name"], test["verdict"]) for test in rows[0]["tests"]] == [
        ("1", "WA"),
        ("2", "AC"),
        ("10", "WA"),
    ]
    assert rows[2]["cpu_seconds"] > 0 < rows[2]["memory_mib"]


def test_limits_can_be_given(mojlib, tmp_path):
    kit.file(tmp_path, "slow.py", f"import time\nwhile time.process_time() < 0.3: pass\n{kit.TWICE}")
    kit.file(tmp_path, "large.py", f"ballast = b'x' * (40 << 20)\n{kit.TWICE}")
    done = mojlib("grade", "twice", "slow.py", "--time-limit", "0.1")
    assert done.stdout.startswith("TLE")
    assert "Test 1: It went over the CPU time limit of 0.1 s." in done.stdout
    assert mojlib("grade", "twice", "large.py", "--memory-limit", "32").stdout.startswith("MLE")


def test_a_programs_words_cannot_steer_the_terminal(mojlib, tmp_path):
    kit.file(tmp_path, "rude.py", "exit('\\x1b]0;title\\x07')")
    assert "\\x1b]0;title\\x07" in mojlib("grade", "twice", "rude.py").stdout


def test_deep_recursion_passes_under_a_small_stack_limit(mojlib):
    source = kit.CORPUS / "twice/AC_50_mib_of_recursion.c"
    assert mojlib("grade", "twice", source, before="ulimit -Ss 8192; umask 077").stdout.startswith("AC")
    assert mojlib("grade", "twice", source, before="ulimit -s 8192").stdout.startswith(
        ("AC", "JE")
    )  # never RE


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["twice", "good.py", "missing.cpp"], "missing.cpp"),
        (["twice", "notes.txt"], ".cpp"),
        (["nowhere", "good.py"], "nowhere"),
        (["twice", "good.py", "--language", "cobol"], "python"),
        (["twice", "good.py", "--time-limit", "nan"], "limit"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_graded(mojlib, arguments, named):
    done = mojlib("grade", *arguments)
    assert (done.returncode != 0, done.stdout) == (True, "")
    assert named in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("arguments", [["doctor"], ["grade", "twice", "good.py"]])
def test_without_a_sandbox_nothing_runs(mojlib, tmp_path, arguments):
    kit.file(
        tmp_path, "bin/bwrap", "#!/bin/sh\necho 'bwrap: Unknown option --size' >&2\nexit 1\n"
    ).path.chmod(0o755)
    done = mojlib(*arguments, PATH=f"{tmp_path}/bin:{os.environ['PATH']}")
    assert (done.returncode, done.stdout) == (1, "")
    assert "bubblewrap 0.8" in done.stderr


def test_doctor_tells_working_absent_and_broken_apart(mojlib, tmp_path):
    absent = "".join(
        f"[{name}]\nversion_command = ['no-{name}']\n" for name in ("java", "kotlin", "go", "rust")
    )
    kit.file(tmp_path, "config/mojlib/languages.toml", absent + "[c]\nflags = ['--no-such-flag']")
    done = mojlib("doctor", XDG_CONFIG_HOME=str(tmp_path / "config"))
    states = {line[8:18].strip(): line[:7].strip() for line in done.stdout.splitlines()}
    assert done.returncode == 0
    assert [states[name] for name in ("Sandbox", "Python 3", "Java", "C")] == ["ok", "ok", "absent", "FAILED"]
