"""The demo camp's past: a warm-up, two whole days, homework and the first part of today, on a clock of our own.

Each solution is really graded, once, while the play goes on. The runs made from it share that result.
"""

import random
import time
from concurrent.futures import Future
from datetime import datetime
from pathlib import Path
from typing import Any

from mojlib.client import Client
from mojlib.client.direct import DirectTransport
from mojlib.contest import Contest
from mojlib.contest.engine.context import Caller, User
from mojlib.contest.engine.lookups import find_round
from mojlib.contest.engine.settings import Rules
from mojlib.contest.review.intake import record_result
from mojlib.contest.rounds.problems import append_problems, import_packages
from mojlib.contest.runs import jobs
from mojlib.demo import cast
from mojlib.demo.actors import Judge, Teams
from mojlib.demo.packages import solutions
from mojlib.formats.tables.roster import Person
from mojlib.grading.job import Graders, Job, Result
from mojlib.grading.languages.definitions import LANGUAGES, language_for
from mojlib.rules.roles import role_of

HOUR = 3600
DAY = 24 * HOUR
ROUND_MINUTES = 180
FREEZE_MINUTES = 120
MINUTES_INTO_TODAY = 50  # so that the board freezes ten minutes into the demo
TODAY = ["balloons", "canteen", "shuttle", "slips"]
DAY_1, DAY_2, HOMEWORK = ["socks", "records"], ["pairs", "rooms"], ["streak"]  # Day 2 is for points


def play_the_past(folder: Path, packages: list[Path]) -> None:
    past = _Past(time.time() - 2 * DAY - 2 * HOUR)
    with Contest(folder, clock=lambda: past.now) as contest, contest.some_graders() as graders:
        contest.graders = graders
        past.play(contest, graders, packages)


class _Past:
    def __init__(self, now: float) -> None:
        self.now = now
        self.chance = random.Random(11)
        self.results: dict[Path, Future[Result]] = {}
        self.stored: dict[Path, str] = {}

    def play(self, contest: Contest, graders: Graders, packages: list[Path]) -> None:
        self.contest = contest
        self.admin, self.chief = Client(DirectTransport(contest)), self._as(cast.CHIEF)
        self.teams = Teams([self._as(team) for team in cast.TEAMS], self.chance)
        self.judges = [
            Judge(self._as(judge), judge is cast.STRICT_JUDGE, self.chance) for judge in cast.JUDGES
        ]
        # All at once, since each import costs a process.
        digests = import_packages(Caller(contest), list(map(str, packages)), Rules())
        self.digests = {package.name: digest for package, digest in zip(packages, digests, strict=True)}
        self._grade_ahead(graders)
        self.admin.configure(freeze_minutes=FREEZE_MINUTES)

        self._give_problems(self.admin.overview().round.id, TODAY[:2])
        self._hold(30, runs=10)
        self._past_day("Day 1", DAY_1)
        self.now += DAY - ROUND_MINUTES * 60
        self._past_day("Day 2", DAY_2, scoring="points")
        self._drill()
        self._today()

    def _grade_ahead(self, graders: Graders) -> None:
        """In the order in which the results are needed."""
        languages = self.admin.overview().languages
        for name in (*TODAY[:2], *DAY_1, *DAY_2, *HOMEWORK, *TODAY[2:]):
            package = self.contest.package(self.digests[name])
            for source in solutions(name):
                if (language := language_for(source.name).id) in languages:
                    job = Job(package, language, f"source{source.suffix}", source.read_bytes(), name in DAY_2)
                    self.results[source] = graders.submit(job)

    def _give_problems(self, round_id: int, names: list[str]) -> None:
        with Caller(self.contest).writing() as tx:
            append_problems(tx, find_round(tx, round_id), [self.digests[name] for name in names])

    def _plan(self, name: str, problems: list[str], **options: Any) -> int:
        self._give_problems(round_id := self.admin.add_round(name, **options), problems)
        return round_id

    def _hold(self, minutes: int, runs: int) -> None:
        self.admin.start_round()
        self._play(minutes, runs)
        self.admin.end_round()
        if self.admin.overview().round.frozen:
            self.admin.unfreeze()
        self.admin.close_round()

    def _past_day(self, name: str, problems: list[str], **rules: Any) -> None:
        self.admin.open_round(day := self._plan(name, problems, minutes=ROUND_MINUTES, **rules))
        self.chief.show_editorial("end", round=day)
        self._hold(ROUND_MINUTES, runs=36)
        self.admin.open_practice(name)
        self.admin.share_sources(name)

    def _today(self) -> None:
        """Two divisions, and the homework that was set last night."""
        seniors = self._plan("Day 3 Seniors", TODAY, minutes=ROUND_MINUTES, groups=["Seniors"])
        juniors = self._plan("Day 3 Juniors", TODAY[:3], minutes=ROUND_MINUTES, groups=["Juniors"])
        deadline = datetime.fromtimestamp(self.now + 4 * DAY).astimezone().isoformat(timespec="minutes")
        homework = self._plan("Homework", HOMEWORK, homework=True, deadline=deadline)
        self._plan("Day 4", TODAY, minutes=ROUND_MINUTES)
        self.chief.post_news(
            "The editorials are out", "Days 1 and 2 are under Past rounds, and open for practice."
        )
        self._begin(homework)
        for _run in range(8):
            self.now += self.chance.uniform(5, 25) * 60
            if sent := self.teams.submit(homework=homework):
                self._grade(sent[1])

        self.now = time.time() - MINUTES_INTO_TODAY * 60
        for division in (seniors, juniors):
            self._begin(division)
            self.chief.post_news(
                "Welcome to Day 3", "The scoreboard freezes one hour into the round.", division
            )
        self._play(MINUTES_INTO_TODAY, 30)

    def _begin(self, round_id: int) -> None:
        self.admin.open_round(round_id)
        self.admin.start_round(round=round_id)

    def _drill(self) -> None:
        """It stays open, for whoever tries the demo as a judge."""
        self.chief.send_drill("Before Day 3", self.chief.suggested_drill())
        for judge in self.judges:
            for case in judge.client.my_drills():
                source = judge.client.drill_case(case.id).source.partition("\n")[2]
                known = next(result for path, result in self.results.items() if path.read_text() == source)
                judge.client.answer_drill(case.id, judge.reading_of(known.result().verdict))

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
        result = self.results[solution].result()
        if solution not in self.stored:
            self.stored[solution] = self.contest.files.put_model(result)
        self.now += 2
        with Caller(self.contest).writing() as tx:
            record_result(tx, ticket, result, self.stored[solution])
        return result.verdict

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
