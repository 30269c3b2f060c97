from dataclasses import replace

import pytest

from mojlib.grading.doctor import diagnose, self_test
from mojlib.grading.grader import Grader
from mojlib.grading.languages.definitions import LANGUAGES
from tests.grading import kit

DENIED = "bwrap: setting up uid map: Permission denied"


@pytest.mark.parametrize(
    ("path", "content", "error", "fix"),
    [
        ("proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1\n", DENIED, "unprivileged_userns=0"),
        ("proc/sys/kernel/unprivileged_userns_clone", "0\n", DENIED, "kernel.unprivileged_userns_clone=1"),
        ("proc/sys/user/max_user_namespaces", "0\n", DENIED, "user.max_user_namespaces="),
        (".dockerenv", "", "bwrap: Creating new namespace failed: Operation not permitted", "--privileged"),
        ("proc/sys/kernel/osrelease", "4.4.0-19041-Microsoft\n", DENIED, "wsl --set-version"),
        ("proc/sys/kernel/yama/ptrace_scope", "2\n", "cannot start x under ptrace and seccomp", "ptrace_scope=1"),
        ("other", "", "bwrap: Unknown option --disable-userns", "bubblewrap 0.8"),
        ("other", "", "Unable to find libseccomp", "libseccomp2"),
        ("proc/sys/kernel/osrelease", "5.15.0-microsoft-standard-WSL2\n", "something new", "something new"),
    ],
)  # fmt: skip
def test_the_cause_and_the_fix_are_named(tmp_path, path, content, error, fix):
    kit.file(tmp_path, path, content)
    assert fix in str(diagnose(error, tmp_path, uid=1000))


def test_a_runtime_that_cannot_start_fails_its_self_test(monkeypatch):
    python = LANGUAGES["python"]
    broken = replace(python, run=("python3", "--no-such-option"))
    with Grader(1) as grader:
        assert self_test(grader, python) == ""
    monkeypatch.setitem(LANGUAGES, "python", broken)
    with Grader(1) as grader:
        assert "unknown option --no-such-option" in self_test(grader, broken)
