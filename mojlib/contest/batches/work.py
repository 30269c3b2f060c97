"""Each player's sources and tests as they were graded. They are kept in one zip, and read a player at a time."""

import tempfile
import zipfile
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path, PurePath
from typing import TypeVar
from urllib.parse import quote

from pydantic_core import to_json

from mojlib.batch import Results
from mojlib.batch.handin import Handin
from mojlib.batch.outcome import Mark, tests_with_points
from mojlib.batch.plan import Column
from mojlib.contest.batches.same_exam import Signature
from mojlib.contest.batches.stored import BatchMark, brief, find_batch
from mojlib.contest.engine.arguments import Download, Id, Name, Word
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.operations import view
from mojlib.formats.exams.exam import listing
from mojlib.grading.cache import digest_of
from mojlib.grading.job import Result
from mojlib.i18n import LOCALES
from mojlib.record import Struct, loads
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS
from mojlib.store.files import Files
from mojlib.store.rows import BatchRow
from mojlib.text import decode_source

SHOWN_BYTES = 128 << 10


class BatchTest(Struct):
    name: str
    verdict: str
    points: float
    cpu_seconds: float
    memory_mib: float
    message: str


class BatchSource(Struct):
    name: str
    language: str
    text: str  # its start, if it is long; empty for an answer-only task's outputs


class BatchFailure(Struct):
    """Excerpts of the first failing test."""

    input: str
    answer: str
    output: str


class BatchWork(BatchMark):
    label: str
    day: int
    task: str
    points: float
    digest: str
    compiler_output: str
    tests: list[BatchTest]
    failure: BatchFailure | None
    sources: list[BatchSource]


class BatchSheet(Struct):
    title: str
    id: str
    name: str
    rank: int
    total: float
    tasks: list[BatchWork]


Task = TypeVar("Task", Column, BatchWork)


def store_work(files: Files, results: Results) -> str:
    plan = results.plan
    sources: dict[int, set[str]] = {day.number: set() for day in plan.days}
    with tempfile.NamedTemporaryFile() as packed:
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for row in results.standings:
                player, tasks = row.player, []
                for column, mark in zip(plan.columns, row.marks, strict=True):
                    handin = plan.handin(player, column)
                    tasks.append(_work(column, mark, handin, results.result(mark)))
                    for place, part in enumerate(_parts(handin)):
                        archive.writestr(_member(player.id, column.label, str(place)), part.source or b"")
                    if handin.source:
                        sources[column.day].add(sha256(handin.source).hexdigest())
                sheet = BatchSheet(
                    title=plan.title,
                    id=player.id,
                    name=player.name,
                    rank=row.rank,
                    total=float(row.total),
                    tasks=tasks,
                )
                archive.writestr(_member(player.id), to_json(sheet))
            for day in plan.days:
                inputs = {(task.name, test.input) for task in day.tasks for test in task.problem.tests}
                signature = Signature(
                    players=[player.id for player in plan.players if plan.took_part(player, day.number)],
                    sources=sorted(sources[day.number]),
                    inputs=sorted(f"{task}/{digest_of(path)}" for task, path in inputs),
                )
                archive.writestr(f"days/{day.number}", to_json(signature))
        packed.flush()
        return files.put(Path(packed.name))


def _member(*names: str) -> str:
    return "/".join(("players", *(quote(name, safe="") for name in names)))


def _parts(handin: Handin) -> list[Handin]:
    return [] if handin.source is None else [handin, *handin.others]


def _work(column: Column, mark: Mark, handin: Handin, result: Result | None) -> BatchWork:
    problem, result = column.task.problem, result and result.translated()
    tests = [
        BatchTest(
            name=test.name,
            verdict=test.verdict,
            points=float(points),
            cpu_seconds=test.cpu_seconds,
            memory_mib=test.memory_mib,
            message=test.message,
        )
        for test, points in (tests_with_points(problem, result) if result else [])
    ]
    failed = result.difference if result else None
    texts = [
        (part, (part.source or b"")[:SHOWN_BYTES] if handin.language else b"") for part in _parts(handin)
    ]
    return BatchWork(
        brief(mark),
        label=column.label,
        day=column.day,
        task=column.task.name,
        points=float(problem.points),
        digest=mark.work,
        compiler_output=result.compiler_output if result else "",
        tests=tests,
        failure=failed
        and BatchFailure(
            {key: getattr(failed, key).decode(errors="replace") for key in ("input", "answer", "output")}
        ),
        sources=[
            BatchSource(name=part.name, language=handin.language, text=decode_source(text, LOCALES["zh_CN"]))
            for part, text in texts
        ],
    )


def _read(files: Files, row: BatchRow, member: str) -> bytes | None:
    if not row.work_digest:
        raise Refused("not_graded", "Grade the batch to see each player's work.")
    with zipfile.ZipFile(files.path(row.work_digest)) as archive:
        return archive.read(member) if member in archive.namelist() else None


def signature_of(files: Files, row: BatchRow, day: int) -> Signature | None:
    stored = _read(files, row, f"days/{day}") if row.work_digest else None
    return Signature(loads(stored)) if stored else None


def labelled(tasks: Sequence[Task], label: str) -> Task:
    if (task := next((each for each in tasks if each.label == label), None)) is None:
        known = listing(each.label for each in tasks)
        raise Refused(
            "unknown_choice", "There is no {name} here. Choose from: {known}.", name=label, known=known
        )
    return task


@view(ADMINS)
def batch_sheet(tx: Tx, batch: Id, player: Name) -> BatchSheet:
    """One player's work on each of the `tasks`: the score and why, the `tests`, and the `sources`."""
    if (stored := _read(tx.files, find_batch(tx, batch), _member(player))) is None:
        raise Refused("unknown_player", "There is no player {id}.", id=player)
    return BatchSheet(loads(stored))


@view(ADMINS)
def batch_source(tx: Tx, batch: Id, player: Name, task: Word, part: Id = 0) -> Download:
    """A player's source as it was graded, or the zip of their outputs. `part` is its place among the `sources`."""
    work = labelled(batch_sheet(tx, batch, player).tasks, task)
    if (source := _read(tx.files, find_batch(tx, batch), _member(player, task, str(part)))) is None:
        raise Refused("unknown_file", "{id} handed in no such file for {task}.", id=player, task=task)
    return Download(PurePath(work.sources[part].name).name, source)
