"""A whole camp's screens, views, commands and exports, on its eleventh day.

python -m tests.benchmarks.camp TEAMS RUNS_A_DAY
"""

import sys
import tempfile
from itertools import count
from pathlib import Path

from tests.benchmarks.history import make_history
from tests.benchmarks.interfaces import command, opened, screens, timed
from tests.daemon import MOJLIB
from tests.three_days import close, day_packages, practise

DAYS = 10


def make_camp(folder: Path, teams: int, runs: int) -> Path:
    with opened(make_history(folder, teams, runs)) as table:
        with table.contest.database.writing() as sql:
            sql.run("UPDATE accounts SET team_group = 'Group ' || hash(login) % 3 WHERE role = 'team'")
            sql.run(
                "INSERT INTO persons (name, team) SELECT 'Person ' || n, 'team' || n // 3 FROM range(?) t(n)",
                3 * teams,
            )
        close(table)
        with table.contest.database.writing() as sql:
            sql.run(f"SET VARIABLE days = {DAYS}")
            sql.run(Path(__file__).with_name("days.sql").read_text())
        table.admin.import_ghosts(1, from_round=2)
        table.admin.add_account("newcomer", "Newcomer")
        for package in (today := day_packages(table, "Today")):
            (package / "2.in").write_text("40 2\n")  # a shared test would close the past days to practice
        table.admin.open_round(table.admin.add_round("Today", problems=today))
        table.admin.start_round()
    return folder


def report(jobs):
    for label, work in jobs.items():
        print(f"  {label:<44}{timed(work):6.2f} s", flush=True)


def measure(table):
    admin, team, turns = table.admin, table.as_("team1"), count()

    def practice_verdict():
        practise(table, f"team{(turn := next(turns)) % 50}", 1 + turn % DAYS, "ABCDEFG"[turn % 7])

    views = {
        "camp_standings": admin.camp_standings,
        "the same by person": lambda: admin.camp_standings(by="person"),
        "progress": team.progress,
        "topic_strengths": team.topic_strengths,
        "to_upsolve": team.to_upsolve,
        "ratings": team.ratings,
        "practice_archive": team.practice_archive,
        "practice_ranking": team.practice_ranking,
    }
    report({f"{name}, first": view for name, view in views.items()})
    for name, view in views.items():
        practice_verdict()
        report({f"{name}, after a practice verdict": view})
    screens(table, practice_verdict)
    report(
        {
            "disqualify": lambda: admin.disqualify("team7", "Simulated", round=3),
            "camp_standings, after that": admin.camp_standings,
            "set_line_up": lambda: admin.set_line_up(
                "team8", ["Person 1", "Someone"], round=3, reason="Simulated"
            ),
            "rename_tag": lambda: admin.rename_tag("topic 1", "graphs"),
            "import_ghosts": lambda: admin.import_ghosts(4, from_round=5),
            "share_sources": lambda: admin.share_sources(4),
            "accepted_runs": lambda: admin.accepted_runs(4, "A"),
            "a day's clics_events": lambda: admin.clics_events(round=2),
            "end_round and close_round": lambda: close(table),
            "allow_virtual": lambda: admin.allow_virtual(1),
            "start_virtual": lambda: table.as_("newcomer").start_virtual(1),
            "that team's first board": lambda: table.as_("newcomer").board(),
        }
    )


def main(scratch: Path, teams: int, runs_a_day: int) -> None:
    with opened(folder := make_camp(scratch / "camp", teams, DAYS * runs_a_day)) as table:
        measure(table)
    for name, *options in (("out.csv", "--camp"), ("out.xlsx",), ("out.html",)):
        command(f"export to {name}", MOJLIB, "export", folder, "--out", scratch / name, *options)
    command("sql", MOJLIB, "sql", folder, "SELECT round, count(*) FROM boards GROUP BY ALL")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch_folder:
        main(Path(scratch_folder), *map(int, sys.argv[1:]))
