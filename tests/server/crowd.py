"""A full room on loopback: open pages, a burst of submissions, and judges at work."""

import asyncio
import json
import random
import re
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress

from websockets.asyncio.client import connect

from mojlib import Refused
from tests.table import ADD


class Crowd:
    """One team in ten watches the scoreboard, and the others their own submissions."""

    def __init__(self, daemon, teams, judges):
        self.daemon, self.team_logins, self.judge_logins = daemon, teams, judges
        self.seconds = defaultdict(list)
        self.acknowledged, self.votes = [], []

    def log_in(self):
        started = time.monotonic()
        with ThreadPoolExecutor(len(self.team_logins)) as threads:
            self.teams = list(threads.map(self.daemon.connect, self.team_logins))
        self.seconds["All teams logging in at once"].append(time.monotonic() - started)
        self.judges = [self.daemon.connect(login) for login in self.judge_logins]
        for client in self.teams + self.judges:
            dir(client)  # fetches the list of operations

    def timed(self, what, call, *arguments, **named):
        started = time.monotonic()
        result = call(*arguments, **named)
        self.seconds[what].append(time.monotonic() - started)
        return result

    async def play(self, submissions, seconds, thinking_seconds=1.0):
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(40))
        self._shown = defaultdict(asyncio.get_running_loop().create_future)  # by run
        async with AsyncExitStack() as pages:
            readers = [await self._open_page(pages, place) for place in range(len(self.teams))]
            judging = [asyncio.create_task(self._judge(judge, thinking_seconds)) for judge in self.judges]
            await asyncio.gather(*(self._submit(n, n * seconds / submissions) for n in range(submissions)))
            for task in judging + readers:
                task.cancel()
            outcomes = await asyncio.gather(*judging, *readers, return_exceptions=True)
            assert [each for each in outcomes if not isinstance(each, asyncio.CancelledError)] == []

    async def _open_page(self, pages, place):
        headers = {"Authorization": self.teams[place].transport.authorization}
        url = f"ws://127.0.0.1:{self.daemon.port}/live/team"
        page = await pages.enter_async_context(
            connect(url, additional_headers=headers, max_size=None, proxy=None)
        )
        await page.send(json.dumps({"route": "tab=board" if place % 10 == 9 else ""}))
        while "regions" not in await page.recv():
            pass
        return asyncio.create_task(self._read(page))

    async def _read(self, page):
        async for message in page:
            for run in re.findall(r"runs-(\d+)", message):
                if not self._shown[int(run)].done():
                    self._shown[int(run)].set_result(time.monotonic())

    async def _submit(self, number, delay):
        await asyncio.sleep(delay)
        place = number % len(self.teams)
        sent, text = time.monotonic(), f"{ADD}# {time.time_ns()}"
        run = await asyncio.to_thread(
            self.timed, "Submit", self.teams[place].submit, "A", None, "python", text
        )
        self.acknowledged.append(run)
        if place % 10 != 9:
            shown = await asyncio.wait_for(self._shown[run], 120)
            self.seconds["Submission shown on its team's page"].append(shown - sent)

    async def _judge(self, judge, thinking_seconds):
        while True:
            await asyncio.sleep(thinking_seconds * random.uniform(0.5, 1.5))
            with suppress(Refused):
                run = (await asyncio.to_thread(self.timed, "Claim", judge.claim_next)).id
                await asyncio.sleep(thinking_seconds / 2)
                await asyncio.to_thread(self.timed, "Vote", judge.vote, run, "AC")
                self.votes.append(run)
