"""Every screen, the Python client, and the commands that work on a contest, at a camp's size and at the stated limit.

python -m tests.benchmarks.interfaces [TEAMS RUNS]
"""

import gc
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from urllib.parse import parse_qsl

from mojlib import Refused
from mojlib.dashboards.console import PlainPage
from mojlib.dashboards.pages import PAGES
from mojlib.rules.roles import Role
from mojlib.server.readings import Readings
from tests.benchmarks.history import JUDGES, make_history
from tests.daemon import MOJLIB, Daemon
from tests.dashboards.every_form import follow_links
from tests.table import ADD, Table

SIZES = ((60, 1200), (1000, 100_000))
VISITORS = {Role.TEAM: "team1", Role.JUDGE: JUDGES[0], Role.CHIEF: "chief.cjudge", Role.ADMIN: "admin.admin"}


def timed(call, *arguments, **named):
    started = time.perf_counter()
    call(*arguments, **named)
    return time.perf_counter() - started


def draw(table, client, page, route=""):
    """A panel's views travel to its kernel as JSON, and a plain page's do not."""
    if page.notebook:
        return table.screen(client, page.name, route)
    drawing = PlainPage(page)
    drawing.receive({"route": route})
    return drawing.changes(Readings(table.contest, client.transport.user).value)


def afresh(route):
    """Agreement would otherwise keep its snapshot."""
    return f"{route}&refresh={time.time()}" if "tab=agreement" in route else route


@contextmanager
def opened(folder):
    """Now, and with full garbage collections left for later, as in the daemon."""
    gc.set_threshold(700, 10, 1000)
    table = Table(folder)
    table.now = time.time()
    with table.contest:
        yield table


def screens(table, verdict):
    """Each screen that links lead to, just after a `verdict`, and with no view kept."""
    times = {}
    for page in PAGES.values():
        login = next(VISITORS[role] for role in VISITORS if role in page.roles)
        for route, _html in follow_links(table, page, alike=1, login=login):
            params = dict(parse_qsl(route))
            name = "+".join([params.pop("tab"), *sorted(params)]) + (" (team)" if page.name == "team" else "")
            if name not in times:
                tries = []
                for _ in range(3):
                    table.wait(1)  # or the limit on submissions would be reached
                    verdict()
                    table.contest.topics.touch("*")
                    tries.append(timed(draw, table, table.as_(login), page, afresh(route)))
                times[name] = median(tries)
    summarise("screens", times)


def summarise(what, times):
    slow = sorted(((seconds, name) for name, seconds in times.items() if seconds > 0.1), reverse=True)
    print(f"  {len(times)} {what}, median {median(times.values()) * 1000:.0f} ms; over 100 ms:")
    print("   ", ", ".join(f"{name} {seconds * 1000:.0f}" for seconds, name in slow) or "none", flush=True)


def client(daemon):
    """Each view that an admin can call with no arguments, over HTTP, just after a verdict and a change of settings."""
    admin, team, times = daemon.connect("admin.admin"), daemon.connect("team2"), {}
    for name, view in admin.operations().items():
        if not view.writes and "admin" in view.roles and all("default" in each for each in view.parameters):
            with suppress(Refused):
                tries = []
                while len(tries) < 3 and sum(tries) < 1:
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
        command("check", MOJLIB, "check", folder)
        command("mojlib.load", sys.executable, "-c", f"import mojlib; mojlib.load({str(folder)!r}).votes")


def main(sizes):
    command("import mojlib", sys.executable, "-c", "import mojlib", repeats=9)
    command("mojlib --help", MOJLIB, "--help", repeats=9)
    for teams, runs in sizes:
        print(f"{teams} teams, {runs} runs")
        with tempfile.TemporaryDirectory() as scratch:
            with opened(folder := make_history(Path(scratch, "camp"), teams, runs)) as table:
                print(f"  The first board after a start: {timed(table.public.board) * 1000:.0f} ms")
                screens(table, lambda: table.chief.decide(table.run("AC", team="team1"), "AC"))
            commands(folder)


if __name__ == "__main__":
    main([map(int, sys.argv[1:])] if sys.argv[1:] else SIZES)
