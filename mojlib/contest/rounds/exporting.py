"""A problem of a round, as a Kattis package."""

from dataclasses import replace

from mojlib.contest.engine.arguments import Download, Id, Name
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import find_problem, find_round
from mojlib.contest.engine.operations import view
from mojlib.contest.engine.stand_ins import package_or_stand_in
from mojlib.record import Struct
from mojlib.rules.roles import ADMINS


class ExportObstacles(Struct):
    fatal: list[str]
    losses: list[str]


@view(ADMINS, shared=True)
def export_obstacles(tx: Tx, problem: Name, round: Id | None = None) -> ExportObstacles:
    """What a Kattis package cannot say of a problem: what is `fatal`, and the `losses` of a lossy export."""
    from mojlib.formats.packages.export import obstacles

    found = obstacles(
        package_or_stand_in(tx, find_problem(tx, find_round(tx, round), problem).package_digest)
    )
    return ExportObstacles(fatal=list(found.fatal), losses=list(found.losses))


@view(ADMINS)
def export_problem(tx: Tx, problem: Name, round: Id | None = None, lossy: bool = False) -> Download:
    """A problem as a zipped Kattis package, with the title, tests and limits that it has now.

    What the format cannot say is refused by name. With `lossy`, what the problem can do without is left out.
    """
    from mojlib.formats.packages.export import KattisPackage

    row = find_problem(tx, find_round(tx, round), problem)
    stored = tx.contest.package(row.package_digest)
    renamed = stored if row.title == stored.title else replace(stored, title=row.title, titles=())
    package = KattisPackage(renamed, lossy=lossy)
    return Download(f"{package.name}.zip", package.zipped, "application/zip")
