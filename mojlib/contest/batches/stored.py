"""What a contest keeps of a batch: how to read its folder again, a summary, and the files to download."""

import io
import tempfile
import zipfile
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

from mojlib.batch import Plan, Results, check_folder
from mojlib.batch.outputs import Outputs
from mojlib.contest.engine.context import Tx
from mojlib.formats import scratch
from mojlib.formats.exams.exam import Notice
from mojlib.formats.packages import archive
from mojlib.record import Struct, loads
from mojlib.rules.refusal import Refused
from mojlib.store.files import Files
from mojlib.store.rows import BatchRow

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


class Request(BaseModel):
    path: str  # on the daemon's machine; of a zip, only the name matters
    zip_digest: str = ""
    roster_name: str = ""
    roster_digest: str = ""
    options: dict[str, Any]

    def plan(self, files: Files) -> Plan:
        folder = (
            _unpacked(files.path(self.zip_digest), Path(self.path).name) if self.zip_digest else self.path
        )
        roster = _named(files.path(self.roster_digest), self.roster_name) if self.roster_digest else None
        return check_folder(folder, roster=roster, **self.options)


@lru_cache(maxsize=32)
def _named(stored: Path, name: str) -> Path:
    """A stored file under its own name again, for titles and messages."""
    link = scratch.new_folder() / (Path(name.replace("\0", "")).name.lstrip(".")[-60:] or "file")
    link.symlink_to(stored)
    return link


@lru_cache(maxsize=32)
def _unpacked(stored: Path, name: str) -> Path:
    return archive.unpack(_named(stored, name))


def find_batch(tx: Tx, batch: int) -> BatchRow:
    if (row := tx.row_as(BatchRow, "SELECT * FROM batches WHERE id = ?", batch)) is None:
        raise Refused("unknown_batch", "There is no batch {batch}.", batch=batch)
    return row


def summary_of(files: Files, row: BatchRow) -> BatchSummary:
    return BatchSummary(loads(files.read(row.summary_digest)))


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
    )
    return to_json(summary)


def _rows(results: Results) -> list[BatchPlayer]:
    return [
        BatchPlayer(
            rank=row.rank,
            id=row.player.id,
            name=row.player.name,
            province=row.player.province,
            marks=[
                BatchMark(
                    score=float(mark.score),
                    verdict=mark.verdict,
                    if_fixed=None if mark.fixed_score is None else float(mark.fixed_score),
                    explanation=mark.explanation,
                )
                for mark in row.marks
            ],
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
