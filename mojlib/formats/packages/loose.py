"""Files that no setting names. What each one is has to be told from its name and its contents."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from pathlib import Path

from mojlib.formats.packages import accounting, pairs, testlib
from mojlib.formats.packages.layouts import CONFIG_NAMES
from mojlib.formats.packages.package import Package, is_source
from mojlib.grading.problem import Checker, Protocol
from mojlib.rules.refusal import Refused

USUAL_CHECKER_NAME = re.compile(r"check|checker|chk|spj|spj_\w+", re.IGNORECASE)
CHECKER_NAME = re.compile(
    r"checker(?!s)|validator|verifier|comparator|scorer|corretor|evaluator|special.?judge"
    r"|(?<![a-z])(check|chk|spj|judge|validate|compare|[a-z]?cmp)(?![a-z])",
    re.IGNORECASE,
)
RUNNER_NAME = re.compile(r"interact|grader|implementer|(?<![a-z])(manager|stub)(?![a-z])", re.IGNORECASE)
CERTAIN_CHECKER_NAME = re.compile(r"(checker|chk|spj|output_validator)s?", re.IGNORECASE)  # or folder
GENERATOR_NAME = re.compile(r"gen(?!eral|eric)", re.IGNORECASE)
OPENS_ARGUMENT = re.compile(  # a second or third one, by itself or with all the others
    rb"(open|Path|File\w*|ifstream\s+\w+)\s*\(\s*(sys\.argv|argv|args|v)\[[23]\]"
    rb"|\w,\s*\w+\s*=\s*(map\(open,\s*)?sys\.argv\b"
)
OPENS_SUBMISSION = re.compile(rb"""(open|stream\s+\w+)\s*\(\s*["']code["']""")  # SYZOJ allows it; we do not
WHOLE_POINTS = re.compile(rb"quitp\s*\(\s*([2-9]|[1-9]\d)")  # so not a share
TOOL_SUFFIXES = frozenset(
    {".h", ".hpp", ".exe", ".dll", ".jar", ".bat", ".cmd", ".ps1", ".mk", ".zip", ".7z", ".rar", ".gz"}
)
TOOL_NAMES = frozenset({"makefile", "cmakelists.txt", "dockerfile", "normalised.tsv"})
TEST_OR_SETTINGS_NAME = re.compile(
    r"\d|input|output|answer|expected|score|points|subtask|group|limit|conf|(?<![a-z])(in|out|ans)(?![a-z])",
    re.IGNORECASE,
)
EDITORIAL_NAME = re.compile(
    r"editorial|tutorial|(?<![a-z])(re)?sol(u|(?![a-z]))|analysis|题解", re.IGNORECASE
)
STATEMENT_LANGUAGES = {
    **dict.fromkeys(("statement", "problem", "task", "description"), "en"),
    **dict.fromkeys(("enunciado", "problema"), "pt"),
    **dict.fromkeys(("题面", "题目", "题目描述"), "zh"),
}
STATEMENT_NAME = re.compile(r"([^._ -]+)(?:[._-]([a-z]{2}(?:[_-][a-z]{2})?))?", re.IGNORECASE)


class ProgramKind(Enum):
    CHECKER = auto()  # whose protocol can be told
    INTERACTOR = auto()
    OTHER_CHECKER = auto()  # nothing says how it is called
    RUNNER = auto()  # a grader or manager; nothing says how it is joined to a submission
    HARMLESS = auto()  # a solution, a generator, an input validator, a build script, notes
    UNKNOWN = auto()


def statement_language(path: Path) -> str:
    """Empty unless the name is a word for a statement, perhaps with a language after it."""
    named = STATEMENT_NAME.fullmatch(path.stem)
    usual = STATEMENT_LANGUAGES.get(named[1].lower(), "") if named else ""
    return (named[2] or usual) if named and usual else ""


def kind_of(package: Package, path: Path) -> ProgramKind:
    suffix = path.suffix.lower()
    if is_source(path.name):
        return kind_of_source(path, package.peek(path))
    if suffix in ("", ".exe", ".jar") and CHECKER_NAME.search(path.stem):
        return ProgramKind.OTHER_CHECKER
    if suffix in TOOL_SUFFIXES or path.name.lower() in TOOL_NAMES or accounting.is_executable(package, path):
        return ProgramKind.HARMLESS
    if path.name in CONFIG_NAMES and not package.peek(path).strip():
        return ProgramKind.HARMLESS
    is_prose = suffix == ".txt" and not TEST_OR_SETTINGS_NAME.search(path.stem)
    return ProgramKind.HARMLESS if is_prose else ProgramKind.UNKNOWN


def _kind_in_its_place(package: Package, path: Path) -> ProgramKind:
    kind, folders = kind_of(package, path), path.relative_to(package.folder).parent.parts
    judges = kind in (ProgramKind.CHECKER, ProgramKind.INTERACTOR)
    if judges and any(map(pairs.SET_ASIDE_FOLDER.fullmatch, folders)):
        return ProgramKind.UNKNOWN
    if judges or USUAL_CHECKER_NAME.fullmatch(path.stem):
        return kind
    if is_source(path.name) and any(map(CERTAIN_CHECKER_NAME.fullmatch, folders)):
        return ProgramKind.OTHER_CHECKER
    return ProgramKind.HARMLESS if any(map(pairs.TOOL_FOLDER.fullmatch, folders)) else kind


def kind_of_source(path: Path, source: bytes) -> ProgramKind:
    if b"registerInteraction" in source:
        return ProgramKind.INTERACTOR
    if b"registerTestlibCmd" in source or (b"user_out" in source and CHECKER_NAME.search(path.stem)):
        return ProgramKind.CHECKER
    if b"registerValidation" in source or b"registerGen" in source or GENERATOR_NAME.match(path.stem):
        return ProgramKind.HARMLESS
    if b"registerLemonChecker" in source:
        return ProgramKind.OTHER_CHECKER
    if USUAL_CHECKER_NAME.fullmatch(path.stem) and testlib.INCLUDE.search(source):
        return ProgramKind.CHECKER
    if path.stem.lower().startswith("spj_"):
        return ProgramKind.CHECKER
    if RUNNER_NAME.search(path.stem):
        return ProgramKind.RUNNER
    named = CHECKER_NAME.search(path.stem) or OPENS_ARGUMENT.search(source)
    return ProgramKind.OTHER_CHECKER if named else ProgramKind.HARMLESS


def jury_programs(package: Package) -> tuple[Checker | None, Checker | None]:
    """The checker and the interactor among the files that are left. Those of no known kind stay unaccounted for."""
    found: dict[ProgramKind, list[Path]] = {kind: [] for kind in ProgramKind}
    for path in list(accounting.unaccounted(package, [package.folder])):
        found[_kind_in_its_place(package, path)].append(path)
    checker, interactor = (
        _only(package, found[kind]) for kind in (ProgramKind.CHECKER, ProgramKind.INTERACTOR)
    )
    if found[ProgramKind.RUNNER]:
        raise package.unsupported(found[ProgramKind.RUNNER][0])
    if found[ProgramKind.OTHER_CHECKER] and not checker:
        raise Refused(
            "unknown_checker",
            "{file} looks like a checker, but nothing says how to call it. Use testlib, or make a Kattis package "
            "with it in output_validator/. If it only checks inputs, move it to input_validators/.",
            file=package.label(found[ProgramKind.OTHER_CHECKER][0]),
        )
    package.harmless(
        *(path for kind in ProgramKind if kind is not ProgramKind.UNKNOWN for path in found[kind])
    )
    return (
        testlib_or_syzoj(package, checker) if checker else None,
        testlib_or_syzoj(package, interactor) if interactor else None,
    )


def _only(package: Package, paths: list[Path]) -> Path | None:
    """Copies count as one, and a usual name is preferred."""
    usual = [path for path in paths if USUAL_CHECKER_NAME.fullmatch(path.stem)] or paths
    different = list({package.peek(path): path for path in usual}.values())
    if len(different) > 1:
        raise Refused(
            "several_checkers",
            "Both {first} and {second} could judge this problem. Remove one of them.",
            first=package.label(different[0]),
            second=package.label(different[1]),
        )
    return next(iter(usual), None)


def testlib_or_syzoj(package: Package, path: Path) -> Checker:
    """Either may be found where the other is expected, and SYZOJ has a testlib of its own."""
    program, source = testlib.program(package, path), package.peek(path)
    uses_testlib = testlib.INCLUDE.search(source) or re.search(rb"register(TestlibCmd|Interaction)", source)
    if uses_testlib and any(testlib.DOMJUDGE_EDITION in file.path.read_bytes() for file in program.files[1:]):
        return Checker(program, Protocol.KATTIS)
    if uses_testlib and not any(b'"user_out"' in file.path.read_bytes() for file in program.files):
        gives_shares = b"quitp" in source and not WHOLE_POINTS.search(source)
        return Checker(program, Protocol.TESTLIB_SHARE if gives_shares else Protocol.TESTLIB)
    if OPENS_SUBMISSION.search(source):
        raise package.unsupported(path)
    return Checker(program, Protocol.SYZOJ)


def refuse_unnamed_checker(package: Package, paths: Iterable[Path], settings_file: str) -> None:
    """For settings that name no checker: the author may have forgotten the one that lies beside them."""
    for path in paths:
        if is_source(path.name) and (
            CERTAIN_CHECKER_NAME.fullmatch(path.stem)
            or kind_of(package, path) in (ProgramKind.CHECKER, ProgramKind.INTERACTOR)
        ):
            raise Refused(
                "unnamed_checker",
                "{file} is a checker or an interactor, but {settings} does not name it. Name it there, or remove it.",
                file=package.label(path),
                settings=settings_file,
            )
