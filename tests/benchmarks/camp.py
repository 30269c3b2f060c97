"""The camp's views and exports on ten closed days. Run by hand; see README.md.

python -m tests.benchmarks.camp TEAMS RUNS_A_DAY
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pydantic_core import to_json

from mojlib.contest import Contest
from mojlib.contest.engine.context import OWNER, Caller
from mojlib.contest.engine.lookups import live_round
from mojlib.contest.results.board import entrants
from tests.daemon import MOJLIB
from tests.table import make_contest

DAYS, PROBLEMS = 10, 12


def fill(tx, teams: int, runs_a_day: int) -> None:
    """Straight into the tables. A tenth of the runs are practice, and two in five are accepted."""
    tx.run(
        "INSERT INTO accounts (login, name, role, password_hash, team_group) "
        "SELECT 'team' || n, 'Team ' || n, 'team', '', 'Group ' || n % 3 FROM range(?) t(n)",
        teams,
    )
    tx.run(
        "INSERT INTO persons (name, team) SELECT 'Person ' || n, 'team' || n // 3 FROM range(?) t(n)",
        3 * teams,
    )
    closed = {
        "state": "closed",
        "starts_at": tx.now - 86_400,
        "duration_seconds": 18_000,
        "closed_at": tx.now,
        "final_settings": tx.settings.model_dump_json(),
        "final_entrants": to_json(entrants(tx, live_round(tx))).decode(),
    }
    for day in range(DAYS):
        round_id = tx.insert("rounds", name=f"Day {day + 1}", **closed)
        tx.insert("practice_rounds", round_id=round_id)
        tx.run("INSERT INTO line_ups SELECT ?, id, team FROM persons", round_id)
        first = min(
            tx.column(
                "INSERT INTO problems (round_id, letter, name, title, colour, points, package_digest) "
                "SELECT ?, chr(65 + n::INT), name, title, colour, points, package_digest "
                "FROM problems, range(?) t(n) WHERE id = 1 RETURNING id",
                *(round_id, PROBLEMS),
            )
        )
        tx.run(
            "INSERT INTO problem_tags SELECT id, 'topic ' || id % 8 FROM problems WHERE round_id = ?",
            round_id,
        )
        tx.run(
            """
            INSERT INTO submissions (round_id, problem_id, login, language, filename, source_digest, submitted_at,
                contest_seconds, kind, verdict, label, penalty, score)
            SELECT $1, $2 + hash(n, $1, 1) % $3, 'team' || hash(n, $1, 2) % $4, 'cpp', 'a.cpp', '', $6,
                18000 * n / $5, if(n % 10 = 9, 'practice', 'official'),
                if(good, 'AC', 'WA'), '', NOT good, if(good, '100', '0')
            FROM (SELECT n, hash(n, $1) % 5 < 2 AS good FROM range($5) t(n))
            """,
            *(round_id, first, PROBLEMS, teams, runs_a_day, closed["starts_at"]),
        )


def timed(label: str, work, *arguments, **named) -> None:
    started = time.perf_counter()
    work(*arguments, **named)
    print(f"{label:40} {time.perf_counter() - started:6.2f} s", flush=True)


def main(scratch: Path, teams: int, runs_a_day: int) -> None:
    folder = make_contest(scratch / "camp", ["admin.admin"])
    with Contest(folder) as contest:
        with Caller(contest).writing() as tx:
            fill(tx, teams, runs_a_day)
        timed("camp_standings, first", contest.call, OWNER, "camp_standings", {})
        views = {
            "camp_standings": {},
            "progress": {"team": "team1"},
            "practice_archive": {},
            "practice_ranking": {},
        }
        for name, arguments in (views | {"clics_events": {"round": 2}}).items():
            contest.topics.touch(("submissions",))
            timed(f"{name}, after a verdict", contest.call, OWNER, name, arguments)
        for label in ("first", "after a verdict"):
            contest.topics.touch(("submissions",))
            timed(f"by person, {label}", contest.call, OWNER, "camp_standings", {"by": "person"})
            for name in ("topic_strengths", "to_upsolve", "ratings"):
                timed(f"{name}, {label}", contest.call, OWNER, name, {"team": "team1"})
    for suffix in (".csv", ".xlsx", ".html"):
        command = [
            MOJLIB,
            "export",
            folder,
            "--out",
            out := scratch / f"out{suffix}",
            *["--camp"] * (suffix == ".csv"),
        ]
        timed(f"mojlib export {suffix}", subprocess.run, command, check=True, capture_output=True)
        print(f"{'':40} {out.stat().st_size / 1e6:6.2f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch_folder:
        main(Path(scratch_folder), *map(int, sys.argv[1:]))
