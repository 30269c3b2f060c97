"""The package formats: what marks each, where its own judge looks, and who reads it.

Readers are imported when they are needed, since start-up counts in every `mojlib grade`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from mojlib.formats.packages import flat
from mojlib.formats.packages.package import Package
from mojlib.grading.problem import Problem


class Reader(Protocol):
    """A format's module."""

    def read(self, package: Package) -> Problem:
        """Takes every file through `package`, which so knows the ones that are used; see `accounting`."""


@dataclass(frozen=True)
class Format:
    reader: Callable[[], Reader]
    markers: tuple[str, ...]  # any one of these paths marks a package
    judged: tuple[str, ...]  # the files and folders that the format's own judge reads, as globs; "." is all


def _polygon() -> Reader:
    from mojlib.formats.packages import polygon

    return polygon


def _moj() -> Reader:
    from mojlib.formats.packages import moj

    return moj


def _kattis() -> Reader:
    from mojlib.formats.packages import kattis

    return kattis


POLYGON = Format(_polygon, markers=("problem.xml",), judged=())
MOJ = Format(_moj, markers=("tests/input",), judged=())
KATTIS = Format(_kattis, markers=("problem.yaml", "data/secret", "data/sample"), judged=())
FLAT = Format(lambda: flat, markers=(), judged=())

MARKED = (POLYGON, MOJ, KATTIS)  # in this order: a MOJ package may hold a problem.yaml that MOJ ignores


def marked_format(folder: Path) -> Format | None:
    found = next((one for one in MARKED if any((folder / path).exists() for path in one.markers)), None)
    if found is KATTIS and not (folder / "data").exists() and flat.holds(folder, ".in"):
        return FLAT  # other judges have a problem.yaml too
    return found
