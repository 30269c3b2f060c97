"""How soon a verdict shows on a scoreboard in a real browser, by the size of the room.

python -m tests.benchmarks.boards
"""

import tempfile
import time
from pathlib import Path

from tests.benchmarks.figures import spread
from tests.benchmarks.history import make_history
from tests.browsing import Room, chromium
from tests.daemon import Daemon

SIZES = ((60, 1200), (300, 30_000), (1000, 100_000))
VERDICTS = 20
NOTE_CHANGE = """(id) => { window.seen = new Promise((resolve) => {
  const solved = () => document.querySelector(`[id="${id}"] .total`).textContent;
  const before = solved();
  const observer = new MutationObserver(() => {
    if (solved() === before) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
  });
  observer.observe(document.getElementById("main"), {childList: true, subtree: true, characterData: true});
})}"""


def verdict_times(page, chief):
    """From just before an accept is sent until its frame has been laid out and painted."""
    times, letters = [], [problem.letter for problem in chief.problems()]
    for row in chief.board().rows[-VERDICTS:]:
        letter = next(each for each in letters if each in row.cells and row.cells[each].minute is None)
        runs = chief.submissions(team=row.login, problem=letter)
        run = next(each for each in runs if each.login == row.login)
        page.evaluate(NOTE_CHANGE, f"team-{row.login}")
        sent = time.time()
        chief.correct(run.id, "AC", "A benchmark")
        time.sleep(0.6)
        times.append(page.evaluate("window.seen") / 1000 - sent)
    return times


def main():
    for teams, runs in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            folder = make_history(Path(scratch, "camp"), teams, runs)
            with Daemon(folder, graders=0) as daemon, chromium() as browser:
                page = Room(browser).visit(daemon.url, "team0", "/contest/team/?tab=board")
                time.sleep(5)  # for the fork server to warm up
                print(
                    spread(f"{teams} teams, {runs} runs", verdict_times(page, daemon.connect("chief.cjudge")))
                )


if __name__ == "__main__":
    main()
