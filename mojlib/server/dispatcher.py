"""Hands queued judgings to the machines, and records what comes back."""

import asyncio
import logging
from collections import Counter, defaultdict

from mojlib.cluster.fleet import Fleet
from mojlib.cluster.machine import Lost, Machine
from mojlib.contest import jobs
from mojlib.contest.context import Caller, topics_of
from mojlib.contest.machines import note_machine
from mojlib.contest.operations import EVERYTHING
from mojlib.grading.job import Result
from mojlib.rules.verdicts import Status
from mojlib.server.services import Services

RETRY_SECONDS = 2

log = logging.getLogger(__name__)


class Dispatcher:
    """A machine never holds more than it can run, so a new submission passes all that is less urgent."""

    def __init__(self, services: Services, fleet: Fleet) -> None:
        self._services = services
        self._contest = services.contest
        self._fleet = fleet
        self._caller = Caller(services.contest)
        self._placed: dict[int, Machine] = {}  # by judging
        fleet.on_change = lambda: self._contest.topics.touch("jobs")

    async def run(self) -> None:
        services, known = self._services, None
        async with services.subscribe(EVERYTHING, "jobs") as queue, asyncio.TaskGroup() as running:
            while True:
                if (seats := self._fleet.seats()) != known:
                    known = seats
                    self._contest.topics.touch("graders")
                for machine, ticket in await services.on(services.readers, self._next_tickets):
                    self._placed[ticket.judging_id] = machine
                    self._contest.in_flight[ticket.judging_id] = Status.PENDING
                    running.create_task(self._grade(machine, ticket))
                await queue.wait(0.5)

    def _next_tickets(self) -> list[tuple[Machine, jobs.Ticket]]:
        placed = self._placed.copy()  # before the snapshot, in which whatever has left it is graded
        busy = set(placed)
        chosen: list[tuple[Machine, jobs.Ticket]] = []
        for languages, cores in self._free_cores(Counter(placed.values())).items():
            with self._caller.reading() as tx:
                tickets = jobs.next_tickets(
                    tx, len(cores), languages, busy, self._fleet.languages - languages
                )
            busy.update(ticket.judging_id for ticket in tickets)
            chosen += zip(cores, tickets, strict=False)
        return chosen

    def _free_cores(self, loads: Counter[Machine]) -> dict[frozenset[str], list[Machine]]:
        """By the languages that they offer, with the idlest machines first."""
        cores = [
            (load, machine)
            for machine in self._fleet.machines
            for load in range(loads[machine], machine.profile.cores)
        ]
        free = defaultdict(list)
        for _load, machine in sorted(cores, key=lambda core: core[0]):
            free[machine.languages].append(machine)
        return free

    async def _grade(self, machine: Machine, ticket: jobs.Ticket) -> None:
        services, contest = self._services, self._contest
        loop = asyncio.get_running_loop()

        def progress(status: Status) -> None:
            if self._placed.get(ticket.judging_id) is machine:
                contest.in_flight[ticket.judging_id] = status
                contest.topics.touch(*topics_of(ticket.run))

        def on_status(status: Status) -> None:
            loop.call_soon_threadsafe(progress, status)

        try:
            result = await asyncio.wrap_future(machine.submit(ticket.job, on_status))
            await services.on(services.writer, lambda: self._record(machine, ticket, result))
        except Lost:
            log.warning(
                "%s went away with run %d. It will be graded again.", machine.profile.name, ticket.run.id
            )
        except Exception:
            log.exception("Could not record the result of run %d. It will be graded again.", ticket.run.id)
            await asyncio.sleep(RETRY_SECONDS)
        finally:
            del self._placed[ticket.judging_id], contest.in_flight[ticket.judging_id]
            contest.topics.touch("jobs", *topics_of(ticket.run))

    def _record(self, machine: Machine, ticket: jobs.Ticket, result: Result) -> None:
        digest = self._contest.files.put_model(result)
        with self._caller.writing() as tx:
            if jobs.record_result(tx, ticket, result, digest):
                note_machine(tx, ticket.judging_id, machine.profile, ticket.job.language)
