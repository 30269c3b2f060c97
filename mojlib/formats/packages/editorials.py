"""The texts in which a package's authors explain its solution."""

import re
from dataclasses import replace

from mojlib.formats.packages.package import Package, entries
from mojlib.formats.packages.parts import STATEMENT_SUFFIXES, in_showing_order, statement_at
from mojlib.grading.problem import Problem
from mojlib.rules.refusal import Refused

FOLDERS = ("solution", "statement", "problem_statement", "docs", "")
NAME = re.compile(
    r"(solution|editorial|tutorial|solucao|题解)(?:[._]([a-z]{2,3}(?:[_-]\w+)?))?", re.IGNORECASE
)
LANGUAGE_OF_NAME = {"solucao": "pt", "题解": "zh"}


def with_editorials(problem: Problem, package: Package) -> Problem:
    """Beside any that its reader found. One that cannot be read is no reason to refuse a problem."""
    found = list(problem.editorials)
    for path in (path for folder in FOLDERS for path in entries(package.folder / folder)):
        if path.suffix.lower() in STATEMENT_SUFFIXES and (named := NAME.fullmatch(path.stem)):
            try:
                found.append(
                    statement_at(package, path, named[2] or LANGUAGE_OF_NAME.get(named[1].lower(), "en"))
                )
            except Refused:
                package.leave_out(path)
    return replace(problem, editorials=in_showing_order(found))
