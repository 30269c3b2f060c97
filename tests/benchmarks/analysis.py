"""The analysis of 30,000 runs with 60,000 votes, and votes cast meanwhile: `python -m tests.benchmarks.analysis`."""

import multiprocessing
import tempfile
import time
from pathlib import Path

import numpy as np

import mojlib
from mojlib.analysis import analyse, trend_by_round
from mojlib.dashboards.presenters.agreement import Sheet
from tests.analysis.simulation import simulate, store
from tests.daemon import Daemon
from tests.table import Table, make_contest

RUNS = 30_000
OPEN_RUNS = 150


def whole_analysis(folder: Path) -> object:
    camp = mojlib.load(folder)
    return analyse(camp).findings, trend_by_round(camp)


def report_time(name, work, repeats=3):
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    print(f"{name}: median {np.median(seconds):.2f} s, slowest {max(seconds):.2f} s", flush=True)


def analyse_until(stop, started, folder):
    while not stop.is_set():
        whole_analysis(folder)
        started.set()


def report_votes(name, judge, runs):
    milliseconds = []
    for run in runs:
        judge.claim(run)
        started = time.perf_counter()
        judge.vote(run, "WA")
        milliseconds.append(1000 * (time.perf_counter() - started))
        time.sleep(0.02)
    median, p95, slowest = np.percentile(milliseconds, [50, 95, 100])
    print(f"a vote, {name}: median {median:.0f} ms, p95 {p95:.0f} ms, slowest {slowest:.0f} ms", flush=True)


def main(scratch: Path) -> None:
    table = Table(folder := make_contest(scratch / "camp"))
    store(table.contest, simulate(np.random.default_rng(0), RUNS, [0.2] + [0.03] * 4), table.now - 20_000)
    table.chief.set_quorum(3)  # so that both series of votes do the same work
    runs = [table.run("WA") for _ in range(OPEN_RUNS)]
    table.contest.close()
    with Daemon(folder, graders=0) as daemon:
        chief = daemon.connect("chief.cjudge")
        report_time("load and whole analysis", lambda: whole_analysis(folder), 5)
        report_time("of which the snapshot, in the daemon", chief.snapshot)
        report_time("of which load, the snapshot included", lambda: mojlib.load(folder))
        report_time("the report with its figures", lambda: Sheet(mojlib.load(folder)).report, 1)
        percents = iter(range(1, 100))
        report_time("a replay", lambda: chief.replay_review_policy([{}], True, 20, next(percents)))

        report_votes("alone", daemon.connect("j1.judge"), runs)
        processes = multiprocessing.get_context("spawn")
        stop, started = processes.Event(), processes.Event()
        (
            analyst := processes.Process(target=analyse_until, args=(stop, started, folder), daemon=True)
        ).start()
        assert started.wait(60)
        report_votes("while the analysis runs without a pause", daemon.connect("j2.judge"), runs)
        stop.set()
        analyst.join()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
