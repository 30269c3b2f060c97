"""A contest that is four hours old, with as many simulated teams and submissions as a benchmark asks for."""

from datetime import datetime, timedelta
from pathlib import Path

from mojlib.contest import Contest
from mojlib.contest.creation import create_contest
from mojlib.formats.tables.roster import Person
from mojlib.grading.job import Result
from mojlib.rules.verdicts import Verdict
from tests.table import ADD, PASSWORD, write_problem

JUDGES = [f"judge{number}.judge" for number in range(10)]
PROBLEMS = 12


def make_history(folder: Path, teams: int, runs: int, two_rounds: bool = False) -> Path:
    problems = [write_problem(folder.with_suffix(".problems"), f"p{number}") for number in range(PROBLEMS)]
    people = [
        Person(login, login, PASSWORD) for login in ("admin.admin", "chief.cjudge", "tv.screen", *JUDGES)
    ]
    start = datetime.now().astimezone() - timedelta(hours=4, minutes=5)
    create_contest(folder, people, problems, start=start.isoformat(), minutes=600, manual_verdict=True)
    with Contest(folder) as contest, contest.database.writing() as sql:
        sql.run(
            "INSERT INTO accounts BY NAME SELECT 'team' || i AS login, 'Simulated team ' || i AS name, 'team' AS role, "
            "(SELECT min(password_hash) FROM accounts) AS password_hash FROM range(?) AS numbers(i)",
            teams,
        )
        source, result = contest.files.put(ADD.encode()), contest.files.put_model(Result(Verdict.WA))
        for name, value in {"teams": teams, "runs": runs, "source": source, "result": result}.items():
            sql.run(f"SET VARIABLE {name} = {value!r}")
        sql.run(Path(__file__).with_suffix(".sql").read_text())
        if two_rounds:
            sql.run(Path(__file__).with_name("divisions.sql").read_text())
    return folder
