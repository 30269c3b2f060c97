"""The admin's operations on batches."""

import contextvars
import json
import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from pydantic import Field

from mojlib.contest.batches import running
from mojlib.contest.batches.running import TOPIC
from mojlib.contest.batches.stored import BatchMark, BatchSummary, Request, find_batch, summarise, summary_of
from mojlib.contest.engine.arguments import Download, File, Id, Name, Packages
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.operations import command, view
from mojlib.formats.packages.package import is_archive
from mojlib.record import Struct, Timestamp
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS
from mojlib.store.rows import BatchRow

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


class Batch(BatchSummary, ListedBatch):
    slips: list[BatchSlip]
    downloads: list[str]
    rounds: list[BatchRound]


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
    if len(folder) != 1:
        raise Refused("bad_argument", "Give one folder or one zip.")
    files, path = caller.contest.files, Path(folder[0]).expanduser().absolute()
    request = Request(
        path=str(path),
        zip_digest=files.put(path) if is_archive(path) else "",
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
    plan = request.plan(files)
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
    progress = running.begin(caller, batch)
    if wait or caller.contest.graders is None:  # with no daemon, nothing would outlive this call
        running.run(caller, progress, regrade=regrade)
        return

    def in_background() -> None:
        with suppress(Refused):  # it is stored as the batch's failure
            running.run(caller, progress, regrade=regrade)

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
    if running.progress_of(tx.contest, find_batch(tx, batch).id):
        raise Refused("batch_running", "Batch {batch} is being graded. Wait, or stop it.", batch=batch)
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
    """A batch's tasks and `findings`, its ranking as `rows` once it is graded, and the rounds made of it."""
    row = find_batch(tx, batch)
    rounds = tx.rows(
        "SELECT day, id, name FROM batch_rounds JOIN rounds ON id = round_id WHERE batch_id = ? ORDER BY day",
        batch,
    )
    downloads = list(json.loads(row.downloads))
    summary = summary_of(tx.files, row)
    slips = [
        BatchSlip(mark, key=f"{player.id}/{task.label}", id=player.id, task=task.label)
        for player in summary.rows
        for task, mark in zip(summary.tasks, player.marks, strict=True)
        if mark.explanation
    ]
    return Batch(summary | _heading(tx, row), slips=slips, downloads=downloads, rounds=rounds)


@view(ADMINS)
def batch_file(tx: Tx, batch: Id, name: Name) -> Download:
    """One of a graded batch's `downloads`: results.csv, results.xlsx, report.html, sheets.zip or result.zip."""
    digests = json.loads(find_batch(tx, batch).downloads)
    if name not in digests:
        raise Refused(
            "unknown_file", "Batch {batch} has no file {name}. Is it graded?", batch=batch, name=name
        )
    return Download(name, tx.files.path(digests[name]))
