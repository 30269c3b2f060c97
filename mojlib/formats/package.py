"""What every reader needs of a package's folder: its files, with links checked, and a place for notes."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from mojlib.formats import scratch
from mojlib.formats.settings import Settings
from mojlib.formats.text import decode
from mojlib.grading.problem import File, Program, Statement
from mojlib.i18n import _
from mojlib.rules.refusal import Refused

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

SOURCE_SUFFIXES = frozenset(
    [
        ".c",
        ".cc",
        ".cpp",
        ".cxx",
        ".c++",
        ".py",
        ".py2",
        ".py3",
        ".java",
        ".kt",
        ".pas",
        ".dpr",
        ".pp",
        ".rs",
        ".go",
        ".sh",
        ".cs",
        ".fs",
        ".hs",
        ".js",
        ".ts",
        ".lisp",
        ".ml",
        ".php",
        ".pl",
        ".rb",
        ".scala",
        ".d",
        ".lua",
        ".jl",
        ".nim",
        ".swift",
        ".zig",
        ".ctd",
        ".viva",
    ]
)
MAIN_STEMS = ("__main__", "main")
STATEMENT_SUFFIXES = (".md", ".html", ".tex", ".pdf")  # the best to show comes first
ASSET_SUFFIXES = frozenset({".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".pdf", ".tex"})
CONTEST_MARKERS = ("contest.yaml", "problems.yaml", "contest.xml", ".git")
LITTER = frozenset({"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"})
MAX_SETTINGS_BYTES = 4 << 20


def entries(folder: Path) -> list[Path]:
    """What a folder holds, by name, without hidden files and what systems and editors leave behind."""
    if not folder.is_dir():
        return []
    found = (path for path in folder.iterdir() if path.name not in LITTER)
    return sorted((path for path in found if path.name[0] != "." and path.name[-1] != "~"), key=str)


def natural_key(name: str) -> list[tuple[str, int]]:
    """Sorts 2 before 10."""
    return [(text, int(digits or -1)) for text, digits in re.findall(r"(\D*)(\d{0,30})", name.casefold())]


def is_archive(path: Path) -> bool:
    return path.suffix.lower() in (".zip", ".kpp") and path.is_file()


def is_source(name: str) -> bool:
    return Path(name).suffix.lower() in SOURCE_SUFFIXES


class Package:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.name = self.folder.name
        self.notes: list[str] = []
        self.constants: dict[str, str] = {}  # put for {{name}} in programs, statements and settings
        self._real_folders = {self.folder: self.folder}
        self._scratch: Path | None = None

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def ignore(self, settings: Settings, keys: Iterable[str]) -> None:
        for key in keys:
            self.note(
                _("In {file}, the setting {key} is not honoured.").format(file=settings.source, key=key)
            )

    def leave_out(self, path: Path) -> None:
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
        if any(self._real_folders.get(above) == real for above in folder.parents):
            raise Refused(
                "link_loops", "{file} links to a folder above it. Remove the link.", file=self.label(folder)
            )
        return entries(folder)

    def path(self, path: Path) -> Path:
        """The real path of a file that has to be there."""
        real = self.resolve(path)
        if not real.is_file():
            raise Refused(
                "missing_file", "{file} is missing, or is a broken link. Add it.", file=self.label(path)
            )
        return real

    def file(self, path: Path, name: str = "") -> File:
        """A source or statement, with the package's constants put in."""
        real = self.path(path)
        if self.constants and path.suffix != ".pdf":
            data = real.read_bytes()
            if (filled := self._with_constants(data)) != data:
                real = self.derive(filled)
        return File(name or path.name, real)

    def files(self, folder: Path) -> tuple[File, ...]:
        """All that is under a folder, as it is."""
        return tuple(File(str(path.relative_to(folder)), self.path(path)) for path in self.walk(folder))

    def walk(self, folder: Path) -> Iterator[Path]:
        for path in self.entries(folder):
            yield from self.walk(path) if path.is_dir() else (path,)

    def derive(self, data: bytes) -> Path:
        """A file of our own making. The package is never written to."""
        import hashlib

        self._scratch = self._scratch or scratch.new_folder()
        path = self._scratch / hashlib.sha256(data).hexdigest()
        path.write_bytes(data)
        return path

    def _with_constants(self, data: bytes) -> bytes:
        def value(match: re.Match[bytes]) -> bytes:
            name = (match[1] or match[2]).decode()
            return self.constants[name].encode() if name in self.constants else match[0]

        return re.sub(rb"\{\{([\w.]+)\}\}|\\constant\{([\w.]+)\}", value, data)

    def text(self, path: Path) -> str:
        real = self.path(path)
        if real.stat().st_size > MAX_SETTINGS_BYTES:
            sentence = "{file} is above {mib} MiB, too large for its kind. Check that it is the right file."
            raise Refused("file_too_large", sentence, file=self.label(path), mib=MAX_SETTINGS_BYTES >> 20)
        data = self._with_constants(real.read_bytes())
        plain = data.isascii() and b"\0" not in data  # loading the detector would slow every `mojlib grade`
        return data.decode() if plain else decode(data)

    def yaml(self, path: Path) -> Settings:
        """Empty if there is no such file."""
        values = (self._yaml(path) if path.exists() else None) or {}
        if not isinstance(values, dict):
            raise self.malformed(path, _("it must be lines of `key: value`"))
        return Settings(self.label(path), values)

    def yaml_rows(self, path: Path) -> list[Settings]:
        rows = self._yaml(path)
        rows = rows if isinstance(rows, list) else []
        return [Settings(self.label(path), row) for row in rows if isinstance(row, dict)]

    def _yaml(self, path: Path) -> Any:
        import yaml

        pasted = self.text(path).replace("\N{NO-BREAK SPACE}", " ")
        text = re.sub(r"(?m)^\t+", lambda tabs: tabs[0].expandtabs(), pasted)
        try:  # every value stays text: typed YAML reads the language `no` as false, and `1e-6` as a word
            return yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        except (yaml.YAMLError, RecursionError) as error:
            raise self.malformed(
                path, " ".join(str(error).replace('in "<unicode string>",', "at").split())
            ) from error

    def xml(self, path: Path) -> "Element":
        from xml.etree import ElementTree

        try:
            return ElementTree.fromstring(self.text(path).lstrip())
        except ElementTree.ParseError as error:
            raise self.malformed(path, str(error)) from error

    def malformed(self, path: Path, reason: str) -> Refused:
        return Refused(
            "malformed_file",
            "{file} cannot be read: {reason}. Correct it.",
            file=self.label(path),
            reason=reason,
        )

    def program(self, path: Path) -> Program | None:
        """The program in a file or folder; None for what is no source, such as a binary left behind."""
        if not path.is_dir():
            return Program(path.name, (self.file(path),)) if is_source(path.name) else None
        files = [self.file(inner, str(inner.relative_to(path))) for inner in self.walk(path)]
        main = _main_file(files)
        return Program(path.name, (main, *(file for file in files if file is not main))) if main else None

    def statement(self, path: Path, language: str) -> Statement:
        """With the files beside it that it mentions; the others may belong to the solution."""
        file = self.file(path)
        if path.suffix.lower() == ".pdf":
            return Statement(file, language)
        beside = [
            one for one in self.walk(path.parent) if one.suffix.lower() in ASSET_SUFFIXES and one != path
        ]
        text = self.text(path)
        text += "".join(self.text(part) for part in beside if part.suffix == ".tex" and _mentions(text, part))
        assets = (
            File(str(one.relative_to(path.parent)), self.path(one)) for one in beside if _mentions(text, one)
        )
        return Statement(file, language, tuple(assets))


def _mentions(text: str, path: Path) -> bool:
    """By its name, as in an address, or as in LaTeX, which may leave out the ending."""
    spaced = path.name.replace(" ", "%20")
    return any(
        name in text for name in (path.name, spaced, quote(path.name), f"{{{path.stem}}}", f"/{path.stem}}}")
    )


def in_showing_order(statements: Iterable[Statement]) -> tuple[Statement, ...]:
    def rank(statement: Statement) -> tuple[bool, str, int]:
        suffix = Path(statement.file.name).suffix.lower()
        return statement.language != "en", statement.language, STATEMENT_SUFFIXES.index(suffix)

    return tuple(sorted(statements, key=rank))


def _main_file(files: list[File]) -> File | None:
    for script in ("run", "build"):
        if found := next((file for file in files if file.name == script), None):
            return found
    sources = [file for file in files if is_source(file.name)]
    if len(sources) > 1:
        sources.sort(
            key=lambda file: (
                Path(file.name).stem.lower() not in MAIN_STEMS,
                not re.search(rb"\bmain\s*\(|__main__", file.path.read_bytes()),
            )
        )
    return next(iter(sources), None)
