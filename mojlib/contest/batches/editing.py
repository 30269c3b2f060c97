"""Changing a batch on top of its folder: the set-up, a player's file, or a score."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated

from pydantic import Field, StringConstraints

from mojlib.batch import Plan
from mojlib.batch.edits import Kind
from mojlib.batch.handin import rightful_name
from mojlib.batch.plan import Column
from mojlib.batch.players import PLAYER_ID
from mojlib.contest.batches import running
from mojlib.contest.batches.runs import follow_in_round
from mojlib.contest.batches.stored import (
    find_batch,
    request_and_edits,
    store_folder,
    summarise,
)
from mojlib.contest.batches.work import batch_sheet, labelled
from mojlib.contest.engine.arguments import File, Id, Name, Packages, Reason, Word
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.operations import command
from mojlib.formats.tables.roster import read_roster
from mojlib.formats.tables.sheets import number_text
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS
from mojlib.store.rows import BatchEditRow

DayNumber = Annotated[int, Field(ge=1, le=999)]
Points = Annotated[float, Field(gt=0, le=10**6)]
OF_A_PLAYER = (Kind.SOURCE, Kind.SCORE)


@command(ADMINS, slow=True)
def replace_batch_folder(caller: Caller, batch: Id, folder: Packages) -> None:
    """Give a batch a corrected folder or zip. Its changes stay, and so does its place in the camp."""
    path, digest = store_folder(caller.contest.files, folder)
    with running.reserved(caller, batch) as progress:
        request, edits = request_and_edits(caller, batch)
        request = request.model_copy(update={"path": path, "zip_digest": digest})
        with _changing(caller, progress, request.plan(caller, edits)) as tx:
            tx.update("batches", batch, request=request.model_dump_json())
            tx.log("batch_folder_replaced", batch=batch, path=path)


@command(ADMINS, slow=True)
def add_batch_day(caller: Caller, batch: Id, day: DayNumber, folder: Packages) -> int:
    """Add a day, or give one other players' folders, from a folder or zip of them. Returns the change's id."""
    path, digest = store_folder(caller.contest.files, folder)
    return _make(caller, batch, _edit(Kind.DAY, day=day, path=path, file_digest=digest))


@command(ADMINS, slow=True)
def add_batch_task(
    caller: Caller,
    batch: Id,
    task: Annotated[
        str, StringConstraints(strip_whitespace=True, pattern=r"^\s*\w[\w.+-]*\s*$", max_length=60)
    ],
    folder: Packages,
    day: DayNumber = 1,
) -> int:
    """Add a task under NOI's defaults, from a folder or zip of its tests. Returns the change's id."""
    path, digest = store_folder(caller.contest.files, folder)
    return _make(caller, batch, _edit(Kind.TASK, day=day, task=task, path=path, file_digest=digest))


@command(ADMINS, slow=True)
def add_batch_players(
    caller: Caller, batch: Id, player: Word = "", name: Word = "", roster: File | None = None
) -> int:
    """Add or rename one player by ID, or those of a roster. Returns the change's id."""
    names = {person.login: person.name for person in read_roster(roster.data, PLAYER_ID)} if roster else {}
    if (player or not roster) and not PLAYER_ID.fullmatch(player):
        raise Refused(
            "bad_argument", "Give a roster, or an ID of letters, digits and dashes, such as HL-001."
        )
    return _make(caller, batch, _edit(Kind.PLAYERS, names | ({player: name} if player else {})))


@command(ADMINS, slow=True)
def edit_batch_task(
    caller: Caller,
    batch: Id,
    task: Name,
    time_limit: Annotated[float, Field(gt=0, le=3600)] | None = None,
    memory_limit: Annotated[int, Field(gt=0, le=1 << 20)] | None = None,
    points: Points | None = None,
    comparator: Word = "",
    checker: File | None = None,
    stdio: bool = False,
    answer_only: bool | None = None,
) -> int:
    """Set what is given, as `batch.yaml` would. A `checker` stands in for the comparator. Returns the change's id."""
    given = {"time_limit": time_limit, "memory_limit": memory_limit, "points": points}
    values = {key: f"{value:.10g}" for key, value in given.items() if value}
    values |= {"comparator": comparator} if comparator else {}
    values |= {"stdio": "true"} if stdio else {}
    values |= {} if answer_only is None else {"answer_only": str(answer_only).lower()}
    if not (values or checker):
        raise Refused("bad_argument", "Nothing was changed. Fill in what should be different.")
    column = _column(caller, batch, task)
    return _make(caller, batch, _edit(Kind.SETTINGS, values, **_place(column), **_upload(caller, checker)))


@command(ADMINS, slow=True)
def replace_batch_file(
    caller: Caller, batch: Id, task: Name, file: File, reason: Reason, player: Word = "", name: Word = ""
) -> int:
    """Replace a player's file for a task and grade it; or, with no `player`, one of its inputs or answers.

    `name` says which file, where that of the new one does not. Returns the change's id.
    """
    _require(reason)
    column, name = _column(caller, batch, task), name or file.name
    kind, name = (Kind.SOURCE, rightful_name(column.task, name)) if player else (Kind.TEST, name)
    edit = _edit(
        kind, {"name": name}, player=player, reason=reason, **_place(column), **_upload(caller, file)
    )
    return _make(caller, batch, edit)


@command(ADMINS, slow=True)
def set_batch_score(
    caller: Caller,
    batch: Id,
    player: Name,
    task: Name,
    reason: Reason,
    score: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None,
    if_fixed: bool = False,
) -> int:
    """Set a player's `score` on a task, or with `if_fixed` accept that one. Returns the change's id.

    It holds for as long as the work is the same. A round that was made of the day is amended.
    """
    _require(reason)
    with caller.reading() as tx:
        work = labelled(batch_sheet(tx, batch, player).tasks, task)
    if if_fixed and score is None and work.if_fixed is None:
        raise Refused("no_fixed_score", "This work has no “if fixed” score. Set one yourself.")
    if if_fixed == (score is not None) or (score or 0) > work.points:
        raise Refused("bad_score", "Give a score from 0 to {points}.", points=number_text(work.points))
    values = {"work": work.digest} | (
        {} if if_fixed else {"score": str(score), "points": str(work.points or 1)}
    )
    return _make(
        caller, batch, _edit(Kind.SCORE, values, day=work.day, task=work.task, player=player, reason=reason)
    )


@command(ADMINS, slow=True)
def undo_batch_edit(caller: Caller, batch: Id, edit: Id, reason: Reason = "") -> None:
    """Take back one of a batch's `edits`. That of a player's file or score needs a reason."""
    with running.reserved(caller, batch) as progress:
        request, edits = request_and_edits(caller, batch)
        if (undone := next((each for each in edits if each.id == edit), None)) is None:
            raise Refused("unknown_edit", "There is no such change, or it has been undone.")
        if undone.kind in OF_A_PLAYER:
            _require(reason)
        plan = request.plan(caller, [each for each in edits if each is not undone])
        with _changing(caller, progress, plan, undone, reason) as tx:
            tx.update("batch_edits", edit, undone=True)
            tx.log("batch_edit_undone", batch=batch, edit=edit, reason=reason)


def _require(reason: str) -> None:
    if not reason:
        raise Refused("reason_needed", "Give a reason, for the record.")


def _edit(kind: Kind, values: Mapping[str, str] | None = None, **fields: object) -> BatchEditRow:
    blank = dict.fromkeys(("task", "player", "path", "file_digest", "reason"), "")
    return BatchEditRow({**blank, "day": 1, **fields}, kind=kind, details=json.dumps(values or {}))


def _place(column: Column) -> dict[str, object]:
    return {"day": column.day, "task": column.task.name}


def _upload(caller: Caller, file: File | None) -> dict[str, object]:
    return {"path": file.name, "file_digest": caller.contest.files.put(file.data)} if file else {}


def _column(caller: Caller, batch: int, label: str) -> Column:
    request, edits = request_and_edits(caller, batch)
    return labelled(request.plan(caller, edits).columns, label)


def _make(caller: Caller, batch: int, edit: BatchEditRow) -> int:
    """It is stored only if it fits the folder."""
    with running.reserved(caller, batch) as progress:
        request, edits = request_and_edits(caller, batch)
        plan = request.plan(caller, [*edits, edit])
        if refusal := plan.refused_edits.get(len(edits)):
            raise refusal
        with _changing(caller, progress, plan, edit, edit.reason) as tx:
            id: int = tx.insert("batch_edits", batch_id=batch, author=tx.user.login, made_at=tx.now, **edit)
            tx.log("batch_edited", batch=batch, edit=id)
    return id


@contextmanager
def _changing(
    caller: Caller, progress: running.Progress, plan: Plan, edit: BatchEditRow | None = None, reason: str = ""
) -> Iterator[Tx]:
    """One player's work is graded again at once. After any other change, grading may take long, so it waits,
    and the results under the earlier set-up are no longer shown.
    """
    batch, summary_digest = progress.batch, caller.contest.files.put(summarise(plan))
    work = (edit.player, edit.day, edit.task) if edit and edit.kind in OF_A_PLAYER else None
    with caller.writing() as tx:
        yield tx
        if work is None or find_batch(tx, batch).graded_at is None:
            results = {"graded_at": None, "failure": "", "downloads": "{}", "work_digest": ""}
            tx.update("batches", batch, title=plan.title, summary_digest=summary_digest, **results)
            return
    follow_in_round(caller, batch, running.grade_stored(caller, progress), work, reason)
