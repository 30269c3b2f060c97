"""UOJ's data, described by `problem.conf`, and scored as by its built-in judger."""

import re
from dataclasses import replace
from fractions import Fraction
from itertools import count, takewhile
from pathlib import Path

from mojlib.formats.packages import flat, testlib
from mojlib.formats.packages.layouts import uoj_config
from mojlib.formats.packages.package import Package, is_source
from mojlib.formats.packages.parts import FULL_MARKS, correct_solution
from mojlib.formats.packages.settings import Config
from mojlib.formats.packages.subtasks import DataFolder, Subtask, scored_by, tests_of
from mojlib.grading.problem import (
    Aggregation,
    Checker,
    Comparison,
    Group,
    LanguageSettings,
    Limits,
    Problem,
    Protocol,
    Solution,
    Test,
)

KEY = re.compile(
    r"use_builtin_(judger|checker)|n_(ex_|sample_)?tests|n_subtasks|(in|out)put_(pre|suf)|output_limit"
    r"|(time_limit|memory_limit|point_score|subtask_(end|score|type|dependence))(_-?\d+){0,2}"
    r"|submit_answer|interaction_mode|with_implementer"
)
# What teams are shown, hacks, Pascal's graders, and limits below our own for the stack and the jury.
HARMLESS_KEY = re.compile(
    r"show_(in|out|res)|check_existence_only_in_sample_test|validate_input_before_test|\w+_unit_name"
    r"|((checker|validator|interactor|standard|judger)_(time|memory|output)|stack)_limit(_-?\d+)?"
)
EXTRA_TEST_PENALTY = Fraction(-3)
ALL, EXTRA = "all", "extra"  # groups
IMPLEMENTERS = {"c": "implementer.c", "cpp": "implementer.cpp"}


def read(package: Package) -> Problem:
    path = uoj_config(package.folder)
    assert path
    return _Reader(DataFolder(package, path.parent), _settings(package, path)).problem()


def _settings(package: Package, path: Path) -> Config:
    values = {}
    for line in package.lines(path):
        key, *rest = line.split()
        if len(rest) != 1:
            raise package.unsupported_line(path, line)
        values[key] = rest[0]
    conf = Config(package.label(path), values)
    conf.allow_only([key for key in values if KEY.fullmatch(key) or HARMLESS_KEY.fullmatch(key)])
    if "use_builtin_judger" not in conf:
        raise conf.invalid("use_builtin_judger")
    if conf.text("use_builtin_judger") != "on":
        raise conf.unsupported("use_builtin_judger")
    return conf


class _Reader:
    def __init__(self, data: DataFolder, conf: Config) -> None:
        self.data, self.package, self.conf = data, data.package, conf
        self.answer_only = conf.text("submit_answer") == "on"
        self.interactive = conf.text("interaction_mode") == "on"
        self.tests = [self._test(number) for number in range(1, self._whole("n_tests", 10) + 1)]

    def problem(self) -> Problem:
        if not self.tests:
            raise self.package.no_tests()
        subtasks = self._subtasks()
        problem = flat.described(self.package, tests_of(subtasks))
        problem = replace(problem, limits=Limits(output_mib=self._whole("output_limit", 64)))
        problem = self._with_full_marks(subtasks, problem)
        self.data.note_unlisted()
        builtin = "use_builtin_checker" in self.conf
        implementers = self._implementers()
        return replace(
            problem,
            answer_only=self.answer_only,
            interactor=self._jury("interactor.cpp") if self.interactive else None,
            checker=None if builtin or self.interactive else self._jury("chk.cpp"),
            comparison=self._comparison() if builtin and not self.interactive else Comparison(),
            language_settings=implementers,
            allowed_languages=tuple(one.language for one in implementers if one.language != "*"),
            attachments=self.package.files(self.data.folder / "download"),
            validators=testlib.validators(self.package, self.data.folder / "val.cpp"),
            solutions=problem.solutions + self._standard(),
        )

    def _whole(self, key: str, default: int) -> int:
        number = self.conf.number(key)
        if number is not None and (number < 0 or number.denominator != 1):
            raise self.conf.invalid(key)
        return default if number is None else int(number)

    def _own(self, key: str, number: int) -> str:
        """The key for one test or subtask, or else the one for all."""
        return f"{key}_{number}" if f"{key}_{number}" in self.conf else key

    def _points(self, key: str, number: int, among: int) -> Fraction:
        return Fraction(self._whole(self._own(key, number), 100 // among))

    def _test(self, number: int) -> Test:
        """Extra tests have negative numbers."""
        conf, extra = self.conf, "ex_" * (number < 0)
        input, answer = (
            f"{extra}{conf.text(f'{side}_pre', side)}{abs(number)}.{conf.text(f'{side}_suf', 'txt')}"
            for side in ("input", "output")
        )
        test = self.data.test(Path(input).stem, input, answer)
        if b"\r\n" in self.package.peek(self.data.locate(input)):  # UOJ tidies line ends on upload
            lines = (line.rstrip(b" \r") for line in test.input.read_bytes().split(b"\n"))
            test = replace(test, input=self.package.derive(b"\n".join(lines)))
        return replace(
            test,
            sample=-self._whole("n_sample_tests", 0) <= number < 0 and not self.interactive,
            cpu_seconds=conf.positive(self._own("time_limit", number)) or 1.0,
            memory_mib=conf.mib(self._own("memory_limit", number), 256),
            output_name=answer if self.answer_only else "",
            whole_points=True,
        )

    def _subtasks(self) -> list[Subtask]:
        total = self._whole("n_subtasks", 0)
        if total == 0:
            tests = (
                replace(test, points=self._points("point_score", number, len(self.tests)))
                for number, test in enumerate(self.tests, 1)
            )
            return [Subtask("1", tuple(tests), Aggregation.SUM)]
        if total == 1 and self.conf.text("subtask_type_1", "packed") == "packed":
            return [Subtask("1", tuple(self.tests), Aggregation.ALL_OR_NOTHING, FULL_MARKS)]
        subtasks: dict[str, Subtask] = {}
        for number in range(1, total + 1):
            subtasks[str(number)] = self._subtask(number, total, subtasks)
        return list(subtasks.values())

    def _subtask(self, number: int, total: int, earlier: dict[str, Subtask]) -> Subtask:
        start, end = (self._whole(f"subtask_end_{n}", 0) for n in (number - 1, number))
        if not start < end <= len(self.tests):
            raise self.conf.invalid(f"subtask_end_{number}")
        points = self._points("subtask_score", number, total)
        requires, tests = self._dependencies(number, earlier), self.tests[start:end]
        match self.conf.text(f"subtask_type_{number}", "packed"):
            case "packed":
                return Subtask(str(number), tuple(tests), Aggregation.ALL_OR_NOTHING, points, requires)
            case "min":  # it takes in the worst test of those like it that it depends on
                alike = tests_of(
                    earlier[name] for name in requires if earlier[name].aggregation is Aggregation.MIN
                )
                own = {test.name: replace(test, points=points) for test in (*alike, *tests)}
                return Subtask(str(number), tuple(own.values()), Aggregation.MIN)
        raise self.conf.invalid(f"subtask_type_{number}")

    def _dependencies(self, number: int, earlier: dict[str, Subtask]) -> tuple[str, ...]:
        key = f"subtask_dependence_{number}"
        keys = (f"{key}_{index}" for index in count(1)) if self.conf.text(key) == "many" else [key]
        names = tuple(takewhile(lambda name: name not in ("", "0", "none"), map(self.conf.text, keys)))
        if not earlier.keys() >= set(names):
            raise self.conf.invalid(key)
        return names

    def _with_full_marks(self, subtasks: list[Subtask], problem: Problem) -> Problem:
        """A run that passes every test gets 100 points, whatever they add up to, or 97 if it fails an extra one."""
        source = self.conf.source
        scored = scored_by(problem, subtasks, source)
        extra_count = 0 if self.answer_only else self._whole("n_ex_tests", 0)
        rest = Fraction(0) if self.answer_only else FULL_MARKS - scored.points
        if rest < 0:
            raise Config(source, {"score": f"{scored.points}/100"}).invalid("score")
        if not rest and not extra_count:
            return scored
        every = Subtask(ALL, tests_of(subtasks), Aggregation.ALL_OR_NOTHING, rest)
        extras = (
            replace(self._test(-n), points_on_failure=EXTRA_TEST_PENALTY) for n in range(1, extra_count + 1)
        )
        extra = [Subtask(EXTRA, tuple(extras), Aggregation.MIN, requires=(ALL,))] if extra_count else []
        scored = scored_by(problem, [*subtasks, every, *extra], source)
        assert scored.scoring
        if len(subtasks) == 1 and subtasks[0].aggregation is Aggregation.SUM:  # so there are none to show
            first, *others = scored.scoring.members
            assert isinstance(first, Group)
            return replace(scored, scoring=Group("", (*first.members, *others)))
        return scored

    def _comparison(self) -> Comparison:
        if comparison := testlib.STANDARD_CHECKERS.get(self.conf.text("use_builtin_checker")):
            return comparison
        raise testlib.unknown_standard_checker(self.conf, "use_builtin_checker")

    def _jury(self, name: str) -> Checker:
        """UOJ names standard input as an interactor's second file, which `registerInteraction` would write to."""
        path = self.data.locate(name)
        writes = b"registerInteraction" in self.package.peek(path)
        return Checker(
            testlib.program(self.package, path), Protocol.TESTLIB_SHARE if writes else Protocol.UOJ
        )

    def _implementers(self) -> tuple[LanguageSettings, ...]:
        """`require/` is put beside each submission, and only the implementer is compiled with it."""
        files = self.package.files(self.data.folder / "require")
        headers = tuple(file for file in files if not is_source(file.name))
        for file in files:
            if Path(file.name).suffix in (".c", ".cc", ".cpp") and file.name not in IMPLEMENTERS.values():
                raise self.package.unsupported(file.path)
        if self.conf.text("with_implementer") != "on":
            return (LanguageSettings("*", files=headers),) if headers else ()
        found = tuple(
            LanguageSettings(language, files=(file, *headers))
            for language, name in IMPLEMENTERS.items()
            for file in files
            if file.name == name
        )
        if not found:
            raise self.package.missing(self.data.folder / "require" / IMPLEMENTERS["cpp"])
        return found

    def _standard(self) -> tuple[Solution, ...]:
        path = self.data.folder / "std.cpp"
        if self.answer_only or not path.is_file():
            return ()
        return (correct_solution(self.package.program(path)),)
