"""Polygon's standard and full packages, described by `problem.xml`."""

import math
import re
import shlex
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import count
from pathlib import Path
from xml.etree.ElementTree import Element

from mojlib.formats.documents import parse_xml
from mojlib.formats.packages.package import Package, is_code
from mojlib.formats.packages.parts import LANGUAGE_TAGS, STATEMENT_SUFFIXES, pass_fail, statements_at
from mojlib.formats.packages.settings import Config
from mojlib.formats.packages.subtasks import in_running_order
from mojlib.grading.languages.definitions import languages_by_name
from mojlib.grading.problem import (
    Aggregation,
    Checker,
    Claim,
    Comparison,
    File,
    Generation,
    Group,
    LanguageSettings,
    Limits,
    Mode,
    Problem,
    Program,
    Protocol,
    Solution,
    Statement,
    Test,
)
from mojlib.grading.scoring_groups import full_marks
from mojlib.i18n import _
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Verdict

AC, TLE, MLE = (Verdict.AC,), (Verdict.TLE,), (Verdict.MLE,)
WRONG = (Verdict.WA, Verdict.PE)  # which of the two it is depends on how a checker reads
CLAIMS = {
    "main": Claim(AC),
    "accepted": Claim(AC),
    "rejected": Claim(required=(*WRONG, *TLE, *MLE, Verdict.RE, Verdict.OLE)),
    "wrong-answer": Claim(AC + WRONG, WRONG),
    "presentation-error": Claim(AC + WRONG, WRONG),
    "time-limit-exceeded": Claim(AC + TLE, TLE),
    "time-limit-exceeded-or-accepted": Claim(AC + TLE),
    "time-limit-exceeded-or-memory-limit-exceeded": Claim(AC + TLE + MLE, TLE + MLE),
    "memory-limit-exceeded": Claim(AC + MLE, MLE),
}
TOKEN_CHECKERS = ("std::wcmp.cpp", "std::ncmp.cpp")  # our own comparison accepts the same, with no process
AS_PERCENT = "treat-points-from-checker-as-percent"
JUDGING_KEYS = ("cpu-name", "cpu-speed", "input-file", "output-file", "run-count", "testset", AS_PERCENT)
TESTSET_KEYS = (
    *("name", "time-limit", "memory-limit", "test-count", "tests", "groups"),
    *("input-path-pattern", "output-path-pattern", "answer-path-pattern"),
)
NOT_FOR_GENERATORS = (".h", ".hpp", ".sty", ".tex", ".ftl")  # among the resources
POINTS_POLICIES = ("each-test", "complete-group")
LANGUAGES_BY_TYPE = languages_by_name("polygon")
ALL_LANGUAGES = tuple(language for languages in LANGUAGES_BY_TYPE.values() for language in languages)


def read(package: Package) -> Problem:
    return _Reader(package).problem()


class _Reader:
    def __init__(self, package: Package) -> None:
        self.package = package
        self.xml = package.parsed(package.folder / "problem.xml", parse_xml)
        self.source = package.label(package.folder / "problem.xml")
        self.headers = tuple(
            self._file(resource)
            for resource in self.xml.iterfind("files/resources/file")
            if resource.get("path", "").endswith((".h", ".hpp"))
            or resource.get("path") == "files/testlib.pas"
        )

    def problem(self) -> Problem:
        testset = self._testset()
        judging, sizes = self._settings(self.xml.find("judging")), self._settings(testset)
        judging.allow_only(JUDGING_KEYS)
        sizes.allow_only(TESTSET_KEYS)
        protocol = Protocol.TESTLIB_PERCENT if judging.text(AS_PERCENT) == "true" else Protocol.TESTLIB
        if (judging.number("run-count") or 1) != 1:
            raise Refused(
                "unsupported_task",
                "{file} runs each solution twice, which mojlib does only for Kattis multi-pass packages.",
                file=self.source,
            )
        milliseconds, memory_bytes = map(sizes.required_positive, ("time-limit", "memory-limit"))

        validators = [self._jury(element) for element in self.xml.iterfind("assets/validators/validator")]
        tests = self._tests(testset, len(validators))
        scoring = self._scoring(testset, tests)
        interactor, checker = self.xml.find("assets/interactor"), self.xml.find("assets/checker")
        by_tokens = checker is None or (checker.get("name") in TOKEN_CHECKERS and interactor is None)
        titles = {name.get("language", ""): name.get("value", "") for name in self.xml.iterfind("names/name")}
        name = self.xml.get("short-name") or self.package.name
        return Problem(
            name=name,
            title=titles.get("english") or next(iter(titles.values()), None) or name,
            titles=tuple((LANGUAGE_TAGS.get(language, ""), title) for language, title in titles.items()),
            tests=tests,
            limits=Limits(milliseconds / 1000, math.ceil(memory_bytes / 2**20)),
            points=full_marks(scoring, {test.name: test for test in tests}),
            statements=self._texts("statements/statement", "problem.tex"),
            editorials=self._texts("tutorials/tutorial", "tutorial.tex"),
            tags=tuple(filter(None, (tag.get("value") for tag in self.xml.iterfind("tags/tag")))),
            input_file=self._file_name(judging, "input-file"),
            output_file=self._file_name(judging, "output-file"),
            interactor=None if interactor is None else self._jury(interactor, protocol),
            language_settings=self._graders(),
            comparison=Comparison(Mode.TOKENS),
            checker=None if checker is None or by_tokens else self._jury(checker, protocol),
            scoring=scoring,
            attachments=tuple(self._file(element) for element in self.xml.iterfind("files/attachments/file")),
            validators=tuple(validators),
            solutions=self._solutions(scored=scoring.aggregation is Aggregation.SUM),
        )

    def _settings(self, element: Element | None) -> Config:
        """An element's attributes, and the text of its children."""
        values = {} if element is None else {child.tag: child.text for child in element} | element.attrib
        return Config(self.source, values)

    def _path(self, element: Element | None) -> Path:
        return self.package.folder / self._settings(element).text("path", "?")

    def _file(self, element: Element | None) -> File:
        return self.package.file(self._path(element))

    def _file_name(self, judging: Config, key: str) -> str:
        name = judging.file_name(key)
        return "" if name in ("stdin", "stdout") else name

    def _jury(self, element: Element, protocol: Protocol = Protocol.TESTLIB) -> Checker:
        if element.get("type", "testlib") != "testlib":
            raise self._settings(element).unsupported("type")
        source = self._file(element.find("source"))
        return Checker(Program(source.name, (source, *self.headers)), protocol)

    def _testset(self) -> Element:
        testsets = sorted(self.xml.iterfind("judging/testset"), key=lambda one: one.get("name") != "tests")
        if not testsets:
            raise self.package.no_tests()
        for other in testsets[1:]:
            if other.get("name") != "pretests" and self._settings(other).number("test-count"):
                raise Config(self.source, {"testset": other.get("name")}).unsupported("testset")
            self.package.note(_("The test set {name} is left out.").format(name=other.get("name")))
        return testsets[0]

    def _tests(self, testset: Element, validator_count: int) -> tuple[Test, ...]:
        settings = self._settings(testset)
        listed = [self._settings(element) for element in testset.iterfind("tests/test")]
        tests: list[Test] = []
        samples = count(1)
        model = self._model_solution()
        for number in range(1, max(len(listed), int(settings.number("test-count") or 0)) + 1):
            own = listed[number - 1] if number <= len(listed) else self._settings(None)
            group = ("--group", own.text("group")) if "group" in own else ()
            for_validator = ("--testset", settings.text("name", "tests"), *group)
            sample = own.text("sample") == "true"
            shown = self._shown(next(samples)) if sample else None
            generation = self._generation(own)
            input = self._test_file(settings, "input-path-pattern", number, generated=generation is not None)
            answer = self._test_file(settings, "answer-path-pattern", number, generated=model is not None)
            tests.append(
                Test(
                    name=str(number),
                    input=input if answer.exists() else self._for_linux(input),
                    answer=answer,
                    generation=generation,
                    model_solution=model,
                    sample=sample and (shown is not None or self.xml.find("assets/interactor") is None),
                    points=own.number("points") or Fraction(0),
                    validator_arguments=(for_validator,) * validator_count,
                    shown_input=shown and self.package.path(shown),
                    shown_answer=shown and self.package.path(shown.with_name(f"{shown.name}.a")),
                )
            )
        if not tests:
            raise self.package.no_tests()
        return tuple(tests)

    def _test_file(self, settings: Config, key: str, number: int, generated: bool) -> Path:
        pattern = settings.text(key)
        if not re.fullmatch(r"[^%]*%0?\d?d[^%]*", pattern):
            raise settings.invalid(key)
        path = self.package.folder / (pattern % number)
        if generated:
            return self.package.place(path)
        if not path.exists():
            raise Refused(
                "missing_file",
                "{file} is missing, and the package lacks the program that makes it. "
                "Download Polygon's full package for Linux, which has every test.",
                file=self.package.label(path),
            )
        return self.package.path(path)

    def _for_linux(self, input: Path) -> Path:
        """A standard package has Windows line ends in the tests that were typed in."""
        if not input.exists() or b"\r\n" not in self.package.peek(input):
            return input
        self.package.given[input] = self.package.derive(input.read_bytes().replace(b"\r\n", b"\n"))
        return self.package.given[input]

    def _model_solution(self) -> Program | None:
        for tag in ("main", "accepted"):
            if (source := self.xml.find(f"assets/solutions/solution[@tag='{tag}']/source")) is not None:
                return self.package.program(self._path(source))
        return None

    @cached_property
    def _executables(self) -> dict[str, Path]:
        """By the name that a command uses. A full package can do without them."""
        return {path.stem: path for path in self._present("files/executables/executable/source")}

    @cached_property
    def _resources(self) -> tuple[File, ...]:
        """What a generator may read, or import."""
        paths = self._present("files/resources/file")
        return tuple(self.package.file(path) for path in paths if path.suffix not in NOT_FOR_GENERATORS)

    def _present(self, elements: str) -> list[Path]:
        """Those of the files that they name which the package has."""
        return list(filter(Path.is_file, map(self._path, self.xml.iterfind(elements))))

    def _generation(self, test: Config) -> Generation | None:
        try:
            name, *arguments = shlex.split(test.text("cmd").replace("\\", "\\\\").replace("'", "\\'"))
        except ValueError:  # there is no command, or a quote is left open
            return None
        path = self._executables.get(name) or self._executables.get(Path(name).stem)
        if path is None:
            return None
        source = self.package.file(path)
        modules = (file for file in self._resources if path.suffix == ".py" and file.name.endswith(".py"))
        return Generation(
            Program(path.stem, (source, *self.headers, *modules)),
            tuple(arguments),
            input_file=test.text("from-file"),
            files=self._resources,
            tidy=self.xml.find("properties/property[@name='tests-wellformed'][@value='true']") is not None,
        )

    def _shown(self, number: int) -> Path | None:
        """The author may give a sample other text for the statement."""
        for folder in self.package.entries(self.package.folder / "statements"):
            if (path := folder / f"example.{number:02}").is_file() and Path(f"{path}.a").is_file():
                return path
        return None

    def _scoring(self, testset: Element, tests: tuple[Test, ...]) -> Group:
        described = {group.get("name"): group for group in testset.iterfind("groups/group")}
        stated = {name: self._settings(group).number("points") for name, group in described.items()}
        if not any(test.points for test in tests) and not any(stated.values()):
            return pass_fail(test.name for test in tests)
        by_group: dict[str, list[Test]] = {}
        labels = [element.get("group", "") for element in testset.iterfind("tests/test")]
        for label, test in zip(labels + [""] * len(tests), tests, strict=False):
            by_group.setdefault(label, []).append(test)

        groups = []
        for label, members in by_group.items():
            element = described.get(label, Element("group"))
            requires = (one.get("group", "") for one in element.iterfind("dependencies/dependency"))
            group = Group(label or "-", tuple(test.name for test in members), requires=tuple(requires))
            if element.get("points-policy", "each-test") not in POINTS_POLICIES:
                raise self._settings(element).unsupported("points-policy")
            if element.get("points-policy") == "complete-group":
                points = sum((test.points for test in members), Fraction(0)) or stated[label] or Fraction(0)
                group = replace(group, aggregation=Aggregation.ALL_OR_NOTHING, points=points)
            groups.append(group)
        return Group("", in_running_order(groups, self.source))

    def _graders(self) -> tuple[LanguageSettings, ...]:
        """Resources that are compiled with solutions, or that these read as they run."""
        files: dict[str, list[File]] = {}
        run_files: dict[str, list[File]] = {}
        for resource in self.xml.iterfind("files/resources/file"):
            if resource.find("assets/asset[@name='solution']") is None:
                continue
            staged = resource.find("stages/stage[@name='run']") is not None
            at_run = staged and not is_code(resource.get("path", ""))
            for kind in set(re.findall(r"(?:^|[;,])\s*([a-z]+|\*)", resource.get("for-types", ""))):
                for language in ALL_LANGUAGES if kind == "*" else LANGUAGES_BY_TYPE.get(kind, ()):
                    files.setdefault(language, []).append(self._file(resource))
                    run_files.setdefault(language, []).extend([self._file(resource)] if at_run else [])
        starts = re.compile(rb"void\s+main\s*\(|__main__")
        return tuple(
            LanguageSettings(
                language,
                files=tuple(own),
                run_files=tuple(run_files[language]),
                main_file=next((file.name for file in own if starts.search(file.path.read_bytes())), ""),
            )
            for language, own in files.items()
        )

    def _texts(self, elements: str, latex: str) -> tuple[Statement, ...]:
        """Polygon makes its HTML from the LaTeX, so that is taken only where the LaTeX is missing."""
        found = []
        for element in self.xml.iterfind(elements):
            path, language = self.package.folder / element.get("path", ""), element.get("language", "english")
            made = path.suffix == ".html" and (self.package.folder / "statements" / language / latex).exists()
            if path.is_file() and path.suffix in STATEMENT_SUFFIXES and not made:
                found.append((path, LANGUAGE_TAGS.get(language, language)))
        return statements_at(self.package, found)

    def _solutions(self, scored: bool) -> tuple[Solution, ...]:
        solutions = []
        for element in self.xml.iterfind("assets/solutions/solution"):
            tag, program = element.get("tag", ""), self.package.program(self._path(element.find("source")))
            if claim := CLAIMS.get(tag):
                claim = replace(claim, permitted=()) if scored and claim.required else claim
                solutions.append(Solution(program, tag, (claim,)))
            elif tag != "do-not-run":
                sentence = _("{file} is not verified: nothing says what verdict to expect.")
                self.package.note(sentence.format(file=program.name))
        return tuple(solutions)
