"""The package formats: what marks each, where its own judge looks, and who reads it."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from mojlib.formats.packages import layouts, pairs
from mojlib.formats.packages.package import Package
from mojlib.grading.problem import Problem


class PackageReader(Protocol):
    """A format's module."""

    def read(self, package: Package) -> Problem:
        """Takes every file through `package`, which so knows the ones that are used; see `accounting`."""


if TYPE_CHECKING:  # so that mypy holds each of them to the protocol
    from mojlib.formats.packages import boca, cms, flat, hydro, kattis, luogu, moj, polygon, syzoj, tps, uoj

    _READERS: list[PackageReader] = [boca, cms, flat, hydro, kattis, luogu, moj, polygon, syzoj, tps, uoj]


@dataclass(frozen=True)
class Format:
    module: str  # in this package. It is imported only when needed, since start-up counts in `mojlib grade`
    marks: Callable[[Path], object]  # whether a folder is one of its packages
    judged: tuple[str, ...]  # the files and folders that the format's own judge reads, as globs; "." is all

    def read(self, package: Package) -> Problem:
        reader: PackageReader = import_module(f"{__package__}.{self.module}")
        return reader.read(package)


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


POLYGON = Format("polygon", _any_of("problem.xml"), judged=())  # it reads only what problem.xml names
MOJ = Format("moj", _any_of("tests/input"), judged=("scripts/arbitro*", "scripts/checker.*"))
KATTIS = Format(
    "kattis", _any_of("data/secret", "data/sample"), judged=("output_validator", "output_validators")
)
LUOGU = Format("luogu", _is_luogu, judged=(".",))
HYDRO = Format("hydro", _is_hydro, judged=())  # these three read only the files that their settings name
UOJ = Format("uoj", layouts.uoj_config, judged=())
SYZOJ = Format("syzoj", layouts.syzoj_config, judged=())
TPS = Format("tps", _is_tps, judged=("checker", "grader"))
CMS = Format("cms", _any_of("task.yaml", "task.yaml.orig", "gen/GEN"), judged=("check", "cor"))
BOCA = Format("boca", _is_boca, judged=("input", "output"))
FLAT = Format("flat", lambda folder: pairs.holds(folder, ".in"), judged=(".",))

# The first that marks a folder reads it.
MARKED = (POLYGON, MOJ, KATTIS, LUOGU, HYDRO, UOJ, SYZOJ, TPS, CMS, BOCA)


def marked_format(folder: Path) -> Format | None:
    found = next((one for one in MARKED if one.marks(folder)), None)
    if found is None and (folder / "problem.yaml").exists():  # several judges have one
        return FLAT if FLAT.marks(folder) and not (folder / "data").exists() else KATTIS
    return found
