"""Simulated teams and judges. They use the public API, as anyone's script could."""

import random
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event

from mojlib.client import Client
from mojlib.demo.packages import TESTS, solutions
from mojlib.grading.languages import language_for
from mojlib.rules.refusal import Refused

BUSY_QUEUE = 10  # teams slow down while this many of their runs are pending
LEFT_FOR_PEOPLE = 3  # simulated judges leave the newest few runs for whoever is trying the demo


@dataclass
class Teams:
    clients: list[Client]
    chance: random.Random = field(default_factory=lambda: random.Random(7))
    sent: int = 0

    def play(self, stop: Event) -> None:
        for verdict in ("PE", "AC", "WA", "AC", "TLE", "AC", "RE", "AC", "CE", "MLE"):
            with suppress(Refused):
                self.submit(verdict)
        while not stop.wait(self.chance.uniform(3, 7)):
            with suppress(Refused):
                pending = sum(len(team.submissions(verdict="pending")) for team in self.clients)
                if pending < BUSY_QUEUE or self.chance.random() < 0.2:
                    self.submit()

    def submit(self, verdict: str | None = None) -> None:
        """Teams early on the list are the stronger ones."""
        place = self.chance.randrange(len(self.clients))
        team = self.clients[place]
        overview = team.overview()
        solved = {run.problem for run in team.submissions(verdict="AC")}
        attempts = [
            (problem.letter, source)
            for problem in team.problems()
            if problem.name in TESTS and problem.letter not in solved
            for source in solutions(problem.name)
            if verdict in (None, source.stem) and language_for(source.name).id in overview.languages
        ]
        if not attempts or overview.round.phase != "running":
            return
        skill = 0.9 - 0.8 * place / len(self.clients)
        [(letter, source)] = self.chance.choices(
            attempts, [skill if each.stem == "AC" else 1 for _, each in attempts]
        )
        self.sent += 1
        comment = "#" if source.suffix == ".py" else "//"
        text = f"{comment} simulated attempt {self.sent}\n{source.read_text()}"
        team.submit(letter, text=text, language=language_for(source.name).id)


@dataclass
class Judge:
    client: Client
    reads_pe_as: str  # the table's one real disagreement
    chance: random.Random

    def play(self, stop: Event) -> None:
        while not stop.wait(self.chance.uniform(0.5, 2)):
            with suppress(Refused):
                self.evaluate(stop)

    def evaluate(self, stop: Event) -> None:
        undecided = [item for item in self.client.queue() if not item.for_chief]
        if not any(item.claimable for item in undecided[:-LEFT_FOR_PEOPLE]):
            return
        run = self.client.evidence(self.client.claim_next().id)
        if not stop.wait(self.chance.uniform(2, 6)):
            self.client.vote(run.id, self.reads_pe_as if run.machine == "PE" else run.machine)
