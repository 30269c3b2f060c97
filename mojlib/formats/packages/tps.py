"""Tasks of TPS, the IOI's preparation system, judged as CMS would judge them. Its `scripts/` are never run."""

import math
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from mojlib.formats.documents import parse_json
from mojlib.formats.packages import olympiad
from mojlib.formats.packages.package import Package
from mojlib.formats.packages.parts import statement_at
from mojlib.formats.packages.settings import Config
from mojlib.formats.packages.subtasks import scored_by
from mojlib.grading.languages.definitions import find_language
from mojlib.grading.problem import (
    Checker,
    Claim,
    File,
    Generation,
    Group,
    Limits,
    Problem,
    Program,
    Protocol,
    Solution,
    Statement,
    Test,
)
from mojlib.i18n import _
from mojlib.rules.verdicts import Verdict

KEYS = ("name", "title", "type", "time_limit", "memory_limit", "has_grader", "has_checker", "has_manager")
HARMLESS_KEYS = (
    *("code", "description", "tps_web_url", "score_precision", "feedback_level", "score_mode"),
    *("max_submission_number", "max_user_test_number", "min_submission_interval", "min_user_test_interval"),
)
LANGUAGE_KEYS = {
    "cpp": "cpp_enabled",
    "java": "java_enabled",
    "pas": "pascal_enabled",
    "py": "python_enabled",
}
VALIDATOR_KEYS = ("global_validators", "subtask_sensitive_validators")
WA, TLE, RE = (Verdict.WA, Verdict.PE), (Verdict.TLE,), (Verdict.RE, Verdict.MLE, Verdict.OLE)
FAILURES = {  # by a solution's label; the others say that it is correct
    **dict.fromkeys(("incorrect", "partially_correct"), WA),
    **dict.fromkeys(("runtime_error", "memory_limit"), RE),
    "time_limit": TLE,
    "time_limit_and_runtime_error": TLE + RE,
    "failed": WA + TLE + RE,
}
MODEL = "model_solution"
SAMPLES = "samples"
STATEMENTS = ("statement/index.md", "statement/md/index.md", "statement/tex/statement.tex")
HOOKS = ("scripts/templates/pre_compile.sh", "scripts/templates/post_compile.sh")
BUILDS_THE_MANAGER = re.compile(r'if \[ \S+ == "judge" \]; then make -C "\S+" cp "\S+/manager\.exe" "\S+" fi')


def read(package: Package) -> Problem:
    task = _json(package, "problem.json")
    kind = task.text("type", "Batch")
    if kind not in ("Batch", "OutputOnly", "Communication"):
        raise olympiad.unsupported_kind(package, kind[:40])
    olympiad.check_processes(package, task)
    task.allow_only(
        KEYS, HARMLESS_KEYS, LANGUAGE_KEYS.values(), ("grader_name", "num_processes"), _repeated_for_cms(task)
    )
    for hook in (package.folder / name for name in HOOKS):
        lines = tuple(one for one in package.lines(hook) if not one.startswith(("#", "set -")))
        if lines and not BUILDS_THE_MANAGER.fullmatch(" ".join(lines)):
            raise package.unsupported_line(hook, lines[0])
    return _Reader(package, task, output_only=kind == "OutputOnly").problem()


def _repeated_for_cms(task: Config) -> list[str]:
    """The keys for CMS's importer that say only what TPS's own settings do."""
    compilation = "grader" if task.is_on("has_grader", default=True) else "alone"
    expected = {
        "task_type": task.text("type", "Batch"),
        "score_type": "GroupMin",
        "ignore_checker": str(not task.is_on("has_checker", default=True)),
        "task_type_params": f'{{"task_type_parameters_Batch_compilation":"{compilation}"}}',
    }
    return [key for key, value in expected.items() if task.text(key).replace(" ", "") == value]


def _json(package: Package, name: str) -> Config:
    def as_text(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: as_text(inner) for key, inner in value.items()}
        return list(map(as_text, value)) if isinstance(value, list) else "" if value is None else str(value)

    path = package.folder / name
    try:
        values = as_text(package.parsed(path, parse_json))
    except RecursionError:
        values = None
    if not isinstance(values, dict):
        raise package.malformed(path, _("it must be a JSON object"))
    return Config(package.label(path), values)


class _Reader:
    def __init__(self, package: Package, task: Config, output_only: bool) -> None:
        self.package, self.task, self.folder = package, task, package.folder
        self.output_only = output_only
        self.has_grader = task.is_on("has_grader", default=not output_only)
        self.has_manager = task.is_on("has_manager", default=task.text("type") == "Communication")
        self.plan = _json(package, "subtasks.json")
        self.plan.allow_only(VALIDATOR_KEYS, ("subtasks",))
        self.subtasks = self.plan.section("subtasks")
        listed = (self.folder / "solutions.json").exists()
        self.labels = _json(package, "solutions.json") if listed else Config("", {})
        models = (name for name in self.labels.values if self.labels.section(name).text("verdict") == MODEL)
        self.model = next(map(self._solution, models), None)
        self.header, self.footer = (self._framing(f"input.{end}") for end in ("header", "footer"))
        self.generators: dict[str, Program | None] = {}
        self.tests: dict[str, Test] = {}
        self.members: dict[str, dict[str, None]] = {}  # the tests of each subtask and test set, in order

    def problem(self) -> Problem:
        package, task = self.package, self.task
        if (self.folder / "gen" / "data").exists():
            self._read_gen_data(self.folder / "gen" / "data")
        else:
            self._read_mapping(self.folder / "tests" / "mapping")
        if not self.tests:
            raise package.no_tests()
        names = sorted(
            self.subtasks.values, key=lambda name: self.subtasks.section(name).number("index") or 0
        )
        validators = self._validators(names)
        self._mark_samples()
        checker = self._checker()
        problem = Problem(
            name=package.name,
            title=task.text("title") or package.name,
            tests=(),
            limits=Limits(
                task.required_positive("time_limit"), math.ceil(task.required_positive("memory_limit"))
            ),
            statements=self._first_of(*STATEMENTS),
            editorials=self._first_of("editorial/index.md"),
            comparison=olympiad.WHITE_DIFF,
            checker=checker,
            attachments=tuple(file for file in package.files(self.folder / "public") if file.name != "files"),
            validators=validators,
        )
        gives_shares = bool(checker or self.has_manager)
        subtasks = [
            olympiad.by_worst_test(name, self._tests_of(name), self._points(name), gives_shares)
            for name in names
        ]
        problem = scored_by(problem, subtasks, self.plan.source)
        problem = olympiad.compiled_as_in_cms(problem, task.file_name("name"), self._graders())
        if self.has_manager:
            problem = olympiad.with_manager(problem, self._manager())
        if self.output_only:
            inputs = (File(f"{test.name}.in", test.input) for test in self.tests.values())
            return olympiad.with_outputs_handed_in(problem, inputs)
        assert problem.scoring
        groups = [group for group in problem.scoring.members if isinstance(group, Group)]
        return replace(problem, solutions=tuple(self._solutions(groups)))

    def _first_of(self, *names: str) -> tuple[Statement, ...]:
        path = next(filter(Path.is_file, (self.folder / name for name in names)), None)
        return (statement_at(self.package, path, "en"),) if path else ()

    def _points(self, name: str) -> Fraction:
        subtask = self.subtasks.section(name)
        subtask.allow_only(("index", "score", "validators", "description", "text"))
        if (points := subtask.points("score")) is None:
            raise subtask.invalid("score")
        return points

    def _tests_of(self, subtask: str) -> list[Test]:
        if not self.members.get(subtask):
            raise Config(self.plan.source, {"subtasks": subtask}).invalid("subtasks")
        return [self.tests[name] for name in self.members[subtask]]

    def _framing(self, name: str) -> str:
        path = self.folder / "gen" / name
        return self.package.text(path).replace("\r\n", "\n") if path.exists() else ""

    def _read_mapping(self, path: Path) -> None:
        self.package.path(path)
        for line in self.package.lines(path):
            if len(words := line.split()) != 2 or words[0] not in self.subtasks.values:
                raise self.package.unsupported_line(path, line)
            self.members.setdefault(words[0], {})[words[1]] = None
            self.tests[words[1]] = self._test(words[1], [])

    def _read_gen_data(self, path: Path) -> None:
        """A test is named after its subtask's place in the file, or after its test set."""
        members: dict[str, None] | None = None
        prefix, subtask_count, number = "", 0, 0
        for line in (line for line in self.package.lines(path) if not line.startswith("#")):
            try:
                words = shlex.split(line)
            except ValueError:
                words = []
            match words:
                case ["@subtask", name, *_] if name in self.subtasks.values:
                    members = self.members[name] = {}
                    prefix, subtask_count, number = str(subtask_count), subtask_count + 1, 0
                case ["@testset", name, *_] if "/" not in name:
                    members = self.members[name] = {}
                    prefix, number = name, 0
                case ["@include", *names] if members is not None and self.members.keys() >= set(names):
                    members.update({test: None for name in names for test in self.members[name]})
                case [command, *_] if members is not None and not command.startswith("@"):
                    number += 1
                    name = f"{len(self.tests) + 1:02}" if self.output_only else f"{prefix}-{number:02}"
                    if name in self.tests:
                        raise self.package.unsupported_line(path, line)
                    members[name], self.tests[name] = None, self._test(name, words)
                case _:
                    raise self.package.unsupported_line(path, line)

    def _test(self, name: str, command: list[str]) -> Test:
        package = self.package
        place, answer = (self.folder / "tests" / f"{name}{suffix}" for suffix in (".in", ".out"))
        generation = None
        match command:
            case ["manual" | "copy" as verb, file]:
                source = self.folder / "gen" / ("manual" if verb == "manual" else "") / file
                input = olympiad.copied(package, self._framed(source), place)
            case [generator, *arguments] if generation := self._generation(generator, arguments, place):
                input = package.place(place)
            case _:
                input = package.path(place)
        return Test(
            name,
            input,
            package.place(answer) if self.model else package.path(answer),
            output_name=answer.name if self.output_only else "",
            generation=generation,
            model_solution=self.model,
        )

    def _framed(self, source: Path) -> Path:
        content = self.package.path(source).read_bytes().replace(b"\r\n", b"\n")
        return self.package.derive(self.header.encode() + content + self.footer.encode())

    def _generation(self, name: str, arguments: list[str], place: Path) -> Generation | None:
        """A test that is there can do without its generator."""
        folder = self.folder / "gen"
        if name not in self.generators:
            self.generators[name] = olympiad.optional_tool(
                self.package, folder, name, Path(name).stem, needed=not place.exists()
            )
        if generator := self.generators[name]:
            plain = olympiad.generation(self.package, generator, arguments, folder)
            return replace(plain, header=self.header, footer=self.footer)
        if not place.exists():
            raise self.package.missing(folder / f"{name}.cpp")
        return None

    def _mark_samples(self) -> None:
        """A grader's tests hold its secrets, and teams have the examples in `public/` instead."""
        if not (self.has_grader or self.has_manager or self.header or self.footer or self.output_only):
            for name in self.members.get(SAMPLES, ()):
                self.tests[name] = replace(self.tests[name], sample=True)

    def _validators(self, subtasks: list[str]) -> tuple[Checker, ...]:
        """One for each distinct command. It also tells each test which of them are for it."""
        commands = {command: set(self.tests) for command in self.plan.words("global_validators")}
        for name in subtasks:
            sensitive = (one.replace("{subtask}", name) for one in self.plan.words(VALIDATOR_KEYS[1]))
            for command in (*sensitive, *self.subtasks.section(name).words("validators")):
                commands.setdefault(command, set()).update(self.members.get(name, ()))
        found = []
        for command, names in (each for each in commands.items() if each[0].strip()):
            file, *arguments = command.split()
            if program := olympiad.optional_tool(self.package, self.folder / "validator", Path(file).stem):
                found.append((Checker(program, Protocol.TESTLIB), tuple(arguments), names))
            else:
                self.package.leave_out(self.folder / "validator" / file)
        for name, test in self.tests.items():
            own = tuple(arguments if name in names else None for _validator, arguments, names in found)
            self.tests[name] = replace(test, validator_arguments=own)
        return tuple(validator for validator, _arguments, _names in found)

    def _checker(self) -> Checker | None:
        folder = self.folder / "checker"
        usual = not self.has_manager or (folder / "checker.cpp").exists()  # older tasks do not say
        if not self.task.is_on("has_checker", default=usual):
            self.package.harmless(folder)
            return None
        self.package.harmless(*(folder / name for name in ("Makefile", "checker.exe", "testlib.h")))
        return Checker(olympiad.tool(self.package, folder / "checker.cpp"), Protocol.CMS)

    def _manager(self) -> Program:
        folder = self.folder / "grader"
        self.package.harmless(
            *folder.glob("*.txt"), *(folder / name for name in ("Makefile", "manager.exe", "testlib.h"))
        )
        return olympiad.tool(self.package, folder / "manager.cpp")

    def _graders(self) -> list[list[File]]:
        """A language that has one is allowed, unless it is switched off."""
        root, stem = self.folder / "grader", self.task.file_name("grader_name") or "grader"
        graders = []
        for suffix, key in LANGUAGE_KEYS.items():
            main = root / suffix / f"{stem}.{suffix}"
            if self.has_grader and main.exists() and self.task.is_on(key, default=True):
                beside = (path for path in self.package.entries(main.parent) if path != main)
                used = (path for path in beside if re.fullmatch(rf"\.(h|hpp|{suffix})", path.suffix))
                graders.append([self.package.file(path) for path in (main, *used)])
            else:
                self.package.harmless(main.parent)
        if self.has_grader and not graders:
            raise self.package.missing(root / "cpp" / f"{stem}.cpp")
        return graders

    def _solution(self, name: str) -> Program | None:
        """One that is lost changes no verdict, as long as the answers are there."""
        path = self.folder / "solution" / name
        if not path.is_file():
            self.package.leave_out(path)
            return None
        return Program(name, (self.package.file(path),))

    def _solutions(self, subtasks: list[Group]) -> Iterator[Solution]:
        """A label speaks of all the subtasks that `except` does not name, taken together."""
        for name in self.labels.values:
            if not find_language(name) or (program := self._solution(name)) is None:
                continue
            label = self.labels.section(name)
            exceptions = label.section("except")
            claims = [
                _claim(exceptions, group.name, tuple(group.test_names()), group.name)
                for group in subtasks
                if group.name in exceptions
            ]
            rest = tuple(test for one in subtasks if one.name not in exceptions for test in one.test_names())
            if rest:
                claims.append(_claim(label, "verdict", tuple(dict.fromkeys(rest)) if claims else ()))
            yield Solution(program, label.text("verdict"), tuple(claims))


def _claim(labels: Config, key: str, tests: tuple[str, ...], group: str = "") -> Claim:
    if labels.text(key) in ("correct", MODEL):
        return Claim(permitted=(Verdict.AC,), tests=tests, group=group)
    return Claim(required=labels.choice(key, FAILURES), tests=tests, group=group)
