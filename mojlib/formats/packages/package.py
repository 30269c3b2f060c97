"""What every reader needs of a package's folder: its files, with links checked, notes and refusals."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from mojlib.formats import limits, scratch
from mojlib.formats.documents import parse_yaml
from mojlib.formats.packages.settings import Config
from mojlib.grading.problem import File, Program
from mojlib.i18n import _
from mojlib.rules.refusal import Refused
from mojlib.text import decode

SOURCE_SUFFIXES = {
    *(".c", ".cc", ".cpp", ".cxx", ".c++", ".py", ".py2", ".py3", ".java", ".kt", ".pas", ".dpr", ".pp"),
    *(".rs", ".go", ".sh", ".cs", ".fs", ".hs", ".js", ".ts", ".lisp", ".ml", ".php", ".pl", ".rb"),
    *(".scala", ".d", ".lua", ".jl", ".nim", ".swift", ".zig", ".ctd", ".viva"),
}
CONTEST_MARKERS = ("contest.yaml", "problems.yaml", "contest.xml", ".git")
LITTER = frozenset({"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"})
HIDDEN_SETTINGS = (".timelimit", ".moj-meta.json", ".moj-id")
PEEK_BYTES = 1 << 20
CONSTANT = rb"\{\{([\w.]+)\}\}|\\constant\{([\w.]+)\}"

T = TypeVar("T")


def entries(folder: Path) -> list[Path]:
    """What a folder holds, by name, without hidden files and what systems and editors leave behind."""
    if not folder.is_dir():
        return []
    found = (path for path in folder.iterdir() if path.name not in LITTER)
    return sorted((path for path in found if path.name[0] != "." and path.name[-1] != "~"), key=str)


def first_bytes(path: Path, count: int = PEEK_BYTES) -> bytes:
    with path.open("rb", buffering=0) as file:
        return file.read(count)


def natural_key(name: str) -> list[tuple[str, int]]:
    """Sorts 2 before 10."""
    return [(text, int(digits or -1)) for text, digits in re.findall(r"(\D*)(\d{0,30})", name.casefold())]


def is_archive(path: Path) -> bool:
    return path.suffix.lower() in (".zip", ".kpp") and path.is_file()


def is_code(name: str) -> bool:
    return is_source(name) or Path(name).suffix.lower() in (".h", ".hh", ".hpp")


def is_source(name: str) -> bool:
    return Path(name).suffix.lower() in SOURCE_SUFFIXES


def missing_input(answer: str) -> Refused:
    return Refused(
        "missing_input",
        "{file} has no input, so a test may be lost. Add the input, or remove the answer.",
        file=answer,
    )


class Package:
    def __init__(self, folder: Path, *, afresh: bool = False) -> None:
        self.folder = folder.resolve()
        self.name = self.folder.name
        self.afresh = afresh  # what the package says how to make is made, even if it is there
        self.given: dict[Path, Path] = {}  # files that it only describes: where each belongs, and its content
        self.notes: dict[str, None] = {}  # in order, and each once
        self.constants: dict[str, str] = {}  # put for {{name}} in programs, statements and settings
        self._real_folders = {self.folder: self.folder}
        self._accounted: set[Path] = set()  # used or harmless
        self._scratch: Path | None = None

    def note(self, sentence: str) -> None:
        self.notes[sentence] = None

    def harmless(self, *paths: Path) -> None:
        """Files or whole folders that are not used, and cannot change a verdict."""
        self._accounted.update(paths)

    def accounts_for(self, path: Path) -> bool:
        return path in self._accounted

    def leave_out(self, path: Path) -> None:
        """For what teams would have been shown. What bears on verdicts is never left out."""
        self.note(_("{file} is not honoured.").format(file=self.label(path)))

    def label(self, path: Path) -> str:
        """A file's name as messages give it."""
        return os.path.relpath(path, self.folder.parent)

    def resolve(self, path: Path) -> Path:
        """Where a path really leads, which must be in the contest's folder."""
        if path.parent in self._real_folders and path.name != ".." and not path.is_symlink():
            return self._real_folders[path.parent] / path.name
        real = Path(os.path.realpath(path))
        if not real.is_relative_to(self.folder):
            contest = self._contest_folder()
            if not real.is_relative_to(contest) or any(
                part[0] == "." for part in real.relative_to(contest).parts
            ):
                raise Refused(
                    "link_escapes",
                    "{file} leads outside the contest's folder. Put a copy of the file in its place.",
                    file=self.label(path),
                )
        return real

    def _contest_folder(self) -> Path:
        import tempfile

        if private := scratch.folder_holding(self.folder):
            return private
        shared = (Path.home(), Path(tempfile.gettempdir()).resolve())
        candidates = [
            folder
            for folder in list(self.folder.parents)[:3]
            if len(folder.parts) > 2 and not any(other.is_relative_to(folder) for other in shared)
        ]
        marked = (
            folder for folder in candidates if any((folder / name).exists() for name in CONTEST_MARKERS)
        )
        return next(marked, candidates[0] if candidates else self.folder)

    def entries(self, folder: Path) -> list[Path]:
        if not folder.is_dir():
            return []
        real = self._real_folders[folder] = self.resolve(folder)
        if len(folder.parts) - len(self.folder.parts) > limits.MAX_FOLDER_DEPTH:
            raise limits.too_deep(self.name)
        if len(self._real_folders) > limits.MAX_FOLDERS:
            raise Refused(
                "too_many_folders",
                "{name} has more than {count} folders, with its links followed. Is it the right folder?",
                name=self.name,
                count=limits.MAX_FOLDERS,
            )
        if folder.is_symlink() and real in map(self._real_folders.get, folder.parents):
            raise Refused(
                "link_loops", "{file} links to a folder above it. Remove the link.", file=self.label(folder)
            )
        return entries(folder)

    def path(self, path: Path) -> Path:
        """The real path of a file that has to be there, and now counts as used."""
        real = self._existing(path)
        self._accounted.update((path, real))
        return real

    def place(self, path: Path) -> Path:
        """The real path of a test's file that can be generated, and so need not be there."""
        real = self.resolve(path)
        self._accounted.update((path, real))
        return real

    def peek(self, path: Path) -> bytes:
        """The start of a file, to tell what it is. That is not yet a use."""
        real = self._existing(path)
        self._check_source_size(path, real)
        return first_bytes(real)

    def _existing(self, path: Path) -> Path:
        real = self.resolve(path)
        if not real.is_file():
            raise self.missing(path)
        return real

    def _check_source_size(self, path: Path, real: Path) -> None:
        if is_source(path.name):
            limits.check_size(real, self.label(path), limits.MAX_SOURCE_MIB)

    def file(self, path: Path, name: str = "") -> File:
        """A source or statement, with the package's constants put in."""
        real = self.path(path)
        self._check_source_size(path, real)
        fits = real.stat().st_size <= limits.MAX_SOURCE_MIB << 20
        if self.constants and fits and path.suffix != ".pdf":
            filled = self._with_constants(path, limits.MAX_SOURCE_MIB)
            real = real if filled == real.read_bytes() else self.derive(filled)
        return File(name or path.name, real)

    def program(self, path: Path) -> Program:
        """Of that one file."""
        return Program(path.name, (self.file(path),))

    def files(self, folder: Path) -> tuple[File, ...]:
        """All that is under a folder, as it is."""
        return tuple(File(str(path.relative_to(folder)), self.path(path)) for path in self.walk(folder))

    def walk(self, folder: Path) -> Iterator[Path]:
        for path in self.entries(folder):
            yield from self.walk(path) if path.is_dir() else (path,)

    def all_files(self) -> list[Path]:
        """Those that a copy of it needs."""
        hidden = (self.folder / name for name in HIDDEN_SETTINGS)
        return [*self.walk(self.folder), *filter(Path.exists, hidden)]

    def derive(self, data: bytes) -> Path:
        """A file of our own making. The package is never written to."""
        import hashlib

        self._scratch = self._scratch or scratch.new_folder()
        self._real_folders[self._scratch] = self._scratch  # so it can be read like any other
        path = self._scratch / hashlib.sha256(data).hexdigest()
        path.write_bytes(data)
        return path

    def _with_constants(self, path: Path, most_mib: float) -> bytes:
        """The file's bytes with the package's constants put in, if that is within the limit."""
        real = self.path(path)
        room_bytes = most_mib * 2**20 - real.stat().st_size

        def value(match: re.Match[bytes]) -> bytes:
            nonlocal room_bytes
            name = (match[1] or match[2]).decode()
            if name not in self.constants:
                return match[0]
            room_bytes -= len(self.constants[name])
            if room_bytes < 0:
                raise limits.file_too_large(self.label(path), most_mib)
            return self.constants[name].encode()

        if room_bytes < 0:
            raise limits.file_too_large(self.label(path), most_mib)
        return re.sub(CONSTANT, value, real.read_bytes()) if self.constants else real.read_bytes()

    def text(self, path: Path, most_mib: float = limits.MAX_TEXT_MIB) -> str:
        return decode(self._with_constants(path, most_mib))

    def lines(self, path: Path | None) -> list[str]:
        """Those that hold anything, trimmed. There are none in a file that is not there."""
        text = self.text(path, limits.MAX_LINES_MIB) if path and path.exists() else ""
        return list(filter(None, map(str.strip, text.splitlines())))

    def parsed(self, path: Path, parse: Callable[[str], T], most_mib: float = limits.MAX_TEXT_MIB) -> T:
        """By one of the parsers in `documents`."""
        try:
            return parse(self.text(path, most_mib))
        except ValueError as error:
            raise self.malformed(path, str(error)) from error

    def yaml(self, path: Path) -> Config:
        """Empty if there is no such file."""
        values = (self.parsed(path, parse_yaml) if path.exists() else None) or {}
        if not isinstance(values, dict):
            raise self.malformed(path, _("it must be lines of `key: value`"))
        return Config(self.label(path), values)

    def missing(self, path: Path) -> Refused:
        return Refused(
            "missing_file", "{file} is missing, or is a broken link. Add it.", file=self.label(path)
        )

    def no_tests(self) -> Refused:
        return Refused(
            "no_tests",
            "No tests were found in {name}. Give a Kattis, Polygon or MOJ package, "
            "or a folder of .in files with their .ans or .out files.",
            name=self.name,
        )

    def missing_answer(self, input: Path) -> Refused:
        return Refused(
            "missing_answer",
            "{file} has no answer. Add {stem}.ans or {stem}.out beside it.",
            file=self.label(input),
            stem=input.stem,
        )

    def unsupported(self, path: Path) -> Refused:
        """For a file that the format's own judge uses, and mojlib cannot."""
        return Refused(
            "unsupported_file",
            "{file} changes how runs are judged, in a way that mojlib cannot follow. "
            "Remove it if the problem is right without it, or convert the problem to a Kattis package.",
            file=self.label(path),
        )

    def unsupported_line(self, path: Path, line: str) -> Refused:
        return Refused(
            "unsupported_setting",
            "In {file}, mojlib cannot follow the line “{line}”, which may change verdicts. "
            "Correct it, or remove it if the problem is right without it.",
            file=self.label(path),
            line=line[:80],
        )

    def malformed(self, path: Path, reason: str) -> Refused:
        return Refused(
            "malformed_file",
            "{file} cannot be read: {reason}. Correct it.",
            file=self.label(path),
            reason=reason,
        )
