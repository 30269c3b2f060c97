"""A folder of `X.in` files, each with its `X.ans` or `X.out`."""

import re
from pathlib import Path

from mojlib.formats.packages import domjudge, testlib
from mojlib.formats.packages.kattis import solutions as kattis_solutions
from mojlib.formats.packages.package import Package, entries, is_source, natural_key
from mojlib.formats.packages.parts import statements_in
from mojlib.grading.problem import Checker, Limits, Problem, Protocol, Statement, Test, Timing
from mojlib.i18n import _
from mojlib.rules.refusal import Refused

ANSWER_SUFFIXES = (".ans", ".out")
TEST_FOLDERS = ("sample", "samples", "secret", "data", "testdata", "tests")
CHECKER_STEMS = ("check", "checker", "chk", "spj")
UNREAD_SETTINGS = (
    *("problem.yaml", "problem.yml", "problem.conf", "config.yaml", "config.json", "init.yml"),
    "interactor.cpp",
)


def holds(folder: Path, *suffixes: str) -> bool:
    return any(path.suffix.lower() in suffixes for place in _places(folder) for path in entries(place))


def _places(folder: Path) -> list[Path]:
    return [folder, *(path for path in entries(folder) if path.name.lower() in TEST_FOLDERS)]


def read(package: Package) -> Problem:
    tests = [test for place in _places(package.folder) for test in _tests(package, place)]
    if not tests:
        raise no_tests(package)
    statements = statements_in(package, package.folder)
    ini = domjudge.read_ini(package)
    seconds = domjudge.time_limit(package, ini)
    for path in (place / name for place in _places(package.folder) for name in UNREAD_SETTINGS):
        if path.exists():
            package.leave_out(path)
    return Problem(
        name=package.name,
        title=ini.text("name") or _heading(package, statements) or package.name,
        tests=tuple(sorted(tests, key=lambda test: (not test.sample, natural_key(test.name)))),
        limits=Limits(cpu_seconds=seconds) if seconds else Limits(),
        timing=Timing(stated=seconds is not None),
        statements=statements,
        checker=_checker(package),
        solutions=kattis_solutions.read(package, tuple(tests), scoring=None, legacy=True),
    )


def no_tests(package: Package) -> Refused:
    return Refused(
        "no_tests",
        "No tests were found in {name}. Give a Kattis, Polygon or MOJ package, "
        "or a folder of .in files with their .ans or .out files.",
        name=package.name,
    )


def _tests(package: Package, folder: Path) -> list[Test]:
    files = {path.name.casefold(): path for path in package.entries(folder)}
    tests = []
    for path in package.entries(folder):
        stem, suffix = path.stem.casefold(), path.suffix.lower()
        if suffix in ANSWER_SUFFIXES and f"{stem}.in" not in files:
            package.leave_out_answer(path)
        if suffix != ".in":
            continue
        spellings = (path.with_suffix(other) for other in ANSWER_SUFFIXES)
        answer = next(
            filter(None, (one if one.exists() else files.get(one.name.casefold()) for one in spellings)), None
        )
        if answer is None:
            raise Refused(
                "missing_answer",
                "{file} has no answer. Add {stem}.ans or {stem}.out beside it.",
                file=package.label(path),
                stem=path.stem,
            )
        name = str(path.relative_to(package.folder).with_suffix(""))
        sample = stem.startswith("sample") or name.lower().startswith("sample")
        tests.append(Test(name, package.path(path), package.path(answer), sample))
    return tests


def _heading(package: Package, statements: tuple[Statement, ...]) -> str:
    if not statements or not statements[0].file.name.lower().endswith(".md"):
        return ""
    heading = re.match(r"\s*# +(.+)", package.text(statements[0].file.path))
    return heading[1].strip().rstrip(" #") if heading else ""


def _checker(package: Package) -> Checker | None:
    for path in package.entries(package.folder):
        if path.stem.lower() in CHECKER_STEMS and is_source(path.name):
            if testlib.is_used_by(package.file(path).path):
                return Checker(testlib.program(package, path), Protocol.TESTLIB)
            package.note(
                _("{file} is not used: a flat folder takes only testlib checkers.").format(file=path.name)
            )
    return None
