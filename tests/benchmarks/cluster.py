"""What the cluster costs for each job, how it scales, and how soon it gives up on a worker.

Run from the repository's root: python -m tests.benchmarks.cluster
"""

import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import Future
from contextlib import ExitStack, closing
from fractions import Fraction
from pathlib import Path

from mojlib.client import attach
from mojlib.cluster import assemble, credentials
from mojlib.cluster.node import Profile
from mojlib.formats import read_problem
from mojlib.grading.job import Job, Result
from mojlib.rules.verdicts import Verdict
from tests.cluster.machines import await_python, invite, states, worker
from tests.daemon import Daemon, eventually
from tests.table import ADD, make_contest, write_problem

ADD_IN_C = b'#include <stdio.h>\nint main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }'
STAND_IN_SECONDS = 0.5
JOBS_A_WORKER = 8
WORKERS = (16, 8, 4, 2, 1)


class StandIn:
    """Waits in place of grading, so that two cores can play sixteen machines. All the rest is real."""

    def __init__(self, name):
        self.profile = Profile(name, "worker", 1, versions={"python": "3"}, commands={"python": ""})

    def submit(self, job, on_status=None):
        future = Future()
        threading.Timer(STAND_IN_SECONDS, future.set_result, [Result(Verdict.AC, Fraction(100))]).start()
        return future


def job_milliseconds(fleet, job):
    """One at a time, with the program's build cached."""
    times = []
    for _job in range(110):
        started = time.perf_counter()
        assert fleet.submit(job).result().verdict is Verdict.AC
        times.append(1000 * (time.perf_counter() - started))
    times = times[10:]
    return f"median {statistics.median(times):.1f} ms, p95 {statistics.quantiles(times, n=20)[-1]:.1f} ms"


def cost(folder):
    job = Job(read_problem(write_problem(folder)), "c", "a.c", ADD_IN_C)
    with closing(assemble(folder, 0, "127.0.0.1", 0)) as fleet, worker(invite(folder), "one"):
        eventually(lambda: "python" in fleet.languages)
        time.sleep(2)
        print("worker:", job_milliseconds(fleet, job))
    with closing(assemble(folder, 1, "", None)) as fleet:
        eventually(lambda: "python" in fleet.languages)
        time.sleep(5)
        print("local pool:", job_milliseconds(fleet, job))


def scaling(folder):
    with (
        Daemon(make_contest(folder, manual_verdict=False), "--cluster-port", "0", graders=0),
        ExitStack() as stack,
    ):
        admin, invitation, workers = attach(folder), invite(folder), {}

        def start(*names):
            for name in names:
                command = [sys.executable, "-m", __spec__.name, invitation, name]
                workers[name] = stack.enter_context(subprocess.Popen(command))
                stack.callback(workers[name].kill)
            await_python(admin, *names)

        def lose(how):
            name, process = workers.popitem()
            started = time.perf_counter()
            process.send_signal(how)
            eventually(lambda: states(admin)[name] == "lost")
            print(
                f"{how.name} to one of {len(workers) + 1}: lost after {time.perf_counter() - started:.1f} s"
            )
            process.kill()

        start(*(f"w{n}" for n in range(WORKERS[0])))
        runs = [admin.submit("A", None, "python", f"{ADD}#{n}") for n in range(WORKERS[0] * JOBS_A_WORKER)]
        eventually(lambda: admin.summary().released == len(runs))
        for count in WORKERS:
            while len(workers) > count:
                workers.popitem()[1].terminate()
            eventually(lambda count=count: admin.graders().capacity == count)
            time.sleep(1)
            started = time.perf_counter()
            rejudge = admin.rejudge(runs[: count * JOBS_A_WORKER])
            eventually(lambda: (latest := admin.rejudges()[-1]).graded == latest.runs)
            rate = count * JOBS_A_WORKER / (time.perf_counter() - started)
            print(f"{count:2} workers: {rate:.1f} jobs/s, {rate * STAND_IN_SECONDS / count:.0%} of the ideal")
            admin.drop_rejudge(rejudge)
            if count in (16, 2):
                lose(signal.SIGSTOP)
            if count == 8:
                lose(signal.SIGKILL)


if __name__ == "__main__":
    if sys.argv[1:]:
        from mojlib.cluster.worker import work

        work(credentials.Invitation.read(Path(sys.argv[1])), StandIn(sys.argv[2]), lambda _news: None)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            cost(Path(scratch, "cost"))
            scaling(Path(scratch, "scaling"))
