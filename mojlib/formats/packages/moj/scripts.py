"""The jury's programs in the `scripts/` folder of a MOJ package."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from mojlib.formats.packages import testlib
from mojlib.formats.packages.moj.languages import without_comments
from mojlib.formats.packages.package import Package
from mojlib.formats.packages.parts import program_at, with_headers
from mojlib.grading.problem import Checker, File, Program, Protocol

INTERACTORS = ("arbitro.cpp", "arbitro.cc", "arbitro.py", "arbitro.sh", "arbitro")  # MOJ takes the first
CPP_FLAGS = ("-std=gnu++17", "-include", "cassert", "-include", "cstring", "-include", "cstdint")


@dataclass(frozen=True)
class Scripts:
    interactor: Checker | None
    checker: Checker | None
    validator: Checker | None
    ranking: bool  # a run's score is the sum of what each test reports


def read_scripts(package: Package) -> Scripts:
    scripts = {path.name: path for path in package.entries(package.folder / "scripts")}
    ranking = "summary.sh" in scripts and _ranks(package, scripts["summary.sh"])
    protocol = Protocol.MOJ_RANKING if ranking else Protocol.MOJ
    arbiters = [scripts[name] for name in INTERACTORS if name in scripts]
    package.harmless(*arbiters[1:])
    interactor = Checker(_program(package, arbiters[0]), protocol) if arbiters else None
    checker = _checker(package, scripts, protocol, interactive=interactor is not None)
    if ranking and not any(one and one.protocol is protocol for one in (interactor, checker)):
        raise package.unsupported(scripts["summary.sh"])
    program = testlib.optional(package, scripts.get("validator.cpp"), _program)  # only `verify` runs it
    validator = Checker(program, Protocol.TESTLIB) if program else None
    return Scripts(interactor, checker, validator, ranking)


def _ranks(package: Package, summary: Path) -> bool:
    """It is MOJ's own script for rankings, or the older one that adds up `tests/score`."""
    code = without_comments(package.text(summary))
    if "summary-score.sh" in code or "SCORE_KIND=rank" in code:
        return True
    if re.search(r"tests/score|score-summary\.sh", code) and (package.folder / "tests" / "score").exists():
        return False
    raise package.unsupported(summary)


def _checker(
    package: Package, scripts: dict[str, Path], protocol: Protocol, interactive: bool
) -> Checker | None:
    """MOJ runs `compare.sh` alone, but its own versions of that only hand over to another program."""
    compare = scripts.get("compare.sh")
    code = without_comments(package.text(compare)) if compare else ""
    if compare and "output_validator" in code and "${RUN[@]}" in code:  # as MOJ's importer writes it
        if program := program_at(package, package.folder / "output_validator"):
            return Checker(program, Protocol.KATTIS)
        raise package.unsupported(compare)
    bridged = (
        "checker.cpp" in code
        and "checker.cpp" in scripts
        and testlib.is_used_by(package.path(scripts["checker.cpp"]))
    )
    if compare and "MOJTOOLS_DIR" not in code and not bridged:
        package.harmless(*(path for name, path in scripts.items() if name.startswith("checker")))
        return Checker(_with_neighbours(package, compare, code), protocol)
    if "checker.cpp" in scripts and not interactive:
        return Checker(_program(package, scripts["checker.cpp"]), Protocol.TESTLIB)
    if compare and not interactive:
        raise package.unsupported(compare)
    return None


def _with_neighbours(package: Package, script: Path, code: str) -> Program:
    """With all that lies beside it, and the package's other folders that it names, in their places."""
    named = {name for name in re.findall(r"[\w.-]+", code) if ".." in code} - {"tests", "docs", "sols"}
    if re.search(r"\.\./tests\b", code):
        raise package.unsupported(script)
    places = (path for path in package.entries(package.folder) if path == script.parent or path.name in named)
    paths = [path for place in places for path in (package.walk(place) if place.is_dir() else [place])]
    paths.sort(key=lambda path: path != script)
    files = (File(str(path.relative_to(package.folder)), package.path(path)) for path in paths)
    return Program(script.name, tuple(files))


def _program(package: Package, source: Path) -> Program:
    if source.suffix not in (".cpp", ".cc"):
        return package.program(source)
    return replace(with_headers(package, source, testlib.program(package, source)), flags=CPP_FLAGS)
