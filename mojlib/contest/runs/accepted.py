"""Other teams' accepted sources, which the admin may add to a round's practice."""

from mojlib.contest.engine.arguments import Id, Name
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import find_problem, find_round, round_named, runs_by_id
from mojlib.contest.engine.operations import command, view
from mojlib.contest.engine.shared_tests import rounds_reusing
from mojlib.contest.runs.practice import EXEMPLARY, practice_rounds
from mojlib.contest.runs.submissions import source_text
from mojlib.record import Struct
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS, CHIEFS, PLAYERS, Role

MAX_LISTED = 100
READERS = CHIEFS | {Role.TEAM}  # a judge is never told whose a run is


class AcceptedRun(Struct):
    id: int
    name: str
    language: str
    cpu_seconds: float | None
    practice: bool


class AcceptedSource(AcceptedRun):
    source: str


@command(ADMINS)
def share_sources(tx: Tx, round: Name, shared: bool = True) -> None:
    """Let teams read each other's accepted sources of a round, given by name or id, while it is open for practice."""
    round_ = round_named(tx, round)
    tx.run("DELETE FROM shared_sources WHERE round_id = ?", round_.id)
    if shared:
        tx.insert("shared_sources", round_id=round_.id)
    tx.log("sources_shared", round=round_.id, shared=shared)


@view(PLAYERS, shared=True)
def shared_sources(tx: Tx) -> list[int]:
    """The ids of the rounds that are open for practice with their accepted sources."""
    chosen = tx.column("SELECT round_id FROM shared_sources")
    return [each for each in practice_rounds(tx) if each in chosen]


@view(READERS, shared=True)
def accepted_runs(tx: Tx, round: Id, problem: Name) -> list[AcceptedRun]:
    """The first accepted run of each of the first 100 teams to solve a problem, if you may read their sources."""
    row = find_problem(tx, find_round(tx, round), problem)
    if round not in shared_sources(tx) or rounds_reusing(tx, row):
        return []
    return tx.rows_as(
        AcceptedRun,
        f"""
        SELECT id, name, language, cpu_seconds, kind = 'practice' AS practice FROM runs JOIN accounts USING (login)
        WHERE problem_id = ? AND {EXEMPLARY} AND role = ?
        QUALIFY row_number() OVER (PARTITION BY login ORDER BY id) = 1 ORDER BY id LIMIT ?
        """,
        *(row.id, Role.TEAM, MAX_LISTED),
    )


@view(READERS, shared=True)
def accepted_source(tx: Tx, submission: Id) -> AcceptedSource:
    """One of the `accepted_runs`, with its source."""
    for run in runs_by_id(tx, [submission]):
        listed = (
            accepted_runs(tx, run.round_id, f"#{run.problem_id}")
            if run.round_id in shared_sources(tx)
            else []
        )
        if found := next((each for each in listed if each.id == submission), None):
            return AcceptedSource(found, source=source_text(tx, run))
    raise Refused("unknown_submission", "There is no run {run} that you may see.", run=submission)
