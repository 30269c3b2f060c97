"""What one submission or vote costs a room of open pages, in counts that no other load on the machine changes.

python -m tests.benchmarks.invalidation [--teams 300] [--runs 30000]
"""

import argparse
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

from mojlib.contest.engine import core
from mojlib.contest.engine.context import User
from mojlib.dashboards.console import PlainPage
from mojlib.dashboards.pages import PAGES
from mojlib.rules.roles import role_of
from mojlib.server.readings import Readings
from mojlib.store import transaction
from tests.benchmarks.history import JUDGES, make_history
from tests.table import Table

REPEATS = 10
counts = Counter()


def count_calls(module, function, name):
    original = getattr(module, function)

    def counted(*arguments):
        counts[name] += 1
        return original(*arguments)

    setattr(module, function, counted)


class OpenPage:
    def __init__(self, table, login, page, route=""):
        self.contest, self.user = table.contest, User(login, login, role_of(login))
        self.console = PlainPage(PAGES[page])
        self.console.receive({"route": route})
        self.readings = None
        self.look()

    def look(self):
        self.readings = Readings(self.contest, self.user, before=self.readings)
        self.console.changes(self.readings.value)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--teams", type=int, default=300)
    parser.add_argument("--runs", type=int, default=30_000)
    options = parser.parse_args()
    count_calls(transaction, "_rows", "queries")
    count_calls(core, "_permitted_view", "views")
    with tempfile.TemporaryDirectory() as scratch:
        table = Table(make_history(Path(scratch, "camp"), options.teams, options.runs))
        table.wait(4.1 * 3600)
        pages = [
            OpenPage(table, f"team{n}", "team", "tab=board" if n % 10 == 9 else "")
            for n in range(options.teams)
        ]
        pages += [OpenPage(table, login, "judge") for login in JUDGES] + [
            OpenPage(table, "tv.screen", "wall")
        ]
        totals = defaultdict(Counter)

        def measure(what, work, *arguments):
            counts.clear()
            started = time.process_time()
            result = work(*arguments)
            counts["CPU ms in the command"] = 1000 * (time.process_time() - started)
            stale = [page for page in pages if page.readings.are_stale()]
            started = time.process_time()
            for page in stale:
                page.look()
            totals[what].update(counts, pages=len(stale))
            totals[what]["CPU ms in pages"] += 1000 * (time.process_time() - started)
            return result

        for number in range(REPEATS):
            run = measure("submit", table.submit, f"team{number}")
            measure("grade", table.grade, run)
            for judge, what in zip(map(table.as_, JUDGES), ("first vote", "second vote"), strict=False):
                measure(what.replace("vote", "claim"), judge.claim, run)
                measure(what, judge.vote, run, "AC")
        table.contest.close()
    for what, total in totals.items():
        print(f"{what}:", ", ".join(f"{total[name] / REPEATS:.1f} {name}" for name in sorted(total)))


if __name__ == "__main__":
    main()
