"""A LemonLime contest: a `.cdf` in JSON, beside `data/` and `source/`."""

import re
from dataclasses import replace
from enum import IntEnum
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from mojlib.formats.documents import parse_json
from mojlib.formats.exams.arbiter.comparators import checker_program
from mojlib.formats.exams.exam import NOI_LIMITS, Day, Exam, Findings, Task, child
from mojlib.formats.exams.lemon_compilers import read_compilers
from mojlib.formats.packages.package import Package, first_bytes
from mojlib.formats.packages.settings import Config
from mojlib.grading.languages.definitions import find_language
from mojlib.grading.problem import (
    Aggregation,
    Checker,
    Comparison,
    File,
    Group,
    Mode,
    Problem,
    Program,
    Protocol,
    Test,
)
from mojlib.grading.scoring_groups import full_marks
from mojlib.i18n import _
from mojlib.rules.refusal import Refused
from mojlib.validation import refusal_for

BINARY_FORM = bytes.fromhex("20111127")
DEPENDENCY = "_lemon_SUbtaskDEPENDENCE_fLAg"
GRADER = "__grader.cpp"
MAX_MIB = 32  # the file also holds every contestant's results
MAX_TESTS = 50_000  # in a task, counting a test again in each subtask that depends on it
DIFF_OPTION = re.compile(
    r"-[abBEiqswZ]+|--(text|brief|strip-trailing-cr)"
    r"|--ignore-(case|tab-expansion|trailing-space|space-change|all-space|blank-lines)"
)
DIFF_SCRIPT = """\
diff --strip-trailing-cr {options} "$2" "$1"
case $? in 0) exit 4;; 1) exit 6;; *) exit 1;; esac
"""
FileName = Annotated[str, Field(pattern=r"^[^/\x00]*$")]


class TaskType(IntEnum):
    ORDINARY = 0
    ANSWERS_ONLY = 1
    INTERACTIVE = 2  # one source, compiled with the jury's header and grader
    COMMUNICATION = 3  # several sources, compiled with the jury's files
    SEPARATE_PROGRAMS = 4  # several whole programs, which the jury's `grader` starts


class Comparing(IntEnum):
    LINES = 0
    IGNORING_SPACES = 1
    DIFF = 2
    REALS = 3
    LEMON_CHECKER = 4
    TESTLIB_CHECKER = 5


class _Saved(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class _Subtask(_Saved):
    full_score: Annotated[int, Field(ge=0, lt=2**31)]
    time_limit: Annotated[int, Field(gt=0, lt=2**31)] = 1000  # milliseconds
    memory_limit: int = NOI_LIMITS.memory_mib  # below zero for none
    input_files: list[str]
    output_files: list[str]


class _Task(_Saved):
    problem_title: Annotated[str, Field(min_length=1)]
    source_file_name: FileName = ""
    input_file_name: FileName = ""
    output_file_name: FileName = ""
    standard_input_check: bool = False
    standard_output_check: bool = False
    sub_folder_check: bool = False
    task_type: TaskType = TaskType.ORDINARY
    comparison_mode: Comparing = Comparing.IGNORING_SPACES
    diff_arguments: str = "--ignore-space-change"
    real_precision: Annotated[int, Field(ge=0, le=30)] = 3
    special_judge: str = ""
    answer_file_extension: FileName = "out"
    compiler_configuration: dict[str, str] = Field(default_factory=dict)
    interactor: str = ""  # the header
    interactor_name: FileName = ""
    grader: str = ""
    source_files_path: list[FileName] = Field(default_factory=list)
    source_files_name: list[FileName] = Field(default_factory=list)
    grader_files_path: list[str] = Field(default_factory=list)
    grader_files_name: list[FileName] = Field(default_factory=list)
    test_cases: list[_Subtask]

    def unsupported(self, key: str) -> Refused:
        return Config(self.problem_title, self.model_dump(by_alias=True)).unsupported(key)


class _Contest(_Saved):
    contest_title: str = ""
    tasks: list[dict[str, Any]]


def read(package: Package, path: Path, findings: Findings) -> Exam:
    if first_bytes(path, len(BINARY_FORM)) == BINARY_FORM:
        raise Refused(
            "old_lemon",
            "{file} is in Lemon's old binary form. Open it in a current LemonLime and save it again.",
            file=path.name,
        )
    try:
        contest = _Contest.model_validate(package.parsed(path, parse_json, MAX_MIB))
    except ValidationError as error:
        raise package.malformed(path, "{name}: {problem}".format_map(refusal_for(error).values)) from None

    tasks = []
    for number, saved in enumerate(contest.tasks, start=1):
        name = saved.get("problemTitle") or number
        try:
            Config(path.name, saved).allow_only(list(map(to_camel, _Task.model_fields)))
            tasks.append(_task(package, _Task.model_validate(saved), findings))
        except ValidationError as error:
            sentence = _("{task} is not graded. {why}")
            findings.error("bad_setting", sentence, task=name, why=refusal_for(error).sentence(_))
        except Refused as refusal:
            findings.add_refusal(name, refusal)
    players = child(package.folder, "source") or package.folder / "source"
    return Exam(contest.contest_title or path.stem, (Day(1, tuple(tasks), players),), {})


def _data_path(package: Package, name: str) -> Path:
    """Names that were saved on Windows may have its slashes, and any case."""
    path = package.folder
    for part in ("data", *name.replace("\\", "/").split("/")):
        path = path / part if (path / part).exists() else child(path, part) or path / part
    return package.resolve(path)


def _task(package: Package, saved: _Task, findings: Findings) -> Task:
    tests, groups = _subtasks(package, saved, findings)
    if not tests:
        raise Refused("no_tests", "It has no whole test in data. Add its tests.")
    answer_only = saved.task_type is TaskType.ANSWERS_ONLY
    scoring = Group("", tuple(groups))
    limits = replace(
        NOI_LIMITS,
        cpu_seconds=max(test.cpu_seconds or 0 for test in tests),
        memory_mib=max(test.memory_mib or 0 for test in tests),
    )
    compilers = Config("compilerConfiguration", saved.compiler_configuration)
    language_settings, allowed_languages = read_compilers(compilers, limits)
    problem = Problem(
        name=saved.problem_title,
        title=saved.problem_title,
        tests=tuple(tests),
        limits=limits,
        points=full_marks(scoring, {test.name: test for test in tests}),
        scoring=scoring,
        input_file="" if saved.standard_input_check or answer_only else saved.input_file_name,
        output_file="" if saved.standard_output_check or answer_only else saved.output_file_name,
        answer_only=answer_only,
        comparison=_comparison(saved),
        checker=_checker(package, saved),
        allowed_languages=allowed_languages,
        language_settings=language_settings,
    )
    stem = saved.source_file_name or saved.problem_title
    task = Task(problem, stem, in_subfolder=saved.sub_folder_check, any_language=True)
    if saved.task_type is TaskType.INTERACTIVE:
        return _linked(package, task, "cpp", [*_header(saved), (saved.grader, GRADER)])
    if saved.task_type is TaskType.SEPARATE_PROGRAMS:
        return _with_separate_programs(_communication(package, task, saved))
    return _communication(package, task, saved) if saved.task_type is TaskType.COMMUNICATION else task


def _header(saved: _Task) -> list[tuple[str, str]]:
    """LemonLime only copies it, so a task that needs none may give its grader again. We would compile a source."""
    is_source = find_language(saved.interactor_name)
    if not saved.interactor or (is_source and saved.interactor == saved.grader):
        return []
    if is_source:
        raise saved.unsupported("interactorName")
    return [(saved.interactor, saved.interactor_name)]


def _communication(package: Package, task: Task, saved: _Task) -> Task:
    """The first of its parts is one that is compiled, and gives the language."""
    lists = (
        (saved.source_files_path, saved.source_files_name),
        (saved.grader_files_path, saved.grader_files_name),
    )
    if any(len(paths) != len(names) or not all(paths + names) for paths, names in lists):
        raise Refused("bad_setting", "Give each of its source files and grader files a path and a name.")
    parts, files = (list(zip(*pair, strict=True)) for pair in lists)
    parts.sort(key=lambda part: find_language(part[1]) is None)
    language = find_language(parts[0][1]) if parts else None
    if not language or language.id not in ("c", "cpp"):
        raise Refused("bad_setting", "List its source files, which must be in C or C++.")
    return _linked(package, replace(task, parts=tuple(parts)), language.id, files)


def _with_separate_programs(task: Task) -> Task:
    [settings] = task.problem.language_settings
    sources = [file.name for file in settings.files if find_language(file.name)]
    if not (grader := next((name for name in sources if Path(name).stem == "grader"), None)):
        raise Refused("missing_grader", "List the grader that starts its programs, as grader.cpp.")
    programs = grader, *(name for _path, name in task.parts if find_language(name))
    settings = replace(settings, programs=programs, forks=True)
    return replace(task, problem=replace(task.problem, language_settings=(settings,)))


def _linked(package: Package, task: Task, language: str, files: list[tuple[str, str]]) -> Task:
    """Built with the jury's `files`, each a path in `data/` and a name. It then runs as any other task does."""
    found = [File(name, _data_path(package, path)) for path, name in files]
    for (path, _name), file in zip(files, found, strict=True):
        if not (file.name and file.path.is_file()):
            raise Refused(
                "missing_grader", "Its grader's file data/{name} is missing or has no name.", name=path
            )
    if language not in (task.problem.allowed_languages or [language]):
        raise Refused("bad_setting", "The compiler that its grader needs is disabled. Enable it.")
    settings = replace(task.problem.settings_for(language), files=tuple(found))
    return replace(
        task, problem=replace(task.problem, allowed_languages=(language,), language_settings=(settings,))
    )


def _subtasks(package: Package, saved: _Task, findings: Findings) -> tuple[list[Test], list[Group]]:
    """A subtask scores its worst test, or that of a subtask it depends on, whichever share is lower."""
    tests: list[Test] = []
    groups, missing, count = [], [], 0
    pairs: dict[str, list[Test]] = {}
    for number, subtask in enumerate(saved.test_cases, start=1):
        inputs = [name for name in subtask.input_files if not name.endswith(DEPENDENCY)]
        if len(inputs) != len(subtask.output_files):
            raise Refused("bad_setting", "Give each input of subtask {number} one answer.", number=number)
        own = []
        for place, names in enumerate(zip(inputs, subtask.output_files, strict=True), start=1):
            input, answer = (_data_path(package, name) for name in names)
            missing += [name for name, path in zip(names, (input, answer), strict=True) if not path.is_file()]
            if input.is_file() and answer.is_file():
                test = Test(
                    f"{number}.{place}" if len(inputs) > 1 else str(number),
                    input,
                    answer,
                    cpu_seconds=subtask.time_limit / 1000,
                    memory_mib=subtask.memory_limit if subtask.memory_limit > 0 else 4096,
                    whole_points=True,
                    output_name=f"{input.stem}.{saved.answer_file_extension}",
                )
                own.append(test)
        earlier = [name.removesuffix(DEPENDENCY) for name in subtask.input_files if name.endswith(DEPENDENCY)]
        inherited = {test.name: test for name in earlier for test in pairs.get(name, ())}
        pairs[str(number)] = [*inherited.values(), *own]
        if (count := count + len(inherited) + len(own)) > MAX_TESTS:
            raise Refused(
                "too_many_tests",
                "Its subtasks come to more than {count} tests, with those that they depend on. Join some.",
                count=MAX_TESTS,
            )
        if own:
            # The grader runs identical tests once, so the copies that carry this subtask's points are free.
            copies = [replace(test, name=f"{number}<{test.name}") for test in inherited.values()]
            points = Fraction(subtask.full_score)
            members = [replace(test, points=points) for test in (*copies, *own)]
            tests += members
            groups.append(Group(f"#{number}", tuple(test.name for test in members), Aggregation.MIN))
    if missing:
        findings.add_missing("missing_answer", saved.problem_title, "data", missing)
    return tests, groups


def _comparison(saved: _Task) -> Comparison:
    match saved.comparison_mode:
        case Comparing.LINES:
            return Comparison(Mode.STRICT_LINES)
        case Comparing.IGNORING_SPACES:
            return Comparison(Mode.LINE_TOKENS)
        case Comparing.REALS:
            tolerance = float(f"1e-{saved.real_precision}")
            return Comparison(Mode.TOKENS, absolute_tolerance=tolerance, relative_tolerance=tolerance)
    return Comparison()


def _diff(package: Package, saved: _Task) -> Checker:
    """The answer may come from Windows, so CR is dropped whatever the options."""
    options = saved.diff_arguments.split()
    if not all(map(DIFF_OPTION.fullmatch, options)):
        raise saved.unsupported("diffArguments")
    script = package.derive(DIFF_SCRIPT.format(options=" ".join(options)).encode())
    return Checker(Program("diff", (File("diff.sh", script),)), Protocol.MOJ)


def _checker(package: Package, saved: _Task) -> Checker | None:
    if saved.comparison_mode is Comparing.DIFF:
        return _diff(package, saved)
    protocols = {Comparing.LEMON_CHECKER: Protocol.LEMON, Comparing.TESTLIB_CHECKER: Protocol.LEMON_TESTLIB}
    if saved.comparison_mode not in protocols:
        return None
    path = _data_path(package, saved.special_judge)
    if not (saved.special_judge and (program := checker_program(package, path.parent, path.name))):
        raise Refused(
            "missing_checker", "Its checker data/{name} is missing. Add it.", name=saved.special_judge
        )
    return Checker(program, protocols[saved.comparison_mode])
