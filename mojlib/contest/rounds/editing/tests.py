"""A stored problem's tests, and which of them are samples."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from mojlib.contest.engine.arguments import Download, Id, Name, Paths, Word
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.operations import command, view
from mojlib.contest.rounds.editing.versions import edit, graded_here, shown_package, to_edit
from mojlib.contest.rounds.problems import start_of
from mojlib.formats import scratch
from mojlib.formats.packages import assembling
from mojlib.formats.packages.package import Package
from mojlib.grading import editing
from mojlib.grading.problem import Problem, Test
from mojlib.grading.scoring_groups import paying_groups
from mojlib.record import Struct
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS

Typed = Annotated[str, Field(max_length=1 << 20)]
TestName = Annotated[str, Field(min_length=1, max_length=1000)]


class ListedTest(Struct):
    name: str
    sample: bool
    input_bytes: int
    answer_bytes: int
    subtasks: list[str]


class ShownTest(Struct):
    name: str
    input: str
    answer: str


@view(ADMINS, shared=True)
def problem_tests(tx: Tx, problem: Name, round: Id | None = None) -> list[ListedTest]:
    """A problem's tests, with the sizes of their files. A size is 0 if its file is lost."""
    package = shown_package(tx, problem, round)
    groups = {group.name: set(group.test_names()) for group in paying_groups(package)}
    return [
        ListedTest(
            name=test.name,
            sample=test.sample,
            input_bytes=_size(test.input),
            answer_bytes=_size(test.answer),
            subtasks=[name for name, tests in groups.items() if name and test.name in tests],
        )
        for test in package.tests
    ]


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


@view(ADMINS, shared=True)
def problem_test(tx: Tx, problem: Name, test: TestName, round: Id | None = None) -> ShownTest:
    """The start of a test's input and answer."""
    found = editing.find_test(shown_package(tx, problem, round), test)
    tx.files.check_model([found.input, found.answer])
    return ShownTest(name=test, input=start_of(found.input), answer=start_of(found.answer))


@view(ADMINS)
def problem_test_file(
    tx: Tx, problem: Name, test: TestName, part: Literal["in", "ans"] = "in", round: Id | None = None
) -> Download:
    """A test's whole input or answer."""
    found = editing.find_test(shown_package(tx, problem, round), test)
    path = found.input if part == "in" else found.answer
    return Download(f"{Path(test).name}.{part}", tx.files.path(path.name))


@command(ADMINS, slow=True)
def add_test(
    caller: Caller,
    problem: Name,
    input: Typed = "",
    answer: Typed = "",
    input_file: Paths = [],  # noqa: B006 (pydantic copies it)
    answer_file: Paths = [],  # noqa: B006
    name: Word = "",
    sample: bool = False,
    subtask: Word = "",
    round: Id | None = None,
) -> str:
    """Add a test, as text or from files, and return its name. With no answer, a correct solution makes it.

    It joins the `subtask`, by default the last, and no other. Full marks stay the same.
    """
    package, save = to_edit(caller, problem, round)
    name = name or editing.free_name(package, "sample" if sample else "")

    def added(package: Problem, made: Test) -> Problem:
        like = editing.last_secret_test(package, group := editing.find_subtask(package, subtask))
        test = editing.with_files(like, made.input, made.answer, made.model_solution)
        return assembling.with_room_for(test, editing.with_added(package, test, name, sample, group))

    with scratch.removed_afterwards():
        folder = assembling.blank_package()
        if (new_input := _given(folder, input, input_file)) is None:
            raise Refused("no_input", "Type the test's input, or choose its file.")
        like = replace(
            editing.last_secret_test(graded_here(package), editing.find_subtask(package, subtask)), name=name
        )
        made = _made(caller, package, like, new_input, _given(folder, answer, answer_file))
        save(lambda package: added(package, made))
    return name


@command(ADMINS, slow=True)
def replace_test(
    caller: Caller,
    problem: Name,
    test: TestName,
    input: Typed = "",
    answer: Typed = "",
    input_file: Paths = [],  # noqa: B006 (pydantic copies it)
    answer_file: Paths = [],  # noqa: B006
    round: Id | None = None,
) -> None:
    """Give a test a new answer, a new input, or both. With only an input, a correct solution makes the answer."""
    package, save = to_edit(caller, problem, round)
    old = editing.find_test(package, test)

    def replaced(package: Problem, made: Test) -> Problem:
        new = editing.with_files(
            editing.find_test(package, test), made.input, made.answer, made.model_solution
        )
        return assembling.with_room_for(new, editing.with_replaced(package, new))

    with scratch.removed_afterwards():
        folder = assembling.blank_package()
        new_input, new_answer = _given(folder, input, input_file), _given(folder, answer, answer_file)
        if not new_input and not new_answer:
            raise Refused("no_input", "Give a new input, a new answer, or both.")
        made = _made(caller, package, old, new_input or old.input, new_answer)
        save(lambda package: replaced(package, made))


def _given(folder: Package, text: str, paths: list[str]) -> Path | None:
    files = assembling.gather(paths)[1] if paths else []
    if len(files) + bool(text.strip()) > 1:
        raise Refused("several_files", "Give an input or an answer once: as text, or as one file.")
    if files:
        return assembling.plain_file(folder, files[0].path)
    return assembling.plain_file(folder, folder.derive(text.encode())) if text.strip() else None


def _made(caller: Caller, package: Problem, like: Test, input: Path, answer: Path | None) -> Test:
    """Valid, with its answer, and stored."""
    from mojlib.grading.generate.additions import validate_input, with_answers

    correct = (each.program for each in package.solutions if each.is_correct and not package.answer_only)
    model = None if answer else like.model_solution or next(correct, None)
    test = editing.with_files(like, input, answer or scratch.new_folder() / "no answer", model)
    files = caller.contest.files
    files.check_model([model, package.validators, package.interactor, package.language_settings, like.files])
    if input == like.input:
        files.check_model(input)
    else:
        validate_input(package, test)
    [test] = with_answers(replace(package, tests=(test,))).tests
    return replace(test, input=files.path(files.put(test.input)), answer=files.path(files.put(test.answer)))


@command(ADMINS)
def remove_test(tx: Tx, problem: Name, test: TestName, round: Id | None = None) -> None:
    """Remove a test. Full marks stay the same: the tests beside it share its points."""
    edit(tx, problem, round, lambda package: editing.without_test(package, test))


@command(ADMINS)
def set_samples(tx: Tx, problem: Name, samples: list[TestName], round: Id | None = None) -> None:
    """Name all the tests that teams see under the statement."""
    edit(tx, problem, round, lambda package: editing.with_samples(package, samples))
