"""A folder of `players/` and `evaldata/` with no configuration: tasks and tests are inferred."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from mojlib.formats.exams.arbiter.comparators import find_checker
from mojlib.formats.exams.arbiter.reader import read_players
from mojlib.formats.exams.evaldata import Evaldata, infer_tasks, numbered
from mojlib.formats.exams.exam import (
    NOI_ENDINGS,
    Day,
    Exam,
    Findings,
    Level,
    Task,
    child,
    day_folders,
    listing,
    noi_problem,
    readable,
    subfolders,
)
from mojlib.formats.packages.package import Package, entries
from mojlib.i18n import _
from mojlib.rules.refusal import Refused

PLAYER_FOLDERS = ("players", "source")
DATA_FOLDERS = ("evaldata", "data")
POINTS = Fraction(100)


def holds(folder: Path) -> bool:
    return child(folder, *PLAYER_FOLDERS) is not None


def read(package: Package, findings: Findings) -> Exam:
    players = child(package.folder, *PLAYER_FOLDERS) or package.folder / PLAYER_FOLDERS[0]
    data = child(package.folder, *DATA_FOLDERS) or package.folder / DATA_FOLDERS[0]
    places = day_folders(players) or {1: players}
    own_data = day_folders(data)
    shared = _tasks(package, data, list(places.values()), findings)
    takers = {
        number: Counter(path.name.casefold() for path in _work(place)) for number, place in places.items()
    }

    def set_on(task: Task) -> list[int]:
        """The days on which many players worked on it. A stray folder on another day does not count."""
        counts = {number: names[task.name.casefold()] for number, names in takers.items()}
        return [number for number in counts if 2 * counts[number] > max(counts.values())] or [min(counts)]

    days = []
    for number, place in places.items():
        own = _tasks(package, own_data[number], [place], findings) if number in own_data else []
        days.append(Day(number, (*own, *(task for task in shared if number in set_on(task))), place))
    sentence = _(
        "The folder has no configuration, so NOI's defaults apply: file I/O, 100 points a task shared by its "
        "tests, NOI's compiler flags, and blanks at line ends and final newlines ignored."
    )
    findings.add(Level.NOTE, "defaults", sentence)
    return Exam(readable(package.name), tuple(days), read_players(package, findings))


def _work(place: Path) -> Iterator[Path]:
    """Each player's folder for each task."""
    for player in subfolders(place):
        yield from subfolders(player)


def _has_source(work: Path) -> bool:
    return any((work / f"{work.name}{ending}").exists() for ending in NOI_ENDINGS)


def _families(
    data: Path, places: list[Path], findings: Findings
) -> Iterator[tuple[str, Evaldata, dict[int, str]]]:
    """Each task with its tests' stems: from the flat folder, then from a folder of its own."""
    handed_in = [
        {work.name for work in subfolders(player) if _has_source(work)}
        for place in places
        for player in subfolders(place)
    ]
    flat = Evaldata(data)
    for name, stems in infer_tasks(flat.stems("in", "ans"), handed_in, findings).items():
        yield name, flat, stems
    of_days = day_folders(data).values()
    for folder in subfolders(data):
        own = Evaldata(folder)
        if folder not in of_days and own.stems("in"):
            yield folder.name, own, dict(enumerate(own.stems("in", "ans"), start=1))


def _tasks(package: Package, data: Path, places: list[Path], findings: Findings) -> list[Task]:
    tasks = []
    for name, evaldata, stems in _families(data, places, findings):
        if gaps := sorted(set(range(1, min(max(stems), 2 * len(stems)))) - stems.keys()):
            sentence = _("{task}: there is no test numbered {numbers}. Is a file missing?")
            findings.warn("test_gap", sentence, task=name, numbers=listing(map(str, gaps)))
        try:
            tasks.append(read_task(package, name, evaldata, stems, places, findings))
        except Refused as refusal:
            findings.add_refusal(name, refusal)
    return list(filter(None, tasks))


def read_task(
    package: Package,
    name: str,
    evaldata: Evaldata,
    stems: dict[int, str],
    places: list[Path],
    findings: Findings,
) -> Task | None:
    """Under NOI's defaults, if it has a whole test. `places` hold the players' folders."""
    tests = evaldata.tests(name, stems, findings, ("in", None)).values()
    checker = find_checker(package, f"{name}_e", evaldata.folder)
    if not tests:
        return None
    shares = [replace(test, points=POINTS / len(tests)) for test in tests]
    return Task(replace(noi_problem(name, shares, _takes_answers(name, places)), checker=checker), name)


def _takes_answers(task: str, places: list[Path]) -> bool:
    """Whether most players handed in `<task>1.out` and so on, and no source."""
    lead = 0
    for work in (player / task for place in places for player in subfolders(place)):
        if _has_source(work):
            lead -= 1
        elif numbered(task, (path.stem for path in entries(work) if path.suffix == ".out")):
            lead += 1
    return lead > 0
