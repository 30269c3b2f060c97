"""Programs written with testlib, which packages of several formats leave out."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from mojlib.formats import scratch
from mojlib.formats.packages.package import Package
from mojlib.formats.packages.settings import Config
from mojlib.grading.problem import Checker, Comparison, File, Mode, Program, Protocol
from mojlib.i18n import _
from mojlib.rules.refusal import Refused

HEADER = "testlib.h"
INCLUDE = re.compile(rb'#\s*include\s*["<]testlib\.h')
OWN_HEADER = re.compile(rb'#\s*include\s*"([\w.-]+\.h(?:pp)?)"')
DOMJUDGE_EDITION = b"judgemessage"  # a checker that is built with it is called as in Kattis
OTHER_EDITIONS = (DOMJUDGE_EDITION, b'"user_out"', b"registerLemonChecker")  # and SYZOJ's, and Lemon's
SYSTEM_FOLDERS = (Path("/usr/include"), Path("/usr/local/include"))
STANDARD_CHECKERS = {  # our own comparisons accept the same, with no process
    **dict.fromkeys(
        ("wcmp", "ncmp", "icmp", "hcmp", "caseicmp", "casencmp", "casewcmp"), Comparison(Mode.TOKENS)
    ),
    **dict.fromkeys(("yesno", "nyesno"), Comparison(Mode.TOKENS, case_sensitive=False)),
    **dict.fromkeys(("acmp", "rcmp"), Comparison(Mode.TOKENS, absolute_tolerance=1.5e-6)),
    "rncmp": Comparison(Mode.TOKENS, absolute_tolerance=1.5e-5),
    **{
        name: Comparison(Mode.TOKENS, absolute_tolerance=error, relative_tolerance=error)
        for name, error in {"rcmp4": 1e-4, "rcmp6": 1e-6, "dcmp": 1e-6, "rcmp9": 1e-9}.items()
    },
    "lcmp": Comparison(Mode.LINE_TOKENS),
    "fcmp": Comparison(Mode.STRICT_LINES),
    "bcmp": Comparison(Mode.EXACT),
}
_given: ContextVar[Path | None] = ContextVar("testlib", default=None)


@contextmanager
def given(header: Path | None) -> Iterator[None]:
    """Inside this block, a package that has no testlib.h gets that one."""
    token = _given.set(header)
    try:
        yield
    finally:
        _given.reset(token)


def is_usual(header: Path) -> bool:
    text = header.read_bytes()
    return b"registerTestlibCmd" in text and not any(mark in text for mark in OTHER_EDITIONS)


def is_used_by(source: Path) -> bool:
    return INCLUDE.search(source.read_bytes()) is not None


def _with_own_headers(package: Package, source: Path) -> tuple[File, ...]:
    """Those beside it that it includes, or that they do."""
    files = [package.file(source)]
    for file in files:
        for name in map(bytes.decode, OWN_HEADER.findall(file.path.read_bytes())):
            if name not in (HEADER, *(each.name for each in files)) and source.with_name(name).is_file():
                files.append(package.file(source.with_name(name)))
    return tuple(files)


def program(package: Package, source: Path) -> Program:
    """With its own headers, and testlib from wherever it is found."""
    files = _with_own_headers(package, source)
    if not any(is_used_by(file.path) for file in files):
        return Program(source.name, files)
    if (header := _header(package, source)) is None:
        raise Refused(
            "missing_testlib",
            "{file} needs testlib.h. Put a copy beside it, or give one to the contest on its Problems tab.",
            file=package.label(source),
        )
    return Program(source.name, files + header)


def _header(package: Package, source: Path) -> tuple[File, ...] | None:
    """From beside the source, the contest's folder, beside the zip, or as `given`. The system's needs no copy."""
    for folder in (source.parent, package.folder, package.folder.parent):
        if (folder / HEADER).is_file():
            return (package.file(folder / HEADER),)
    for archive in scratch.archives_holding(package.folder):
        if (path := archive.with_name(HEADER)).is_file():
            return (File(HEADER, path.resolve()),)
    if contests := _given.get():
        return (File(HEADER, contests),)
    return () if any((folder / HEADER).is_file() for folder in SYSTEM_FOLDERS) else None


def optional(
    package: Package, source: Path | None, read: Callable[[Package, Path], Program]
) -> Program | None:
    """A program that the problem can do without. If it lacks testlib, that is only noted."""
    try:
        return read(package, source) if source else None
    except Refused as refusal:
        if refusal.code != "missing_testlib":
            raise
        package.note(refusal.sentence(_))
        return None


def validators(package: Package, source: Path) -> tuple[Checker, ...]:
    """The input validator there, if any. It changes no verdict, so the problem can do without it."""
    if not source.is_file():
        return ()
    if (
        any(is_used_by(file.path) for file in _with_own_headers(package, source))
        and _header(package, source) is None
    ):
        package.note(_("{file} is not run, since it needs testlib.h.").format(file=package.label(source)))
        return ()
    return (Checker(program(package, source), Protocol.TESTLIB),)


def unknown_standard_checker(settings: Config, key: str) -> Refused:
    return Refused(
        "unknown_checker",
        "{file} asks for the standard checker {name}, which mojlib does not have. "
        "Put its source in the package, as the problem's own checker.",
        file=settings.source,
        name=settings.text(key)[:80],
    )
