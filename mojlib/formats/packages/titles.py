"""A problem's title in each language, where only its statements say it."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from mojlib.formats.packages.package import Package
from mojlib.grading.problem import Problem, Statement

HEADINGS = {
    ".md": (r"\A\s*[#%] +(.{1,300}?)[ #\r]*(?:\n|\Z)",),
    ".tex": (r"%% *plainproblemname: *(.{1,300})", r"\\problemname *\{(.{1,300})\}"),
}


def heading_of(package: Package, statement: Statement) -> str:
    """The title that a statement begins with, if any."""
    for pattern in HEADINGS.get(PurePosixPath(statement.file.name).suffix.lower(), ()):
        if found := re.search(pattern, package.text(package.folder / statement.file.path)):
            return re.sub(r"\\([&%#_$])", r"\1", found[1]).strip()
    return ""


def with_titles(problem: Problem, package: Package) -> Problem:
    """Headings count only if one is the problem's title. Otherwise they may be such as "Description"."""
    headings = {each.language: text for each in problem.statements if (text := heading_of(package, each))}
    if problem.titles or problem.title not in headings.values():
        return problem
    return replace(problem, titles=tuple(headings.items()))
