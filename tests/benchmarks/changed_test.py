"""A stale rejudge after one test of fifty changes, against the same one in full.

python -m tests.benchmarks.changed_test [RUNS] [STEPS]

Each run is its own accepted C source, which takes STEPS million steps on each test. All are graded in full
twice, so the defaults take about two minutes on two cores.
"""

import sys
import tempfile
import time
from pathlib import Path

from tests.daemon import Daemon, eventually
from tests.table import make_contest, write_problem

TESTS = 50
PATIENCE_SECONDS = 7200
SOURCE = """#include <stdio.h>
int main() {{
    int a, b;
    scanf("%d %d", &a, &b);
    for (volatile long step = {number}; step < {steps} * 1000000L; step++);
    printf("%d\\n", a + b);
}}
"""


def write_tests(package, last):
    for name, a in enumerate([*range(100, 97 + TESTS), last], 3):
        (package / f"{name}.in").write_text(f"{a} 1\n")
        (package / f"{name}.ans").write_text(f"{a + 1}\n")
    return [package]


def measure(admin, package, runs, steps):
    admin.configure(manual_verdict=False)
    admin.replace_package("A", write_tests(package, last=7))
    sent = [
        admin.submit("A", text=SOURCE.format(number=each, steps=steps), language="c") for each in range(runs)
    ]
    for run in sent:
        eventually(lambda run=run: admin.submission(run).verdict, PATIENCE_SECONDS)
    admin.replace_package("A", write_tests(package, last=8))
    print(f"{runs} runs, {1000 * admin.evidence(sent[0]).log.tests[0].cpu_seconds:.0f} ms a test", flush=True)
    seconds = {}
    for fresh in (False, True):
        started = time.perf_counter()
        rejudge = admin.rejudge(stale=True, fresh=fresh)
        eventually(lambda: admin.rejudges()[-1].graded == runs, PATIENCE_SECONDS)
        seconds[fresh] = time.perf_counter() - started
        assert not admin.rejudge_preview(rejudge).changes
        admin.drop_rejudge(rejudge)
    print(
        f"what changed: {seconds[False]:.1f} s; in full: {seconds[True]:.1f} s; {seconds[True] / seconds[False]:.1f}x"
    )


if __name__ == "__main__":
    runs, steps = map(int, [*sys.argv[1:], *("300", "10")[len(sys.argv) - 1 :]])
    with (
        tempfile.TemporaryDirectory() as scratch,
        Daemon(make_contest(Path(scratch, "camp")), graders=None) as daemon,
    ):
        measure(daemon.connect("admin.admin"), write_problem(Path(scratch)), runs, steps)
