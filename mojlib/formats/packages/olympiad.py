"""What CMS's Italian layout and TPS share: both describe tasks that CMS judges."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from mojlib.formats.packages import testlib
from mojlib.formats.packages.package import Package, is_source
from mojlib.formats.packages.settings import Config
from mojlib.formats.packages.subtasks import Subtask
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.grading.problem import (
    MANAGER_PIPES,
    STUB_OUTPUT,
    Aggregation,
    Checker,
    Comparison,
    File,
    Generation,
    LanguageSettings,
    Mode,
    Problem,
    Program,
    Protocol,
    Test,
)
from mojlib.rules.refusal import Refused

WHITE_DIFF = Comparison(Mode.LINE_TOKENS)
EVAL_FLAGS = {"c": "-DEVAL", "cpp": "-DEVAL", "pascal": "-dEVAL"}
IMPORTED_BY_NAME = ("pascal", "python", "pypy", "rust")  # a grader there finds the submission by its file
PYTHON_IMPORT = re.compile(r"(?m)^\s*(?:from|import) +(\w+)")
WRITES_FIRST_PIPE = re.compile(rb"""argv\[1\], *["'][wa]|ofstream +\w+\(argv\[1\]""")  # as old managers do


def check_processes(package: Package, task: Config) -> None:
    if task.text("num_processes", "1") != "1":
        raise unsupported_kind(package, f"Communication (num_processes: {task.text('num_processes')[:9]})")


def unsupported_kind(package: Package, kind: str) -> Refused:
    return Refused(
        "unsupported_task",
        "{name} is a {kind} task, which mojlib cannot run as it is. "
        "Convert it to an interactive or multi-pass Kattis package.",
        name=package.name,
        kind=kind,
    )


def source_named(package: Package, folder: Path, *stems: str) -> Path | None:
    """C++ before other languages, since it is the quickest and the likeliest to be installed."""
    found = [path for path in package.entries(folder) if path.stem in stems and is_source(path.name)]
    return min(found, key=lambda path: path.suffix not in (".cpp", ".cc"), default=None)


def tool(package: Package, source: Path) -> Program:
    """A checker, generator or validator, with what it includes or imports, and its Makefile's C++ standard."""
    if source.suffix == ".py":
        modules = (source.with_name(f"{name}.py") for name in PYTHON_IMPORT.findall(package.text(source)))
        paths = dict.fromkeys((source, *filter(Path.is_file, modules)))
        return Program(source.name, tuple(map(package.file, paths)))
    makefile = source.with_name("Makefile")
    rules = package.text(makefile) if makefile.is_file() and source.suffix == ".cpp" else ""
    standards = re.findall(r"-std=(?:gnu|c)\+\+\w+", rules)
    return replace(testlib.program(package, source), flags=tuple(standards[:1]))


def optional_tool(package: Package, folder: Path, *stems: str, needed: bool = False) -> Program | None:
    """A generator or validator. Tests that are there are not refused because it lacks testlib."""
    source = source_named(package, folder, *stems)
    return tool(package, source) if source and needed else testlib.optional(package, source, tool)


def generation(package: Package, generator: Program, arguments: Sequence[str], folder: Path) -> Generation:
    """It runs in `folder`, and gets the files there that its arguments name."""
    names = (word for word in arguments if re.fullmatch(r"[\w-]{1,80}(/?[\w-][\w.-]{0,80}|\.\w{1,9})", word))
    files = (File(name, package.path(folder / name)) for name in names if (folder / name).is_file())
    return Generation(generator, tuple(arguments), files=tuple(files))


def copied(package: Package, content: Path, place: Path) -> Path:
    """The input of a test that was made by hand, and belongs at `place`."""
    if place.exists() and not package.afresh:
        return package.path(place)
    package.given[package.place(place)] = content
    return content


def by_worst_test(name: str, tests: Iterable[Test], points: Fraction, checked: bool) -> Subtask:
    """Only a checker can give a test part of its points."""
    if not checked:
        return Subtask(name, tuple(tests), Aggregation.ALL_OR_NOTHING, points)
    return Subtask(name, tuple(replace(test, points=points) for test in tests), Aggregation.MIN, points)


def compiled_as_in_cms(problem: Problem, task: str, graders: Iterable[Sequence[File]]) -> Problem:
    """Each grader is its main file and those that go with it. If there are any, only their languages are allowed."""
    settings = {
        id: LanguageSettings(
            id,
            files=tuple(files),
            main_file=files[0].name,
            source_name=f"{task}{language.extensions[0]}" if id in IMPORTED_BY_NAME else "",
        )
        for files in graders
        for id, language in LANGUAGES.items()
        if Path(files[0].name).suffix in language.extensions
    }
    allowed = tuple(settings)
    for id, flag in EVAL_FLAGS.items():
        if id in allowed or not allowed:
            own = settings.get(id, LanguageSettings(id))
            settings[id] = replace(own, compile_flags=(*LANGUAGES[id].flags, flag))
    return replace(problem, language_settings=tuple(settings.values()), allowed_languages=allowed)


def with_manager(problem: Problem, manager: Program, *, own_pipes: bool = False) -> Problem:
    """A Communication task with one process. Its checker, if it has one, reads what the manager prints.

    Where the stub opens its `own_pipes`, what the submission prints does not reach the manager.
    """
    stub_pipes = "/dev/stdin", STUB_OUTPUT if own_pipes else "/dev/stdout"
    order = -1 if WRITES_FIRST_PIPE.search(manager.files[0].path.read_bytes()) else 1
    pipes = () if problem.checker else MANAGER_PIPES[::order]
    tests = (replace(test, arguments=stub_pipes[::order], checker_arguments=pipes) for test in problem.tests)
    interactor = Checker(manager, Protocol.TPS if problem.checker else Protocol.CMS)
    return replace(problem, tests=tuple(tests), interactor=interactor, input_file="", output_file="")


def with_outputs_handed_in(problem: Problem, inputs: Iterable[File]) -> Problem:
    """Its reference solutions are programs, which are not what teams send."""
    return replace(problem, answer_only=True, attachments=(*problem.attachments, *inputs), solutions=())
