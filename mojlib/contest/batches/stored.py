"""What a contest keeps of a batch: how to read its folder again, a summary, and the files to download."""

import io
import json
import shutil
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

from mojlib.batch import Plan, Results, check_folder
from mojlib.batch.edits import Edit, Kind
from mojlib.batch.outcome import Mark
from mojlib.batch.outputs import Outputs
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.rounds.testlib import with_contest_testlib
from mojlib.formats import scratch
from mojlib.formats.exams.exam import Notice
from mojlib.formats.packages import archive
from mojlib.formats.packages.package import is_archive
from mojlib.paths import expand_home
from mojlib.record import Struct, loads
from mojlib.rules.refusal import Refused
from mojlib.store.files import Files
from mojlib.store.rows import BatchEditRow, BatchRow

TABLES = ("results.csv", "results.xlsx", "report.html")


class BatchTask(Struct):
    label: str
    points: float
    terms: dict[str, str]


class BatchMark(Struct):
    score: float
    verdict: str | None
    if_fixed: float | None
    explanation: str


class BatchPlayer(Struct):
    rank: int
    id: str
    name: str
    province: str
    marks: list[BatchMark]
    day_totals: list[float]
    total: float


class SameSource(Struct):
    task: str
    ids: list[str]


class BatchSummary(Struct):
    title: str
    days: list[int]
    players: int
    tasks: list[BatchTask]
    findings: list[Notice]
    partial: bool
    incomplete: bool
    identical: list[SameSource]
    rows: list[BatchPlayer]
    corrected: list[str]  # each `id/task` whose score is the teacher's


class Request(BaseModel):
    # On the daemon's machine. Of a zip, only the name matters. An exam that was made on the screen has none.
    path: str = ""
    zip_digest: str = ""
    roster_name: str = ""
    roster_digest: str = ""
    title: str = ""  # stands in for the folder's
    options: dict[str, Any]

    def plan(self, caller: Caller, edits: Sequence[BatchEditRow] = ()) -> Plan:
        files = caller.contest.files
        folder = _folder(files, self.path, self.zip_digest) if self.path else _empty_exam()
        roster = _named(files.path(self.roster_digest), self.roster_name) if self.roster_digest else None
        with with_contest_testlib(caller):
            plan = check_folder(
                folder, roster=roster, edits=[_edit(files, each) for each in edits], **self.options
            )
        # With no folder of the user's, there is no place to tell them to put players in.
        findings = tuple(each for each in plan.findings if self.path or each.code != "no_players")
        return replace(plan, title=self.title or plan.title, findings=findings)


def store_folder(files: Files, given: Sequence[str]) -> tuple[str, str]:
    """Its path, and its digest if it is a zip. A folder is read where it lies, each time."""
    if len(given) != 1:
        raise Refused("bad_argument", "Give one folder or one zip.")
    path = expand_home(given[0]).absolute()
    return str(path), files.put(path) if is_archive(path) else ""


def _folder(files: Files, path: str, zip_digest: str) -> Path:
    return _unpacked(files.path(zip_digest), Path(path).name) if zip_digest else Path(path)


def _edit(files: Files, row: BatchEditRow) -> Edit:
    file = None
    if row.kind in (Kind.DAY, Kind.TASK):
        file = _folder(files, row.path, row.file_digest)
    elif row.file_digest:
        file = _copied(files.path(row.file_digest), row.path)
    return Edit(Kind(row.kind), row.day, row.task, row.player, file, json.loads(row.details), row.reason)


@cache
def _empty_exam() -> Path:
    folder = scratch.new_folder()
    (folder / "players").mkdir()
    return folder


def _new_path(name: str) -> Path:
    return scratch.new_folder() / (Path(name.replace("\0", "")).name.lstrip(".")[-60:] or "file")


@lru_cache(maxsize=32)
def _named(stored: Path, name: str) -> Path:
    """A stored file under its own name again, for titles and messages."""
    link = _new_path(name)
    link.symlink_to(stored)
    return link


@cache
def _copied(stored: Path, name: str) -> Path:
    """The same for readers that follow no link."""
    return Path(shutil.copyfile(stored, _new_path(name)))


@lru_cache(maxsize=32)
def _unpacked(stored: Path, name: str) -> Path:
    return archive.unpack(_named(stored, name))


def find_batch(tx: Tx, batch: int) -> BatchRow:
    if (row := tx.row_as(BatchRow, "SELECT * FROM batches WHERE id = ?", batch)) is None:
        raise Refused("unknown_batch", "There is no batch {batch}.", batch=batch)
    return row


def request_and_edits(caller: Caller, batch: int) -> tuple[Request, list[BatchEditRow]]:
    """What its plan is made from. The edits are those in force, the oldest first."""
    query = "SELECT * FROM batch_edits WHERE batch_id = ? AND NOT undone ORDER BY id"
    with caller.reading() as tx:
        request = Request.model_validate_json(find_batch(tx, batch).request)
        return request, tx.rows_as(BatchEditRow, query, batch)


def summary_of(files: Files, digest: str) -> BatchSummary:
    """One from before scores could be corrected has no list of those."""
    return BatchSummary({"corrected": []} | loads(files.read(digest)))


def day_scores(files: Files, digest: str, day: int) -> dict[tuple[str, str], float]:
    """A summary's scores above zero, by player and task."""
    summary = summary_of(files, digest)
    # A task's day is its first term, whatever the language of the headings.
    on_the_day = [next(iter(task.terms.values())) == str(day) for task in summary.tasks]
    return {
        (row.id, task.label): mark.score
        for row in summary.rows
        for task, mark, counts in zip(summary.tasks, row.marks, on_the_day, strict=True)
        if counts and mark.score
    }


def brief(mark: Mark) -> BatchMark:
    return BatchMark(
        score=float(mark.score),
        verdict=mark.verdict,
        if_fixed=None if mark.fixed_score is None else float(mark.fixed_score),
        explanation=mark.explanation,
    )


def summarise(plan: Plan, results: Results | None = None) -> bytes:
    summary = BatchSummary(
        title=plan.title,
        days=[day.number for day in plan.days],
        players=len(plan.players),
        tasks=[
            BatchTask(label=each.label, points=float(each.task.problem.points), terms=each.terms())
            for each in plan.columns
        ],
        findings=plan.findings,
        partial=bool(plan.options.players or plan.options.tasks),
        incomplete=plan.has_errors or bool(results and results.ungraded),
        identical=[SameSource(task=task, ids=ids) for task, ids in results.identical] if results else [],
        rows=_rows(results) if results else [],
        corrected=["/".join(key) for key, mark in results.marks.items() if mark.correction]
        if results
        else [],
    )
    return to_json(summary)


def _rows(results: Results) -> list[BatchPlayer]:
    return [
        BatchPlayer(
            rank=row.rank,
            id=row.player.id,
            name=row.player.name,
            province=row.player.province,
            marks=list(map(brief, row.marks)),
            day_totals=[float(row.day_totals[day.number]) for day in results.plan.days],
            total=float(row.total),
        )
        for row in results.standings
    ]


def store_downloads(files: Files, results: Results) -> dict[str, str]:
    """Their digests, by file name."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        sheets, result_files = folder / "sheets", folder / "result"
        tables = [folder / name for name in TABLES]
        Outputs(results.plan, files=tables, sheets=sheets, result_files=result_files).write(results)
        digests = {path.name: files.put(path) for path in tables}
        return digests | {f"{each.name}.zip": files.put(_zipped(each)) for each in (sheets, result_files)}


def _zipped(folder: Path) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as output:
        for path in sorted(folder.rglob("*")):
            output.write(path, path.relative_to(folder.parent))
    return packed.getvalue()
