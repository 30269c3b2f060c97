"""Hands queued judgings to the graders, and records what comes back."""

import asyncio
import logging

from mojlib.contest import jobs
from mojlib.contest.context import Caller, topics_of
from mojlib.contest.operations import EVERYTHING
from mojlib.grading.job import Graders, Result
from mojlib.rules.verdicts import Status
from mojlib.server.services import Services

RETRY_SECONDS = 2

log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, services: Services, graders: Graders) -> None:
        self._services = services
        self._contest = services.contest
        self._graders = graders
        self._caller = Caller(services.contest)

    async def run(self) -> None:
        services, known = self._services, None
        async with services.subscribe(EVERYTHING, "jobs") as queue, asyncio.TaskGroup() as running:
            while True:
                if (offer := (self._graders.capacity, self._graders.languages)) != known:
                    known = offer
                    self._contest.topics.touch("graders")
                for ticket in await services.on(services.readers, self._next_tickets):
                    self._contest.in_flight[ticket.judging_id] = Status.PENDING
                    running.create_task(self._grade(ticket))
                await queue.wait(0.5)

    def _next_tickets(self) -> list[jobs.Ticket]:
        busy = set(self._contest.in_flight)  # before the snapshot, in which whatever has left it is graded
        free = self._graders.capacity - len(busy)
        if free <= 0:
            return []
        with self._caller.reading() as tx:
            return jobs.next_tickets(tx, free, self._graders.languages, busy)

    async def _grade(self, ticket: jobs.Ticket) -> None:
        services, contest = self._services, self._contest
        loop = asyncio.get_running_loop()

        def progress(status: Status) -> None:
            if ticket.judging_id in contest.in_flight:
                contest.in_flight[ticket.judging_id] = status
                contest.topics.touch(*topics_of(ticket.run))

        def on_status(status: Status) -> None:
            loop.call_soon_threadsafe(progress, status)

        try:
            result = await asyncio.wrap_future(self._graders.submit(ticket.job, on_status))
            await services.on(services.writer, lambda: self._record(ticket, result))
        except Exception:
            log.exception("Could not record the result of run %d. It will be graded again.", ticket.run.id)
            await asyncio.sleep(RETRY_SECONDS)
        finally:
            del contest.in_flight[ticket.judging_id]
            contest.topics.touch("jobs", *topics_of(ticket.run))

    def _record(self, ticket: jobs.Ticket, result: Result) -> None:
        digest = self._contest.files.put_model(result)
        with self._caller.writing() as tx:
            jobs.record_result(tx, ticket, result, digest)
