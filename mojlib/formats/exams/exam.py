"""The model of an NOI-style contest on disk: days of tasks, and a folder of sources for each player."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from pathlib import Path

from mojlib.formats.packages.package import entries, natural_key
from mojlib.grading.problem import Group, LanguageSettings, Limits, Problem, Test
from mojlib.i18n import _
from mojlib.rules.refusal import Refused
from mojlib.text import CHINESE, UNICODE, decode

NOI_FLAGS = {"cpp": ("-O2", "-std=c++14", "-static"), "c": ("-O2", "-static", "-lm"), "pascal": ("-O2",)}
NOI_ENDINGS = {".cpp": "cpp", ".c": "c", ".pas": "pascal"}  # of two sources, the earlier ending is graded
NOI_LIMITS = Limits(cpu_seconds=1.0, memory_mib=512, output_mib=256)
NAMES_SHOWN = 6


class Level(StrEnum):
    ERROR = "error"  # something cannot be graded, so the results are incomplete
    WARNING = "warning"  # all is graded, but perhaps not as was meant
    NOTE = "note"

    @property
    def label(self) -> str:
        return {Level.ERROR: _("Error"), Level.WARNING: _("Warning"), Level.NOTE: _("Note")}[self]


@dataclass(frozen=True)
class Notice:
    level: Level
    code: str
    text: str
    day: int | None = None  # if it concerns only one


class Findings(list[Notice]):
    """Reading goes on after a mistake, so that one run lists them all. One may be found twice."""

    day: int | None = None  # the one that is being read

    def add(self, level: Level, code: str, sentence: str, /, **values: object) -> None:
        self.append(Notice(level, code, sentence.format(**values), self.day))

    def error(self, code: str, sentence: str, /, **values: object) -> None:
        self.add(Level.ERROR, code, sentence, **values)

    def warn(self, code: str, sentence: str, /, **values: object) -> None:
        self.add(Level.WARNING, code, sentence, **values)

    def add_refusal(self, task: object, refusal: Refused) -> None:
        self.error(refusal.code, _("{task} is not graded. {why}"), task=task, why=refusal.sentence(_))

    def add_missing(self, code: str, task: str, folder: str, files: Iterable[str]) -> None:
        sentence = _("{task}: {folder} lacks {files}. Add them; until then those tests are left out.")
        self.error(code, sentence, task=task, folder=readable(folder), files=listing(files))


@dataclass(frozen=True)
class Task:
    problem: Problem
    stem: str  # of the source's name
    in_subfolder: bool = True  # `sum/sum.cpp`, not `sum.cpp`
    any_language: bool = False  # not only NOI's three
    parts: tuple[tuple[str, str], ...] = ()  # of a program in several files: as handed in, and as compiled

    @property
    def name(self) -> str:
        return self.problem.name


@dataclass(frozen=True)
class Day:
    number: int
    tasks: tuple[Task, ...]
    players: Path  # holds a folder for each


@dataclass(frozen=True)
class Exam:
    title: str
    days: tuple[Day, ...]
    roster: Mapping[str, str]  # names by ID; empty if the folder has none


def noi_settings(flags: Mapping[str, tuple[str, ...]]) -> tuple[LanguageSettings, ...]:
    """NOI's compiler flags, for each language that is given none."""
    return tuple(LanguageSettings(id, compile_flags=own) for id, own in {**NOI_FLAGS, **flags}.items())


def noi_problem(name: str, tests: Sequence[Test], answer_only: bool) -> Problem:
    """Under NOI's defaults, with tests that add up their points."""
    return Problem(
        name=name,
        title=name,
        tests=tuple(tests),
        limits=NOI_LIMITS,
        points=sum((test.points for test in tests), Fraction(0)),
        scoring=Group(name, tuple(test.name for test in tests)),
        input_file="" if answer_only else f"{name}.in",
        output_file="" if answer_only else f"{name}.out",
        answer_only=answer_only,
        language_settings=noi_settings({}),
    )


def child(folder: Path, *names: str) -> Path | None:
    """The first of these names that a folder holds, in any case: the folder may come from Windows."""
    held = {path.name.casefold(): path for path in entries(folder)}
    return next((held[name.casefold()] for name in names if name.casefold() in held), None)


def subfolders(folder: Path) -> list[Path]:
    return sorted(filter(Path.is_dir, entries(folder)), key=lambda path: natural_key(path.name))


def day_folders(folder: Path) -> dict[int, Path]:
    numbered = ((re.fullmatch(r"(?i)day[ _-]?(\d{1,3})", path.name), path) for path in subfolders(folder))
    return {int(found[1]): path for found, path in numbered if found}


def readable(name: str | Path) -> str:
    """A file's name as text. One that was unzipped from Windows may still be in GBK."""
    return str(name) if str(name).isprintable() else decode(os.fsencode(name), (*UNICODE, CHINESE))


def listing(names: Iterable[str]) -> str:
    """The first few, and how many more there are."""
    every = list(names)
    more = f" … (+{len(every) - NAMES_SHOWN})" if len(every) > NAMES_SHOWN else ""
    return ", ".join(map(readable, every[:NAMES_SHOWN])) + more
