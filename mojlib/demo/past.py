"""The demo camp's past: a warm-up, a whole day, and the first part of today, played on a clock of our own.

Each solution is really graded, once. The many simulated runs that are made from it share that result.
"""

import random
import time
from pathlib import Path

from mojlib.client import Client
from mojlib.client.direct import DirectTransport
from mojlib.contest import Contest
from mojlib.contest.engine.context import Caller, User
from mojlib.contest.runs import jobs
from mojlib.demo import cast
from mojlib.demo.actors import Judge, Teams
from mojlib.formats.tables.roster import Person
from mojlib.grading.job import Result
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.rules.roles import role_of

HOUR = 3600
ROUND_MINUTES = 180
FREEZE_MINUTES = 120
MINUTES_INTO_TODAY = 50  # so that the board freezes ten minutes into the demo


def play_the_past(folder: Path, packages: list[Path]) -> None:
    past = _Past(time.time() - 28 * HOUR)
    with Contest(folder, clock=lambda: past.now) as contest, contest.some_graders() as contest.graders:
        past.play(contest, packages)


class _Past:
    def __init__(self, now: float) -> None:
        self.now = now
        self.chance = random.Random(11)
        self.results: dict[Path, tuple[Result, str]] = {}

    def play(self, contest: Contest, packages: list[Path]) -> None:
        self.contest = contest
        admin, self.chief = Client(DirectTransport(contest)), self._as(cast.CHIEF)
        self.teams = Teams([self._as(team) for team in cast.TEAMS], self.chance)
        self.judges = [
            Judge(self._as(judge), judge is cast.STRICT_JUDGE, self.chance) for judge in cast.JUDGES
        ]
        for name in ("Day 1", "Day 2", "Day 3"):
            admin.add_round(name, packages, ROUND_MINUTES)
        admin.configure(freeze_minutes=FREEZE_MINUTES)

        for minutes, runs in ((30, 15), (ROUND_MINUTES, 90)):
            admin.start_round()
            self._play(minutes, runs)
            admin.end_round()
            if admin.overview().round.frozen:
                admin.unfreeze()
            admin.promote()
        admin.open_practice("Day 1")
        self._drill()
        self.now = time.time() - MINUTES_INTO_TODAY * 60
        admin.start_round()
        self.chief.post_news("Welcome to Day 2", "The scoreboard freezes one hour into the round.")
        self._play(MINUTES_INTO_TODAY, 25)

    def _drill(self) -> None:
        """It stays open, for whoever tries the demo as a judge."""
        self.chief.send_drill("Before Day 2", self.chief.suggested_drill())
        for judge in self.judges:
            for case in judge.client.my_drills():
                source = judge.client.drill_case(case.id).source.partition("\n")[2]
                known = next(
                    result for path, (result, _) in self.results.items() if path.read_text() == source
                )
                judge.client.answer_drill(case.id, judge.reading_of(known.verdict))

    def _as(self, person: Person) -> Client:
        return Client(DirectTransport(self.contest, User(person.login, person.name, role_of(person.login))))

    def _play(self, minutes: int, runs: int) -> None:
        start = self.now
        for number in range(runs):
            self.now = max(self.now, start + (number + self.chance.random() / 2) * minutes * 60 / (runs + 1))
            if sent := self.teams.submit():
                self._review(sent[0], self._grade(sent[1]))

    def _grade(self, solution: Path) -> str:
        with Caller(self.contest).reading() as tx:
            [ticket] = jobs.next_tickets(tx, 1, LANGUAGES)
        if solution not in self.results:
            with self.contest.some_graders() as graders:
                result = graders.submit(ticket.job).result()
            self.results[solution] = result, self.contest.files.put_model(result)
        self.now += 2
        with Caller(self.contest).writing() as tx:
            jobs.record_result(tx, ticket, *self.results[solution])
        return self.results[solution][0].verdict

    def _review(self, run: int, machine: str) -> None:
        if machine == "JE":
            self.chief.void(run)
            return
        votes = set()
        for judge in self.chance.sample(self.judges, 2):
            self.now += self.chance.uniform(1, 8)
            judge.client.claim(run)
            self.now += self.chance.lognormvariate(2.6, 0.5)
            judge.client.vote(run, vote := judge.reading_of(machine))
            votes.add(vote)
        if len(votes) > 1:
            self.now += self.chance.uniform(10, 40)
            self.chief.decide(run, machine, "The log bears the machine out.")
