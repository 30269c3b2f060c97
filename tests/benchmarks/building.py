"""A cold `mojlib build`: whether it makes the same tests as the authors' tools, and how long it takes.

    python -m tests.benchmarks.building FOLDER [--bt PATH] [--warm]

FOLDER holds packages. Each is copied, and the files that can be generated are deleted. What is built is compared, apart
from line ends, with the deleted files, or with what `bt generate` makes of another copy. Each tool starts with an empty
cache, unless --warm lets mojlib keep the user's, which holds tests too: use that only to compare bytes.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mojlib.formats import find_problems
from mojlib.formats.packages.discovery import declared_problem
from mojlib.formats.packages.package import Package
from mojlib.grading.grader import physical_cores

BUILD = """
import os, sys
from pathlib import Path
from mojlib.formats.packages.building import build_package
from mojlib.grading.generate.workshop import Workshop
with Workshop() as workshop:
    build_package(Path(sys.argv[1]), workshop)
times = os.times()
print(
    f"CPU: {workshop.cpu_seconds:.2f} s in generators, solutions and validators;",
    f"{times[2] + times[3]:.2f} s in the boxes, with those and the compilers; {times[0] + times[1]:.2f} s in mojlib",
)
"""


def without_generated(package, copy):
    """Returns the names of what was deleted, or was not there."""
    shutil.copytree(package, copy, ignore=shutil.ignore_patterns(".git", "*.exe"))
    tests = declared_problem(Package(copy, afresh=True)).tests
    made = [test.input for test in tests if test.generation] + [
        test.answer for test in tests if test.model_solution
    ]
    for path in made:
        path.unlink(missing_ok=True)
    return [path.relative_to(copy.resolve()) for path in made]


def timed(command, folder, environment):
    """Wall seconds, and what it printed."""
    started = time.monotonic()
    done = subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True, text=True)
    if done.returncode:
        print(f"  {command[0]} ended with {done.returncode}: {done.stderr.strip()[-300:]}")
    return time.monotonic() - started, done.stdout


def plain(path):
    return path.read_bytes().replace(b"\r\n", b"\n") if path.exists() else None


def measure(package, scratch, options):
    ours, reference = scratch / "ours" / package.name, package
    names = without_generated(package, ours)
    cache = {} if options.warm else {"XDG_CACHE_HOME": str(scratch / "cache")}
    wall, printed = timed([sys.executable, "-c", BUILD, ours], scratch, cache)
    again, _printed = timed([sys.executable, "-c", BUILD, ours], scratch, cache)
    print(f"  mojlib: {wall:.2f} s on {physical_cores()} cores, and {again:.2f} s again")
    print(f"  {printed.strip()}")
    if options.bt and (package / "generators/generators.yaml").exists():
        without_generated(package, reference := scratch / "theirs" / package.name)
        command = [
            options.bt.absolute(),
            "generate",
            "--no-bar",
            "--no-visualizer",
            "--jobs",
            str(physical_cores()),
        ]
        (scratch / "bt").mkdir()
        their_wall, _printed = timed(command, reference, {"TMPDIR": str(scratch / "bt")})
        print(f"  bt generate: {their_wall:.2f} s, {their_wall / wall:.2f} times as long")
    known = [name for name in names if (reference / name).exists()]
    differing = [str(name) for name in known if plain(ours / name) != plain(reference / name)]
    print(f"  {len(known) - len(differing)} of {len(known)} files are the same", *differing[:5])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--bt", type=Path, help="BAPCtools' command")
    parser.add_argument("--warm", action="store_true")
    options = parser.parse_args()
    for package in find_problems(options.folder):
        print(package.name, flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            measure(package, Path(scratch), options)


if __name__ == "__main__":
    main()
