"""A round's files, such as slides, and its editorial. Unlike its documents, they can be added after it has closed."""

from pathlib import PureWindowsPath

from mojlib.contest.engine.arguments import Download, File, Id, Name
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import (
    Round,
    find_problem,
    find_round,
    given_round,
    may_read,
    problems_of,
)
from mojlib.contest.engine.operations import command, view
from mojlib.contest.engine.problems import title_of
from mojlib.contest.engine.round import all_rounds, is_withheld
from mojlib.contest.engine.shared_tests import rounds_reusing
from mojlib.contest.engine.stand_ins import package_or_stand_in
from mojlib.contest.rounds.problems import best_statement
from mojlib.grading.problem import Statement
from mojlib.record import Restricted, Struct, Timestamp
from mojlib.rules.clock import Phase
from mojlib.rules.documents import Shown
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import CHIEFS, JURY, PLAYERS
from mojlib.store.rows import ProblemRow, RoundFileRow

MAX_FILE_MIB = 20
MAX_FILES = 100


class RoundFile(Struct):
    id: int
    name: str
    size_bytes: int
    editorial: bool
    added_at: Timestamp
    shown: Restricted[Shown]
    waits_for: Restricted[list[str]]


class ExplainedProblem(Struct):
    id: int
    letter: str
    colour: str
    title: str
    waits_for: Restricted[list[str]]


class Editorial(Struct):
    problems: list[ExplainedProblem]
    shown: Restricted[Shown]
    missing: Restricted[list[str]]


class SolutionText(Struct):
    html: str | None
    pdf: bool


def _is_due(tx: Tx, round_: Round, shown: str) -> bool:
    return Shown(shown).is_due(started=round_.has_started(tx.now), ended=round_.phase(tx.now) is Phase.ENDED)


@command(CHIEFS)
def add_round_file(
    tx: Tx, file: File, shown: Shown = Shown.END, editorial: bool = False, round: Id | None = None
) -> int:
    """Give a round a file, such as slides or an `editorial`, and return its id. It replaces one of the same name.

    Teams get it from the round's `start`, from its `end`, or `never`. The round may be planned, live or closed.
    """
    round_, name = given_round(tx, round), PureWindowsPath(file.name).name
    if not (name and file.data):
        raise Refused("empty_file", "{name} is empty. Save it, and choose it again.", name=file.name)
    if len(file.data) > MAX_FILE_MIB << 20:
        raise Refused("too_large", "A round's file may take up to {mib} MiB.", mib=MAX_FILE_MIB)
    tx.run("DELETE FROM round_files WHERE round_id = ? AND name = ?", round_.id, name)
    if len(_files_of(tx, round_)) >= MAX_FILES:
        raise Refused("too_large", "A round may have up to {most} files. Put some in a zip.", most=MAX_FILES)
    columns = {"name": name, "digest": tx.files.put(file.data), "editorial": editorial, "shown": shown}
    added: int = tx.insert(
        "round_files", round_id=round_.id, size_bytes=len(file.data), added_at=tx.now, **columns
    )
    tx.log("round_file_added", round=round_.id, **columns)
    return added


@command(CHIEFS)
def show_round_file(tx: Tx, round_file: Id, shown: Shown) -> None:
    """Change from when teams get a file."""
    tx.update("round_files", _find_file(tx, round_file).id, shown=shown)
    tx.log("round_file_shown", file=round_file, shown=shown)


@command(CHIEFS)
def remove_round_file(tx: Tx, round_file: Id) -> None:
    """Take a file away from its round."""
    row = _find_file(tx, round_file)
    tx.run("DELETE FROM round_files WHERE id = ?", row.id)
    tx.log("round_file_removed", round=row.round_id, name=row.name)


def _files_of(tx: Tx, round_: Round) -> list[RoundFileRow]:
    return tx.rows_as(
        RoundFileRow, "SELECT * FROM round_files WHERE round_id = ? ORDER BY editorial DESC, name", round_.id
    )


def _gives_solutions(file: RoundFileRow) -> bool:
    """Whatever has to wait for the end is taken to."""
    return file.editorial or file.shown != Shown.START


def _file_waits_for(tx: Tx, round_: Round, file: RoundFileRow) -> list[str]:
    problems = problems_of(tx, round_) if _gives_solutions(file) else []
    return list(dict.fromkeys(name for problem in problems for name in rounds_reusing(tx, problem)))


def _may_read_file(tx: Tx, round_: Round, file: RoundFileRow) -> bool:
    """In a virtual run, a team has only what the day's teams had."""
    if tx.user.role in JURY:
        return True
    if is_withheld(tx, round_.id) and (file.editorial or file.added_at >= (round_.closed_at or 0)):
        return False
    return _is_due(tx, round_, file.shown) and not _file_waits_for(tx, round_, file)


def _find_file(tx: Tx, file: int) -> RoundFileRow:
    row = tx.row_as(RoundFileRow, "SELECT * FROM round_files WHERE id = ?", file)
    if row and may_read(tx, round_ := all_rounds(tx)[row.round_id]) and _may_read_file(tx, round_, row):
        return row
    raise Refused("unknown_file", "There is no such file that you may read.")


@view(PLAYERS, shared=True)
def round_files(tx: Tx, round: Id | None = None) -> list[RoundFile]:
    """The files of a round that you may read now.

    The jury gets them all, with when each is `shown`, and the rounds that it `waits_for` as they reuse a problem.
    """
    round_, listed = find_round(tx, round), []
    for file in _files_of(tx, round_):
        record = RoundFile(file.pick("id", "name", "size_bytes", "editorial", "added_at"))
        if tx.user.role in JURY:
            record.update(shown=Shown(file.shown), waits_for=_file_waits_for(tx, round_, file))
        if _may_read_file(tx, round_, file):
            listed.append(record)
    return listed


@view(PLAYERS)
def round_file(tx: Tx, round_file: Id) -> Download:
    """A round's file, byte for byte, by the id that `round_files` gives. A browser saves it, and never opens it."""
    row = _find_file(tx, round_file)
    return Download(row.name, tx.files.path(row.digest))


@command(CHIEFS)
def show_editorial(tx: Tx, shown: Shown = Shown.END, round: Id | None = None) -> None:
    """Let teams read the solution texts of a round's packages: from its `start`, from its `end`, or `never`."""
    round_ = given_round(tx, round)
    tx.run("INSERT OR REPLACE INTO editorials VALUES (?, ?)", round_.id, shown)
    tx.log("editorial_shown", round=round_.id, shown=shown)


def _editorial_shown(tx: Tx, round_: Round) -> Shown:
    return Shown(tx.value("SELECT any_value(shown) FROM editorials WHERE round_id = ?", round_.id) or "never")


def _explained(tx: Tx, round_: Round) -> list[ProblemRow]:
    """The problems whose solution texts the user may read now."""
    is_jury = tx.user.role in JURY
    if not is_jury and (is_withheld(tx, round_.id) or not _is_due(tx, round_, _editorial_shown(tx, round_))):
        return []
    return [
        row
        for row in problems_of(tx, round_)
        if package_or_stand_in(tx, row.package_digest).editorials and (is_jury or not rounds_reusing(tx, row))
    ]


@view(PLAYERS, shared=True)
def editorial(tx: Tx, round: Id | None = None) -> Editorial:
    """The `problems` of a round whose solution texts you may read now.

    The jury is also told when they are `shown`, which are `missing`, and the rounds that each `waits_for`.
    """
    rows = _explained(tx, round_ := find_round(tx, round))
    problems = [ExplainedProblem(row.pick("id", "letter", "colour"), title=title_of(tx, row)) for row in rows]
    if tx.user.role not in JURY:
        return Editorial(problems=problems)
    for problem, row in zip(problems, rows, strict=True):
        problem.update(waits_for=rounds_reusing(tx, row))
    missing = [row.letter for row in problems_of(tx, round_) if row not in rows]
    return Editorial(problems=problems, shown=_editorial_shown(tx, round_), missing=missing)


def _texts(tx: Tx, problem: str, round_id: int | None) -> tuple[Statement, ...]:
    row = find_problem(tx, round_ := find_round(tx, round_id), problem)
    if row not in _explained(tx, round_):
        raise _no_editorial(row.letter)
    return tx.contest.package(row.package_digest).editorials


def _no_editorial(problem: str) -> Refused:
    return Refused("no_editorial", "Problem {problem} has no editorial that you may read.", problem=problem)


@view(PLAYERS, shared=True)
def solution_text(tx: Tx, problem: Name, round: Id | None = None) -> SolutionText:
    """A problem's part of the editorial as safe HTML, and whether there is a `pdf` for `solution_pdf`."""
    from mojlib.formats.statements.statement import to_html

    texts = _texts(tx, problem, round)
    tx.files.check_model([text := best_statement(texts, tx.user.locale, pdf=False)])
    pdf = best_statement(texts, tx.user.locale, pdf=True)
    return SolutionText(html=text and to_html(text), pdf=pdf is not None)


@view(PLAYERS)
def solution_pdf(tx: Tx, problem: Name, round: Id | None = None) -> Download:
    """A problem's part of the editorial, where its package has that as a PDF."""
    if not (text := best_statement(_texts(tx, problem, round), tx.user.locale, pdf=True)):
        raise _no_editorial(problem)
    return Download(text.file.name, tx.files.path(text.file.path.name), "application/pdf")
