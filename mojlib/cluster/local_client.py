"""A running contest's machines, for another program on the same computer. The hub reads its files in place."""

import asyncio
import pickle
from concurrent.futures import Future
from contextlib import ExitStack
from pathlib import Path

from mojlib.cluster import credentials, link, transfer
from mojlib.grading.grader import stopped_result
from mojlib.grading.job import Job, OnStatus, Result
from mojlib.rules.refusal import Refused


class SharedGraders:
    """It takes any number of jobs at once, and reports no progress before a result."""

    def __init__(self, folder: Path) -> None:
        with ExitStack() as resources:
            calling = link.calling(credentials.invite(folder))
            self._loop, self._hub = resources.enter_context(link.on_own_loop(calling))
            offer = asyncio.run_coroutine_threadsafe(self._hub.mojlib_offer(), self._loop).result()
            self.capacity: int = offer[0]
            self.languages = frozenset[str](offer[1])
            if not self.languages:
                raise Refused(
                    "grading_down", "No machine of that contest is ready. Start mojlib worker first."
                )
            self._slots = asyncio.Semaphore(2 * self.capacity)
            self._gone = False
            self.close = resources.pop_all().close

    def submit(self, job: Job, on_status: OnStatus | None = None) -> Future[Result]:
        return asyncio.run_coroutine_threadsafe(self._grade(job), self._loop)

    async def _grade(self, job: Job) -> Result:
        """Once the hub is gone the rest fail at once, for each try would take its whole time-out."""
        async with self._slots:
            if self._gone:
                return stopped_result()
            packed = transfer.pack(job, lambda path: str(path.absolute()))
            try:
                result: Result = pickle.loads(await self._hub.mojlib_submit(packed=packed))
            except OSError:
                self._gone = True
                return stopped_result()
            return result
