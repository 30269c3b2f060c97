"""Builds a package's tests, and writes them where its format keeps them."""

import shutil
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from mojlib.formats import scratch
from mojlib.formats.packages.discovery import declared_problem, finished_problem, only_package
from mojlib.formats.packages.package import Package, entries
from mojlib.formats.packages.readers import marked_format
from mojlib.grading.cache import Cache, digest_of, key_of
from mojlib.grading.generate.builder import Builder
from mojlib.grading.generate.workshop import Workshop
from mojlib.grading.problem import Problem, Test
from mojlib.grading.verify.generators import check_generators, check_inputs
from mojlib.grading.verify.report import Diagnostic, Level
from mojlib.rules.refusal import Refused

REPLACED = ".replaced"


@dataclass(frozen=True)
class Build:
    problem: Problem
    folder: Path
    generated: int  # inputs that a generator had to make; the others were known
    answered: int  # and answers by a model solution
    written: int  # files in the folder that are new or changed
    set_aside: Path | None  # holds what was overwritten, and did not come from an earlier build
    findings: tuple[Diagnostic, ...]

    @property
    def ok(self) -> bool:
        return all(finding.level is not Level.ERROR for finding in self.findings)


def build_package(path: Path, workshop: Workshop, out: Path | None = None) -> Build:
    """Into the package itself, or into a copy at `out`."""
    package = Package(only_package(path), afresh=True)
    target = _Target(_folder_for(package, out), workshop.workspace.cache)
    declared = declared_problem(package)
    if out is None and target.remove_all_but({*package.given, *_places(declared)}):
        package = Package(package.folder, afresh=True)
        declared = declared_problem(package)

    builder = Builder(declared, workshop, afresh=True)
    problem = finished_problem(builder.build(), package)
    findings = [Diagnostic(Level.WARNING, "note", note) for note in problem.notes]
    findings += _checked(problem, workshop)

    made = dict(package.given)
    made |= {
        place: real for place, real in zip(_places(declared), _places(problem), strict=True) if place != real
    }
    files = made
    if out is not None:
        reals = {file: package.resolve(file) for file in package.all_files()}
        files = {file: made.get(real, real) for file, real in reals.items() if real.is_file()} | made
    named = {_name_in(package, place): content for place, content in files.items()}
    target.remove_all_but({target.folder / name for name in named})
    written = target.write(named)
    return Build(
        problem,
        target.folder,
        len(builder.generated),
        len(builder.answered),
        written,
        target.set_aside,
        tuple(findings),
    )


def _places(problem: Problem) -> Iterator[Path]:
    return (path for test in problem.tests for path in (test.input, test.answer))


def _name_in(package: Package, place: Path) -> Path:
    if not (package.resolve(place.parent) / place.name).is_relative_to(package.folder):
        raise Refused(
            "link_escapes",
            "{file} leads outside the package, so it cannot be built. Remove the link.",
            file=package.label(place),
        )
    return place.relative_to(package.folder)


def _folder_for(package: Package, out: Path | None) -> Path:
    if out is None:
        if scratch.folder_holding(package.folder):
            raise Refused("bad_out_folder", "A zip cannot be built in place. Name a folder with --out.")
        return package.folder
    out = out.resolve()
    overlaps = out.is_relative_to(package.folder) or package.folder.is_relative_to(out)
    if overlaps or out.is_file() or (entries(out) and not marked_format(out)):
        raise Refused(
            "bad_out_folder",
            "{path} holds other files, or is inside the package. Name a new folder.",
            path=out,
        )
    return out


def _checked(problem: Problem, workshop: Workshop) -> Iterator[Diagnostic]:
    """Each generator repeats one command, of middling size. `verify` repeats them all."""
    by_generator: dict[str, list[Test]] = {}
    for test in sorted(problem.tests, key=lambda test: test.input.stat().st_size):
        if test.generation:
            by_generator.setdefault(test.generation.generator.name, []).append(test)
    yield from check_inputs(problem, workshop)
    middling = [tests[len(tests) // 2] for tests in by_generator.values()]
    yield from check_generators(problem, middling, workshop)


class _Target:
    """A folder, and what earlier builds wrote into it. Only that is ever removed or overwritten."""

    def __init__(self, folder: Path, cache: Cache) -> None:
        self.folder, self._cache = folder, cache
        self.set_aside: Path | None = None
        self._key = key_of("written", str(folder))
        self._digests: dict[str, str] = cache.load_build(self._key) or {}

    def _digest(self, name: str) -> str | None:
        return digest_of(self.folder / name) if (self.folder / name).is_file() else None

    def remove_all_but(self, wanted: set[Path]) -> bool:
        """Whether there was anything to remove."""
        unwanted = [name for name in self._digests if self.folder / name not in wanted]
        untouched = [name for name in unwanted if self._digest(name) == self._digests.pop(name)]
        for name in untouched:
            (self.folder / name).unlink()
        return bool(untouched)

    def write(self, files: Mapping[Path, Path]) -> int:
        """Returns how many were new or changed."""
        written = 0
        try:
            for name, content in files.items():
                old, new = self._digest(str(name)), digest_of(content)
                if old != new:
                    self._replace(name, content, is_ours=old in (None, self._digests.get(str(name))))
                    written += 1
                self._digests[str(name)] = new
        finally:
            self._cache.store_build(self._key, self._digests)
        return written

    def _replace(self, name: Path, content: Path, is_ours: bool) -> None:
        path, draft = self.folder / name, (self.folder / name).with_name(f".{name.name}.part")
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(content, draft)
        if not is_ours:
            self.set_aside = self.set_aside or self.folder / REPLACED / f"{time.time():.3f}"
            (self.set_aside / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, self.set_aside / name)
        draft.rename(path)
