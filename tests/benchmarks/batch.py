"""`mojlib batch` against compiling and running one after another, as Arbiter does.

python tests/benchmarks/batch.py ours      100 players x 4 tasks x 20 tests, from an empty cache; then again
python tests/benchmarks/batch.py serial    the same work with no sandbox; --players times a sample of it
python tests/benchmarks/batch.py memory    peak memory, with every report written; try --players 1000
"""

import argparse
import csv
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from mojlib.formats.exams.exam import NOI_FLAGS

TESTS = 20
TASKS = {  # what a program does with the vector `a`, and the answer
    "total": ("accumulate(a.begin(), a.end(), 0LL)", sum),
    "median": ("(sort(a.begin(), a.end()), a[n / 2])", lambda a: sorted(a)[len(a) // 2]),
    "kinds": ("set<int>(a.begin(), a.end()).size()", lambda a: len(set(a))),
    "top": ("priority_queue<int>(a.begin(), a.end()).top()", max),
}
SOURCE = """#include <bits/stdc++.h>
using namespace std;
int main() {{
    freopen("{task}.in", "r", stdin);
    freopen("{task}.out", "w", stdout);
    int n;
    cin >> n;
    vector<int> a(n);
    for (int &x : a) cin >> x;
    if (n == -{variant}) return {variant};
    cout << {expression} << endl;
}}
"""


def write_contest(folder, players, variants):
    numbers = random.Random(1)
    (folder / "evaldata").mkdir(parents=True)
    for task, (expression, answer) in TASKS.items():
        for test in range(1, TESTS + 1):
            values = [numbers.randrange(10**6) for _ in range(50 * test)]
            (folder / f"evaldata/{task}{test}.in").write_text(
                f"{len(values)}\n{' '.join(map(str, values))}\n"
            )
            (folder / f"evaldata/{task}{test}.ans").write_text(f"{answer(values)}\n")
        for player in range(players):
            (work := folder / f"players/day1/HL-{player:04}/{task}").mkdir(parents=True)
            text = SOURCE.format(task=task, expression=expression, variant=1 + player % variants)
            (work / f"{task}.cpp").write_text(text)
    return folder


def batch(folder, *options):
    """Seconds, and the peak resident MiB of the mojlib process. Everyone must score full marks."""
    table = folder.parent / "results.csv"
    command = [
        Path(sys.executable).with_name("mojlib"),
        "batch",
        folder,
        "--out",
        table,
        "--overwrite",
        *options,
    ]
    environment = os.environ | {"XDG_CACHE_HOME": str(folder.parent / "cache")}
    started, peak_kib = time.perf_counter(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment) as process:
        while process.poll() is None:
            with suppress(TypeError):  # it has just ended
                peak_kib = int(
                    re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]
                )
            time.sleep(0.02)
    seconds = time.perf_counter() - started
    assert process.returncode == 0
    assert {row["total"] for row in csv.DictReader(table.read_text().splitlines())} == {"400"}
    return seconds, peak_kib / 1024


def serial(folder):
    """Kinder than Arbiter, which also starts a comparator for each test."""
    (bench := folder.parent / "bench").mkdir()
    started = time.perf_counter()
    for source in sorted(folder.glob("players/day1/*/*/*.cpp")):
        task = source.stem
        subprocess.run(["g++", "-o", bench / task, source, *NOI_FLAGS["cpp"]], check=True)
        for test in range(1, TESTS + 1):
            shutil.copy(folder / f"evaldata/{task}{test}.in", bench / f"{task}.in")
            subprocess.run([bench / task], cwd=bench, check=True)
            assert (bench / f"{task}.out").read_bytes() == (
                folder / f"evaldata/{task}{test}.ans"
            ).read_bytes()
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["ours", "serial", "memory"])
    parser.add_argument("--players", type=int, default=100)
    parser.add_argument(
        "--variants", type=int, help="repeat sources after so many players, to save compiling"
    )
    arguments = parser.parse_args()
    players = arguments.players
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        folder = write_contest(scratch / "contest", players, arguments.variants or players)
        if arguments.what == "serial":
            seconds = serial(folder)
            print(f"{players} players: {seconds:.1f} s, which is {seconds * 100 / players:.0f} s for 100")
        elif arguments.what == "ours":
            for run in ("first run", "second run"):
                print("{} players, {}: {:.1f} s, {:.0f} MiB".format(players, run, *batch(folder)))
        else:
            reports = [
                "--out",
                scratch / "a.html",
                "--sheets",
                scratch / "sheets",
                "--result-files",
                scratch / "r",
            ]
            print("{} players, graded: {:.1f} s, {:.0f} MiB".format(players, *batch(folder, "--regrade")))
            print("HTML, sheets and result files: {:.1f} s, {:.0f} MiB".format(*batch(folder, *reports)))
            print("xlsx: {:.1f} s, {:.0f} MiB".format(*batch(folder, "--out", scratch / "a.xlsx")))


if __name__ == "__main__":
    main()
