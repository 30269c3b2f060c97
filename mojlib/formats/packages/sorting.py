"""What each of some loose files is most likely for. A person sees these guesses, and can correct them."""

import re
from collections import defaultdict
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from mojlib.formats.packages import accounting, loose, pairs
from mojlib.formats.packages.loose import ProgramKind
from mojlib.formats.packages.package import PEEK_BYTES, entries, first_bytes, is_code, is_source
from mojlib.formats.packages.parts import ASSET_SUFFIXES, STATEMENT_SUFFIXES


class Use(StrEnum):
    UNKNOWN = "unknown"  # it may bear on verdicts, so someone has to say
    STATEMENT = "statement"
    PICTURE = "picture"  # or any other file that a statement includes
    SAMPLE = "sample"  # the input of a test that teams see
    INPUT = "input"
    ANSWER = "answer"
    CHECKER = "checker"
    INTERACTOR = "interactor"
    VALIDATOR = "validator"
    HEADER = "header"
    SOLUTION = "solution"  # a correct one
    EDITORIAL = "editorial"
    ATTACHMENT = "attachment"
    UNUSED = "unused"


class Guess(NamedTuple):
    use: Use
    test: str = ""  # an input and its answer have the same


SIDE_WORD = re.compile(
    r"(?P<input>(?:input|entrada)s?|输入|(?<![a-z])inp?(?![a-z]))"
    r"|(?:output|answer|sa[ií]da|salida|resposta|gabarito)s?|expected|输出|答案|(?<![a-z])(?:out|ans)(?![a-z])",
    re.IGNORECASE,
)
SIDE_MARK = re.compile(  # too short to mean anything elsewhere in a name
    r"(?P<input>(?<![a-z0-9])i(?=[._-]?\d+[a-z]?$)|\.(?:i|dat)$)"
    r"|(?<![a-z0-9])o(?=[._-]?\d+[a-z]?$)|\.(?:a|o|ok|sol|res|exp)$",
    re.IGNORECASE,
)
OTHER_DOCUMENT = re.compile(r"answer|gabarito|notes?\b|licen[cs]e|changelog|todo", re.IGNORECASE)
CORRECT_SOLUTION = re.compile(
    r"solu|accepted|correct|标程|(?<![a-z])(sol|std|ac|model|good)(?![a-z])", re.IGNORECASE
)
OTHER_SOLUTION = re.compile(
    r"wrong|slow|brute|naive|partial|error|exceeded|incorrect|errad|lent[ao]|(?<![a-z])(wa|tle?|mle?|rt?e|bf|bad)(?![a-z])",
    re.IGNORECASE,
)
ARCHIVE_SUFFIXES = (".zip", ".7z", ".rar", ".gz", ".tar")  # one that was not opened may hold tests
PROGRAM_USES = {
    ProgramKind.CHECKER: Use.CHECKER,
    ProgramKind.OTHER_CHECKER: Use.CHECKER,
    ProgramKind.INTERACTOR: Use.INTERACTOR,
    ProgramKind.RUNNER: Use.UNKNOWN,
}


def guess_uses(files: Mapping[str, Path]) -> dict[str, Guess]:
    """`files` says where the content of each name is. A name may hold folders."""
    uses = {name: _plain_use(Path(name), path) for name, path in files.items()}
    guesses = _paired([name for name, use in uses.items() if use is None])
    documents = [name for name, use in uses.items() if use is Use.STATEMENT]
    named = [name for name in documents if loose.statement_language(Path(name))]
    if not named and len({Path(name).stem for name in documents}) == 1:
        named = documents
    for name, use in uses.items():
        if use is Use.STATEMENT and name not in named:
            use = Use.PICTURE if Path(name).suffix.lower() in ASSET_SUFFIXES and named else Use.UNUSED
        guesses.setdefault(name, Guess(use or _leftover_use(Path(name))))
    return guesses


def places(folder: Path) -> list[Path]:
    """The usual ones for a problem's tests, and folders such as `input/` in those."""
    usual = list(pairs.places(folder))
    return usual + [path for place in usual for path in entries(place) if SIDE_WORD.fullmatch(path.name)]


def tests_in(folder: Path) -> dict[str, Guess]:
    """The inputs and answers in a problem's `places`, by their paths from the folder."""
    files = {
        str(path.relative_to(folder)): path
        for place in places(folder)
        for path in entries(place)
        if path.is_file()
    }
    return {name: guess for name, guess in guess_uses(files).items() if guess.test}


def holds_tests(folder: Path) -> bool:
    """A lone `input.txt` and `output.txt` are what a solution left behind."""
    numbered = [guess for guess in tests_in(folder).values() if re.search(r"\d", guess.test)]
    return any(Guess(Use.ANSWER, guess.test) in numbered for guess in numbered if guess.use is not Use.ANSWER)


def _plain_use(name: Path, path: Path) -> Use | None:
    """None for what may be part of a test."""
    suffix = name.suffix.lower()
    start = first_bytes(path, PEEK_BYTES if is_source(name.name) else 4)
    if any(map(pairs.SET_ASIDE_FOLDER.fullmatch, name.parent.parts)):
        return Use.UNUSED
    if is_code(name.name):
        return _use_of_source(name, start) if is_source(name.name) else Use.HEADER
    if suffix in STATEMENT_SUFFIXES or (suffix == ".txt" and loose.statement_language(name)):
        if loose.EDITORIAL_NAME.search(str(name)):
            return Use.EDITORIAL
        return Use.UNUSED if OTHER_DOCUMENT.search(str(name)) else Use.STATEMENT
    if suffix in ARCHIVE_SUFFIXES:
        return Use.UNKNOWN
    if suffix in ASSET_SUFFIXES:
        return Use.PICTURE
    if start.startswith(accounting.EXECUTABLE_MARKS):
        return Use.UNKNOWN if loose.CHECKER_NAME.search(name.stem) else Use.UNUSED
    return None


def _use_of_source(name: Path, source: bytes) -> Use:
    if b"registerValidation" in source:
        return Use.VALIDATOR
    if use := PROGRAM_USES.get(loose.kind_of_source(name, source)):
        return use
    is_other = OTHER_SOLUTION.search(str(name)) or loose.GENERATOR_NAME.match(name.stem)
    return Use.SOLUTION if CORRECT_SOLUTION.search(str(name)) and not is_other else Use.UNUSED


def _leftover_use(name: Path) -> Use:
    is_tool = name.suffix.lower() in loose.TOOL_SUFFIXES or name.name.lower() in loose.TOOL_NAMES
    return Use.UNUSED if is_tool or accounting.is_clutter(name) else Use.UNKNOWN


def _paired(names: list[str]) -> dict[str, Guess]:
    """A file whose name does not give its side, such as `01` beside `01.a`, takes the one that is lacking."""
    sides: dict[str, dict[Use | None, list[str]]] = defaultdict(lambda: defaultdict(list))
    tests: dict[str, str] = {}
    for name in names:
        side, test = _side_and_test(name)
        if side is None or Path(name).suffix.lower() == ".o" or _leftover_use(Path(name)) is Use.UNKNOWN:
            sides[tests.setdefault(test.casefold(), test)][side].append(name)
    guesses: dict[str, Guess] = {}
    for test, found in sides.items():
        inputs, answers, unmarked = found[Use.INPUT], found[Use.ANSWER], found[None]
        if len(unmarked) == 1 and bool(inputs) != bool(answers):
            inputs, answers = inputs or unmarked, answers or unmarked
        if kept := [name for name in answers if name.lower().endswith(".ans")]:
            guesses |= dict.fromkeys(answers, Guess(Use.UNUSED))  # `X.out` is then what some program printed
            answers = kept
        guesses |= dict.fromkeys(
            inputs, Guess(Use.SAMPLE if pairs.SAMPLE_NAME.match(test) else Use.INPUT, test)
        )
        guesses |= dict.fromkeys(answers, Guess(Use.ANSWER, test))
    return guesses


def _side_and_test(name: str) -> tuple[Use | None, str]:
    """The test's name is what is left without the words for the side. The last of those decides."""
    name = re.sub(r"(?i)\.txt$", "", name)
    pattern = SIDE_WORD if SIDE_WORD.search(name) else SIDE_MARK
    sides = [Use.INPUT if found["input"] else Use.ANSWER for found in pattern.finditer(name)]
    parts = (
        re.sub(r"([ ._-])[ ._-]+", r"\1", part).strip(" ._-") for part in pattern.sub("", name).split("/")
    )
    return (sides[-1] if sides else None), "/".join(filter(None, parts)).replace(",", "_") or "test"
