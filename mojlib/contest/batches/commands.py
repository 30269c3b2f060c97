"""The admin's operations on batches."""

import contextvars
import json
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

from pydantic import Field

from mojlib.batch.overrides import COMPARATORS
from mojlib.contest.batches import running
from mojlib.contest.batches.running import TOPIC
from mojlib.contest.batches.stored import (
    BatchMark,
    BatchSummary,
    Request,
    day_scores,
    find_batch,
    store_folder,
    summarise,
    summary_of,
)
from mojlib.contest.engine.amendments import is_counted
from mojlib.contest.engine.arguments import Download, File, Id, Name, Packages
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.lookups import find_round
from mojlib.contest.engine.operations import command, view
from mojlib.record import Record, Struct, Timestamp
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS
from mojlib.store.rows import BatchEditRow, BatchRow

Names = Annotated[str, Field(max_length=20_000)]


class BatchProgress(Struct):
    done: int
    total: int


class ListedBatch(Struct):
    id: int
    title: str
    added_at: Timestamp
    graded_at: Timestamp | None
    failure: str
    source: str
    progress: BatchProgress | None


class BatchSlip(BatchMark):
    key: str
    id: str
    task: str


class BatchRound(Struct):
    day: int
    id: int
    name: str
    counted: bool
    outdated: bool  # the batch no longer has the round's scores


class BatchEdit(Struct):
    id: int
    kind: str
    day: int
    task: str
    player: str
    details: dict[str, str]
    file: str
    reason: str
    author: str
    made_at: Timestamp
    undone: bool


class Batch(BatchSummary, ListedBatch):
    slips: list[BatchSlip]
    downloads: list[str]
    rounds: list[BatchRound]
    edits: list[BatchEdit]
    comparators: list[str]


@command(ADMINS, slow=True)
def add_batch(
    caller: Caller,
    folder: Packages,
    roster: File | None = None,
    day: Id | None = None,
    players: Names = "",
    tasks: Names = "",
    time_limit: Annotated[float, Field(gt=0, le=3600)] | None = None,
    memory_limit: Annotated[int, Field(gt=0, le=1 << 20)] | None = None,
    stdio: bool = False,
    allow_pragmas: bool = False,
) -> int:
    """Check an Arbiter, LemonLime or bare folder, or a zip of one, and return the batch's id.

    Nothing is graded yet. `players` and `tasks` choose some, between commas. The rest is as in `mojlib batch`.
    """
    files = caller.contest.files
    path, zip_digest = store_folder(files, folder)
    request = Request(
        path=path,
        zip_digest=zip_digest,
        roster_name=roster.name if roster else "",
        roster_digest=files.put(roster.data) if roster else "",
        options={
            "day": day,
            "players": [players] if players.strip() else [],
            "tasks": [tasks] if tasks.strip() else [],
            "time_limit": time_limit,
            "memory_limit": memory_limit,
            "stdio": stdio,
            "allow_pragmas": allow_pragmas,
        },
    )
    return _add(caller, request)


@command(ADMINS, slow=True)
def add_exam(caller: Caller, title: Name) -> int:
    """Make an empty batch, and return its id. Give it days, tasks and players with `add_batch_day` and the like."""
    return _add(caller, Request(title=title, options={}))


def _add(caller: Caller, request: Request) -> int:
    files = caller.contest.files
    plan = request.plan(caller)
    summary_digest = files.put(summarise(plan))
    with caller.writing() as tx:
        batch: int = tx.insert(
            "batches",
            request=request.model_dump_json(),
            title=plan.title,
            added_at=tx.now,
            summary_digest=summary_digest,
        )
        tx.log("batch_added", batch=batch, path=request.path)
    return batch


@command(ADMINS, slow=True)
def grade_batch(caller: Caller, batch: Id, regrade: bool = False, wait: bool = True) -> None:
    """Grade what has changed in a batch's folder, or with `regrade` all of it.

    With `wait` off it returns at once, and `batch` shows the progress. While a round runs, it takes at most
    half of the graders' places.
    """
    progress = (reservation := ExitStack()).enter_context(running.reserved(caller, batch))

    def in_background() -> None:
        with reservation, suppress(Refused):  # it is stored as the batch's failure
            running.grade_stored(caller, progress, regrade=regrade)

    if wait or caller.contest.graders is None:  # with no daemon, nothing would outlive this call
        with reservation:
            running.grade_stored(caller, progress, regrade=regrade)
    else:
        threading.Thread(target=contextvars.copy_context().run, args=[in_background], daemon=True).start()


@command(ADMINS)
def stop_batch(tx: Tx, batch: Id) -> None:
    """Stop grading a batch. What has been graded is kept, so `grade_batch` resumes."""
    if progress := running.progress_of(tx.contest, find_batch(tx, batch).id):
        progress.stopping = True
        tx.touch(TOPIC)


@command(ADMINS)
def remove_batch(tx: Tx, batch: Id) -> None:
    """Take a batch off the list. Its folder, and any round made of it, stay as they are."""
    if progress := running.progress_of(tx.contest, find_batch(tx, batch).id):
        raise progress.refusal()
    tx.run("DELETE FROM batches WHERE id = ?", batch)
    tx.log("batch_removed", batch=batch)


def _heading(tx: Tx, row: BatchRow) -> ListedBatch:
    request = Request.model_validate_json(row.request)
    progress = running.progress_of(tx.contest, row.id)
    return ListedBatch(
        row.pick("id", "title", "added_at", "graded_at", "failure"),
        source=Path(request.path).name if request.zip_digest else request.path,
        progress=progress and BatchProgress(done=progress.done, total=progress.total),
    )


@view(ADMINS, follows=[TOPIC], shared=True)
def batches(tx: Tx) -> list[ListedBatch]:
    """Every batch, the newest first, with its `progress` while it is being graded."""
    return [_heading(tx, row) for row in tx.rows_as(BatchRow, "SELECT * FROM batches ORDER BY id DESC")]


@view(ADMINS, follows=[TOPIC], shared=True)
def batch(tx: Tx, batch: Id) -> Batch:
    """A batch's tasks and `findings`, its ranking as `rows` once it is graded, its `edits`, and its `rounds`."""
    row = find_batch(tx, batch)
    rounds = [
        _round(tx, row, each)
        for each in tx.rows("SELECT * FROM batch_rounds WHERE batch_id = ? ORDER BY day", batch)
    ]
    downloads = list(json.loads(row.downloads))
    summary = summary_of(tx.files, row.summary_digest)
    slips = [
        BatchSlip(mark, key=f"{player.id}/{task.label}", id=player.id, task=task.label)
        for player in summary.rows
        for task, mark in zip(summary.tasks, player.marks, strict=True)
        if mark.explanation
    ]
    return Batch(
        summary | _heading(tx, row),
        slips=slips,
        downloads=downloads,
        rounds=rounds,
        edits=batch_edits(tx, batch),
        comparators=COMPARATORS,
    )


def _round(tx: Tx, row: BatchRow, made: Record) -> BatchRound:
    round_, then, now = find_round(tx, made.round_id), made.summary_digest, row.summary_digest
    outdated = then != now and day_scores(tx.files, then, made.day) != day_scores(tx.files, now, made.day)
    return BatchRound(
        day=made.day, id=round_.id, name=round_.name, counted=is_counted(tx, round_), outdated=outdated
    )


@view(ADMINS, shared=True)
def batch_edits(tx: Tx, batch: Id) -> list[BatchEdit]:
    """What was changed on top of a batch's folder, the newest first: by whom, why, and whether it is `undone`."""
    query = "SELECT * FROM batch_edits WHERE batch_id = ? ORDER BY id DESC"
    return [
        BatchEdit(
            row.pick("id", "kind", "day", "task", "player", "reason", "author", "made_at", "undone"),
            details=json.loads(row.details),
            file=Path(row.path).name if row.file_digest else row.path,
        )
        for row in tx.rows_as(BatchEditRow, query, find_batch(tx, batch).id)
    ]


@view(ADMINS)
def batch_file(tx: Tx, batch: Id, name: Name) -> Download:
    """One of a graded batch's `downloads`: results.csv, results.xlsx, report.html, sheets.zip or result.zip."""
    digests = json.loads(find_batch(tx, batch).downloads)
    if name not in digests:
        raise Refused(
            "unknown_file", "Batch {batch} has no file {name}. Is it graded?", batch=batch, name=name
        )
    return Download(name, tx.files.path(digests[name]))
