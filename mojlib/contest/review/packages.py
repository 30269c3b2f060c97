"""Giving a problem another package, which settles its unreleased runs anew."""

from collections.abc import Callable

from mojlib.contest.engine.context import Tx
from mojlib.contest.review.settling import settle_all
from mojlib.grading.problem import Problem
from mojlib.store.rows import ProblemRow


def change_package(tx: Tx, row: ProblemRow, change: Callable[[Problem], Problem]) -> None:
    """The limits that were chosen for it stay."""
    digest = tx.files.put_model(changed := change(tx.contest.package(imported_digest(row))))
    tx.update("problems", row.id, points=str(changed.points))
    set_package(tx, row, digest, row.chosen_cpu_seconds, row.chosen_memory_mib)


def imported_digest(problem: ProblemRow) -> str:
    return str(problem.imported_digest or problem.package_digest)


def set_package(
    tx: Tx, row: ProblemRow, imported: str, cpu_seconds: float | None, memory_mib: int | None
) -> None:
    chosen = bool(cpu_seconds or memory_mib)
    limited = tx.contest.package(imported).with_limits(cpu_seconds, memory_mib)
    changes = {
        "package_digest": tx.files.put_model(limited) if chosen else imported,
        "imported_digest": imported if chosen else None,
        "chosen_cpu_seconds": cpu_seconds,
        "chosen_memory_mib": memory_mib,
    }
    tx.update("problems", row.id, **changes)
    tx.log("package_changed", problem=row.id, **changes)
    settle_all(tx)
