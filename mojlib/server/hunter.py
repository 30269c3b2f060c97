"""Runs the weak-test hunt while the graders have nothing else to do."""

import asyncio
import logging
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from mojlib.cluster.fleet import Fleet
from mojlib.contest.engine.context import Caller
from mojlib.contest.engine.side_jobs import SideState
from mojlib.contest.runs.hunting.spells import HUNT_SECONDS, Spell, next_spell, record_spell
from mojlib.grading.generate.hunting import command_for, outcome_in
from mojlib.server.services import Services
from mojlib.server.subscriptions import Subscription
from mojlib.store.changes import table_topic
from mojlib.store.files import DamagedFile

CALM_SECONDS = 1.0  # with no work for the graders, before a spell starts
LOOK_SECONDS = 0.1  # for work that no topic announces, such as a verification

log = logging.getLogger(__name__)


class Hunter:
    """It holds no core: the dispatcher does not know of it, and its process is killed when any work arrives."""

    def __init__(self, services: Services, fleet: Fleet, cores: int) -> None:
        self._services, self._fleet, self._cores = services, fleet, cores
        self._caller = Caller(services.contest)

    async def run(self) -> None:
        services = self._services
        work = map(table_topic, ("judgings", "small_inputs"))
        changes = map(
            table_topic, ("judgings", "small_inputs", "counterexamples", "problems", "rounds", "settings")
        )
        async with services.subscribe(*work) as arrivals, services.subscribe(*changes) as news:
            while True:
                while await arrivals.wait(CALM_SECONDS) or self._is_busy():
                    pass
                news.touched.clear()
                if self._cores and (spell := await services.on(services.slow, self._next_spell)):
                    await self._carry_out(spell, arrivals)
                else:
                    await news.wait()

    def _is_busy(self) -> bool:
        contest = self._services.contest
        aside = any(job.state is SideState.RUNNING for job in contest.side_jobs.unfinished())
        return bool(contest.in_flight) or aside or self._fleet.is_busy

    def _next_spell(self) -> Spell | None:
        """Not on the background thread, where the dispatcher would wait for it."""
        with self._caller.reading() as tx:
            return next_spell(tx)

    async def _carry_out(self, spell: Spell, arrivals: Subscription) -> None:
        """One that fails counts as fully spent, or it would be tried for ever."""
        with tempfile.TemporaryDirectory(prefix="hunt-", dir=self._services.runtime) as name:
            folder, started, interrupted = Path(name), time.monotonic(), False
            try:
                command = await asyncio.to_thread(
                    lambda: command_for(spell.assignment(), folder, self._cores)
                )
                interrupted = await self._search(command, arrivals)
                seconds = time.monotonic() - started
            except (DamagedFile, ChildProcessError) as error:
                log.warning("The search for weak tests failed: %s", error)
                seconds = HUNT_SECONDS
            record = partial(
                record_spell, self._caller, spell, outcome_in(folder), seconds, interrupted=interrupted
            )
            await self._services.on(self._services.slow, record)

    async def _search(self, command: list[str], arrivals: Subscription) -> bool:
        """Whether it had to give way."""
        process = await asyncio.create_subprocess_exec(
            *command, stdin=asyncio.subprocess.PIPE, start_new_session=True
        )
        try:
            while process.returncode is None:
                if await arrivals.wait(LOOK_SECONDS) or self._is_busy():
                    return True
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
        if process.returncode:
            raise ChildProcessError(f"exit code {process.returncode}")
        return False
