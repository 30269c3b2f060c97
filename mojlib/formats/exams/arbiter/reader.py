"""A contest as Arbiter or tuack saved it: `setup.cfg`, `day<x>.info`, `task<x>_<y>.info`, `player.info`."""

import difflib
import re
import shlex
from collections import defaultdict
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from mojlib.formats.exams.arbiter.comparators import find_checker, stock_comparison
from mojlib.formats.exams.evaldata import Evaldata, infer_tasks, numbered
from mojlib.formats.exams.exam import (
    NOI_ENDINGS,
    NOI_LIMITS,
    Day,
    Exam,
    Findings,
    Task,
    child,
    day_folders,
    listing,
    noi_problem,
    noi_settings,
    subfolders,
)
from mojlib.formats.packages.package import Package, entries
from mojlib.formats.packages.settings import Config, parse_number
from mojlib.grading.problem import Limits, Problem
from mojlib.i18n import _
from mojlib.rules.refusal import Refused

TASK_FILE = re.compile(r"task(\d{1,3})_(\d{1,3})\.info", re.IGNORECASE)
REPEATED_KEYS = ("CCL", "MARK")
TASK_KEYS = (
    *("NAME", "TITLE", "TYPE", "INFILESUFFIX", "ANSFILESUFFIX", "PLUG", "LIMIT", "MEMLIMITS", "SAMPLES"),
    *REPEATED_KEYS,
)
MAX_TESTS = 10_000


def holds(folder: Path) -> bool:
    return any(TASK_FILE.fullmatch(path.name) for path in entries(folder))


def read_info(package: Package, path: Path | None) -> Config:
    """`KEY=value` lines. A file that is not there sets nothing."""
    if path is None:
        return Config("", {})
    lines = (line.partition("=") for line in package.lines(path))
    pairs = [(key.strip().upper(), value.strip()) for key, sign, value in lines if sign]
    repeated = {name: [value for key, value in pairs if key == name and value] for name in REPEATED_KEYS}
    return Config(path.name, dict(pairs) | repeated)


def read_players(package: Package, findings: Findings) -> dict[str, str]:
    """The names in `player.info`, by ID."""
    path = child(package.folder, "player.info")
    roster: dict[str, str] = {}
    for line in package.text(path).splitlines() if path else ():
        id, _sign, name = (part.strip() for part in line.partition("@"))
        if id in roster:
            sentence = _("player.info has {id} twice. The first name is used; give each player their own ID.")
            findings.warn("duplicate_player", sentence, id=id)
        elif id:
            roster[id] = name
    return roster


def read(package: Package, findings: Findings) -> Exam:
    folder = package.folder
    setup = read_info(package, child(folder, "setup.cfg"))
    files: dict[int, dict[int, Path]] = defaultdict(dict)
    for path in entries(folder):
        if found := TASK_FILE.fullmatch(path.name):
            files[int(found[1])][int(found[2])] = path

    infos = {}
    for number in _counted(setup, "DAYNUM", set(files), "day{}.info", findings):
        findings.day = number
        day = read_info(package, child(folder, f"day{number}.info"))
        for key in ("PLAYERDIR", "CASEDIR", "BASESCORE"):
            if day.text(key, "0") != "0":
                raise day.unsupported(key)
        places = _counted(day, "TASKNUM", set(files[number]), f"task{number}_{{}}.info", findings)
        infos[number] = [read_info(package, files[number][place]) for place in places]

    players = child(folder, "players") or folder / "players"
    evaldata = Evaldata(child(folder, "evaldata") or folder / "evaldata")
    names = frozenset(info.text("NAME") for day_infos in infos.values() for info in day_infos)
    reader = _Reader(package, evaldata, findings, names, {})
    by_day = day_folders(players)
    days = []
    for number, day_infos in infos.items():
        findings.day = number
        place = by_day.get(number, players / f"day{number}") if by_day else players
        days.append(Day(number, tuple(filter(None, (reader.task(info, place) for info in day_infos))), place))
    findings.day = None
    reader.report_unused()
    return Exam(setup.text("NAME", package.name), tuple(days), read_players(package, findings))


def _counted(info: Config, key: str, present: set[int], pattern: str, findings: Findings) -> list[int]:
    """The numbers from 1 to the stated count that have their files."""
    count = info.number(key)
    wanted = present if count is None else set(range(1, min(int(count), 1000) + 1))
    values = {"file": info.source, "key": key, "count": count}
    if missing := sorted(wanted - present):
        sentence = _("{file} has {key}={count}, but the tasks of {files} are missing. Save them in Arbiter.")
        findings.error("missing_task", sentence, **values, files=listing(map(pattern.format, missing)))
    if extra := sorted(present - wanted):
        sentence = _("{file} has {key}={count}, so {files} is left out.")
        findings.warn("extra_task", sentence, **values, files=listing(map(pattern.format, extra)))
    return sorted(wanted & present)


@dataclass(frozen=True)
class _Reader:
    package: Package
    evaldata: Evaldata
    findings: Findings
    names: frozenset[str]  # of every task
    owners: dict[str, str]  # the task that has taken each stem

    def task(self, info: Config, players: Path) -> Task | None:
        try:
            problem = self._judged(self._problem(info, players), info)
        except Refused as refusal:
            sentence = _("The task in {file} is not graded. {why}")
            self.findings.error(refusal.code, sentence, file=info.source, why=refusal.sentence(_))
            return None
        return Task(problem, problem.name)

    def report_unused(self) -> None:
        unused = [f"{stem}.in" for stem in self.evaldata.stems("in") if stem.casefold() not in self.owners]
        if unused:
            sentence = _("No task uses {files}. Check each task's NAME and SAMPLES.")
            self.findings.warn("unused_tests", sentence, files=listing(unused))

    def _problem(self, info: Config, players: Path) -> Problem:
        info.allow_only(TASK_KEYS)
        if not re.fullmatch(r"\w[\w .+-]*", info.text("NAME")):
            raise info.invalid("NAME")
        suffixes = (
            info.text("INFILESUFFIX", "in").lstrip("."),
            info.text("ANSFILESUFFIX", "ans").lstrip("."),
        )
        present = self.evaldata.stems(suffixes[0])
        name, family = self._spelling(info, present, players)
        stems = self._stems(info, family, present)
        found = self.evaldata.tests(name, stems, self.findings, suffixes)
        if not found:
            raise Refused("no_tests", "{task} has no whole test in evaldata. Add its tests.", task=name)
        marks = self._marks(info, len(stems))
        tests = [replace(test, points=marks[number]) for number, test in found.items()]
        return replace(
            noi_problem(name, tests, answer_only=info.text("TYPE", "SOURCE").upper() != "SOURCE"),
            title=info.text("TITLE", name),
            limits=Limits(
                info.positive("LIMIT") or NOI_LIMITS.cpu_seconds,
                max(1, round(info.positive("MEMLIMITS") or NOI_LIMITS.memory_mib)),
                NOI_LIMITS.output_mib,
            ),
            language_settings=noi_settings(_compile_flags(info)),
        )

    def _spelling(self, info: Config, present: list[str], players: Path) -> tuple[str, str]:
        """The task's name for the players, and in evaldata. They differ from NAME only if it has no tests."""
        name = info.text("NAME")
        if numbered(name, present):
            return name, name
        taken = {stem for other in self.names for stem in numbered(other, present).values()}
        spare = infer_tasks([stem for stem in present if stem not in taken], (), Findings())
        alike = difflib.get_close_matches(name, spare, n=2)
        if len(alike) != 1:
            raise Refused(
                "no_tests",
                "evaldata has no tests named {task}1 and so on. Correct NAME, or add them.",
                task=name,
            )
        [family] = alike
        uses = {one: sum((player / one).is_dir() for player in subfolders(players)) for one in (family, name)}
        chosen = max(uses, key=uses.__getitem__)
        sentence = _(
            "{file} names the task {name}, but its tests are named {family}: one is misspelt. "
            "It is graded as {chosen}."
        )
        self.findings.warn(
            "misspelt_task", sentence, file=info.source, name=name, family=family, chosen=chosen
        )
        return chosen, family

    def _stems(self, info: Config, family: str, present: list[str]) -> dict[int, str]:
        found = numbered(family, present)
        if not (count := info.number("SAMPLES")):
            count = Fraction(len(infer_tasks(present, [self.names], Findings()).get(family, found)))
        if not 0 < count <= MAX_TESTS or count != int(count):
            raise info.invalid("SAMPLES")
        stems = {number: found.get(number, f"{family}{number}") for number in range(1, int(count) + 1)}
        owners = {stem: self.owners.setdefault(stem.casefold(), family) for stem in stems.values()}
        if shared := [stem for stem, owner in owners.items() if owner != family]:
            sentence = _(
                "The tests {files} are ambiguous: {one} and {other} both use them, "
                "so one is graded on the other's data. Rename one task and its tests."
            )
            self.findings.error(
                "ambiguous_tests", sentence, files=listing(shared), one=owners[shared[0]], other=family
            )
        return stems

    def _marks(self, info: Config, count: int) -> dict[int, Fraction]:
        """With no MARK lines, the tests share 100 points."""
        given = {}
        for line in info.words("MARK"):
            number, _sign, points = (part.strip() for part in line.partition("@"))
            if not re.fullmatch(r"\d{1,9}", number) or (value := parse_number(points)) is None or value < 0:
                raise Config(info.source, {"MARK": line}).invalid("MARK")
            given[int(number)] = value
        marks = {number: given.get(number, Fraction(100, count)) for number in range(1, count + 1)}
        if given and (given.keys() != marks.keys() or sum(marks.values()) != 100):
            sentence = _("{file} has {marks} MARK lines for {count} tests, which are worth {total:g} in all.")
            total = float(sum(marks.values()))
            self.findings.warn(
                "odd_marks", sentence, file=info.source, marks=len(given), count=count, total=total
            )
        return marks

    def _judged(self, problem: Problem, info: Config) -> Problem:
        plug = info.text("PLUG").rpartition("/")[2]
        if comparison := stock_comparison(plug):
            return replace(problem, comparison=comparison)
        if checker := find_checker(self.package, plug or f"{problem.name}_e"):
            return replace(problem, checker=checker)
        if plug:
            raise Refused(
                "missing_checker",
                "Its comparator {plug} is not in filter/. Add it, or correct PLUG.",
                plug=plug,
            )
        sentence = _("{file} names no comparator, so Arbiter would give no score. NOI's comparison is used.")
        self.findings.warn("no_comparator", sentence, file=info.source)
        return problem


def _compile_flags(info: Config) -> dict[str, tuple[str, ...]]:
    """From lines such as `cpp@g++ -o %o %i -lm`: all but the compiler and the files."""
    flags = {}
    for line in info.words("CCL"):
        ending, _sign, command = line.partition("@")
        try:
            words = shlex.split(re.sub(r"(?<!\S)(-o\s+)?\S*%[oi]\S*", "", command))
        except ValueError:
            raise Config(info.source, {"CCL": line}).invalid("CCL") from None
        if language := NOI_ENDINGS.get(f".{ending.strip().lower()}"):
            flags[language] = tuple(words[1:])
    return flags
