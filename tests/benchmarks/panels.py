"""How soon a panel is usable, and how soon a vote shows on the other open panels.

python -m tests.benchmarks.panels
"""

import tempfile
import time
from pathlib import Path

from tests.benchmarks.figures import spread
from tests.browsing import Room, chromium
from tests.daemon import Daemon, eventually
from tests.table import ADD, PASSWORD, make_contest

OPEN_ITEMS = 60
LOADS = 6
NOTE_USABLE = """new MutationObserver(() => {
  if (document.querySelector("#queue tbody tr")) window.usable ??= performance.now();
}).observe(document, {childList: true, subtree: true})"""
NOTE_VOTE = """(id) => { window.seen = new Promise((resolve) => {
  const observer = new MutationObserver(() => {
    if (!document.getElementById(`queue-${id}`).textContent.includes("1/2")) return;
    observer.disconnect();
    requestAnimationFrame(() => resolve(Date.now()));
  });
  observer.observe(document.getElementById("main"), {childList: true, subtree: true, characterData: true});
})}"""


def load_times(browser, daemon):
    """From the request until the queue's rows are on the page: with an empty browser cache, then with a full one."""
    first, again = [], []
    for _ in range(LOADS):
        context = browser.new_context()
        context.request.post(daemon.url, form={"login": "j1.judge", "password": PASSWORD}, max_redirects=0)
        context.add_init_script(NOTE_USABLE)
        for times in (first, again):
            page = context.new_page()
            time.sleep(3)  # people do not open panels faster than spare kernels start
            page.goto(f"{daemon.url}/contest/judge/", wait_until="commit")
            page.wait_for_selector("#queue tbody tr")
            times.append(page.evaluate("window.usable") / 1000)
            page.close()
        context.close()
    return first, again


def vote_times(browser, daemon):
    """From just before the vote is sent until the frame that shows it, on each of three other panels."""
    room = Room(browser)
    panels = [room.visit(daemon.url, login) for login in ("j2.judge", "j3.judge", "chief.cjudge")]
    judge, times = daemon.connect("j1.judge"), []
    time.sleep(5)
    for item in judge.queue():
        judge.claim(item.id)
        time.sleep(0.35)
        for panel in panels:
            panel.evaluate(NOTE_VOTE, item.id)
        sent = time.time()
        judge.vote(item.id, "AC")
        time.sleep(0.35)
        times += [panel.evaluate("window.seen") / 1000 - sent for panel in panels]
    return times


def main():
    with tempfile.TemporaryDirectory() as scratch, Daemon(make_contest(Path(scratch, "camp"))) as daemon:
        team, chief = daemon.connect("t1"), daemon.connect("chief.cjudge")
        for number in range(OPEN_ITEMS):
            team.submit("A", text=f"{ADD}# {number}", language="python")
        eventually(lambda: len(chief.queue()) == OPEN_ITEMS)
        with chromium() as browser:
            first, again = load_times(browser, daemon)
            print(spread("Panel usable, empty cache", first))
            print(spread("Panel usable, later visits", again))
            print(spread("Vote shown on another panel", vote_times(browser, daemon)))


if __name__ == "__main__":
    main()
