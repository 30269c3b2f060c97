"""MOJ's packages: tests, groups, statements and solutions."""

import re
from dataclasses import replace
from fnmatch import fnmatchcase
from fractions import Fraction

from mojlib.formats.documents import parse_json
from mojlib.formats.packages import accounting
from mojlib.formats.packages.moj.conf import language_settings, limits, read_conf
from mojlib.formats.packages.moj.languages import read_languages
from mojlib.formats.packages.moj.scripts import read_scripts
from mojlib.formats.packages.package import Package, missing_input, natural_key
from mojlib.formats.packages.parts import FULL_MARKS, STATEMENT_SUFFIXES, program_at, statements_at
from mojlib.formats.packages.settings import Config, parse_number
from mojlib.grading.problem import (
    Aggregation,
    Claim,
    Comparison,
    Group,
    Mode,
    Problem,
    Solution,
    Statement,
    Test,
)
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Verdict

AC, TLE = (Verdict.AC,), (Verdict.TLE,)
CLAIMS = {
    "good": Claim(AC),
    "pass": Claim(AC),
    "slow": Claim(AC + TLE, TLE),
    "wrong": Claim(required=(Verdict.WA, Verdict.PE, Verdict.RE, Verdict.TLE, Verdict.MLE, Verdict.OLE)),
}
COMPARISON = Comparison(Mode.SQUEEZED_LINES, case_sensitive=False)


def read(package: Package) -> Problem:
    conf, meta, scripts = read_conf(package), _meta(package), read_scripts(package)
    interactive = scripts.interactor is not None
    hides_samples = conf.text("SAMPLE").lower() in ("no", "n", "nao", "não", "false", "0")
    tests = _tests(package, shows_samples=not hides_samples and not interactive)
    scoring = None if scripts.ranking else _groups(package, tests)
    if scripts.ranking:
        package.harmless(package.folder / "tests" / "score")  # summary.sh stands in for it
        scoring = Group("", tuple(test.name for test in tests))
    elif scoring is None:  # every test counts the same, samples too
        tests = tuple(replace(test, points=FULL_MARKS / len(tests)) for test in tests)
        scoring = Group("", tuple(test.name for test in tests))

    solutions = _solutions(package)
    own_limits, timing = limits(package, conf, calibrated=any(one.label == "good" for one in solutions))
    built, allowed = read_languages(package, meta.words("languages"), interactive)
    return Problem(
        name=package.name,
        title=meta.text("display_title") or meta.text("title") or _heading(package) or package.name,
        tests=tests,
        limits=own_limits,
        points=FULL_MARKS if scoring.points is None else scoring.points,
        statements=_statements(package),
        tags=tuple(line.lstrip("# ") for line in package.lines(package.folder / "tags") if line.strip("# ")),
        interactor=scripts.interactor,
        allowed_languages=allowed,
        language_settings=language_settings(conf, built),
        comparison=COMPARISON,
        checker=scripts.checker,
        scoring=scoring,
        open_ended=scripts.ranking,
        scoreless_verdicts=(Verdict.WA,) if scripts.ranking else (),
        validators=(scripts.validator,) if scripts.validator else (),
        solutions=solutions,
        timing=timing,
    )


def _meta(package: Package) -> Config:
    """A clone by MOJ's command line has the same in `.moj-id`. Their other keys say who may see the problem."""
    for path in (package.folder / ".moj-meta.json", package.folder / ".moj-id"):
        if path.exists():
            values = package.parsed(path, parse_json)
            return Config(package.label(path), values if isinstance(values, dict) else {})
    return Config("", {})


def _tests(package: Package, shows_samples: bool) -> tuple[Test, ...]:
    inputs, answers = (package.entries(package.folder / "tests" / side) for side in ("input", "output"))
    if not inputs:
        raise package.no_tests()
    names = {path.name for path in inputs}
    for answer in answers:
        if answer.name not in names and not accounting.is_clutter(answer):
            raise missing_input(package.label(answer))
    inputs.sort(key=lambda path: (not path.name.startswith("sample"), natural_key(path.name)))
    return tuple(
        Test(
            path.name,
            package.path(path),
            package.path(package.folder / "tests" / "output" / path.name),
            sample=shows_samples and path.name.startswith("sample"),
        )
        for path in inputs
    )


def _groups(package: Package, tests: tuple[Test, ...]) -> Group | None:
    """From lines of `glob, glob - N pontos`."""
    path = package.folder / "tests" / "score"
    if not path.exists():
        return None
    globs: list[list[str]] = []  # of each group
    worth: list[Fraction] = []
    for line in package.lines(path):
        found = re.fullmatch(r"([^#].*?)[-–]\s*([\d.,]+)\s*[A-Za-z]*", line)
        if found and (points := parse_number(found[2])) is not None:
            globs.append(found[1].replace(",", " ").split())
            worth.append(points)
        elif re.match(r"[^#].*[-–].*\d", line):  # MOJ too skips a line with no points
            raise package.unsupported_line(path, line)

    members: list[list[str]] = [[] for _group in globs]
    for name in (test.name for test in tests):
        closest = {name, f"{name.rstrip('0123456789')}*"}  # as in MOJ, such a glob wins, and then the first
        matching = [index for index, own in enumerate(globs) if closest.intersection(own)]
        matching += [index for index, own in enumerate(globs) if any(fnmatchcase(name, one) for one in own)]
        if not matching:
            raise Refused(
                "ungrouped_test",
                "Test {test} is in no group of {file}. Add it to one.",
                test=name,
                file=package.label(path),
            )
        members[matching[0]].append(name)

    groups = []
    for own, points, names in zip(globs, worth, members, strict=True):
        if names:
            groups.append(Group(", ".join(own), tuple(names), Aggregation.ALL_OR_NOTHING, points))
        elif points:
            raise Refused(
                "empty_group",
                "In {file}, the group {group} has points and no test. Correct its names.",
                group=", ".join(own),
                file=package.label(path),
            )
    return Group("", tuple(groups), points=sum(worth, Fraction(0)))


def _statements(package: Package) -> tuple[Statement, ...]:
    found = []
    for path in package.entries(package.folder / "docs"):
        if named := re.fullmatch(r"enunciado(?:\.(\w+))?", path.stem):
            if path.suffix in STATEMENT_SUFFIXES:
                found.append((path, named[1] or "pt"))
            else:
                package.leave_out(path)
    if (package.folder / "docs" / "notes").exists():
        package.leave_out(package.folder / "docs" / "notes")
    return statements_at(package, found)


def _heading(package: Package) -> str:
    statement = package.folder / "docs" / "enunciado.md"
    first_line = re.match(r"% *(.+)", package.text(statement)) if statement.exists() else None
    return first_line[1].strip() if first_line else ""


def _solutions(package: Package) -> tuple[Solution, ...]:
    return tuple(
        Solution(
            replace(program, name=f"{label}/{program.name}"), label, (claim,), sets_time_limit=label != "pass"
        )
        for label, claim in CLAIMS.items()
        for path in package.entries(package.folder / "sols" / label)
        if (program := program_at(package, path))
    )
