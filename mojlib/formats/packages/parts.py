"""Programs, statements and scoring, as far as they are the same in a package of any format."""

import re
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from urllib.parse import quote

from mojlib.formats.packages.package import Package, is_source
from mojlib.grading.languages.definitions import languages_by_name
from mojlib.grading.problem import Aggregation, Claim, File, Group, Program, Solution, Statement
from mojlib.rules.verdicts import Verdict

FULL_MARKS = Fraction(100)
MAIN_STEMS = ("__main__", "main")
SCRIPT_NAMES = ("run", "build")
STATEMENT_SUFFIXES = (".md", ".html", ".tex", ".pdf")  # the best to show comes first
STATEMENT_NAME = re.compile(r"(?:statement|problem)(?:\.([\w-]+)|_([a-z]{2}(?:_[a-z]{2})?))?", re.IGNORECASE)
LANGUAGES = languages_by_name("hydro")  # SYZOJ's names are among them
LANGUAGE_TAGS = {
    "english": "en",
    "russian": "ru",
    "chinese": "zh",
    "portuguese": "pt",
    "spanish": "es",
    "french": "fr",
    "german": "de",
    "ukrainian": "uk",
    "polish": "pl",
    "japanese": "ja",
    "korean": "ko",
    "italian": "it",
}
ASSET_SUFFIXES = frozenset({".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".pdf", ".tex"})


def program_at(package: Package, path: Path) -> Program | None:
    """The program in a file or folder; None for what is no source, such as a binary left behind."""
    if not path.is_dir():
        return package.program(path) if is_source(path.name) else None
    paths = list(package.walk(path))
    if not any(is_source(inner.name) or inner.name in SCRIPT_NAMES for inner in paths):
        return None  # and its files do not count as used
    files = [package.file(inner, str(inner.relative_to(path))) for inner in paths]
    scripts = (file for name in SCRIPT_NAMES for file in files if file.name == name)
    sources = (file for file in files if is_source(file.name))
    main = next(scripts, None) or max(sources, key=_signs_of_main, default=None)
    return Program(path.name, (main, *(file for file in files if file is not main))) if main else None


def _signs_of_main(source: File) -> tuple[bool, bool]:
    named = Path(source.name).stem.lower() in MAIN_STEMS
    return named, re.search(rb"\bmain\s*\(|__main__", source.path.read_bytes()) is not None


def with_headers(package: Package, path: Path, program: Program) -> Program:
    """A single source may include a header that lies beside it."""
    if path.is_dir():
        return program
    headers = (other for other in package.entries(path.parent) if other.suffix in (".h", ".hpp"))
    files = {file.name: file for file in (*program.files, *map(package.file, headers))}
    return replace(program, files=tuple(files.values()))


def correct_solution(program: Program, label: str = "accepted") -> Solution:
    return Solution(program, label, (Claim((Verdict.AC,)),))


def pass_fail(test_names: Iterable[str]) -> Group:
    return Group("", tuple(test_names), Aggregation.ALL_OR_NOTHING, FULL_MARKS)


def languages_named(name: str) -> tuple[str, ...]:
    """Ours for another judge's name of a language or a dialect, such as `cc.cc14o2` or `python3`."""
    if "pypy" in name:
        return ("pypy",)
    return LANGUAGES.get(re.split(r"[\d.-]", name)[0], ())


def is_statement(path: Path) -> bool:
    return path.suffix.lower() in STATEMENT_SUFFIXES and STATEMENT_NAME.fullmatch(path.stem) is not None


def statements_in(package: Package, *folders: Path) -> tuple[Statement, ...]:
    """Those named `problem` or `statement`, perhaps with a language before the ending."""
    found = (
        (path, named[1] or named[2] or "en")
        for folder in folders
        for path in package.entries(folder)
        if path.suffix.lower() in STATEMENT_SUFFIXES and (named := STATEMENT_NAME.fullmatch(path.stem))
    )
    return statements_at(package, found)


def statements_at(package: Package, found: Iterable[tuple[Path, str]]) -> tuple[Statement, ...]:
    """Each file is given with its language."""
    return in_showing_order(statement_at(package, path, language) for path, language in found)


def statement_at(package: Package, path: Path, language: str) -> Statement:
    """With the files beside it that it mentions; the others may belong to the solution."""
    file = package.file(path)
    if path.suffix.lower() == ".pdf":
        return Statement(file, language)
    beside = [
        one for one in package.walk(path.parent) if one.suffix.lower() in ASSET_SUFFIXES and one != path
    ]
    text = package.text(path)
    text += "".join(package.text(part) for part in beside if part.suffix == ".tex" and _mentions(text, part))
    mentioned = (one for one in beside if _mentions(text, one))
    assets = (File(str(one.relative_to(path.parent)), package.path(one)) for one in mentioned)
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
