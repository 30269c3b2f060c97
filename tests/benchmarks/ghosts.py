"""How current the boards stay with 400 ghosts and 20 virtual teams, each at its own minute with its board open.

python -m tests.benchmarks.ghosts [SECONDS]
"""

import asyncio
import json
import random
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path

from websockets.asyncio.client import connect

from tests.benchmarks.figures import spread
from tests.benchmarks.history import PROBLEMS, make_history
from tests.daemon import Daemon
from tests.table import ADD, PASSWORD, Table

TEAMS, RUNS, GHOSTS, GHOST_RUNS, VIRTUAL = 60, 1200, 400, 5000, 20
LETTERS = [chr(ord("A") + place) for place in range(PROBLEMS)]
LOGINS = [f"virtual{place}" for place in range(VIRTUAL)]
APART_SECONDS = 617


def prepare(scratch):
    """Returns the folder, and the time and name of each ghost's run. Each of them changes the board."""
    table, chance = Table(make_history(scratch / "camp", TEAMS, RUNS)), random.Random(19)
    table.wait(4 * 3600)
    table.admin.end_round()
    table.admin.close_round()
    times, solved, lines = sorted(chance.choices(range(4 * 3600), k=GHOST_RUNS)), set(), []
    runs = [(seconds, f"Simulated ghost {number % GHOSTS}") for number, seconds in enumerate(times)]
    for seconds, name in runs:
        while (cell := (name, chance.choice(LETTERS))) in solved:
            pass
        if (verdict := chance.choice(["AC", "WA", "WA"])) == "AC":
            solved.add(cell)
        lines.append(f"{name},{cell[1]},{seconds},{verdict}\n")
    (past := scratch / "past.csv").write_text("".join(lines))
    table.admin.import_ghosts(1, past)
    table.admin.allow_virtual(1)
    for place, login in enumerate(LOGINS):
        table.admin.add_account(login, login, password=PASSWORD)
        table.now = time.time() - (VIRTUAL - place) * APART_SECONDS + chance.random()
        table.as_(login).start_virtual(1)
    table.contest.close()
    return table.folder, runs


async def watch(daemon, teams, seconds):
    """Each team's messages and its submissions, with their times."""
    messages, sent = [[] for _team in teams], []

    async def listen(page, heard):
        async for message in page:
            heard.append((time.time(), message))

    async with AsyncExitStack() as pages:
        listeners, url = [], f"ws://127.0.0.1:{daemon.port}/live/team"
        for team, heard in zip(teams, messages, strict=True):
            headers = {"Authorization": team.transport.authorization}
            page = await pages.enter_async_context(
                connect(url, additional_headers=headers, max_size=None, proxy=None)
            )
            await page.send(json.dumps({"route": "tab=board"}))
            while "regions" not in (first := await page.recv()):
                pass
            heard.append((time.time(), first))
            listeners.append(asyncio.create_task(listen(page, heard)))
        for number in range(seconds):
            await asyncio.sleep(random.uniform(0.5, 1.5))
            place = number % VIRTUAL
            sent.append((place, time.time()))
            await asyncio.to_thread(
                teams[place].submit, random.choice(LETTERS), None, "python", f"{ADD}#{number}"
            )
        await asyncio.sleep(2)
        for listener in listeners:
            listener.cancel()
    return messages, sent


def boards_in(heard):
    """The page after each message, with its time."""
    lines, boards = [], []
    for moment, message in heard:
        if pieces := json.loads(message).get("regions", {}).get("main"):
            html = "\n".join(
                each if isinstance(each, str) else "\n".join(lines[slice(*each)]) for each in pieces
            )
            lines = html.split("\n")
            boards.append((moment, html))
    return boards


def delay(boards, since, name):
    """Until that team's results differ."""

    def results(html):
        return html[(start := html.index(f">{name} <")) : html.index("</tr>", start)]

    before = results([html for moment, html in boards if moment < since][-1])
    return next(moment for moment, html in boards if moment >= since and results(html) != before) - since


def main(seconds=60):
    with tempfile.TemporaryDirectory() as scratch:
        folder, runs = prepare(Path(scratch))
        with Daemon(folder, graders=0) as daemon:
            teams = [daemon.connect(login) for login in LOGINS]
            starts = [team.overview().round.starts_at for team in teams]
            time.sleep(5)  # for the fork server to warm up
            messages, sent = asyncio.run(watch(daemon, teams, seconds))
    boards = [boards_in(heard) for heard in messages]
    ghosts = [
        delay(own, start + seconds, name)
        for start, own in zip(starts, boards, strict=True)
        for seconds, name in runs
        if sent[0][1] < start + seconds < sent[-1][1]
    ]
    print(spread("A ghost's run shown, from its moment", ghosts))
    own = [delay(boards[place], moment, LOGINS[place]) for place, moment in sent]
    print(spread("A virtual team's run shown on its board", own))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
