"""The package formats: what marks each, where its own judge looks, and who reads it.

Readers are imported when they are needed, since start-up counts in every `mojlib grade`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from mojlib.formats.packages import flat, layouts, pairs
from mojlib.formats.packages.package import Package
from mojlib.grading.problem import Problem


class Reader(Protocol):
    """A format's module."""

    def read(self, package: Package) -> Problem:
        """Takes every file through `package`, which so knows the ones that are used; see `accounting`."""


@dataclass(frozen=True)
class Format:
    reader: Callable[[], Reader]
    marks: Callable[[Path], object]  # whether a folder is one of its packages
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


def _hydro() -> Reader:
    from mojlib.formats.packages import hydro

    return hydro


def _uoj() -> Reader:
    from mojlib.formats.packages import uoj

    return uoj


def _syzoj() -> Reader:
    from mojlib.formats.packages import syzoj

    return syzoj


def _luogu() -> Reader:
    from mojlib.formats.packages import luogu

    return luogu


def _boca() -> Reader:
    from mojlib.formats.packages import boca

    return boca


def _cms() -> Reader:
    from mojlib.formats.packages import cms

    return cms


def _tps() -> Reader:
    from mojlib.formats.packages import tps

    return tps


def _any_of(*paths: str) -> Callable[[Path], bool]:
    return lambda folder: any((folder / path).exists() for path in paths)


def _is_hydro(folder: Path) -> bool:
    exported = (folder / "problem.yaml").exists() and (folder / "testdata").is_dir()
    return (exported and not (folder / "data").exists()) or layouts.hydro_config(folder) is not None


def _is_luogu(folder: Path) -> bool:
    return bool(layouts.luogu_config(folder) or layouts.settings_file(folder, "interactive_lib.cpp"))


def _is_boca(folder: Path) -> bool:
    by_folders = all((folder / name).is_dir() for name in ("compare", "limits", "input"))
    return by_folders or (folder / "description" / "problem.info").exists()


def _is_tps(folder: Path) -> bool:
    beside = _any_of("subtasks.json", "solutions.json", "gen/data", "subtasks")
    return (folder / "problem.json").exists() and beside(folder)


POLYGON = Format(_polygon, _any_of("problem.xml"), judged=())  # it reads only what problem.xml names
MOJ = Format(_moj, _any_of("tests/input"), judged=("scripts/arbitro*", "scripts/checker.*"))
KATTIS = Format(
    _kattis, _any_of("data/secret", "data/sample"), judged=("output_validator", "output_validators")
)
LUOGU = Format(_luogu, _is_luogu, judged=(".",))
HYDRO = Format(_hydro, _is_hydro, judged=())  # these three read only the files that their settings name
UOJ = Format(_uoj, layouts.uoj_config, judged=())
SYZOJ = Format(_syzoj, layouts.syzoj_config, judged=())
TPS = Format(_tps, _is_tps, judged=("checker", "grader"))
CMS = Format(_cms, _any_of("task.yaml", "task.yaml.orig", "gen/GEN"), judged=("check", "cor"))
BOCA = Format(_boca, _is_boca, judged=("input", "output"))
FLAT = Format(lambda: flat, lambda folder: pairs.holds(folder, ".in"), judged=(".",))

# The first that marks a folder reads it.
MARKED = (POLYGON, MOJ, KATTIS, LUOGU, HYDRO, UOJ, SYZOJ, TPS, CMS, BOCA)


def marked_format(folder: Path) -> Format | None:
    found = next((one for one in MARKED if one.marks(folder)), None)
    if found is None and (folder / "problem.yaml").exists():  # several judges have one
        return FLAT if FLAT.marks(folder) and not (folder / "data").exists() else KATTIS
    return found
