"""Finds problem packages, in folders and zips, and reads each with the reader of its format."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from mojlib.formats import scratch
from mojlib.formats.documents import parse_xml, parse_yaml
from mojlib.formats.limits import check_limits
from mojlib.formats.packages import accounting, loose, pairs, sorting
from mojlib.formats.packages.editorials import with_editorials
from mojlib.formats.packages.package import Package, entries, first_bytes, is_archive, is_source, natural_key
from mojlib.formats.packages.readers import FLAT, marked_format
from mojlib.formats.packages.titles import with_titles
from mojlib.grading.generate.progress import OnProgress
from mojlib.grading.problem import Problem, Test
from mojlib.grading.scoring import total_if_all_pass
from mojlib.i18n import _
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Verdict
from mojlib.text import BYTE_ORDER_MARKS, unmarked

TOOL_FOLDERS = {"testdata_tools", "node_modules"}  # they hold examples, not the contest's problems
SEARCH_DEPTH = 4
MIB = 1 << 20
PEEK_BYTES = 4096


@contextmanager
def _refusing_unreadable() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refused(
            "unreadable_package",
            "{path} cannot be read: {reason}. Check the file and its permissions.",
            path=error.filename,
            reason=error.strerror,
        ) from error
    except UnicodeEncodeError as error:
        raise Refused(
            "unreadable_package",
            "This locale ({encoding}) cannot spell the file name {path}. Use a UTF-8 one, such as LC_ALL=C.UTF-8.",
            encoding=error.encoding,
            path=error.object,
        ) from error


def read_problem(
    path: Path, on_progress: OnProgress | None = None, workers: int | None = None, niceness: int = 0
) -> Problem:
    """The one problem in a folder or zip. Tests that it lacks, and says how to make, are built in the sandbox."""
    package = Package(only_package(path))
    problem = declared_problem(package)
    if not all(test.input.exists() and test.answer.exists() for test in problem.tests):
        from mojlib.grading.generate.builder import Builder
        from mojlib.grading.generate.workshop import Workshop

        with Workshop(workers, on_progress, niceness) as workshop:
            problem = Builder(problem, workshop).build()
    return finished_problem(problem, package)


@_refusing_unreadable()
def declared_problem(package: Package) -> Problem:
    """With its generated tests not built yet."""
    kind = marked_format(package.folder) or FLAT
    problem = with_editorials(with_titles(kind.read(package), package), package)
    accounting.check(package, kind.judged)
    check_limits(problem)
    _check_points(problem)
    return replace(_without_byte_order_marks(problem, package), notes=tuple(package.notes))


@_refusing_unreadable()
def finished_problem(problem: Problem, package: Package) -> Problem:
    """With what follows from its tests, once all are there."""
    problem = _with_room_for_answers(problem, package)
    _report_carriage_returns(problem, package)
    return replace(problem, notes=tuple(dict.fromkeys((*problem.notes, *package.notes))))


def only_package(path: Path) -> Path:
    folders = _find(opened := _opened(path), SEARCH_DEPTH)
    if len(folders) > 1:
        raise Refused(
            "several_problems",
            "{path} holds {count} problems. Name one of them, such as {name}.",
            path=path,
            count=len(folders),
            name=folders[0].name,
        )
    return folders[0] if folders else opened


def find_problems(path: Path) -> list[Path]:
    """The packages at a path, in the contest's order, each for `read_problem`.

    Those inside a zip are unpacked into a private folder, which lasts as long as `scratch` keeps it.
    """
    if found := _find(opened := _opened(path), SEARCH_DEPTH):
        return found
    raise Package(opened).no_tests()


def _opened(path: Path) -> Path:
    if path.is_dir():
        return path
    if not path.exists():
        raise Refused("no_such_package", "There is no folder or zip at {path}. Check the path.", path=path)
    from mojlib.formats.packages.archive import unpack

    return unpack(path)


@_refusing_unreadable()
def _find(folder: Path, depth: int) -> list[Path]:
    if marked_format(folder) or (pairs.holds(folder, ".in") and pairs.holds(folder, *pairs.ANSWER_SUFFIXES)):
        return [folder]
    children = sorted(entries(folder), key=lambda child: natural_key(child.name)) if depth else []
    by_child = [_find_in_child(child, depth - 1) for child in children]
    if any(marked_format(path) for paths in by_child for path in paths):
        by_child = [paths for paths in by_child if not _is_by_product(paths)]
    found = [path for paths in by_child for path in paths]
    if set(found) <= set(sorting.places(folder)) and sorting.holds_tests(folder):
        return [folder]
    if found and _are_its_parts(folder, found):
        return [folder]
    return _in_contest_order(folder, found) or ([folder] if pairs.holds(folder, ".in") else [])


def _are_its_parts(folder: Path, found: list[Path]) -> bool:
    """A checker or a statement makes a folder one problem, whatever its folders of tests are called."""
    if any(map(marked_format, found)):
        return False
    beside = entries(folder)
    has_checker = any(is_source(one.name) and loose.USUAL_CHECKER_NAME.fullmatch(one.stem) for one in beside)
    if has_checker and len(found) == 1:  # better refused than judged without it
        return True
    plain = all(path.is_relative_to(folder) and not pairs.may_be_a_problem(path) for path in found)
    return plain and (has_checker or folder / "statement.md" in beside)


def _find_in_child(child: Path, depth: int) -> list[Path]:
    if child.is_dir() and child.name not in TOOL_FOLDERS:
        if child.is_symlink() and scratch.folder_holding(child.parent):
            return []  # in a zip, it would only find again what it links to
        return _find(child, depth)
    if is_archive(child) and not child.with_suffix("").is_dir():
        return _find(_opened(child), depth)
    return []


def _is_by_product(folders: list[Path]) -> bool:
    """Beside real packages, contests keep hand-made inputs, and every problem's samples for download."""
    if any(map(marked_format, folders)):
        return False
    return len(folders) != 1 or not pairs.holds(folders[0], *pairs.ANSWER_SUFFIXES)


def _in_contest_order(folder: Path, found: list[Path]) -> list[Path]:
    """By the labels of BAPCtools' and DOMjudge's problems.yaml, or as in Polygon's or CMS's list."""
    if len(found) < 2:
        return found
    names: list[str] = []
    if (folder / "problems.yaml").is_file():
        listed = Package(folder).parsed(folder / "problems.yaml", parse_yaml)
        rows = [row for row in listed if isinstance(row, dict)] if isinstance(listed, list) else []
        rows.sort(key=lambda row: natural_key(str(row.get("label", ""))))
        names = [str(row.get("id")) for row in rows]
    elif (folder / "contest.xml").is_file():
        listed = Package(folder).parsed(folder / "contest.xml", parse_xml).iter("problem")
        names = [problem.get("url", "").rpartition("/")[2] for problem in listed]
    elif (folder / "contest.yaml").is_file():
        listed = Package(folder).parsed(folder / "contest.yaml", parse_yaml)
        tasks = listed.get("tasks") if isinstance(listed, dict) else None
        names = list(map(str, tasks)) if isinstance(tasks, list) else []
    return sorted(found, key=lambda path: names.index(path.name) if path.name in names else len(names))


def _check_points(problem: Problem) -> None:
    """A run that passes every test must be able to get full marks."""
    if problem.points <= 0:
        raise Refused("no_points", "No test of {name} earns points. Give its groups some.", name=problem.name)
    by_programs = problem.custom_grader or any(test.max_points is not None for test in problem.tests)
    if problem.scoring and not by_programs and (total := total_if_all_pass(problem)).verdict is Verdict.JE:
        raise Refused(
            "bad_points",
            "The points of {name} do not add up. With every test passed: {reason} Correct one of them.",
            name=problem.name,
            reason=total.message,
        )


def _with_room_for_answers(problem: Problem, package: Package) -> Problem:
    """A right output must fit under the output limit."""
    largest = max(problem.tests, key=lambda test: test.answer.stat().st_size)
    size_mib, limit_mib = largest.answer.stat().st_size / MIB, problem.limits.output_mib
    if size_mib <= limit_mib or problem.interactor:
        return problem
    room_mib = math.ceil(2 * size_mib)
    package.note(
        _(
            "The answer of test {test} ({size:.1f} MiB) is above the output limit of {limit} MiB, "
            "so the limit is raised to {room} MiB."
        ).format(test=largest.name, size=size_mib, limit=limit_mib, room=room_mib)
    )
    return replace(problem, limits=replace(problem.limits, output_mib=room_mib))


def _without_byte_order_marks(problem: Problem, package: Package) -> Problem:
    """An editor put them there, and no program could read the first number after one."""

    def plain(test: Test) -> Test:
        if test.input.exists() and first_bytes(test.input, 3).startswith(BYTE_ORDER_MARKS):
            return replace(test, input=package.derive(unmarked(test.input.read_bytes())))
        return test

    return replace(problem, tests=tuple(map(plain, problem.tests)))


def _report_carriage_returns(problem: Problem, package: Package) -> None:
    """A quick look at the start of each input; `verify` reads them to the end."""
    if names := [test.name for test in problem.tests if b"\r\n" in first_bytes(test.input, PEEK_BYTES)]:
        package.note(
            _(
                "Windows line ends (CR) are in {count} of the inputs, such as {test}, and programs will read "
                "them. `mojlib normalise` makes a copy of the package without them."
            ).format(count=len(names), test=names[0])
        )
