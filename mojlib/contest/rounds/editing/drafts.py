"""A problem from loose files. They wait in a draft, where an admin sees and corrects what each was taken for."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from mojlib.contest.engine.arguments import CpuSeconds, Id, MemoryMib, Paths, Word
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.lookups import editable_round
from mojlib.contest.engine.operations import command, view
from mojlib.contest.rounds.problems import append_problems, with_measured_limit
from mojlib.contest.rounds.testlib import keep_testlib_among, with_contest_testlib
from mojlib.formats import scratch
from mojlib.formats.packages import assembling
from mojlib.formats.packages.assembling import TEST_USES, LooseFile
from mojlib.formats.packages.package import natural_key
from mojlib.formats.packages.sorting import Use, guess_uses
from mojlib.grading.problem import Protocol
from mojlib.i18n import _
from mojlib.record import Record, Struct
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS
from mojlib.text import decode

BEGINNING_BYTES, BEGINNING_CHARACTERS = 400, 60
MAX_FAULTS = 8


class FileUse(BaseModel):
    name: str
    use: Use
    test: Word = ""


FileUses = Annotated[list[FileUse], Field(max_length=assembling.MAX_FILES)]


class DraftFile(Struct):
    name: str
    size_bytes: int
    beginning: str
    use: Use
    test: str


class DraftSummary(Struct):
    id: int
    name: str


class ProblemDraft(DraftSummary):
    files: list[DraftFile]
    tests: int
    samples: int
    faults: list[str]


def _find(tx: Tx, draft: int) -> Record:
    if (row := tx.row("SELECT * FROM problem_drafts WHERE id = ?", draft)) is None:
        raise Refused("unknown_draft", "Those files have been made into a problem, or discarded.")
    return row


def _rows(tx: Tx, draft: int) -> dict[str, Record]:
    return {
        row.name: row for row in tx.rows("SELECT * FROM draft_files WHERE draft_id = ?", _find(tx, draft).id)
    }


def _corrected(rows: dict[str, Record], uses: list[FileUse]) -> dict[str, Record]:
    if unknown := [each.name for each in uses if each.name not in rows]:
        raise Refused("unknown_file", "{file} is not among those files.", file=unknown[0][:200])
    return rows | {
        each.name: Record(rows[each.name], use=each.use, test=each.test or rows[each.name].test)
        for each in uses
    }


def _loose(tx: Tx, rows: dict[str, Record]) -> list[LooseFile]:
    """In the order in which they are shown: by use, but each input with its answer."""

    def rank(file: LooseFile) -> tuple[object, ...]:
        if file.use in TEST_USES:
            return len(Use), file.test not in samples, natural_key(file.test), file.use is Use.ANSWER
        return list(Use).index(file.use), natural_key(file.name)

    samples = {row.test for row in rows.values() if row.use == Use.SAMPLE}
    files = (LooseFile(row.name, tx.files.root / row.digest, Use(row.use), row.test) for row in rows.values())
    return sorted(files, key=rank)


def _described(caller: Caller, name: str, path: Path) -> Record:
    with path.open("rb") as file:
        text = decode(file.read(BEGINNING_BYTES))
    words = " ⏎ ".join(" ".join(line.split()) for line in text.strip().splitlines())[:BEGINNING_CHARACTERS]
    return Record(
        name=name,
        digest=caller.contest.files.put(path),
        size_bytes=path.stat().st_size,
        beginning=words if words.isprintable() and not text.startswith("%PDF") else "",
    )


@command(ADMINS, slow=True)
def add_loose_files(caller: Caller, files: Paths, draft: Id | None = None) -> int:
    """Start a problem from any files, folders or zips, or add them to a `draft`. It returns the draft's id.

    A file replaces one of the same name. `problem_draft` shows what each was taken for.
    """
    with scratch.removed_afterwards():
        name, found = assembling.gather(files)
        added = {file.name: _described(caller, file.name, file.path) for file in found}
        keep_testlib_among(caller, found)
    with caller.writing() as tx:
        draft = tx.insert("problem_drafts", name=name[:200]) if draft is None else draft
        assert draft is not None
        rows = _rows(tx, draft) | added
        if len(rows) > assembling.MAX_FILES:
            raise assembling.too_many_files()
        tx.run("DELETE FROM draft_files WHERE draft_id = ?", draft)
        for name, guess in guess_uses(
            {name: tx.files.path(row.digest) for name, row in rows.items()}
        ).items():
            tx.insert("draft_files", **Record(rows[name], draft_id=draft, use=guess.use, test=guess.test))
        tx.log("loose_files_added", draft=draft, count=len(added))
    return draft


@view(ADMINS, shared=True)
def problem_drafts(tx: Tx) -> list[DraftSummary]:
    """The sets of loose files that are yet to become problems."""
    return tx.rows_as(DraftSummary, "SELECT id, name FROM problem_drafts ORDER BY id")


@view(ADMINS, shared=True)
def problem_draft(tx: Tx, draft: Id) -> ProblemDraft:
    """What each of a draft's files is taken for, and the first `faults` that keep it from being a problem.

    An input and its answer have the same `test`.
    """
    files = _loose(tx, rows := _rows(tx, draft))
    return ProblemDraft(
        _find(tx, draft),
        files=[
            DraftFile(rows[file.name].pick("name", "size_bytes", "beginning", "use", "test"))
            for file in files
        ],
        tests=sum(file.use in (Use.SAMPLE, Use.INPUT) for file in files),
        samples=sum(file.use is Use.SAMPLE for file in files),
        faults=[fault.sentence(_) for fault in list(assembling.faults(files))[:MAX_FAULTS]],
    )


@command(ADMINS, slow=True)
def make_problem(
    caller: Caller,
    draft: Id,
    title: Word = "",
    cpu_seconds: CpuSeconds | None = None,
    memory_mib: MemoryMib | None = None,
    protocol: Protocol | None = None,
    uses: FileUses = [],  # noqa: B006 (pydantic copies it)
    round: Id | None = None,
) -> str:
    """Make a draft a problem of a round, and return its letter.

    `uses` correct what files were taken for, each as `{"name": "x.txt", "use": "answer", "test": "3"}`.
    The title is otherwise the statement's heading. `protocol` is for a checker that is not written with testlib.
    """
    from mojlib.formats.statements.check import check_statements

    with caller.reading() as tx:
        round_, name = editable_round(tx, round), _find(tx, draft).name
        rows = _rows(tx, draft)
        files = _loose(tx, _corrected(rows, uses))
    caller.contest.files.check_model(files)
    with scratch.removed_afterwards(), with_contest_testlib(caller):
        problem = assembling.assemble(name, files, protocol).with_limits(cpu_seconds, memory_mib)
        if title:
            problem = replace(problem, title=title, titles=())
        if not problem.title:
            raise Refused("no_title", "Give the problem a title.")
        problem = replace(problem, name=name or "-".join(problem.title.casefold().split()))
        check_statements([problem])
        digest = caller.contest.files.put_model(with_measured_limit(caller, problem, round_.own_rules))
    with caller.writing() as tx:
        if _rows(tx, draft) != rows:
            raise Refused("draft_changed", "Someone has just changed those files. Look them over again.")
        discard_draft(tx, draft)
        [letter] = append_problems(tx, editable_round(tx, round_.id), [digest])
    return letter


@command(ADMINS)
def discard_draft(tx: Tx, draft: Id) -> None:
    """Forget a draft and its files."""
    tx.run("DELETE FROM problem_drafts WHERE id = ?", _find(tx, draft).id)
    tx.run("DELETE FROM draft_files WHERE draft_id = ?", draft)
    tx.log("draft_closed", draft=draft)
