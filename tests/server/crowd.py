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

ENDLESS = "while True: pass\n"


class Crowd:
    """One team in ten watches the scoreboard, and the others their own submissions."""

    def __init__(self, daemon, teams, judges, endless_every=0):
        """Every so many submissions, one never ends, and keeps a grader busy for its whole time limit."""
        self.endless_every = endless_every
        self.daemon, self.team_logins, self.judge_logins = daemon, teams, judges
        self.seconds = defaultdict(list)
        self.acknowledged, self.votes = [], []
        self._sent_at, self._voted_at = {}, defaultdict(list)  # by the team's place; by run
        self._boards = defaultdict(list)  # each scoreboard page's messages, with their times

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
        self._playing = True
        async with AsyncExitStack() as pages:
            readers = [await self._open_page(pages, place) for place in range(len(self.teams))]
            judging = [asyncio.create_task(self._judge(judge, thinking_seconds)) for judge in self.judges]
            await asyncio.gather(*(self._submit(n, n * seconds / submissions) for n in range(submissions)))
            self._playing = False
            await asyncio.gather(*judging)
            for task in readers:
                task.cancel()
            outcomes = await asyncio.gather(*readers, return_exceptions=True)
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
        return asyncio.create_task(self._read_board(page, place) if place % 10 == 9 else self._read(page))

    async def _read_board(self, page, place):
        async for message in page:
            self._boards[place].append((time.monotonic(), message))

    async def _read(self, page):
        async for message in page:
            for run in re.findall(r"runs-(\d+)", message):
                if not self._shown[int(run)].done():
                    self._shown[int(run)].set_result(time.monotonic())

    async def _submit(self, number, delay):
        await asyncio.sleep(delay)
        place = number % len(self.teams)
        endless = self.endless_every and number % self.endless_every == 0
        sent, text = time.monotonic(), f"{ENDLESS if endless else ADD}# {time.time_ns()}"
        self._sent_at[place] = sent
        run = await asyncio.to_thread(
            self.timed, "Submit", self.teams[place].submit, "A", None, "python", text
        )
        self.acknowledged.append(run)
        if place % 10 != 9:
            shown = await asyncio.wait_for(self._shown[run], 120)
            self.seconds["Submission shown on its team's page"].append(shown - sent)

    async def _judge(self, judge, thinking_seconds):
        while self._playing:
            await asyncio.sleep(thinking_seconds * random.uniform(0.5, 1.5))
            with suppress(Refused):
                run = (await asyncio.to_thread(self.timed, "Claim", judge.claim_next)).id
                await asyncio.sleep(thinking_seconds / 2)
                sent = time.monotonic()
                await asyncio.to_thread(self.timed, "Vote", judge.vote, run, "AC")
                self.votes.append(run)
                self._voted_at[run].append(sent)

    def time_pushes(self, panels):
        """After a burst in which no team submits twice. A run on a problem that is solved changes no board."""
        for messages in self._boards.values():
            waiting = dict(self._sent_at)
            for moment, message in messages:
                for place in map(int, re.findall(r"Simulated team (\d+)<", message)):
                    if moment > waiting.get(place, moment):
                        self.seconds["Submission shown on a scoreboard"].append(moment - waiting.pop(place))
        for panel in panels:
            screens = [(moment, _votes_shown(html)) for moment, html in panel.screens()]
            for run, times in self._voted_at.items():
                for count, sent in enumerate(sorted(times), 1):
                    shown = (at for at, votes in screens if at > sent and votes.get(run, count) >= count)
                    self.seconds["Vote shown on a judge's panel"].append(next(shown) - sent)


def _votes_shown(html):
    rows = re.findall(r'id="queue-(\d+)".*?"muted">(\d)/', html, re.DOTALL)
    return {int(run): int(votes) for run, votes in rows}
