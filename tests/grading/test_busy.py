"""A busy machine is never the team's fault."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from mojlib.grading.grader import Grader
from mojlib.grading.needs import for_a_worker
from mojlib.grading.problem import Claim, Limits, Program, Protocol, Solution
from mojlib.grading.trial import ProgramTrial
from mojlib.grading.verify import verify
from mojlib.rules.verdicts import Verdict
from mojlib.sandbox.box import Box
from mojlib.sandbox.runs import Command, Quota, Stop
from mojlib.sandbox.view import View
from tests.grading import kit

SLOW = """import time
while input() != "!":
    end = time.process_time() + 0.002
    while time.process_time() < end: pass
    print("no", flush=True)
raise SystemExit(42)"""


@contextmanager
def crowded_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})  # inherited by the rivals and the boxes
    spin = "import time\nend = time.monotonic() + 30\nwhile time.monotonic() < end: pass"
    rivals = [subprocess.Popen([sys.executable, "-S", "-c", spin]) for _ in range(5)]
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
        for rival in rivals:
            rival.kill()
            rival.wait()


def test_85_percent_of_the_limit_passes_while_its_core_is_busy(tmp_path):
    source = "import os, time\nwhile time.process_time() < 0.425: pass\nprint(42, flush=True); os._exit(0)"
    with crowded_core(), Grader(1) as grader:
        assert (
            grader.submit(kit.job(kit.problem(tmp_path, limits=Limits(0.5)), source)).result().verdict == "AC"
        )


def test_the_waits_of_processes_that_have_ended_are_not_charged():
    """As a compiler's passes, or the JVM's threads, do: each works for a moment, and then the next."""
    script = "for pass in 1 2 3 4 5 6 7 8; do (n=0; while [ $n -lt 10000 ]; do n=$((n + 1)); done); done"
    with crowded_core(), Box(View()) as box:
        report = box.run(Command(("/bin/sh", "-c", script), Quota(10, 0.4, 64, 1), may_fork=True))
    assert (report.stopped, report.exit_code) == (None, 0)


def test_a_pause_of_the_box_is_not_charged():
    (reading, writing), (said, saying) = os.pipe(), os.pipe()
    with Box(View()) as box:
        box.start(
            Command(("/bin/sh", "-c", "echo; read a; echo; read b"), Quota(1, 1, 64, 1)), reading, saying
        )
        os.read(said, 1)
        bubblewrap = box._process.pid
        supervisor = int(Path(f"/proc/{bubblewrap}/task/{bubblewrap}/children").read_text())
        os.kill(supervisor, signal.SIGSTOP)
        time.sleep(1.2)
        os.kill(supervisor, signal.SIGCONT)
        time.sleep(0.05)
        os.write(writing, b"\n\n")
        assert box.finish().stopped is None
    for descriptor in (reading, writing, said, saying):
        os.close(descriptor)


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("while True: print('?', 1, flush=True); input()", "TLE"),
        ("for _ in range(500): print('?', 1, flush=True); input()\nprint('!')", "JE"),
        ("n = 0\nwhile n < 500: print('?', n, flush=True); n += input() == 'no'\nprint('!')", "JE"),
    ],
    ids=["endless", "repeats and ends", "searches"],
)
def test_only_endless_queries_to_a_slow_interactor_are_blamed(grade, tmp_path, source, verdict):
    interactor = kit.referee(tmp_path, Protocol.KATTIS, SLOW, limits=Limits(0.2, 256))
    assert grade(kit.problem(tmp_path, limits=Limits(0.2), interactor=interactor), source).verdict == verdict


@pytest.mark.parametrize(("jurys_queries", "verdict"), [(3, "TLE"), (500, "JE")])
def test_the_jurys_solution_shows_whether_new_queries_are_too_many(grader, tmp_path, jurys_queries, verdict):
    asking = "for n in range({}): print('?', n, flush=True); input()\nprint('!')"
    program = Program("good.py", (kit.file(tmp_path, "good.py", asking.format(jurys_queries)),))
    problem = kit.problem(
        tmp_path,
        limits=Limits(0.2),
        interactor=kit.referee(tmp_path, Protocol.KATTIS, SLOW, limits=Limits(0.2, 256)),
        solutions=(Solution(program, "accepted", (Claim((Verdict.AC,)),)),),
    )
    assert grader.submit(for_a_worker(kit.job(problem, asking.format(10**12)))).result().verdict == verdict


def test_verify_measures_endless_queries_as_a_contest_does(grader, tmp_path):
    asking = "for n in range({}): print('?', n, flush=True); input()\nprint('!')"
    good, endless = (
        Program(f"{n}.py", (kit.file(tmp_path, f"{n}.py", asking.format(n)),)) for n in (3, 10**12)
    )
    problem = kit.problem(
        tmp_path,
        limits=Limits(0.2),
        interactor=kit.referee(tmp_path, Protocol.KATTIS, SLOW, limits=Limits(0.2, 256)),
        solutions=(Solution(good, "accepted", (Claim((Verdict.AC,)),)), Solution(endless, "slow")),
    )
    assert [row.verdict for row in verify(problem, grader, languages={"python"}).solutions] == ["AC", "TLE"]


@pytest.mark.parametrize(("starved", "verdict"), [(1, "AC"), (2, "AC"), (4, "JE")])
def test_waiting_for_a_starved_interactor_is_graded_again(grade, tmp_path, monkeypatch, starved, verdict):
    """The first dialogues are reported as they end when the interactor gets no core."""
    converse, turns = ProgramTrial._converse, iter(range(starved, 0, -1))

    def on_a_busy_machine(*arguments, **named):
        team, jury = converse(*arguments, **named)
        if next(turns, 0):
            return replace(team, stopped=Stop.WALL), replace(jury, awake_seconds=team.wall_seconds)
        return team, jury

    monkeypatch.setattr(ProgramTrial, "_converse", on_a_busy_machine)
    problem = kit.problem(tmp_path, interactor=kit.referee(tmp_path, Protocol.KATTIS, SLOW))
    assert grade(problem, "print('!')").verdict == verdict
