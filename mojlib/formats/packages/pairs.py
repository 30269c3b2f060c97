"""Tests that nothing lists: `X.in` files, each with its `X.ans` or `X.out`, at any depth."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from mojlib.formats.packages import accounting
from mojlib.formats.packages.package import Package, entries, missing_input, natural_key
from mojlib.formats.packages.parts import is_statement
from mojlib.grading.problem import Test

ANSWER_SUFFIXES = (".ans", ".out")
TEST_FOLDER = re.compile(  # part of a problem, and never a problem of its own
    r"samples?|examples?|exemplos?|secret|data|testdata|testcases|tests|pretests|hacks?"
    r"|(subtask|sub|st|group|batch|子任务)[ _-]?\d+",
    re.IGNORECASE,
)
HARMLESS_FOLDERS = ("submissions", "attachments", "input_validators")
TOOL_FOLDER = re.compile(r"sol(ution)?s?|std|gen(erator)?s?|statements?|docs?|images?|标程", re.IGNORECASE)
PROBLEM_FOLDER = re.compile(r"[a-z]|(p|t|task|problem)[ _-]?\d+|(task|problem)[ _-]?[a-z]", re.IGNORECASE)
SET_ASIDE_FOLDER = re.compile(
    r"(.*[ _.-])?(old|backup|bak|unused|invalid|drafts?|te?mp)([ _.-].*)?", re.IGNORECASE
)
SAMPLE_NAME = re.compile(r"(.*/)?(sample|example|exemplo|ejemplo|样例)", re.IGNORECASE)


def places(folder: Path, depth: int = 3) -> Iterator[Path]:
    """The folder, and those under it whose names say that they hold its tests."""
    yield folder
    for path in entries(folder) if depth else ():
        if TEST_FOLDER.fullmatch(path.name) and path.is_dir():
            yield from places(path, depth - 1)


def holds(folder: Path, *suffixes: str) -> bool:
    return any(path.suffix.lower() in suffixes for place in places(folder) for path in entries(place))


def read(package: Package) -> tuple[Test, ...]:
    return in_running_order(_tests_under(package, package.folder))


def in_running_order(tests: Iterable[Test]) -> tuple[Test, ...]:
    """Samples first, and the rest in numeric order."""
    return tuple(sorted(tests, key=lambda test: (not test.sample, natural_key(test.name))))


def _tests_under(package: Package, folder: Path) -> Iterator[Test]:
    paths = package.entries(folder)
    files = {path.name.casefold(): path for path in paths}
    for path in paths:
        if path.suffix.lower() == ".in":
            yield _test(package, path, files)
        elif path.suffix.lower() in ANSWER_SUFFIXES:
            if f"{path.stem.casefold()}.in" not in files and not accounting.is_executable(package, path):
                raise missing_input(package.label(path))
            package.harmless(path)  # beside an `X.ans`, `X.out` is what some program printed
        elif path.is_dir():
            if path.name in HARMLESS_FOLDERS:
                package.harmless(path)
            elif not TOOL_FOLDER.fullmatch(path.name) and not _is_in_doubt(path):
                yield from _tests_under(package, path)


def _is_in_doubt(folder: Path) -> bool:
    """Its tests may be old ones, or another problem's. They stay unaccounted for, so their owner decides."""
    return (
        bool(SET_ASIDE_FOLDER.fullmatch(folder.name))
        or accounting.is_clutter(folder)
        or may_be_a_problem(folder)
    )


def may_be_a_problem(folder: Path) -> bool:
    if TEST_FOLDER.fullmatch(folder.name):
        return False
    return bool(PROBLEM_FOLDER.fullmatch(folder.name)) or any(map(is_statement, entries(folder)))


def _test(package: Package, path: Path, files: dict[str, Path]) -> Test:
    spellings = (path.with_suffix(other) for other in ANSWER_SUFFIXES)
    found = (one if one.exists() else files.get(one.name.casefold()) for one in spellings)
    if (answer := next(filter(None, found), None)) is None:
        raise package.missing_answer(path)
    name = str(path.relative_to(package.folder).with_suffix(""))
    return Test(name, package.path(path), package.path(answer), sample=bool(SAMPLE_NAME.match(name)))
