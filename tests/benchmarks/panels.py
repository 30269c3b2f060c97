"""How soon a panel is usable, alone and among ten, a vote shows on other panels, and Agreement opens.

python -m tests.benchmarks.panels [REPEATS]

The browser shares the machine's cores with the server, which in a judging room it would not.
"""

import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from tests.analysis.simulation import simulate, store
from tests.benchmarks.figures import spread
from tests.browsing import Room, chromium
from tests.daemon import Daemon
from tests.server.panels import OpenPanel
from tests.table import LOGINS, PASSWORD, Table, make_contest

OPEN_ITEMS = 60
REVIEWED_RUNS = 1000
CROWD = [f"crowd{number}.judge" for number in range(10)]
CALM_SECONDS = 2
NOTE_SHOWN = """(selector, name = "shown") => { window[name] = new Promise((resolve) => {
  const observer = new MutationObserver(() => {
    if (!document.querySelector(selector)) return;
    observer.disconnect();
    resolve(Date.now());
  });
  observer.observe(document, {childList: true, subtree: true, attributeFilter: ["class"]});
})}"""
NOTE_VOTE = """(id) => { window.seen = new Promise((resolve) => {
  const observer = new MutationObserver(() => {
    if (!document.getElementById(`queue-${id}`).textContent.includes("1/2")) return;
    observer.disconnect();
    requestAnimationFrame(() => resolve(Date.now()));
  });
  observer.observe(document.getElementById("main"), {childList: true, subtree: true, characterData: true});
})}"""


def browser_of(browser, daemon, login):
    context = browser.new_context()
    context.request.post(daemon.url, form={"login": login, "password": PASSWORD}, max_redirects=0)
    context.add_init_script(f"({NOTE_SHOWN})('.online #queue tbody tr', 'shown')")
    context.add_init_script(f"({NOTE_SHOWN})('#main:not(:has(#stand-in)) #queue tbody tr', 'handedOver')")
    return context


def open_together(contexts, daemon):
    """From the first request until the last of their panels has a live queue, and until widgets draw that."""
    pages = [context.new_page() for context in contexts]
    for page in pages:
        page.goto(f"{daemon.url}/static/icon.svg")  # as after the login form, the tab has its process
    time.sleep(CALM_SECONDS)
    started = time.time()
    for page in pages:
        page.evaluate("setTimeout(() => location.assign('/contest/judge/'))")
    for page in pages:
        page.wait_for_url("**/judge/**", wait_until="commit")
    seconds = [
        max(page.evaluate(name) for page in pages) / 1000 - started for name in ("shown", "handedOver")
    ]
    for page in pages:
        page.close()
    return seconds


def report_loads(what, browser, daemon, logins, repeats):
    first, again = [], []
    for _ in range(repeats):
        contexts = [browser_of(browser, daemon, login) for login in logins]
        first.append(open_together(contexts, daemon))
        again.append(open_together(contexts, daemon))
        for context in contexts:
            context.close()
    for visit, times in {"empty cache": first, "later visits": again}.items():
        usable, handed_over = zip(*times, strict=True)
        print(
            spread(f"{what}, {visit}", usable),
            spread("  its widgets take over", handed_over),
            sep="\n",
            flush=True,
        )


def served_together(daemon):
    """The server's part alone, as when the ten browsers are on other laptops: login, kernel and first drawing."""
    time.sleep(CALM_SECONDS)
    started = time.perf_counter()
    with ThreadPoolExecutor(len(CROWD)) as threads:
        panels = list(threads.map(lambda login: OpenPanel(daemon, login, "judge"), CROWD))
    seconds = time.perf_counter() - started
    with ExitStack() as closing:
        for panel in panels:
            closing.push(panel)
    return seconds


def agreement_time(browser, daemon):
    """From the click on its tab until its figures are on the page, in a kernel that has not drawn it yet."""
    room = Room(browser)
    page = room.visit(daemon.url, "chief.cjudge")
    time.sleep(CALM_SECONDS)
    page.evaluate(NOTE_SHOWN, "#agreement-overview")
    clicked = page.evaluate("() => { document.getElementById('tab-agreement').click(); return Date.now() }")
    seconds = (page.evaluate("window.shown") - clicked) / 1000
    room.close()
    return seconds


def vote_times(browser, daemon, count):
    """From just before the vote is sent until the frame that shows it, on each of three other panels."""
    room = Room(browser)
    panels = [room.visit(daemon.url, login) for login in ("j2.judge", "j3.judge", "chief.cjudge")]
    judge, times = daemon.connect("j1.judge"), []
    time.sleep(5)
    for item in judge.queue()[:count]:
        judge.claim(item.id)
        time.sleep(0.35)
        for panel in panels:
            panel.evaluate(NOTE_VOTE, item.id)
        sent = time.time()
        judge.vote(item.id, "AC")
        time.sleep(0.35)
        times += [panel.evaluate("window.seen") / 1000 - sent for panel in panels]
    return times


def busy_contest(folder):
    table = Table(make_contest(folder, LOGINS + CROWD))
    store(
        table.contest,
        simulate(np.random.default_rng(0), REVIEWED_RUNS, [0.2] + [0.03] * 4),
        table.now - 20_000,
    )
    for _ in range(OPEN_ITEMS):
        table.run("AC")
    table.contest.close()
    return folder


def main(scratch, repeats):
    with Daemon(busy_contest(scratch / "camp"), graders=0) as daemon, chromium() as browser:
        with OpenPanel(daemon, "j1.judge", "judge"):  # waits until the daemon has started all its processes
            time.sleep(CALM_SECONDS)
        report_loads("One panel usable", browser, daemon, CROWD[:1], repeats)
        report_loads("Ten opened together", browser, daemon, CROWD, max(repeats // 2, 1))
        print(spread("Ten together, with no browser", [served_together(daemon) for _ in range(repeats)]))
        times = [agreement_time(browser, daemon) for _ in range(repeats)]
        print(spread(f"Agreement first opened, {REVIEWED_RUNS} runs", times), flush=True)
        print(spread("Vote shown on another panel", vote_times(browser, daemon, 10 * repeats)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 6)
