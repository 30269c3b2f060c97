"""CMS's Italian layout: `task.yaml`, `gen/GEN`, `input/`, `output/`, `sol/` and `check/`."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from mojlib.formats.packages import accounting, olympiad
from mojlib.formats.packages.package import Package, is_code
from mojlib.formats.packages.parts import (
    FULL_MARKS,
    LANGUAGE_TAGS,
    STATEMENT_SUFFIXES,
    correct_solution,
    statements_at,
)
from mojlib.formats.packages.settings import Config, parse_number
from mojlib.formats.packages.subtasks import Subtask, scored_by
from mojlib.grading.languages.definitions import find_language
from mojlib.grading.problem import (
    Aggregation,
    Checker,
    File,
    Limits,
    Problem,
    Program,
    Protocol,
    Statement,
    Test,
    Timing,
)

OLD_KEYS = {"nome_breve": "name", "nome": "title", "timeout": "time_limit", "memlimit": "memory_limit"}
KEYS = (
    *("name", "title", "time_limit", "memory_limit", "infile", "outfile", "n_input", "total_value"),
    *("output_only", "score_type", "score_type_parameters", "primary_language", "num_processes", "user_io"),
)
# What a round's own rules decide, and what is only about the task.
HARMLESS_KEY = re.compile(
    r"token_\w+|(max|min)_(submission|user_test)_(number|interval)|public_testcases|risultati"
    r"|feedback_level|score_(mode|precision)|version|only_gen|difficulty|syllabuslevel|author|tags"
)
MAX_TESTS = 10_000
STATEMENT_FOLDERS = ("statement", "testo")
SHOWN_FOLDERS = (*STATEMENT_FOLDERS, "att")
CHECKERS = {"check": "checker", "cor": "correttore"}  # by folder
HEADER_SUFFIXES = (".h", ".hpp", "lib.pas")


@dataclass(frozen=True)
class _Line:
    """One test in GEN."""

    subtask: int = 0  # from 1, if there are any
    arguments: tuple[str, ...] = ()
    copy_of: str = ""


def read(package: Package) -> Problem:
    return _Reader(package, _settings(package)).problem()


def _settings(package: Package) -> Config:
    """task-maker's authors write `task.yaml.orig`, and old tasks keep the file beside their folder."""
    folder = package.folder
    paths = (folder / "task.yaml", folder / "task.yaml.orig", folder.with_name(f"{folder.name}.yaml"))
    if (path := next(filter(Path.exists, paths), None)) is None:
        raise package.missing(paths[0])
    read = package.yaml(path)
    task = Config(read.source, {OLD_KEYS.get(key, key): value for key, value in read.values.items()})
    task.allow_only(KEYS, list(filter(HARMLESS_KEY.fullmatch, task.values)))
    if "name" not in task:
        raise task.invalid("name")
    return task


class _Reader:
    def __init__(self, package: Package, task: Config) -> None:
        self.package, self.task, self.folder = package, task, package.folder
        self.output_only = task.is_on("output_only")
        self.scored_in_yaml = all(key in task for key in ("score_type", "score_type_parameters", "n_input"))
        self.checker = self._checker()
        self.manager = self._manager()
        self.gives_shares = bool(self.checker or self.manager)
        self.graders = self._graders()
        gen, unbuilt = self.folder / "gen", not (self.folder / "input").exists()
        self.generator = olympiad.optional_tool(package, gen, "generatore", "generator", needed=unbuilt)
        self.validator = olympiad.optional_tool(package, gen, "valida", "validator")
        solutions = (path for path in package.entries(self.folder / "sol") if find_language(path.name))
        self.solutions = [
            package.program(path)
            for path in sorted(solutions, key=lambda path: path.suffix != ".cpp")
            if path.stem in ("soluzione", "solution")
        ]

    def problem(self) -> Problem:
        package, task = self.package, self.task
        lines, points = self._gen()
        tests = [self._test(number, line) for number, line in enumerate(self._counted(lines))]
        seconds = task.positive("time_limit")
        problem = Problem(
            name=package.name,
            title=task.text("title") or package.name,
            tests=(),
            limits=Limits(seconds or Limits().cpu_seconds, task.mib("memory_limit", Limits().memory_mib)),
            timing=Timing(stated=seconds is not None or self.output_only),
            statements=self._statements(),
            input_file=self._stream("infile", "input.txt"),
            output_file=self._stream("outfile", "output.txt"),
            comparison=olympiad.WHITE_DIFF,
            checker=self.checker,
            attachments=package.files(self.folder / "att"),
            validators=(Checker(self.validator, Protocol.TESTLIB),) if self.validator else (),
            solutions=tuple(correct_solution(one, "solution") for one in self.solutions),
        )
        subtasks = self._of_yaml(tests) if self.scored_in_yaml else self._of_gen(tests, lines, points)
        problem = scored_by(problem, subtasks, task.source)
        problem = olympiad.compiled_as_in_cms(problem, task.file_name("name"), self.graders)
        if self.manager:
            own_pipes = (self.task.text("user_io") or ("fifo_io" if self.graders else "")) == "fifo_io"
            problem = olympiad.with_manager(problem, self.manager, own_pipes=own_pipes)
        inputs = (File(f"input_{test.name}.txt", test.input) for test in tests)
        return olympiad.with_outputs_handed_in(problem, inputs) if self.output_only else problem

    def _stream(self, key: str, default: str) -> str:
        """Left out, it is a file; left empty, standard input or output."""
        return self.task.file_name(key) if key in self.task.values else default

    def _gen(self) -> tuple[list[_Line], list[Fraction]]:
        """Its tests, and the points of its subtasks."""
        path = self.folder / "gen" / "GEN"
        if not path.exists() and path.with_name("cases.gen").exists() and not self.scored_in_yaml:
            raise self.package.unsupported(path.with_name("cases.gen"))
        lines, points = list[_Line](), list[Fraction]()
        for line in self.package.lines(path):
            command, _mark, comment = map(str.strip, line.partition("#"))
            word, _colon, value = map(str.strip, comment.partition(":"))
            if command and word not in ("ST", "COPY"):
                lines.append(_Line(len(points), tuple(command.split())))
            elif word == "COPY" and value and not command:
                lines.append(_Line(len(points), copy_of=value))
            elif word == "ST" and not command and re.fullmatch(r"[0-9]{1,9}", value):
                points.append(Fraction(value))
            elif word in ("ST", "COPY") or (word == "STDEP" and not self.scored_in_yaml):
                raise self.package.unsupported_line(path, line)
        return lines, points

    def _counted(self, lines: list[_Line]) -> list[_Line]:
        """As many as there are tests. CMS would leave out any input beyond them without a word."""
        stated = self.task.positive("n_input")
        if stated and (stated % 1 or stated > MAX_TESTS or (lines and stated != len(lines))):
            raise self.task.invalid("n_input")
        if not (lines := lines or [_Line()] * int(stated or 0)):
            has_inputs = (self.folder / "input").exists()
            raise self.task.invalid("n_input") if has_inputs else self.package.no_tests()
        if (beyond := self._places(len(lines))[0]).exists() and not self.package.afresh:
            accounting.check(self.package, [f"input/{beyond.name}"])
        return lines

    def _places(self, number: int) -> tuple[Path, Path]:
        return self.folder / f"input/input{number}.txt", self.folder / f"output/output{number}.txt"

    def _test(self, number: int, line: _Line) -> Test:
        package, (input, answer) = self.package, self._places(number)
        source, generation = self.folder / line.copy_of, None
        if line.copy_of and (source.exists() or not input.exists()):
            input = olympiad.copied(package, package.path(source), input)
        elif line.arguments and self.generator:
            input = package.place(input)
            generation = olympiad.generation(package, self.generator, line.arguments, self.folder)
        else:
            input = package.path(input)
        model = self.solutions[0] if self.solutions else None
        public = (self.folder / name for name in SHOWN_FOLDERS)
        shown = any(map(source.is_relative_to, public)) and ".." not in source.parts
        return Test(
            f"{number:03}",
            input,
            package.place(answer) if model or self.manager else package.path(answer),
            sample=shown and not (self.graders or self.manager or self.output_only),
            output_name=f"output_{number:03}.txt" if self.output_only else "",
            validator_arguments=(("/dev/stdin", *[str(line.subtask)] * bool(line.subtask)),),
            generation=generation,
            model_solution=model,
        )

    def _of_gen(self, tests: list[Test], lines: list[_Line], points: list[Fraction]) -> list[Subtask]:
        if not points:
            return [_added_up(tests, (self.task.points("total_value") or FULL_MARKS) / len(tests))]
        numbers = range(1, len(points) + 1)
        if {line.subtask for line in lines} != set(numbers):  # a test before the first, or one with no tests
            raise self.package.unsupported_line(self.folder / "gen" / "GEN", "#ST:")
        return [
            olympiad.by_worst_test(
                str(number),
                (test for test, line in zip(tests, lines, strict=True) if line.subtask == number),
                worth,
                checked=self.gives_shares,
            )
            for number, worth in zip(numbers, points, strict=True)
        ]

    def _of_yaml(self, tests: list[Test]) -> list[Subtask]:
        kind, key = self.task.text("score_type"), "score_type_parameters"
        if kind == "Sum":
            return [_added_up(tests, self.task.points(key) or Fraction(0))]
        if kind not in ("GroupMin", "GroupMul"):
            raise self.task.unsupported("score_type")
        rows, subtasks, rest = self.task.values[key], list[Subtask](), list(tests)
        for row in rows if isinstance(rows, list) else [rows]:
            stated = isinstance(row, list) and len(row) > 1 and isinstance(row[0], str)
            points = parse_number(row[0]) if stated else None
            if points is None or points < 0 or not (members := _members(row[1], tests, rest)):
                raise self.task.invalid(key)
            subtask = olympiad.by_worst_test(str(len(subtasks) + 1), members, points, self.gives_shares)
            multiplies = kind == "GroupMul" and self.gives_shares
            subtasks.append(replace(subtask, aggregation=Aggregation.PRODUCT) if multiplies else subtask)
        return subtasks

    def _checker(self) -> Checker | None:
        """From its source if that is there, since a binary may be for another machine."""
        package = self.package
        for name, stem in CHECKERS.items():
            folder = self.folder / name
            package.harmless(folder / "Makefile", folder / stem, folder / "testlib.h")
            if source := olympiad.source_named(package, folder, *CHECKERS.values()):
                return Checker(olympiad.tool(package, source), Protocol.CMS)
            if (folder / stem).exists():
                return Checker(package.program(folder / stem), Protocol.CMS)
        return None

    def _manager(self) -> Program | None:
        """Only its source tells in which order it takes its pipes."""
        for folder in (self.folder / name for name in CHECKERS):
            if any(path.stem == "manager" for path in self.package.entries(folder)):
                olympiad.check_processes(self.package, self.task)
                if self.checker:
                    raise self.package.unsupported(folder / "manager")
                self.package.harmless(folder / "manager")
                source = olympiad.source_named(self.package, folder, "manager")
                return olympiad.tool(self.package, source or folder / "manager.cpp")
        return None

    def _graders(self) -> list[list[File]]:
        paths = self.package.entries(self.folder / "sol")
        stem = "stub" if self.manager else "grader"
        mains = [path for path in paths if path.stem == stem and is_code(path.name)]
        if mains and not any(find_language(path.name) for path in mains):
            raise self.package.unsupported(mains[0])
        headers = [path for path in paths if path.name.endswith(HEADER_SUFFIXES)]
        return [
            [
                self.package.file(path)
                for path in (main, *headers)
                if (path.suffix == ".pas") == (main.suffix == ".pas")
            ]
            for main in mains
        ]

    def _statements(self) -> tuple[Statement, ...]:
        """CMS shows only PDFs, so the source of one is not shown beside it."""
        primary = self.task.text("primary_language", "it")
        languages = dict.fromkeys(STATEMENT_FOLDERS, primary) | LANGUAGE_TAGS
        paths = [
            path
            for name in STATEMENT_FOLDERS
            for path in self.package.entries(self.folder / name)
            if path.stem in languages and path.suffix in STATEMENT_SUFFIXES
        ]
        shown = [path for path in paths if path.suffix == ".pdf"] or paths
        return statements_at(self.package, ((path, languages[path.stem]) for path in shown))


def _added_up(tests: list[Test], each: Fraction) -> Subtask:
    return Subtask("1", tuple(replace(test, points=each) for test in tests), Aggregation.SUM)


def _members(selector: object, tests: list[Test], rest: list[Test]) -> list[Test]:
    """By a list of names, a pattern, or a count that is taken from `rest`. Empty if it selects wrongly."""
    if isinstance(selector, list):
        named = [test for test in tests if test.name in selector]
        return named if len(named) == len(selector) else []
    if re.fullmatch(r"[1-9][0-9]{0,8}", text := str(selector)):
        return [rest.pop(0) for _ in range(int(text))] if int(text) <= len(rest) else []
    try:
        return [test for test in tests if re.match(text, test.name)]
    except re.error:
        return []
