"""From a folder and a coach's choices to what will be graded, with all that was found wrong on the way."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from mojlib.batch import checks, overrides
from mojlib.batch.edits import MAX_WRAPPING_FOLDERS, Edit, Edits, Kind
from mojlib.batch.handin import Handin, find_handin
from mojlib.batch.players import Player, match_players, read_names, roster_in
from mojlib.formats.exams import arbiter, bare
from mojlib.formats.exams.arbiter.comparators import STOCK
from mojlib.formats.exams.exam import Day, Exam, Findings, Level, Notice, Task, listing, readable, subfolders
from mojlib.formats.packages import archive
from mojlib.formats.packages.package import Package, entries, is_archive
from mojlib.formats.tables.sheets import number_text
from mojlib.grading.problem import Mode
from mojlib.i18n import _
from mojlib.paths import expand_home
from mojlib.rules.refusal import Refused


@dataclass(frozen=True)
class Options:
    roster: str | PathLike[str] | None = None
    day: int | None = None
    players: Sequence[str] = ()  # empty for all
    tasks: Sequence[str] = ()
    time_limit: float | None = None  # seconds; these two stand in for every task's and test's
    memory_limit: int | None = None  # MiB
    stdio: bool = False
    allow_pragmas: bool = False
    edits: Sequence[Edit] = ()  # those made on a contest's screens

    def __post_init__(self) -> None:
        if any(
            limit is not None and not 0 < limit < math.inf for limit in (self.time_limit, self.memory_limit)
        ):
            raise Refused("bad_limit", "Give each limit as a number above zero.")


@dataclass(frozen=True)
class Column:
    """A task on its day."""

    day: int
    task: Task
    label: str  # its name, after its day if two days have that name

    def terms(self) -> dict[str, str]:
        """How it is graded, for people, under translated headings."""
        problem = self.task.problem
        limits = [problem.limits_for("cpp", test) for test in problem.tests]
        files = f"{problem.input_file or 'stdin'} → {problem.output_file or 'stdout'}"
        stock = next(
            (name for name, comparison in reversed(STOCK.items()) if comparison == problem.comparison), ""
        )
        comparison = "NOI" if problem.comparison.mode is Mode.LINES else stock or problem.comparison.mode
        return {
            _("Day"): str(self.day),
            _("Task"): self.task.name,
            _("Tests"): str(len({test.input for test in problem.tests})),
            _("Points"): number_text(problem.points),
            _("Time"): _span({each.cpu_seconds for each in limits}) + " s",
            _("Memory"): _span({each.memory_mib for each in limits}) + " MiB",
            _("Files"): _("answers only") if problem.answer_only else files,
            _("Comparison"): problem.checker.program.name if problem.checker else comparison,
            _("C++ flags"): " ".join(problem.settings_for("cpp").compile_flags or ()),
        }


def _span(values: Collection[float]) -> str:
    return "–".join(map(number_text, sorted({min(values), max(values)})))


@dataclass(frozen=True)
class Plan:
    source: Path  # the folder or zip, as it was named
    folder: Path
    title: str
    days: tuple[Day, ...]
    columns: tuple[Column, ...]
    players: tuple[Player, ...]
    findings: tuple[Notice, ...]  # the gravest first
    options: Options
    stems: frozenset[str]  # of every task's source, chosen or not
    refused_edits: Mapping[int, Refused]  # by place among the options' edits
    edits_by_work: Mapping[tuple[str, int, str], Sequence[Edit]]

    def edits_of(self, player: Player, column: Column) -> Sequence[Edit]:
        return self.edits_by_work.get((player.id, column.day, column.task.name), ())

    def handin(self, player: Player, column: Column) -> Handin:
        given: dict[str, Path] = {}
        for edit in self.edits_of(player, column):
            if edit.kind is Kind.SOURCE and edit.file:
                given.pop(edit.values["name"], None)  # so that the newest is the last
                given[edit.values["name"]] = edit.file
        return find_handin(player.folders.get(column.day), column.task, self.stems, given)

    def took_part(self, player: Player, day: int) -> bool:
        edited = any(self.edits_of(player, column) for column in self.columns if column.day == day)
        return day in player.folders or edited

    @property
    def has_errors(self) -> bool:
        return any(finding.level is Level.ERROR for finding in self.findings)


def check_folder(folder: str | PathLike[str], **options: Any) -> Plan:
    """Read an Arbiter, LemonLime or bare folder, or a zip of one, and check it. The keywords are `Options`."""
    try:
        return _plan(expand_home(folder).absolute(), Options(**options))
    except OSError as error:
        raise Refused(
            "unreadable",
            "{path} cannot be read: {reason}. Correct that.",
            path=readable(error.filename or Path(folder)),
            reason=error.strerror,
        ) from None


def _plan(source: Path, options: Options) -> Plan:
    findings = Findings()
    package, exam = _read(source, findings)
    edits = Edits(options.edits)
    exam = edits.extended(exam, package, findings)
    settings = overrides.read_overrides(package, [task.name for day in exam.days for task in day.tasks])
    options = replace(options, allow_pragmas=options.allow_pragmas or settings.is_on("allow_pragmas"))
    for note in package.notes:
        findings.warn("not_honoured", "{note}", note=note)

    days = [day for day in exam.days if options.day in (None, day.number)]
    if options.day is not None and not days:
        numbers = listing(str(day.number) for day in exam.days)
        raise Refused(
            "unknown_day", "There is no day {day}. Choose from: {days}.", day=options.day, days=numbers
        )
    findings = Findings(each for each in findings if options.day is None or each.day in (None, options.day))
    names = _chosen(options.tasks, [task.name for day in days for task in day.tasks])
    for index, day in enumerate(days):
        checks.check_names(day, findings)
        tasks = (overrides.overridden(task, settings) for task in day.tasks if task.name in names)
        checked = (
            checks.checked(edits.changed(day.number, _under(task, options)), findings) for task in tasks
        )
        days[index] = replace(day, tasks=tuple(filter(None, checked)))
    uses = Counter(task.name for day in days for task in day.tasks)
    columns = [
        Column(day.number, task, task.name if uses[task.name] == 1 else f"day{day.number}/{task.name}")
        for day in days
        for task in day.tasks
    ]
    if not columns:
        findings.error("no_tasks", _("No task can be graded. Tests are named sum1.in, sum1.ans."))

    roster = Path(options.roster) if options.roster else None if exam.roster else roster_in(package.folder)
    players = match_players(
        {**(read_names(roster) if roster else exam.roster), **edits.names()}, days, findings
    )
    edits.check_players(player.id for player in players)
    for place, refusal in edits.refusals.items():
        edit = options.edits[place]
        if options.day in (None, edit.day):
            level = Level.ERROR if edit.kind in (Kind.DAY, Kind.TASK) else Level.WARNING
            findings.add(level, "refused_edit", _("A change is left out. {why}"), why=refusal.sentence(_))
    ids = _chosen(options.players, [player.id for player in players])
    return Plan(
        source,
        package.folder,
        exam.title,
        tuple(day for day in days if day.tasks),
        tuple(columns),
        tuple(player for player in players if player.id in ids),
        tuple(sorted(dict.fromkeys(findings), key=lambda finding: list(Level).index(finding.level))),
        options,
        frozenset(task.stem for day in exam.days for task in day.tasks),
        edits.refusals,
        edits.by_work(),
    )


def _read(source: Path, findings: Findings) -> tuple[Package, Exam]:
    if not source.exists():
        raise Refused("no_folder", "There is no folder {path}. Check the name.", path=readable(source))
    folder = archive.unpack(source) if is_archive(source) else source if source.is_dir() else source.parent
    for _depth in range(MAX_WRAPPING_FOLDERS):
        package = Package(folder)
        saved = [path for path in entries(folder) if path.suffix.lower() == ".cdf"]
        if source in saved or (len(saved) == 1 and not arbiter.holds(folder)):
            from mojlib.formats.exams import lemon

            return package, lemon.read(package, source if source in saved else saved[0], findings)
        if arbiter.holds(folder):
            return package, arbiter.read(package, findings)
        if saved:
            files = listing(path.name for path in saved)
            raise Refused("several_contests", "The folder holds {files}. Name the one to grade.", files=files)
        if bare.holds(folder):
            return package, bare.read(package, findings)
        if len(inner := subfolders(folder)) != 1:
            break
        [folder] = inner
    raise Refused(
        "no_exam",
        "{path} holds no contest. Give the folder with setup.cfg, with a .cdf, or with players/ and evaldata/.",
        path=readable(source),
    )


def _chosen(wanted: Sequence[str], known: Sequence[str]) -> set[str]:
    """Each of `wanted` may list several names, between commas."""
    listed = [wanted] if isinstance(wanted, str) else wanted
    names = {name.strip().casefold() for each in listed for name in each.replace("，", ",").split(",")} - {""}
    if unknown := sorted(names - {name.casefold() for name in known}):
        raise Refused(
            "unknown_choice",
            "There is no {name} here. Choose from: {known}.",
            name=unknown[0],
            known=listing(known),
        )
    return {name for name in known if not names or name.casefold() in names}


def _under(task: Task, options: Options) -> Task:
    problem = task.problem.with_limits(options.time_limit, options.memory_limit)
    return replace(
        task, problem=replace(problem, input_file="", output_file="") if options.stdio else problem
    )
