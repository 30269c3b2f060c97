"""Every screen, the Python client, and the commands that work on a contest, at a camp's size and at the stated limit.

python -m tests.benchmarks.interfaces
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

from mojlib import Refused
from mojlib.dashboards.pages import PAGES
from mojlib.rules.roles import Role
from tests.benchmarks.history import JUDGES, make_history
from tests.daemon import MOJLIB, Daemon
from tests.table import ADD, Table

SIZES = ((60, 1200), (1000, 100_000))
VISITORS = {Role.TEAM: "team1", Role.JUDGE: JUDGES[0], Role.CHIEF: "chief.cjudge", Role.ADMIN: "admin.admin"}


def timed(call, *arguments, **named):
    started = time.perf_counter()
    call(*arguments, **named)
    return time.perf_counter() - started


def screens(folder):
    """Each tab's views and HTML, just after a verdict that has put all that was cached out of date."""
    table, times = Table(folder), {}
    table.now = time.time()
    with table.contest:
        print(
            f"  The first scoreboard after a start: {timed(table.screen, table.public, 'score') * 1000:.0f} ms"
        )
        for page in PAGES.values():
            role = next(role for role in VISITORS if role in page.roles)
            client = table.as_(VISITORS[role])
            for screen in page.screens_for(role):
                if screen.name not in times:
                    run = table.run("WA", team="team1")
                    route = f"tab={screen.name}" + ("" if screen.title else f"&id={run}")
                    table.screen(client, page.name, route)
                    tries = []
                    for _ in range(3):
                        table.chief.decide(table.run("AC", team="team1"), "AC")
                        table.contest.topics.touch("*")
                        tries.append(timed(table.screen, client, page.name, route))
                    times[screen.name] = median(tries)
    summarise("screens", times)


def summarise(what, times):
    slow = sorted(((seconds, name) for name, seconds in times.items() if seconds > 0.1), reverse=True)
    print(f"  {len(times)} {what}, median {median(times.values()) * 1000:.0f} ms; over 100 ms:")
    print("   ", ", ".join(f"{name} {seconds * 1000:.0f}" for seconds, name in slow) or "none")


def client(daemon):
    """Each view that an admin can call with no arguments, over HTTP, just after a verdict and a change of settings."""
    admin, team, times = daemon.connect("admin.admin"), daemon.connect("team2"), {}
    for name, view in admin.operations().items():
        if not view.writes and "admin" in view.roles and all("default" in each for each in view.parameters):
            with suppress(Refused):
                tries = []
                for _ in range(3):
                    admin.decide(team.submit("A", text=ADD, language="python", again=True), "WA")
                    admin.configure(name=f"Camp {time.time()}")
                    tries.append(timed(getattr(admin, name)))
                times[name] = median(tries)
    summarise("views through the client", times)


def command(label, *words, repeats=1):
    times = [timed(subprocess.run, words, stdout=subprocess.DEVNULL) for _ in range(repeats)]
    print(f"  {label:<28}{sorted(times)[repeats // 2]:6.2f} s")


def commands(folder):
    command("call, with no daemon", MOJLIB, "call", folder, "board")
    with Daemon(folder, graders=0) as daemon:
        time.sleep(5)  # for the fork server to warm up
        command("call, as the first to ask", MOJLIB, "call", folder, "board")
        client(daemon)
        command("call", MOJLIB, "call", folder, "board")
        command("ready", MOJLIB, "ready", folder)
        command("backup", MOJLIB, "backup", folder)
        command("export to xlsx", MOJLIB, "export", folder, "--out", folder.with_suffix(".xlsx"))
        command("report", MOJLIB, "report", folder, "--out", folder.with_suffix(".html"))
        command("mojlib.load", sys.executable, "-c", f"import mojlib; mojlib.load({str(folder)!r}).votes")


def main():
    command("import mojlib", sys.executable, "-c", "import mojlib", repeats=9)
    command("mojlib --help", MOJLIB, "--help", repeats=9)
    for teams, runs in SIZES:
        print(f"{teams} teams, {runs} runs")
        with tempfile.TemporaryDirectory() as scratch:
            screens(folder := make_history(Path(scratch, "camp"), teams, runs))
            commands(folder)


if __name__ == "__main__":
    main()
