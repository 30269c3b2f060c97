"""A problem, or a part of one, from loose files whose uses are known.

Call these inside `scratch.removed_afterwards`, and store what they return before it ends.
"""

import html
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mojlib.formats import limits, scratch
from mojlib.formats.packages import loose, pairs, testlib
from mojlib.formats.packages.archive import unpack
from mojlib.formats.packages.discovery import finished_problem
from mojlib.formats.packages.package import Package, is_archive, is_source, missing_input
from mojlib.formats.packages.parts import STATEMENT_SUFFIXES, correct_solution, in_showing_order
from mojlib.formats.packages.sorting import Use, guess_uses
from mojlib.formats.packages.titles import heading_of, with_titles
from mojlib.grading.problem import Checker, File, Problem, Protocol, Solution, Statement, Test, Timing
from mojlib.i18n import _
from mojlib.paths import expand_home
from mojlib.rules.refusal import Refused
from mojlib.text import decode, unmarked

MAX_FILES = 2000
TEST_USES = (Use.SAMPLE, Use.INPUT, Use.ANSWER)
DOCUMENT_USES = (Use.STATEMENT, Use.EDITORIAL)
PROGRAM_USES = (Use.CHECKER, Use.INTERACTOR, Use.VALIDATOR, Use.SOLUTION)


@dataclass(frozen=True)
class LooseFile(File):
    use: Use
    test: str = ""


def gather(paths: Sequence[str]) -> tuple[str, list[File]]:
    """The files at some paths, folders and zips opened, and the name of the one folder that held them, if any."""
    found: dict[str, Path] = {}
    for path in (expand_home(each.strip()) for each in paths):
        for file in _files_at(path):
            limits.check_size(file.path, file.path.name, limits.MAX_TEST_MIB)
            if found.setdefault(file.name, file.path) != file.path:
                raise Refused(
                    "same_name", "Two files are called {file}. Zip them with their folders.", file=file.name
                )
            if len(found) > MAX_FILES:
                raise too_many_files()
    if not found:
        raise Refused("no_files", "Choose some files, or give the path of a folder.")
    name = ""
    while len(tops := {each.partition("/")[:2] for each in found}) == 1 and (top := tops.pop())[1]:
        name, found = top[0], {each.partition("/")[2]: path for each, path in found.items()}
    return name, [File(*each) for each in found.items()]


def too_many_files() -> Refused:
    return Refused(
        "too_large", "A problem may have up to {count} loose files. Make a package.", count=MAX_FILES
    )


def _files_at(path: Path) -> Iterator[File]:
    if path.is_file() and not is_archive(path):
        yield File(path.name, path)
        return
    if not path.exists():
        raise Refused("no_such_file", "Cannot read {path}. Check the name.", path=path)
    package = Package(path if path.is_dir() else unpack(path))
    for inner in package.walk(package.folder):
        yield File(package.label(inner), package.path(inner))


def _of(files: Sequence[LooseFile], *uses: Use) -> list[LooseFile]:
    return [file for file in files if file.use in uses]


def _by_test(files: Sequence[LooseFile], *uses: Use) -> dict[str, list[LooseFile]]:
    tests = defaultdict(list)
    for file in _of(files, *uses):
        tests[file.test].append(file)
    return tests


def faults(files: Sequence[LooseFile]) -> Iterator[Refused]:
    """All that keeps these uses from making a problem."""
    for file in files:
        if fault := _fault_of(file):
            yield fault
    inputs, answers = _by_test(files, Use.SAMPLE, Use.INPUT), _by_test(files, Use.ANSWER)
    if not inputs:
        yield Refused("no_tests", "No file is an input. Add one, or say which is.")
    for rivals in (*inputs.values(), *answers.values(), _of(files, Use.CHECKER), _of(files, Use.INTERACTOR)):
        if rivals[1:]:
            yield Refused(
                "same_use",
                "{first} and {second} have the same use. Change one of them.",
                first=rivals[0].name,
                second=rivals[1].name,
            )
    yield from (missing_input(answers[test][0].name) for test in answers if test not in inputs)
    if not _of(files, Use.SOLUTION, Use.INTERACTOR):
        for test in (test for test in inputs if test not in answers):
            yield Refused(
                "missing_answer",
                "{file} has no answer. Give its answer the same test name, "
                "or add a correct solution, which will make it.",
                file=inputs[test][0].name,
            )


def _fault_of(file: LooseFile) -> Refused | None:
    if file.use is Use.UNKNOWN:
        return Refused("unknown_use", "Say what {file} is for, since it may change verdicts.", file=file.name)
    if file.use in TEST_USES and not file.test:
        return Refused("unnamed_test", "Name the test that {file} belongs to.", file=file.name)
    if file.use in PROGRAM_USES and not is_source(file.name):
        return Refused("no_source", "{file} is not the source of a program.", file=file.name)
    if file.use in DOCUMENT_USES and Path(file.name).suffix.lower() not in (*STATEMENT_SUFFIXES, ".txt"):
        return Refused(
            "no_statement", "Save {file} as PDF, Markdown, HTML, LaTeX or plain text.", file=file.name
        )
    return None


def assemble(name: str, files: Sequence[LooseFile], protocol: Protocol | None = None) -> Problem:
    """Its programs are compiled, and its first solution makes the answers that are lacking."""
    if fault := next(faults(files), None):
        raise fault
    package = _with_programs(files)
    pictures = _of(files, Use.PICTURE)
    statements, editorials = (
        in_showing_order(
            statement_of(package, file, loose.statement_language(Path(file.name)) or "en", pictures)
            for file in _of(files, use)
        )
        for use in DOCUMENT_USES
    )
    checker, interactor = (
        next((_referee(package, file, protocol) for file in _of(files, use)), None)
        for use in (Use.CHECKER, Use.INTERACTOR)
    )
    solutions = tuple(
        correct_solution(testlib.program(package, package.folder / file.name))
        for file in _of(files, Use.SOLUTION)
    )
    title = next(filter(None, (heading_of(package, each) for each in statements)), name)
    problem = Problem(
        name=name,
        title=title,
        tests=_tests(package, files, solutions),
        timing=Timing(stated=False),
        statements=statements,
        editorials=editorials,
        checker=checker,
        interactor=interactor,
        attachments=tuple(File(Path(file.name).name, file.path) for file in _of(files, Use.ATTACHMENT)),
        solutions=solutions,
        validators=tuple(
            validator
            for file in _of(files, Use.VALIDATOR)
            for validator in testlib.validators(package, package.folder / file.name)
        ),
    )
    return finished_problem(with_titles(_built(problem), package), package)


def blank_package() -> Package:
    return Package(scratch.new_folder())


def _with_programs(files: Sequence[LooseFile]) -> Package:
    """Each with every header beside it, as the readers expect."""
    package = blank_package()
    for program in _of(files, *PROGRAM_USES):
        (path := package.folder / program.name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(program.path, path)
        for header in _of(files, Use.HEADER):
            shutil.copyfile(header.path, path.with_name(Path(header.name).name))
    return package


def _referee(package: Package, file: File, protocol: Protocol | None) -> Checker:
    path = package.folder / file.name
    if protocol:
        return Checker(testlib.program(package, path), protocol)
    if loose.kind_of(package, path) in (loose.ProgramKind.CHECKER, loose.ProgramKind.INTERACTOR):
        return loose.testlib_or_syzoj(package, path)
    raise Refused(
        "unknown_checker", "Nothing in {file} says how it is called. Choose its protocol.", file=file.name
    )


def checker_of(files: Sequence[File], protocol: Protocol | None) -> Checker:
    """From one source, and any headers."""
    sorted_files = [
        LooseFile(file.name, file.path, Use.CHECKER if is_source(file.name) else Use.HEADER) for file in files
    ]
    if len(sources := _of(sorted_files, Use.CHECKER)) != 1:
        raise Refused("no_source", "Give the source of one checker, with any headers that it includes.")
    return _referee(_with_programs(sorted_files), sources[0], protocol)


def _tests(package: Package, files: Sequence[LooseFile], solutions: Sequence[Solution]) -> tuple[Test, ...]:
    given = {file: plain_file(package, file.path) for file in _of(files, *TEST_USES)}
    if changed := [file.name for file, path in given.items() if path != file.path]:
        sentence = _(
            "{count} of the files, such as {file}, were given Linux line ends, a final one, and no byte order mark."
        )
        package.note(sentence.format(count=len(changed), file=changed[0]))
    answers = {file.test: given[file] for file in _of(files, Use.ANSWER)}
    tests = (
        Test(
            file.test,
            given[file],
            answers.get(file.test, package.folder / "no answer"),
            sample=file.use is Use.SAMPLE,
            model_solution=solutions[0].program if solutions and file.test not in answers else None,
        )
        for file in _of(files, Use.SAMPLE, Use.INPUT)
    )
    return pairs.in_running_order(tests)


def plain_file(package: Package, path: Path) -> Path:
    """A test's file as a Linux program expects it, however an editor saved it. What is no text stays as it is."""
    plain = unmarked(original := path.read_bytes())
    plain = plain.replace(b"\r\n" if b"\n" in plain else b"\r", b"\n")
    plain += b"\n" if plain and not plain.endswith(b"\n") else b""
    return path if plain == original or b"\0" in plain else package.derive(plain)


def _built(problem: Problem) -> Problem:
    from mojlib.grading.generate.additions import compile_referees, with_answers

    compile_referees(problem)
    return with_answers(problem)


def statement_of(package: Package, file: File, language: str, pictures: Sequence[File]) -> Statement:
    """With the pictures that it mentions, under the names that it gives them: a browser uploads no folders."""
    name = Path(file.name)
    if fault := _fault_of(LooseFile(file.name, file.path, Use.STATEMENT)):
        raise fault
    if name.suffix.lower() == ".pdf":
        return Statement(File(name.name, file.path), language)
    limits.check_size(file.path, file.name, limits.MAX_TEXT_MIB)
    text = re.sub(r"\r\n?", "\n", decode(file.path.read_bytes()))
    if name.suffix.lower() == ".txt":  # in which no sign is markup
        paragraphs = (
            html.escape(each).replace("\n", "<br>\n") for each in re.split(r"\n\s*\n", text.strip())
        )
        name, text = name.with_suffix(".html"), "".join(f"<p>{each}</p>\n" for each in paragraphs)
    assets = {spelling: picture.path for picture in pictures for spelling in _spellings(text, picture)}
    stored = File(name.name, package.derive(text.encode()))
    return Statement(stored, language, tuple(File(*each) for each in assets.items()))


def statement_among(files: Sequence[File], language: str) -> Statement:
    """The one document among some files. The others are its pictures."""
    uses = guess_uses({file.name: file.path for file in files})
    documents = [file for file in files if uses[file.name].use is Use.STATEMENT or not files[1:]]
    if len(documents) != 1:
        raise Refused("no_statement", "Give one statement, with any pictures that it shows.")
    return statement_of(
        blank_package(), documents[0], language, [each for each in files if each not in documents]
    )


def _spellings(text: str, picture: File) -> Iterator[str]:
    """LaTeX may leave out the ending. A picture that has folders of its own is not taken for another's."""
    name = Path(picture.name)
    ending = rf"{re.escape(name.stem)}(?:{re.escape(name.suffix)}|\}})"
    for folders in re.findall(rf"(?<![\w./-])((?:[\w.-]+/)*){ending}", text.replace("%20", " ")):
        spelling = Path(folders, name.name)
        if all(ours == its for ours, its in zip(name.parts[::-1], spelling.parts[::-1], strict=False)):
            yield str(spelling)


def with_room_for(test: Test, problem: Problem) -> Problem:
    """With an output limit that the test's answer fits under."""
    return replace(problem, limits=finished_problem(replace(problem, tests=(test,)), blank_package()).limits)
