"""The problems and sources that every judge is timed on. All the sources are correct."""

import random
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

PROGRAMS = Path(__file__).with_name("programs")
Tests = Iterator[tuple[str, str]]


@dataclass(frozen=True)
class Workload:
    title: str
    source: str
    tests: Callable[[random.Random], Tests]
    copies: int = 1  # each differs in its text, so none can share a build
    tolerance: bool = False
    checker: str = ""
    interactor: str = ""
    python: str = "python"  # the language of a .py source


def sums(count: int) -> Callable[[random.Random], Tests]:
    def tests(rng: random.Random) -> Tests:
        for _ in range(count):
            values = [rng.randrange(10**9) for _ in range(10)]
            yield f"{len(values)}\n{' '.join(map(str, values))}\n", f"{sum(values)}\n"

    return tests


def _ten_megabytes(rng: random.Random) -> str:
    return "".join(" ".join(str(rng.randrange(10**9)) for _ in range(10)) + "\n" for _ in range(101_000))


def large(rng: random.Random) -> Tests:
    text = _ten_megabytes(rng)
    return ((f"{number}\n{text}",) * 2 for number in range(20))


def trailing_blanks(rng: random.Random) -> Tests:
    return ((text.replace("\n", " \n"), text) for text, _ in large(rng))


def other_layout(rng: random.Random) -> Tests:
    return ((text.replace("0 ", "0  ").replace("1\n", "1 \n"), text) for text, _ in large(rng))


def floats(rng: random.Random) -> Tests:
    values = [rng.uniform(0, 1000) for _ in range(100_000)]
    output, answer = ("".join(f"{value:.{digits}f}\n" for value in values) for digits in (7, 9))
    return ((f"{number}\n{output}", f"{number}\n{answer}") for number in range(20))


def graphs(rng: random.Random) -> Tests:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["g++", "-O2", "-o", f"{folder}/paths", PROGRAMS / "paths.cpp"], check=True)
        for _ in range(20):
            text = f"300000 {rng.randrange(10**9)}\n"
            yield text, subprocess.check_output([f"{folder}/paths"], input=text, text=True)


def secrets(rng: random.Random) -> Tests:
    for _ in range(50):
        yield "30\n" + "".join(f"{rng.randint(1, 10**9)}\n" for _ in range(30)), "\n"


WORKLOADS = {
    "cpp": Workload("C++, 100 tiny tests", "sum.cpp", sums(100)),
    "python": Workload("Python, 100 tiny tests", "sum.py", sums(100)),
    "pypy": Workload("PyPy, 100 tiny tests", "sum.py", sums(100), python="pypy"),
    "large": Workload("C++, 20 tests of 10 MB", "copy.cpp", large),
    "many": Workload("20 C++ sources, 30 tests each", "sum.cpp", sums(30), copies=20),
    "blanks": Workload("20 tests of 10 MB, blanks at line ends", "copy.cpp", trailing_blanks),
    "layout": Workload("20 tests of 10 MB, irregular blanks", "copy.cpp", other_layout),
    "floats": Workload("20 tests of 100,000 floats", "copy.cpp", floats, tolerance=True),
    "checker": Workload("C++ checker, 100 tiny tests", "sum.cpp", sums(100), checker="sum_checker.cpp"),
    "java": Workload("Java, 30 tiny tests", "Sum.java", sums(30)),
    "interactive": Workload(
        "Interactive, 50 tests of 900 queries", "guess.cpp", secrets, interactor="guess_interactor.cpp"
    ),
    "work": Workload("Dijkstra on 300,000 vertices, 20 tests", "paths.cpp", graphs),
    "headers": Workload("C++ without bits/stdc++.h, 100 tiny tests", "sum_own_headers.cpp", sums(100)),
    "pragma": Workload("C++ under #pragma GCC optimize, 100 tiny tests", "sum_pragma.cpp", sums(100)),
}
