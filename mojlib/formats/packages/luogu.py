"""Luogu's data: a flat folder, with each test's limits, points and subtask in `config.yml`."""

import math
from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from mojlib.formats.packages import flat, pairs
from mojlib.formats.packages.layouts import luogu_config, settings_file
from mojlib.formats.packages.package import Package, natural_key
from mojlib.formats.packages.parts import FULL_MARKS
from mojlib.formats.packages.settings import Config
from mojlib.formats.packages.subtasks import Subtask, scored_by, shared_out
from mojlib.grading.problem import Aggregation, Checker, LanguageSettings, Problem, Protocol, Test
from mojlib.rules.refusal import Refused

TEST_KEYS = ("timeLimit", "memoryLimit", "score", "subtaskId")
HARMLESS_TEST_KEYS = ("isPretest",)
BY_WORST_TEST = "minimumSubtasks"  # ours: Luogu keeps this choice on its site, and not in the file
MAX_TOTALS = 10_000  # that the subtasks could come to


def read(package: Package) -> Problem:
    path = luogu_config(package.folder)
    config = package.yaml(path) if path else Config(package.name, {})
    library = settings_file(package.folder, "interactive_lib.cpp")
    linked = package.file(library) if library else None
    problem = flat.read(package)
    problem = replace(problem, checker=_by_share(problem.checker), interactor=_by_share(problem.interactor))
    problem = scored_by(problem, _subtasks(package, problem, config, path or package.folder), config.source)
    if linked and linked.path.read_bytes().strip():  # an empty one only marks a problem as interactive
        settings = LanguageSettings("cpp", files=(linked,))
        return replace(problem, allowed_languages=("cpp",), language_settings=(settings,))
    return problem


def _by_share(jury: Checker | None) -> Checker | None:
    if jury and jury.protocol is Protocol.TESTLIB:
        return replace(jury, protocol=Protocol.TESTLIB_SHARE)
    return jury


def _rows(package: Package, tests: tuple[Test, ...], config: Config, path: Path) -> list[Config]:
    """Each test's settings, which are under the name of its input or of its answer."""
    rows = {test.name: Config(config.source, {}) for test in tests}
    by_stem = {Path(test.name).name.casefold(): test.name for test in tests}
    beside = {name.casefold(): name for name in rows}
    for key in config.other_than((BY_WORST_TEST,)):
        if Path(key).suffix.lower() not in (".in", *pairs.ANSWER_SUFFIXES):
            raise config.unsupported(key)
        stem = Path(key).stem.casefold()
        name = beside.get(str(path.parent.relative_to(package.folder) / stem).casefold()) or by_stem.get(stem)
        if name is None:
            raise package.missing(path.parent / key)
        rows[name] = config.section(key).over(rows[name])
        rows[name].allow_only(TEST_KEYS, HARMLESS_TEST_KEYS)
    return list(rows.values())


def _subtasks(package: Package, problem: Problem, config: Config, path: Path) -> list[Subtask]:
    rows = _rows(package, problem.tests, config, path)
    only_samples = all(test.sample for test in problem.tests)
    stated = [
        Fraction(0) if test.sample and not only_samples and "score" not in row else row.points("score")
        for test, row in zip(problem.tests, rows, strict=True)
    ]
    members: dict[str, list[Test]] = {}
    for test, row, points in zip(problem.tests, rows, shared_out(FULL_MARKS, stated), strict=True):
        milliseconds, kib = row.positive("timeLimit"), row.positive("memoryLimit")
        own = replace(
            test,
            points=points,
            cpu_seconds=milliseconds / 1000 if milliseconds else None,
            memory_mib=math.ceil(kib / 1024) if kib else None,
        )
        members.setdefault(row.text("subtaskId", "0"), []).append(own)
    by_worst = config.words(BY_WORST_TEST) if BY_WORST_TEST in config else _by_worst_test(members, config)
    if not members.keys() >= set(by_worst):
        raise config.invalid(BY_WORST_TEST)
    return [
        Subtask(name, tuple(members[name]), Aggregation.MIN if name in by_worst else Aggregation.SUM)
        for name in sorted(members, key=natural_key)
    ]


def _by_worst_test(members: dict[str, list[Test]], config: Config) -> Collection[str]:
    """Subtasks add up their tests, as after an upload to Luogu, unless another choice gives 100 points."""
    choices: dict[Fraction, list[tuple[str, ...]]] = {Fraction(0): [()]}  # up to two for each total
    for name, tests in members.items():
        points = [test.points for test in tests]
        readings: dict[Fraction, tuple[str, ...]] = {points[0]: (name,)} if len(set(points)) == 1 else {}
        readings[sum(points, Fraction(0))] = ()
        before, choices = choices, {}
        for total, ways in list(before.items())[:MAX_TOTALS]:
            for worth, chosen in readings.items():
                found = choices.setdefault(total + worth, [])
                found += [way + chosen for way in ways][: 2 - len(found)]
    way, *others = choices.get(FULL_MARKS, [()])
    if others:
        raise Refused(
            "unknown_scoring",
            "{file} does not say which subtasks score their worst test, and the points do not tell. "
            "Add a line such as `{key}: [2, 3]`, or `{key}: []` if each adds up its tests.",
            file=config.source,
            key=BY_WORST_TEST,
        )
    return way
