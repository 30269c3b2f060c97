"""Times the admin's jobs on a simulated camp and on a contest at the stated limits.

python -m tests.benchmarks.organising
"""

import statistics
import tempfile
import time
from pathlib import Path

from tests.benchmarks.history import make_history
from tests.table import Table


def seconds(work, repeats=1):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def measure(scratch: Path, teams: int, runs: int) -> dict[str, float]:
    table = Table(make_history(scratch / "camp", teams, runs))
    admin = table.admin
    (roster := scratch / "roster.csv").write_text("".join(f"new{n},New team {n}\n" for n in range(teams)))
    table.wait(250 * 60)
    admin.configure(manual_verdict=False, freeze_minutes=400)
    admin.add_round("Next")
    admin.end_round()

    def reveal_step():
        admin.reveal_next()
        table.screen(admin, "reveal")

    def promote():
        admin.unfreeze()
        admin.promote()

    times = {
        "One step of the reveal, with its page": seconds(reveal_step, 7),
        "Draw the Accounts tab": seconds(lambda: table.screen(admin, "admin", "tab=accounts")),
        "Unfreeze and promote, with the backup": seconds(promote),
        "Preview a roster of that many teams": seconds(lambda: admin.preview_roster(roster)),
        "Import it": seconds(lambda: admin.import_roster(roster)),
    }
    table.contest.close()
    return times


if __name__ == "__main__":
    for teams, runs in ((60, 1200), (1000, 100_000)):
        print(f"{teams} teams, {runs} runs")
        with tempfile.TemporaryDirectory() as scratch:
            for job, taken in measure(Path(scratch), teams, runs).items():
                print(f"  {job:<42}{taken:8.3f} s", flush=True)
