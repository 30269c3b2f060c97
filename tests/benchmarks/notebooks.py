"""The Agreement screen, the report and the notebooks, at a camp's size and at the stated limit.

python -m tests.benchmarks.notebooks
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.history import make_history
from tests.benchmarks.interfaces import SIZES, afresh, command, timed
from tests.daemon import MOJLIB, Daemon
from tests.notebooks.running import run_notebook
from tests.table import Table

PARTS = ("overview", "judges", "pairs", "confusions", "trends")
NOTEBOOKS = ("console", "agreement", "debrief", "warm_up_readiness")


def screens(folder):
    """Each part from a new snapshot, with the libraries loaded."""
    table = Table(folder)
    table.now = time.time()
    with table.contest:
        chief = table.chief
        for part in PARTS:
            times = []
            for _ in range(4):
                table.contest.topics.touch("*")
                times.append(timed(table.screen, chief, "chief", afresh(f"tab=agreement&part={part}")))
            print(f"  {'Agreement, ' + part:<28}{statistics.median(times[1:]):6.2f} s")


def main():
    for teams, runs in SIZES:
        print(f"{teams} teams, {runs} runs")
        with tempfile.TemporaryDirectory() as scratch:
            screens(folder := make_history(Path(scratch, "camp"), teams, runs))
            with Daemon(folder, graders=0):
                time.sleep(4)  # for the fork server to warm up
                load = f"import mojlib; mojlib.load({str(folder)!r}).votes"
                command("mojlib.load", sys.executable, "-c", load, repeats=3)
                command(
                    "sql", MOJLIB, "sql", folder, "SELECT verdict, count(*) FROM submissions GROUP BY ALL"
                )
                command("report", MOJLIB, "report", folder, "--out", folder.with_suffix(".html"))
                for name in NOTEBOOKS:
                    print(f"  {name + '.ipynb':<28}{timed(run_notebook, name, folder, Path(scratch)):6.2f} s")


if __name__ == "__main__":
    main()
