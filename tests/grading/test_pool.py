import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

import pytest

from mojlib.grading.pool import LocalGraders
from mojlib.grading.problem import Limits
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Status
from tests.grading import kit
from tests.processes import descendants, wait_until_gone


@pytest.fixture
def graders():
    graders = LocalGraders(2)
    yield graders
    graders.close()


def start_endless_job(graders, folder):
    running = threading.Event()
    job = kit.job(kit.problem(folder, limits=Limits(1000)), "import time; time.sleep(1000)")
    future = graders.submit(job, lambda status: status is Status.RUNNING and running.set())
    assert running.wait(60)
    return future


def test_it_grades_and_finds_its_languages(graders, tmp_path):
    statuses = []
    futures = [graders.submit(kit.job(kit.problem(tmp_path), kit.TWICE), statuses.append)]
    futures.append(graders.submit(kit.job(kit.problem(tmp_path / "other"), "print(1)")))
    assert [future.result(60).verdict for future in futures] == ["AC", "WA"]
    assert (graders.capacity, statuses) == (2, [Status.COMPILING, Status.RUNNING])
    while not graders.languages >= {"c", "python"}:
        time.sleep(0.02)


def test_a_killed_grader_gives_je_and_is_replaced(graders, tmp_path):
    future = start_endless_job(graders, tmp_path)
    family = descendants(graders.pid)
    os.kill(graders.pid, signal.SIGKILL)
    assert future.result(60).verdict == "JE"
    assert graders.submit(kit.job(kit.problem(tmp_path), kit.TWICE)).result(60).verdict == "AC"
    wait_until_gone(family)


def test_killed_boxes_are_replaced_unnoticed(graders, tmp_path):
    job = kit.job(kit.problem(tmp_path), kit.TWICE)
    while "python" not in graders.languages:
        time.sleep(0.02)
    assert graders.submit(job).result(60).verdict == "AC"
    for pid in descendants(graders.pid):
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    assert graders.submit(job).result(60).verdict == "AC"


def test_closing_answers_every_job(graders, tmp_path):
    future = start_endless_job(graders, tmp_path)
    graders.close()
    assert future.result(0).verdict == "JE"
    assert graders.submit(kit.job(kit.problem(tmp_path), kit.TWICE)).result(0).verdict == "JE"


def test_everything_dies_with_the_daemon(tmp_path):
    code = f"""
import pathlib, time
from tests.grading.test_pool import LocalGraders, start_endless_job
start_endless_job(LocalGraders(2), pathlib.Path({str(tmp_path)!r}))
print("running", flush=True)
time.sleep(100)
"""
    with subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, cwd=kit.CORPUS.parents[1]
    ) as daemon:
        assert daemon.stdout.readline() == b"running\n"
        while len(family := descendants(daemon.pid)) < 4:  # grader, bubblewrap, supervisor, program
            time.sleep(0.02)
        daemon.kill()
    wait_until_gone(family)


def test_without_a_sandbox_there_are_no_graders(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path))
    with pytest.raises(Refused, match="apt install bubblewrap"):
        LocalGraders(1)
