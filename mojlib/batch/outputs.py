"""Writes results to the files that were asked for, and to none that holds a user's work."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from mojlib.batch import tables
from mojlib.batch.ledger import Ledger
from mojlib.batch.outcome import BatchOutcome, tests_with_points
from mojlib.batch.plan import Plan
from mojlib.batch.players import Player
from mojlib.formats.exams.arbiter import results as arbiter_results
from mojlib.formats.exams.exam import day_folders, readable
from mojlib.formats.tables.sheets import to_csv, to_xlsx
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Verdict

Writer = Callable[[BatchOutcome], Iterable[bytes]]


def _csv(results: BatchOutcome) -> Iterator[bytes]:
    yield to_csv(tables.plain_ranking(results))


def _xlsx(results: BatchOutcome) -> Iterator[bytes]:
    yield to_xlsx({name: table(results) for name, table in tables.TABLES.items()})


def _report(results: BatchOutcome) -> Iterator[bytes]:
    from mojlib.batch.pages import report

    return report(results)


def _sheet(player: Player, results: BatchOutcome) -> Iterator[bytes]:
    from mojlib.batch.pages import sheet

    return sheet(results, player)


def _result_file(day: int, player: Player, results: BatchOutcome) -> Iterator[bytes]:
    for column in results.plan.columns:
        if column.day == day:
            mark = results.marks[player.id, column.label]
            result = results.result(mark)
            built = result and result.verdict is not Verdict.CE
            tests = tests_with_points(column.task.problem, result) if result and built else None
            yield "".join(arbiter_results.task_block(column.task.name, tests, mark.score)).encode()


WRITERS: dict[str, Writer] = {".csv": _csv, ".xlsx": _xlsx, ".html": _report}


class Outputs:
    """Making one checks every target, so that a refusal comes before the grading and not after it."""

    def __init__(
        self,
        plan: Plan,
        *,
        files: Sequence[Path] = (),
        sheets: Path | None = None,
        result_files: Path | None = None,
        overwrite: bool = False,
    ) -> None:
        self._plan, self._overwrite, self._ledger = plan, overwrite, Ledger()
        options = plan.options
        self._origin = ascii((plan.source, options.day, list(options.players), list(options.tasks)))
        self._writers = {path: _writer_for(path) for path in files}
        for player in plan.players:
            name = player.id.replace("/", "_") if player.id.strip(".") else "_"
            if sheets:
                self._writers[sheets / f"{name}.html"] = partial(_sheet, player)
            for day in (each.number for each in plan.days):
                if result_files and plan.took_part(player, day):
                    path = result_files / arbiter_results.result_path(day, name)
                    self._writers[path] = partial(_result_file, day, player)
        self._check()

    def write(self, results: BatchOutcome) -> None:
        """A file is replaced only once its successor is whole."""
        self._check()
        for path, writer in self._writers.items():
            draft = path.with_name(f".mojlib-{os.getpid()}.draft")
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                try:
                    with draft.open("wb") as file:
                        file.writelines(writer(results))
                    draft.replace(path)
                finally:
                    draft.unlink(missing_ok=True)
            except OSError:
                raise _unwritable(path) from None
            self._ledger.remember_output(self._origin, path)

    def _check(self) -> None:
        places = [day.players for day in self._plan.days]
        sources = {
            (place.parent if place in day_folders(place.parent).values() else place) for place in places
        }
        for path in self._writers:
            if any(path.resolve().is_relative_to(place.resolve()) for place in (*sources, *places)):
                raise Refused(
                    "in_players",
                    "{path} is among the players' sources, where nothing is written. Choose another place.",
                    path=readable(path),
                )
            above = next(folder for folder in path.absolute().parents if os.path.lexists(folder))
            if not (above.is_dir() and os.access(above, os.W_OK)) or path.is_dir():
                raise _unwritable(path)
            if path.exists() and not (self._overwrite or self._ledger.is_own_output(self._origin, path)):
                raise Refused(
                    "exists",
                    "{path} exists already. Choose another name, or add --overwrite to replace it.",
                    path=readable(path),
                )


def _writer_for(path: Path) -> Writer:
    if path.suffix.lower() not in WRITERS:
        raise Refused("bad_format", "End the name {path} in .csv, .xlsx or .html.", path=readable(path))
    return WRITERS[path.suffix.lower()]


def _unwritable(path: Path) -> Refused:
    return Refused("unwritable", "{path} cannot be written. Choose another place.", path=readable(path))
