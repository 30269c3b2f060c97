"""What a teacher changes on top of a folder, which is never written to: the set-up, single files, and scores."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path, PurePath

from mojlib.batch import overrides
from mojlib.batch.handin import unknown_file
from mojlib.formats.exams import bare
from mojlib.formats.exams.arbiter.comparators import checker_program
from mojlib.formats.exams.evaldata import Evaldata, infer_tasks
from mojlib.formats.exams.exam import Day, Exam, Findings, Task, child, day_folders, subfolders
from mojlib.formats.packages.package import Package
from mojlib.formats.packages.settings import Config
from mojlib.grading.problem import Checker, Protocol
from mojlib.rules.refusal import Refused

MAX_WRAPPING_FOLDERS = 4
OWN_PROTOCOLS = (Protocol.LEMON, Protocol.LEMON_TESTLIB)  # a new checker is called as the one before it


class Kind(StrEnum):
    """With what an edit's `file` and `values` are."""

    DAY = "day"  # the folder of the players' folders
    TASK = "task"  # the folder of its tests
    PLAYERS = "players"  # names by ID
    SETTINGS = "settings"  # a checker; a task's keys in batch.yaml
    TEST = "test"  # an input or an answer; the `name` of the one that it replaces
    SOURCE = "source"  # a player's file; its `name`
    SCORE = "score"  # the `work` that it is for, and a `score` out of `points`: with none, the "if fixed" one


@dataclass(frozen=True)
class Edit:
    kind: Kind
    day: int = 1
    task: str = ""
    player: str = ""
    file: Path | None = None
    values: Mapping[str, str] = field(default_factory=dict)
    reason: str = ""


class Edits:
    """Applies them in order. One that does not fit the folder as it is now is left out, and is in `refusals`."""

    def __init__(self, edits: Sequence[Edit]) -> None:
        self._edits = edits
        self.refusals: dict[int, Refused] = {}  # by place among the edits

    def names(self) -> dict[str, str]:
        return {id: name for _place, edit in self._of(Kind.PLAYERS) for id, name in edit.values.items()}

    def extended(self, exam: Exam, package: Package, findings: Findings) -> Exam:
        """With the days and tasks that were added."""
        days = {day.number: day for day in exam.days}
        for place, edit in (*self._of(Kind.DAY), *self._of(Kind.TASK)):
            day = days.get(edit.day) or Day(edit.day, (), package.folder / "players" / f"day{edit.day}")
            with self._trying(place):
                if edit.kind is Kind.TASK:
                    day = replace(day, tasks=(*day.tasks, _new_task(edit, day, findings)))
                elif edit.file:
                    day = replace(day, players=_players_in(_folder(edit), edit.day))
                days[day.number] = day
        tasks = {(day.number, task.name) for day in days.values() for task in day.tasks}
        for place, edit in self._of(Kind.SETTINGS, Kind.TEST, Kind.SOURCE, Kind.SCORE):
            if (edit.day, edit.task) not in tasks:
                self.refusals[place] = Refused(
                    "unknown_task", "Day {day} has no task {task}.", day=edit.day, task=edit.task
                )
        return replace(exam, days=tuple(days[number] for number in sorted(days)))

    def changed(self, day: int, task: Task) -> Task:
        for place, edit in self._of(Kind.SETTINGS, Kind.TEST):
            if (edit.day, edit.task) == (day, task.name):
                change = _with_settings if edit.kind is Kind.SETTINGS else _with_test
                with self._trying(place):
                    task = change(task, edit)
        return task

    def by_work(self) -> dict[tuple[str, int, str], list[Edit]]:
        """The files and scores, by player, day and task."""
        found: dict[tuple[str, int, str], list[Edit]] = {}
        for _place, edit in self._of(Kind.SOURCE, Kind.SCORE):
            found.setdefault((edit.player, edit.day, edit.task), []).append(edit)
        return found

    def check_players(self, ids: Iterable[str]) -> None:
        known = set(ids)
        for place, edit in self._of(Kind.SOURCE, Kind.SCORE):
            if edit.player not in known:
                self.refusals[place] = Refused("unknown_player", "There is no player {id}.", id=edit.player)

    def _of(self, *kinds: Kind) -> Iterator[tuple[int, Edit]]:
        return ((place, edit) for place, edit in enumerate(self._edits) if edit.kind in kinds)

    @contextmanager
    def _trying(self, place: int) -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            self.refusals[place] = refusal


def _folder(edit: Edit) -> Path:
    if not (edit.file and edit.file.is_dir()):
        raise Refused("no_folder", "There is no folder {path}. Check the name.", path=edit.file)
    return edit.file


def _players_in(folder: Path, day: int) -> Path:
    """Below `players/`, `day2/`, and a wrapping folder, which is told from a lone player's by its depth."""
    for _depth in range(MAX_WRAPPING_FOLDERS):
        inner = subfolders(folder)
        wraps = len(inner) == 1 and any(map(subfolders, subfolders(inner[0])))
        below = child(folder, *bare.PLAYER_FOLDERS) or day_folders(folder).get(day) or (wraps and inner[0])
        if not below:
            break
        folder = below
    return folder


def _new_task(edit: Edit, day: Day, findings: Findings) -> Task:
    """Its tests may have any names, or lie among those of other tasks."""
    if any(task.name.casefold() == edit.task.casefold() for task in day.tasks):
        raise Refused("task_exists", "Day {day} has a task {task} already.", day=day.number, task=edit.task)
    folder = _folder(edit)
    for _depth in range(MAX_WRAPPING_FOLDERS):
        inner = subfolders(folder)
        if Evaldata(folder).stems("in") or not inner:
            break
        folder = child(folder, edit.task, *bare.DATA_FOLDERS) or (inner[0] if len(inner) == 1 else folder)
    evaldata = Evaldata(folder)
    stems = evaldata.stems("in", "ans")
    families = {name.casefold(): own for name, own in infer_tasks(stems, [[edit.task]], Findings()).items()}
    own = families.get(edit.task.casefold()) or dict(enumerate(stems, start=1))
    if not (task := bare.read_task(Package(folder), edit.task, evaldata, own, [day.players], findings)):
        raise Refused("no_tests", "No whole test was found. Tests are named sum1.in, sum1.ans.")
    return task


def _with_settings(task: Task, edit: Edit) -> Task:
    task = overrides.overridden(task, Config(task.name, edit.values))
    if not edit.file:
        return task
    folder, earlier = edit.file.parent, task.problem.checker
    program = checker_program(Package(folder), folder, edit.file.name)
    if not program:
        raise Refused("missing_checker", "{file} is not a checker. Give its source.", file=edit.file.name)
    protocol = earlier.protocol if earlier and earlier.protocol in OWN_PROTOCOLS else Protocol.ARBITER
    return replace(task, problem=replace(task.problem, checker=Checker(program, protocol)))


def _with_test(task: Task, edit: Edit) -> Task:
    tests, name = task.problem.tests, edit.values["name"]
    wanted = PurePath(name.replace("\\", "/").casefold()).parts
    files = list(dict.fromkeys(path for test in tests for path in (test.input, test.answer)))
    fitting = [path for path in files if PurePath(str(path).casefold()).parts[-len(wanted) :] == wanted]
    if len(fitting) != 1 or not edit.file:
        known = ("/".join(path.parts[-2:]) if fitting else path.name for path in fitting or files)
        raise unknown_file(name, known)
    swap = {fitting[0]: edit.file}
    tests = tuple(
        replace(test, input=swap.get(test.input, test.input), answer=swap.get(test.answer, test.answer))
        for test in tests
    )
    return replace(task, problem=replace(task.problem, tests=tests))
