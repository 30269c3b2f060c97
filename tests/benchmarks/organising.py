"""Times the admin's jobs on a simulated camp and on a contest at the stated limits.

python -m tests.benchmarks.organising
"""

import statistics
import tempfile
import time
from pathlib import Path

from mojlib.dashboards.pages import REVEAL
from tests.benchmarks.history import make_history
from tests.benchmarks.interfaces import draw
from tests.table import Table, make_contest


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
        draw(table, admin, REVEAL)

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


def edit_problem(scratch: Path, tests: int) -> dict[str, float]:
    """Each test has an input of its own, of about 200 kB."""
    (loose := scratch / "loose").mkdir()
    for number in range(tests):
        (loose / f"{number}.in").write_text(f"{number:9}\n".replace(" ", "0") * 20_000)
        (loose / f"{number}.ans").write_text(f"{number}\n")
    table = Table(make_contest(scratch / "edited"))
    admin = table.admin
    jobs = {
        "Make a problem of loose files": lambda: admin.make_problem(
            admin.add_loose_files(loose), title="Loose"
        ),
        "Add a test": lambda: admin.add_test("C", "1 2", "3"),
        "Draw its tests": lambda: table.screen(admin, "admin", "tab=package_tests&problem=C"),
        "Change its statement": lambda: admin.set_statement("C", "Add $a$ and $b$."),
        "Export it": lambda: admin.export_problem("C", lossy=True),
    }
    with table.contest:
        return {f"{job}, {tests} tests": seconds(work) for job, work in jobs.items()}


if __name__ == "__main__":
    for teams, runs, tests in ((60, 1200, 20), (1000, 100_000, 500)):
        print(f"{teams} teams, {runs} runs")
        with tempfile.TemporaryDirectory() as scratch:
            for job, taken in (
                measure(Path(scratch), teams, runs) | edit_problem(Path(scratch), tests)
            ).items():
                print(f"  {job:<42}{taken:8.3f} s", flush=True)
