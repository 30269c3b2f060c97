"""A package is judged as its author meant, or refused: nothing that could change a verdict is dropped.

A file is accounted for if
- its reader took it through `Package` (`path`, `file`, `text`, `yaml` and so on);
- its reader knows it to be harmless, and said so with `Package.harmless`;
- it lies where the format's own judge never looks; or
- it is clutter that no judge reads.

A setting is accounted for if its reader lists it, as used or as harmless, in `Config.allow_only`.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from mojlib.formats.packages.package import Package, entries
from mojlib.rules.refusal import Refused

CLUTTER_SUFFIXES = frozenset(
    {
        *(".md", ".markdown", ".rst", ".tex", ".typ", ".html", ".htm", ".css", ".pdf", ".ipynb"),  # writing
        *(".doc", ".docx", ".odt", ".rtf", ".ppt", ".pptx", ".xls", ".xlsx", ".url", ".lnk"),
        *(".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".bmp", ".eps", ".ipe", ".mp4"),  # pictures
        *(".o", ".obj", ".class", ".pyc", ".gch", ".pdb", ".aux", ".log", ".toc"),  # left by tools
        *(".bak", ".orig", ".swp", ".tmp", ".iml", ".cbp", ".layout", ".depend", ".sln", ".vcxproj"),
    }
)
CLUTTER_NAME = re.compile(
    r"(read_?me|licen[cs]e|copying|authors|change(s|log)|todo|notes?|editorials?|tutorials?|题解|说明)"
    r"([._-][\w-]+)?(\.txt)?|#.*#|.*:Zone\.Identifier|Icon\r|.*\.dSYM",
    re.IGNORECASE,
)
TEST_SUFFIXES = (".in", ".ans", ".out")
EXECUTABLE_MARKS = (b"\x7fELF", b"\xcf\xfa\xed\xfe")


def is_clutter(path: Path) -> bool:
    """Beside these, `entries` never lists hidden files and what systems leave behind."""
    suffix = path.suffix.lower()
    if suffix in CLUTTER_SUFFIXES:
        return not path.is_dir()
    return suffix not in TEST_SUFFIXES and CLUTTER_NAME.fullmatch(path.name) is not None


def is_executable(package: Package, path: Path) -> bool:
    """Compiled for Linux or macOS, as `a.out` is."""
    return path.is_file() and package.peek(path).startswith(EXECUTABLE_MARKS)


def unaccounted(package: Package, paths: Iterable[Path]) -> Iterator[Path]:
    """The files at or under the paths that are, so far, neither used nor known to be harmless."""
    for path in paths:
        if package.accounts_for(path) or (path != package.folder and is_clutter(path)):
            continue
        if path.is_dir():
            yield from unaccounted(package, package.entries(path))
        else:
            yield path


def check(package: Package, judged: Iterable[str]) -> None:
    """After reading. `judged` is what the format's own judge reads, as globs; "." is the whole folder."""
    places = (place for pattern in judged for place in _matches(package.folder, pattern))
    if left := list(dict.fromkeys(unaccounted(package, places))):
        raise Refused(
            "unused_file",
            "mojlib does not know what to do with {files}, which may change verdicts. "
            "Remove from the package whatever has no part in judging.",
            files=", ".join(map(package.label, left[:3])) + (f" (+{len(left) - 3})" if left[3:] else ""),
        )


def _matches(folder: Path, pattern: str) -> list[Path]:
    found = [folder]
    for part in Path(pattern).parts:
        found = [path for parent in found for path in entries(parent) if path.match(part)]
    return found
