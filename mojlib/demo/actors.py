"""Simulated teams and judges. They use the public API, as anyone's script could."""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from threading import Event

from mojlib.client import Client
from mojlib.demo.packages import TESTS, solutions
from mojlib.grading.languages.definitions import language_for
from mojlib.rules.documents import Kind
from mojlib.rules.refusal import Refused

OPENING = ("PE", "AC", "WA", "AC", "TLE", "AC", "RE", "AC")  # so that a conflict comes at once
BUSY_QUEUE = 10  # teams slow down while this many of their runs are pending
LEFT_FOR_PEOPLE = 3  # simulated judges leave the newest few runs for whoever is trying the demo
SLIPS = {"TLE": "WA", "MLE": "RE", "RE": "WA", "WA": "PE", "OLE": "TLE"}
SLIP_RATE = 0.04
QUESTIONS = {
    "A": "Can a problem be solved by no team at all?",
    "B": "May two contestants arrive in the same second?",
    "C": "Does the shuttle always drive in the same direction?",
}


@dataclass
class Teams:
    clients: list[Client]
    chance: random.Random

    def play(self, stop: Event) -> None:
        for verdict in OPENING:
            with suppress(Refused):
                self.submit(verdict)
        questions = iter(QUESTIONS.items())
        while not stop.wait(self.chance.uniform(3, 7)):
            with suppress(Refused):
                self._take_turn(questions)

    def _take_turn(self, questions: Iterator[tuple[str, str]]) -> None:
        if self.chance.random() < 0.1 and (question := next(questions, None)):
            team = self.chance.choice(self.clients)
            team.ask(question[1], problem=question[0], round=team.overview().round.id)
        pending = sum(len(team.submissions(verdict="pending")) for team in self.clients)
        if pending < BUSY_QUEUE or self.chance.random() < 0.2:
            self.submit()

    def submit(self, verdict: str | None = None, homework: int | None = None) -> tuple[int, Path] | None:
        """The run, and the solution that it was made from. Teams early on the list are the stronger ones."""
        place = self.chance.randrange(len(self.clients))
        team = self.clients[place]
        overview = team.overview(str(homework or ""))
        round_id = overview.round.id
        solved = set(team.my_round(last=1, round=round_id).solved)
        attempts = [
            (problem.letter, source)
            for problem in team.problems(round_id)
            if problem.name in TESTS
            for source in solutions(problem.name)
            if verdict in (None, source.stem) and language_for(source.name).id in overview.languages
        ]
        attempts = [attempt for attempt in attempts if attempt[0] not in solved] or attempts
        if not attempts or overview.round.phase != "running":
            return None
        skill = 1.6 - 1.4 * place / len(self.clients)
        [(letter, source)] = self.chance.choices(
            attempts, [skill if each.stem == "AC" else 1 for _, each in attempts]
        )
        comment = "#" if source.suffix == ".py" else "//"
        text = f"{comment} simulated attempt {self.chance.randrange(10**6)}\n{source.read_text()}"
        return team.submit(letter, text=text, language=language_for(source.name).id, round=round_id), source


@dataclass
class Judge:
    client: Client
    strict: bool
    chance: random.Random

    def reading_of(self, machine: str) -> str:
        if self.strict and machine == "PE":
            return "WA"
        return SLIPS.get(machine, machine) if self.chance.random() < SLIP_RATE else machine

    def play(self, stop: Event) -> None:
        while not stop.wait(self.chance.uniform(0.5, 2)):
            with suppress(Refused):
                self._evaluate(stop)

    def _evaluate(self, stop: Event) -> None:
        undecided = [item for item in self.client.queue() if not item.for_chief]
        if self.client.overview().round.phase == "running":
            undecided = undecided[:-LEFT_FOR_PEOPLE]
        if any(item.claimable for item in undecided):
            run = self.client.evidence(self.client.claim_next().id)
            self.client.note_opened(run.id)
            if not stop.wait(self.chance.uniform(2, 6)) and run.machine:
                self.client.vote(run.id, self.reading_of(run.machine))


def prepare_the_day(chief: Client) -> None:
    """What the simulated chief does as the demo opens. Without the `pdf` extra there are no documents."""
    divisions = [each.id for each in chief.overview().live if not each.homework]
    with suppress(Refused):
        chief.run_readiness_checks()
        if divisions and not chief.rejudges():  # left for whoever tries the demo to apply or drop
            chief.rejudge(problem="C", round=divisions[0], reason="A simulated appeal about the time limit")
    with suppress(Refused):
        for division, kind in product(divisions, Kind):
            chief.generate_document(kind.value, round=division)
            chief.publish_document(kind.value, round=division)
