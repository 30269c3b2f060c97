"""Times whole grading commands beside problemtools, BAPCtools and DMOJ, and prints a Markdown table.

    python tests/benchmarks/grading/speed.py PEERS [WORKLOAD...]

PEERS holds the virtual environments `problemtools`, `bapctools` and `dmoj`. The judges take turns. No
build survives from one command to the next; mojlib keeps only what it prepares once on a machine.
"""

import argparse
import compileall
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from unittest import mock

from click.testing import CliRunner
from judges import Call, Setup
from workloads import WORKLOADS

import mojlib
from mojlib.cli import app
from mojlib.grading.cache import Cache
from mojlib.sandbox.box import Box

PEERS = ("problemtools", "BAPCtools", "DMOJ")


def seconds_of(call: Call) -> float:
    shutil.rmtree(Cache().builds)
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("a+") as log:
        environment = os.environ | call.environment | {"TMPDIR": scratch}
        started, processes = time.perf_counter(), []
        for arguments, text in call.processes:
            process = subprocess.Popen(
                list(map(str, arguments)),
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                cwd=call.folder,
                env=environment,
            )
            process.stdin.write(text.encode())
            process.stdin.close()
            processes.append(process)
        for process in processes:
            process.wait()
        elapsed = time.perf_counter() - started
        log.seek(0)
        output = log.read()
    if output.count(call.success) != call.count:
        raise SystemExit(f"{call.processes[0][0][0]} did not accept everything:\n{output[-3000:]}")
    return elapsed


def floor_of(setup: Setup) -> float:
    """The CPU time of mojlib's compilers and programs, the jury's included, over the cores."""
    shutil.rmtree(Cache().builds)
    ((command, _text),) = setup.mojlib().processes
    finish, reports = Box.finish, []

    def noted(*arguments):
        reports.append(report := finish(*arguments))
        return report

    with mock.patch.object(Box, "finish", noted):
        CliRunner().invoke(app, list(map(str, command[1:])), catch_exceptions=False)
    return sum(report.cpu_seconds for report in reports) / setup.cores


def calls_of(setup: Setup, only_mojlib: bool) -> dict[str, Call]:
    calls = {"mojlib": setup.mojlib()}
    for _ in range(3):  # a source's own opening is precompiled when it comes the third time at the latest
        seconds_of(calls["mojlib"])
    if not only_mojlib:
        calls |= dict(zip(PEERS, (setup.problemtools(), setup.bapctools(), setup.dmoj()), strict=True))
        if "<bits/stdc++.h>" in setup.sources[0].read_text().partition("using")[0].partition("#pragma")[0]:
            calls["same header"] = setup.problemtools(header=True)
    return calls


def one_round(setup: Setup, calls: dict[str, Call]) -> dict[str, float]:
    return {"Floor": floor_of(setup)} | {name: seconds_of(call) for name, call in calls.items()}


def row(title: str, rounds: list[dict[str, float]]) -> str:
    medians = {name: statistics.median(one[name] for one in rounds) for name in rounds[0]}
    cells = [title, *(f"{medians[name]:.2f}" for name in ("Floor", "mojlib", *PEERS) if name in medians)]
    for names in (PEERS, (*PEERS, "same header")):
        cells.append(
            f"{min(map(medians.get, names)) / medians['mojlib']:.1f}x" if names[-1] in medians else ""
        )
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("peers", type=Path)
    parser.add_argument("workloads", nargs="*", help=" ".join(WORKLOADS))
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--only-mojlib", action="store_true")
    options = parser.parse_args()
    for folder in ("", "sandbox"):  # as pip did for the peers
        compileall.compile_dir(Path(mojlib.__file__).parent / folder, quiet=2)
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: options.cores])

    print(f"| Seconds | Floor | mojlib | {' | '.join(PEERS)} | Ratio | Same header |\n{'|---' * 8}|")
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        for name in options.workloads or WORKLOADS:
            with tempfile.TemporaryDirectory() as folder:
                setup = Setup(WORKLOADS[name], Path(folder), options.peers.absolute(), options.cores)
                calls = calls_of(setup, options.only_mojlib)
                rounds = [one_round(setup, calls) for _ in range(options.rounds)]
                print(row(WORKLOADS[name].title, rounds), flush=True)


if __name__ == "__main__":
    main()
