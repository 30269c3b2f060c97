"""A real contest in this process, with a clock that the test moves and machine results that the test states."""

from fractions import Fraction
from itertools import count
from pathlib import Path

import pytest

from mojlib import Refused
from mojlib.client import Client
from mojlib.client.direct import DirectTransport
from mojlib.contest import Contest
from mojlib.contest.creation import create_contest
from mojlib.contest.engine.context import Caller, User
from mojlib.contest.review.intake import record_result
from mojlib.contest.room.overview import Ticker
from mojlib.contest.runs import jobs
from mojlib.dashboards.console import PlainPage
from mojlib.dashboards.pages import PAGES
from mojlib.formats.tables.roster import Person
from mojlib.grading.job import Result, TestResult
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.rules.roles import Role, role_of
from mojlib.rules.verdicts import Verdict

PASSWORD = "correct horse"
LOGINS = [
    "admin.admin",
    "chief.cjudge",
    "j1.judge",
    "j2.judge",
    "j3.judge",
    "t1",
    "t2",
    "t3",
    "tv.screen",
    "desk.staff",
]
ADD = "print(sum(map(int, input().split())))\n"


def write_problem(folder: Path, name: str = "add") -> Path:
    """A flat package: add two numbers."""
    (package := folder / name).mkdir(parents=True)
    (package / "statement.md").write_text(f"# Problem {name}\n\nAdd $a$ and $b$.\n")
    for test, (a, b) in {"sample1": (1, 2), "2": (20, 22)}.items():
        (package / f"{test}.in").write_text(f"{a} {b}\n")
        (package / f"{test}.ans").write_text(f"{a + b}\n")
    return package


def make_contest(folder: Path, logins=LOGINS, **options) -> Path:
    """Manual verdicts on, problems A and B, just started."""
    problems = [write_problem(folder.parent / f"{folder.name}-problems", name) for name in ("add", "sum")]
    people = [Person(login, f"Name of {login}", PASSWORD) for login in logins]
    create_contest(
        folder, people, problems, **{"start": "now", "manual_verdict": True, "name": "Camp"} | options
    )
    return folder


def refusal_of(call, *arguments, **named) -> str:
    with pytest.raises(Refused) as caught:
        call(*arguments, **named)
    return caught.value.code


class IdleGraders:
    """Alive as far as promotion can tell. The test gives each result itself."""

    capacity = 1
    languages = frozenset(LANGUAGES)


class Table:
    """`table.t1`, `table.j1`, `table.chief`, `table.admin`, `table.public` and so on are clients."""

    def __init__(self, folder: Path):
        self.folder = folder
        self.now = 0.0
        self._texts = count()
        self.open()
        self.now = self.admin.overview().round.starts_at or 1_800_000_000.0
        self.wait(1)

    def open(self):
        self.contest = Contest(self.folder, clock=lambda: self.now)
        self.contest.graders = IdleGraders()
        self._ticker = Ticker(self.contest)

    def restart(self):
        self.contest.close()
        self.open()

    def as_(self, login: str, locale: str = "en") -> Client:
        role = role_of(login) if login else Role.PUBLIC
        return Client(DirectTransport(self.contest, User(login, f"Name of {login}", role, locale)))

    def __getattr__(self, short):
        logins = {login.partition(".")[0]: login for login in LOGINS} | {"public": ""}
        if short not in logins:
            raise AttributeError(short)
        return self.as_(logins[short])

    def wait(self, seconds: float):
        self.now += seconds
        self._ticker.tick()

    def submit(self, team="t1", problem="A", language="python", text=None) -> int:
        client = getattr(self, team) if team in ("t1", "t2", "t3") else self.as_(team)
        return client.submit(problem, text=text or f"{ADD}# {next(self._texts)}\n", language=language)

    def tickets(self):
        with Caller(self.contest).reading() as tx:
            return jobs.next_tickets(tx, 10_000, LANGUAGES)

    def ticket(self, submission: int):
        return next(each for each in self.tickets() if each.run.id == submission)

    def grade(self, submission: int, verdict: str = "AC", score=None, ticket=None, **fields):
        """Records a machine result for the submission's queued judging."""
        verdict = Verdict(verdict)
        tests = () if verdict in ["CE", "JE"] else (TestResult("2", verdict, 0.01, 3.0),)
        score = Fraction(100 * (verdict is Verdict.AC) if score is None else score)
        result = Result(verdict, score, **{"tests": tests} | fields)
        ticket = ticket or self.ticket(submission)
        digest = self.contest.files.put_model(result)
        with Caller(self.contest).writing() as tx:
            record_result(tx, ticket, result, digest)

    def run(self, verdict="AC", team="t1", problem="A", language="python", **fields) -> int:
        """Submits, and grades."""
        self.grade(submission := self.submit(team, problem, language), verdict, **fields)
        return submission

    def vote(self, submission: int, **votes):
        """`table.vote(7, j1="AC", j2="WA")`"""
        for judge, verdict in votes.items():
            getattr(self, judge).claim(submission)
            getattr(self, judge).vote(submission, verdict)

    def rows(self, query: str, *values):
        with self.contest.database.reading() as sql:
            return sql.rows(query, *values)

    def screen(self, client: Client, page: str, route: str = "") -> str:
        """The HTML that a browser would be sent."""
        drawing = PlainPage(PAGES[page])
        drawing.receive({"route": route})
        changes = drawing.changes(lambda name, arguments: client.transport.post(name, arguments).value())
        return "\n".join(html for [html] in changes["regions"].values())
