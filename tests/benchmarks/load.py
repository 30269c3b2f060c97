"""A full room in its last minute, on loopback, and the same room left running.

python -m tests.benchmarks.load [--teams 300] [--runs 30000] [--burst 300] [--two-rounds] [--soak RUNS]
"""

import argparse
import asyncio
import re
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from tests.benchmarks.figures import spread
from tests.benchmarks.history import JUDGES, make_history
from tests.daemon import Daemon, eventually
from tests.processes import descendants
from tests.server.crowd import Crowd
from tests.server.panels import OpenPanel


def footprint(daemon):
    def mib(pid):
        """A page that forked processes share counts once among them."""
        found = re.search(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE)
        return int(found[1]) >> 10 if found else 0

    pid, others, kernels = daemon.process.pid, 0, 0
    for child in descendants(pid):
        with suppress(OSError):
            others += mib(child)
            kernels += Path(f"/proc/{child}/comm").read_text().startswith("kernel-")
    descriptors = len(list(Path(f"/proc/{pid}/fd").iterdir()))
    return f"daemon {mib(pid)} MiB, {descriptors} descriptors; its children {others} MiB, {kernels} kernels"


def burst(daemon, crowd, panels, submissions):
    chief = daemon.connect("chief.cjudge")
    before = chief.summary().runs
    asyncio.run(crowd.play(submissions, 10))
    print(footprint(daemon), f"with {chief.summary().grading} runs still to grade")
    eventually(lambda: chief.summary().grading == 0, 120)
    time.sleep(1)
    crowd.time_pushes(panels[:-1])
    for what, times in crowd.seconds.items():
        print(spread(what, times))
    print(f"Acknowledged {len(crowd.acknowledged)}, stored and graded {chief.summary().runs - before}")


def soak(daemon, crowd, runs):
    """Each run gets one vote. After every 600, all pages are closed and opened again, and a panel too."""
    admin = daemon.connect("admin.admin")
    admin.configure(quorum=1)
    crowd.endless_every = 0
    while len(crowd.acknowledged) < runs:
        with OpenPanel(daemon, "chief.cjudge", "chief"):
            asyncio.run(crowd.play(600, 20, thinking_seconds=0.1))
            eventually(lambda: admin.summary().grading == 0, 600)
            print(
                f"{len(crowd.acknowledged)} runs, {len(crowd.votes)} votes: {footprint(daemon)}", flush=True
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--teams", type=int, default=300)
    parser.add_argument("--runs", type=int, default=30_000)
    parser.add_argument("--burst", type=int, default=300, help="submissions in 10 seconds")
    parser.add_argument("--endless", type=int, default=10, metavar="N", help="one run in N is; 0 for none")
    parser.add_argument("--two-rounds", action="store_true", help="half of the teams sit another live round")
    parser.add_argument("--soak", type=int, metavar="RUNS")
    options = parser.parse_args()
    sys.setswitchinterval(0.0005)  # or the generator's own threads would add to each time
    with tempfile.TemporaryDirectory() as scratch:
        folder = make_history(Path(scratch, "camp"), options.teams, options.runs, options.two_rounds)
        with Daemon(folder, graders=None, own_session=True) as daemon:
            panels = [] if options.soak else [OpenPanel(daemon, login, "judge") for login in JUDGES]
            panels.append(OpenPanel(daemon, "tv.screen", "wall"))
            time.sleep(5)  # for the fork server to warm up
            crowd = Crowd(
                daemon, [f"team{number}" for number in range(options.teams)], JUDGES, options.endless
            )
            crowd.log_in()
            if options.soak:
                soak(daemon, crowd, options.soak)
            else:
                burst(daemon, crowd, panels, options.burst)


if __name__ == "__main__":
    main()
