"""Tasks of TPS, CMS and BOCA. Their own scripts make the tests or judge the runs, so they are refused."""

from pathlib import Path

from mojlib.formats.packages.package import Package
from mojlib.grading.problem import Problem
from mojlib.rules.refusal import Refused

MARKERS = {  # all the paths of any one row
    "TPS": (
        ("problem.json", "subtasks.json"),
        ("problem.json", "solutions.json"),
        ("problem.json", "gen/data"),
    ),
    "CMS": (("task.yaml",), ("gen/GEN",), ("problem.json", "subtasks"), ("task.yaml.orig",)),
    "BOCA": (("description/problem.info",), ("compare", "limits", "input")),
}


def system_of(folder: Path) -> str | None:
    for system, rows in MARKERS.items():
        if any(all((folder / path).exists() for path in row) for row in rows):
            return system
    return None


def read(package: Package) -> Problem:
    raise Refused(
        "foreign_task",
        "{name} is a {system} task, which mojlib cannot judge as it is. Put its tests in a new folder as X.in and "
        "X.out, with a testlib checker if it needs one, and give its limits and subtasks in a Hydro config.yaml.",
        name=package.name,
        system=system_of(package.folder),
    )
