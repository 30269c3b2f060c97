"""Short runs of the load and fault benchmarks. They check that nothing is lost, and time nothing."""

import asyncio
import subprocess
import sys
import time
from email.utils import parsedate_to_datetime
from pathlib import Path

import pytest

from tests.benchmarks.history import JUDGES, make_history
from tests.daemon import Daemon, eventually
from tests.server.crowd import Crowd
from tests.server.faults import survive
from tests.server.panels import OpenPanel
from tests.server.web import Visitor
from tests.table import ADD, make_contest


def test_a_burst_loses_nothing(tmp_path):
    with Daemon(make_history(tmp_path / "camp", teams=30, runs=3000)) as daemon:
        crowd = Crowd(daemon, [f"team{number}" for number in range(30)], JUDGES[:3])
        crowd.log_in()
        asyncio.run(crowd.play(submissions=30, seconds=2, thinking_seconds=0.1))
        chief = daemon.connect("chief.cjudge")
        eventually(lambda: chief.summary().grading == 0)
        assert [(run.id, run.machine) for run in chief.submissions(last=30)] == [
            (id, "AC") for id in sorted(crowd.acknowledged)
        ]
    assert "Traceback" not in daemon.log.read_text()


@pytest.mark.slow
def test_killing_each_part_loses_nothing(tmp_path):
    tally = survive(make_contest(tmp_path / "camp"), rounds=5)
    assert set(tally) == {"daemon", "gateway", "kernel", "grader", "submissions", "votes"}


def test_a_full_disk_refuses_and_loses_nothing(tmp_path):
    """On a small disk in a mount namespace of its own."""
    namespace = ["unshare", "--user", "--map-root-user", "--mount"]
    if subprocess.run([*namespace, "true"], capture_output=True).returncode:
        pytest.skip("cannot make a namespace")
    script = [sys.executable, "-m", "tests.server.full_disk", tmp_path]
    done = subprocess.run(
        [*namespace, *script], cwd=Path(__file__).parents[2], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.slow
def test_a_running_contest_goes_on_through_steps_of_the_clock(tmp_path, monkeypatch):
    """libfaketime steps the time of day for the daemon and all its processes, and for nothing else."""
    if not (library := next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)):
        pytest.skip("needs libfaketime")
    folder, offset = make_contest(tmp_path / "camp"), tmp_path / "offset"
    offset.write_text("+0")
    with monkeypatch.context() as faking:
        faking.setenv("LD_PRELOAD", str(library))
        faking.setenv("FAKETIME_TIMESTAMP_FILE", str(offset))
        faking.setenv("FAKETIME_NO_CACHE", "1")
        faking.setenv("FAKETIME_DONT_FAKE_MONOTONIC", "1")
        daemon = Daemon(folder)
    with daemon, OpenPanel(daemon, "j2.judge", "judge") as panel:
        team, judge, runs = daemon.connect("t1"), daemon.connect("j1.judge"), []
        for step_seconds in (-3600, 86_400):
            offset.write_text(f"{step_seconds:+}")
            stamp = parsedate_to_datetime(Visitor(daemon).get("/").getheader("Date")).timestamp()
            assert stamp == pytest.approx(time.time() + step_seconds, abs=600)
            runs.append(team.submit("A", text=f"{ADD}# {step_seconds}", language="python"))
            eventually(lambda: any(f"queue-{runs[-1]}" in html for _moment, html in panel.screens()))
            assert judge.claim_next().id == runs[0]
        judge.vote(runs[0], "AC")
        assert team.overview().round.phase == "running"
        assert [(run.late, run.seconds < 600) for run in team.submissions()] == [(False, True)] * 2
    assert "Traceback" not in daemon.log.read_text()
