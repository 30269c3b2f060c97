"""Hands queued judgings to the nodes, and records what comes back. Side jobs get what is left."""

import asyncio
import logging
import threading
from collections import Counter, defaultdict
from functools import partial
from typing import Any

from mojlib.cluster.fleet import Fleet
from mojlib.cluster.node import Lost, Node
from mojlib.contest.engine.context import Caller
from mojlib.contest.engine.side_jobs import SideJob
from mojlib.contest.review.intake import record_result
from mojlib.contest.runs import jobs
from mojlib.contest.runs.machines import note_node
from mojlib.contest.runs.visibility import progress_topic
from mojlib.grading.job import OnStatus, Result
from mojlib.grading.needs import languages_of
from mojlib.i18n import _
from mojlib.rules.fairness import Usage
from mojlib.rules.verdicts import Status, Verdict
from mojlib.server.services import Services
from mojlib.store.changes import table_topic
from mojlib.store.files import DamagedFile

RETRY_SECONDS = 2

Offer = tuple[frozenset[str], frozenset[int]]
"""The languages that a node has, and the judgings that it leaves to others."""

log = logging.getLogger(__name__)


class Dispatcher:
    """A node never holds more than it can run, so a new submission passes all that is less urgent."""

    def __init__(self, services: Services, fleet: Fleet) -> None:
        self._services = services
        self._contest = services.contest
        self._fleet = fleet
        self._caller = Caller(services.contest)
        self._placed: dict[int, Node] = {}  # by judging
        self._aside: dict[int, Node] = {}  # by side job
        self._usage = Usage()
        self._failures: dict[int, tuple[Node, set[str]]] = {}  # where it last failed, and what it needs
        fleet.on_change = lambda: self._contest.topics.touch("jobs")

    async def run(self) -> None:
        services, known = self._services, None
        async with (
            services.subscribe(table_topic("judgings"), "jobs") as queue,
            asyncio.TaskGroup() as running,
        ):
            while True:
                if (members := self._fleet.members()) != known:
                    known = members
                    self._contest.topics.touch("graders")
                loads = self._loads()
                for node, ticket in await services.in_background(self._next_tickets):
                    loads[node] += 1
                    self._placed[ticket.judging_id] = node
                    self._contest.in_flight[ticket.judging_id] = Status.PENDING
                    running.create_task(self._grade(node, ticket))
                self._start_side_jobs(loads)
                await queue.wait(0.5)

    def _loads(self) -> Counter[Node]:
        return Counter([*self._placed.copy().values(), *self._aside.copy().values()])

    def _start_side_jobs(self, loads: Counter[Node]) -> None:
        """On cores that every judging has just declined, and on at most half of all, since none is interrupted."""
        for (languages, _left), cores in self._free_cores(loads).items():
            for node in cores:
                if len(self._aside) < max(1, self._fleet.capacity // 2) and (
                    job := self._contest.side_jobs.start_next(languages)
                ):
                    self._aside[job.id] = node
                    threading.Thread(target=self._run_aside, args=[node, job], daemon=True).start()

    def _run_aside(self, node: Node, job: SideJob[Any]) -> None:
        try:
            self._contest.side_jobs.run(job, lambda each: node.submit(each).result(), retried=(Lost,))
        except Exception:
            log.exception("The side job %s failed.", job.key)
        finally:
            self._aside.pop(job.id, None)
            self._contest.topics.touch("jobs")

    def _next_tickets(self) -> list[tuple[Node, jobs.Ticket]]:
        placed = self._placed.copy()  # before the snapshot, in which whatever has left it is graded
        busy, now = set(placed), self._contest.clock()
        self._usage.end_all_but(busy, now)
        chosen: list[tuple[Node, jobs.Ticket]] = []
        for (languages, left), cores in self._free_cores(self._loads()).items():
            elsewhere = self._fleet.languages - languages
            with self._caller.reading() as tx:
                tickets = jobs.next_tickets(tx, len(cores), languages, busy | left, elsewhere, self._usage)
            for ticket in tickets:
                busy.add(ticket.judging_id)
                self._usage.start(ticket.judging_id, ticket.share, now)
            chosen += zip(cores, tickets, strict=False)
        return chosen

    def _free_cores(self, loads: Counter[Node]) -> dict[Offer, list[Node]]:
        """By what they offer, with the idlest nodes first."""
        cores = [
            (load, node) for node in self._fleet.nodes for load in range(loads[node], node.profile.cores)
        ]
        free = defaultdict(list)
        for _load, node in sorted(cores, key=lambda core: core[0]):
            free[node.languages, self._left_to_others(node)].append(node)
        return free

    def _left_to_others(self, node: Node) -> frozenset[int]:
        """A broken node fails fast and so is always free. It must not use up a run's retries by itself."""
        others = [each for each in self._fleet.nodes if each is not node]
        return frozenset(
            judging
            for judging, (failed, needed) in self._failures.copy().items()
            if failed is node and any(needed & self._fleet.languages <= each.languages for each in others)
        )

    async def _grade(self, node: Node, ticket: jobs.Ticket) -> None:
        contest = self._contest
        loop = asyncio.get_running_loop()

        def progress(status: Status) -> None:
            if self._placed.get(ticket.judging_id) is node:
                contest.in_flight[ticket.judging_id] = status
                contest.topics.touch(progress_topic(ticket.judging_id))

        def on_status(status: Status) -> None:
            loop.call_soon_threadsafe(progress, status)

        try:
            await self._run(node, ticket, on_status)
        except Lost:
            log.warning(
                "%s went away with run %d. It will be graded again.", node.profile.name, ticket.run.id
            )
        except Exception:
            log.exception("Could not record the result of run %d. It will be graded again.", ticket.run.id)
            await asyncio.sleep(RETRY_SECONDS)
        finally:
            del self._placed[ticket.judging_id], contest.in_flight[ticket.judging_id]
            contest.topics.touch("jobs", progress_topic(ticket.judging_id))

    async def _run(self, node: Node, ticket: jobs.Ticket, on_status: OnStatus) -> None:
        try:
            job = await asyncio.to_thread(lambda: ticket.job)  # large tests take a while to check
        except DamagedFile as damage:
            await self._services.in_background(partial(self._record_damage, ticket, damage))
        else:
            result = await asyncio.wrap_future(node.submit(job, on_status))
            await self._services.in_background(lambda: self._record(node, ticket, result))

    def _record_damage(self, ticket: jobs.Ticket, damage: DamagedFile) -> None:
        result = Result(Verdict.JE, message=damage.sentence(_))
        digest = self._contest.files.put_model(result)
        with self._caller.writing() as tx:
            record_result(tx, ticket, result, digest)

    def _record(self, node: Node, ticket: jobs.Ticket, result: Result) -> None:
        digest = self._contest.files.put_model(result)
        with self._caller.writing() as tx:
            if record_result(tx, ticket, result, digest):
                note_node(tx, ticket.judging_id, node.profile, ticket.job.language)
                self._failures.pop(ticket.judging_id, None)
            elif result.verdict is Verdict.JE:
                self._failures[ticket.judging_id] = node, languages_of(ticket.job)
