"""MOJ's packages. Their `conf` is a shell script, which is parsed and never run."""

import math
import re
import shlex
from dataclasses import replace
from fnmatch import fnmatchcase
from fractions import Fraction

from mojlib.formats.documents import parse_json
from mojlib.formats.packages import flat
from mojlib.formats.packages.moj.scripts import LANGUAGES, read_scripts
from mojlib.formats.packages.package import Package, natural_key
from mojlib.formats.packages.parts import STATEMENT_SUFFIXES, in_showing_order, program_at, statement_at
from mojlib.formats.packages.settings import Settings, parse_number
from mojlib.grading.problem import (
    Aggregation,
    Claim,
    Group,
    LanguageSettings,
    Limits,
    Problem,
    Solution,
    Statement,
    Test,
    Timing,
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
HONOURED = re.compile(
    r"MEMLIMITMB|SAMPLE|ULIMITS\[-f\]|TLOVERRIDE\[\w+\]|TLMOD\[(calibrafactor|\w+\.(sum|mult|drift))\]"
)
OPERATIONAL = re.compile(  # they steer MOJ's own judges and change no verdict here
    r"ULIMITS\[-u\]|ALLOWPARALLELTEST|MAXPARALLELTESTS|STOPWHEN_\w+|TLERERUN|CALIBRATIONTL|PUBLIC"
)
ASSIGNMENT = re.compile(r"(?:export\s+)?(\w+(?:\[[^\]]*\])?)\s*=(.*)")
DEFAULT_MEMORY_MIB = 1024
STAND_IN_SECONDS = 5.0


def read(package: Package) -> Problem:
    conf = _conf(package)
    tests = _tests(
        package, shows_samples=conf.text("SAMPLE").lower() not in ("no", "n", "nao", "não", "false", "0")
    )
    scoring = _groups(package, tests)
    if scoring is None:  # every test counts the same, samples too
        tests = tuple(replace(test, points=Fraction(100, len(tests))) for test in tests)
        scoring = Group("", tuple(test.name for test in tests), points=Fraction(100))

    scripts = read_scripts(package)
    seconds = conf.positive("TLOVERRIDE[default]")
    return Problem(
        name=package.name,
        title=_title(package) or package.name,
        tests=tuple(replace(test, sample=False) for test in tests) if scripts.interactor else tests,
        limits=Limits(
            cpu_seconds=seconds or STAND_IN_SECONDS,
            memory_mib=math.ceil(conf.positive("MEMLIMITMB") or DEFAULT_MEMORY_MIB),
            output_mib=math.ceil((conf.positive("ULIMITS[-f]") or 0) / 1024) or Limits().output_mib,
        ),
        points=scoring.points or Fraction(0),
        statements=_statements(package),
        interactor=scripts.interactor,
        allowed_languages=tuple(scripts.drivers),
        language_settings=_language_settings(conf, scripts.drivers),
        checker=scripts.checker,
        scoring=scoring,
        validators=(scripts.validator,) if scripts.validator else (),
        solutions=_solutions(package),
        timing=Timing(
            stated=seconds is not None,
            factor=conf.positive("TLMOD[calibrafactor]") or 1.35,
            margin=1.0,
            step_seconds=0.1,
            per_language=True,
        ),
    )


def _conf(package: Package) -> Settings:
    path, values = package.folder / "conf", {}
    for line in package.lines(path):
        try:
            if assignment := ASSIGNMENT.fullmatch(line):
                key = re.sub("[\"']", "", assignment[1])
                values[key] = " ".join(shlex.split(assignment[2], comments=True)).rstrip(";")
            elif not line.startswith("#"):
                package.leave_out_line(path, line)
        except ValueError as error:
            raise package.malformed(path, f"{line[:80]}: {error}") from error
    conf = Settings(package.label(path), values)
    package.ignore(
        conf, (key for key in values if not (HONOURED.fullmatch(key) or OPERATIONAL.fullmatch(key)))
    )
    return conf


def _tests(package: Package, shows_samples: bool) -> tuple[Test, ...]:
    inputs, answers = (package.entries(package.folder / "tests" / side) for side in ("input", "output"))
    if not inputs:
        raise flat.no_tests(package)
    names = {path.name for path in inputs}
    for answer in answers:
        if answer.name not in names:
            package.leave_out_answer(answer)
    return tuple(
        Test(
            path.name,
            package.path(path),
            package.path(package.folder / "tests" / "output" / path.name),
            sample=shows_samples and path.name.startswith("sample"),
        )
        for path in sorted(
            inputs, key=lambda path: (not path.name.startswith("sample"), natural_key(path.name))
        )
    )


def _groups(package: Package, tests: tuple[Test, ...]) -> Group | None:
    """From lines of `glob, glob - N pontos`."""
    path = package.folder / "tests" / "score"
    if not path.exists():
        return None
    lines: list[tuple[list[str], Fraction]] = []
    for line in package.lines(path):
        found = re.fullmatch(r"([^#].*?)[-–]\s*([\d.,]+)\s*[A-Za-z]*", line)
        if found and (points := parse_number(found[2])) is not None:
            lines.append((found[1].replace(",", " ").split(), points))
        elif not line.startswith("#"):
            package.leave_out_line(path, line)

    members: list[list[str]] = [[] for _line in lines]
    for test in tests:
        own = f"{test.name.rstrip('0123456789')}*"  # as in MOJ, the closest glob wins, and then the first
        matching = [
            index for index, (globs, _points) in enumerate(lines) if own in globs or test.name in globs
        ]
        matching += [
            index
            for index, (globs, _points) in enumerate(lines)
            if any(fnmatchcase(test.name, one) for one in globs)
        ]
        if not matching:
            raise Refused(
                "ungrouped_test",
                "Test {test} is in no group of {file}. Add it to one.",
                test=test.name,
                file=package.label(path),
            )
        members[matching[0]].append(test.name)

    groups = []
    for (globs, points), names in zip(lines, members, strict=True):
        if names:
            groups.append(Group(", ".join(globs), tuple(names), Aggregation.ALL_OR_NOTHING, points))
        elif points:
            raise Refused(
                "empty_group",
                "In {file}, the group {group} has points and no test. Correct its names.",
                group=", ".join(globs),
                file=package.label(path),
            )
    return Group("", tuple(groups), points=sum((points for _globs, points in lines), Fraction(0)))


def _language_settings(conf: Settings, drivers: dict[str, LanguageSettings]) -> tuple[LanguageSettings, ...]:
    settings = dict(drivers)
    for code, languages in LANGUAGES.items():
        if not any(re.search(rf"\[{code}[.\]]", key) for key in conf.values) and languages[0] not in drivers:
            continue
        override = conf.positive(f"TLOVERRIDE[{code}]") if code != "default" else None
        drift = float(conf.number(f"TLMOD[{code}.drift]") or conf.number("TLMOD[default.drift]") or 0)
        factor = conf.positive(f"TLMOD[{code}.mult]") or 1.0
        extra = float(conf.number(f"TLMOD[{code}.sum]") or 0)
        if "TLOVERRIDE[default]" in conf:
            factor, extra = 1.0, 0.0
        for language in languages:
            earlier = settings.get(language, LanguageSettings(language))
            settings[language] = replace(
                earlier,
                cpu_seconds=override + drift if override else earlier.cpu_seconds,
                time_factor=factor,
                extra_seconds=extra * factor + drift,
            )
    return tuple(one for one in settings.values() if one != LanguageSettings("*"))


def _statements(package: Package) -> tuple[Statement, ...]:
    statements = []
    for path in package.entries(package.folder / "docs"):
        if named := re.fullmatch(r"enunciado(?:\.(\w+))?", path.stem):
            if path.suffix in STATEMENT_SUFFIXES:
                statements.append(statement_at(package, path, named[1] or "pt"))
            else:
                package.leave_out(path)
    if (package.folder / "docs" / "notes").exists():
        package.leave_out(package.folder / "docs" / "notes")
    return in_showing_order(statements)


def _title(package: Package) -> str:
    meta, statement = package.folder / ".moj-meta.json", package.folder / "docs" / "enunciado.md"
    values = package.parsed(meta, parse_json) if meta.exists() else {}
    first_line = re.match(r"% *(.+)", package.text(statement)) if statement.exists() else None
    title = Settings(package.label(meta), values if isinstance(values, dict) else {}).text("display_title")
    return title or (first_line[1].strip() if first_line else "")


def _solutions(package: Package) -> tuple[Solution, ...]:
    return tuple(
        Solution(
            replace(program, name=f"{label}/{program.name}"), label, (claim,), sets_time_limit=label != "pass"
        )
        for label, claim in CLAIMS.items()
        for path in package.entries(package.folder / "sols" / label)
        if (program := program_at(package, path))
    )
