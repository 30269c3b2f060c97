"""Times the wall, readiness, clarifications and documents: python -m tests.benchmarks.desk"""

import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.benchmarks.history import make_history
from tests.table import Table

SIZES = [(60, 1200, 100), (1000, 100_000, 2000)]  # teams, runs, questions answered to everyone


def report(table, name, work, repeats=5):
    milliseconds = []
    for _ in range(repeats):
        table.contest.topics.touch("*")  # so that nothing comes from the cache
        started = time.perf_counter()
        work()
        milliseconds.append(1000 * (time.perf_counter() - started))
    print(f"  {name}: {statistics.median(milliseconds):.0f} ms", flush=True)


def measure(folder, teams, runs, questions):
    table = Table(make_history(folder, teams, runs))
    table.now = time.time()
    with table.contest.database.writing() as sql:
        sql.run(
            "INSERT INTO questions (round_id, login, text, asked_at) SELECT 1, 'team2', 'Why?', 0 FROM range(?)",
            questions,
        )
        sql.run("INSERT INTO answers SELECT id, id, '', 'So.', true, '', 'chief.cjudge', 0, 0 FROM questions")
    team = table.as_("team1")
    print(f"{teams} teams, {runs} runs, {questions} answers")
    report(table, "wall", table.tv.wall)
    report(table, "wall_problems", table.tv.wall_problems)
    report(table, "readiness", table.chief.readiness)
    report(table, "unread", team.unread)
    report(table, "a team's Clarifications screen", partial(table.screen, team, "team", "tab=clarifications"))
    for kind in ("info_sheet", "booklet"):
        report(table, kind, partial(table.chief.generate_document, kind), repeats=1)
    table.contest.close()


if __name__ == "__main__":
    for size in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch, "camp"), *size)
