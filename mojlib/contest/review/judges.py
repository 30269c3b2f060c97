"""How the judges' work is going, for the chief."""

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import CHANGEABLE, current_rounds
from mojlib.contest.engine.operations import view
from mojlib.contest.runs.submissions import ANSWERS
from mojlib.record import Struct
from mojlib.rules.roles import CHIEFS, Role


class JudgeRow(Struct):
    judge: str
    name: str
    votes: int
    mean_seconds: float | None
    agreements: int
    conflicts: int


class UngradableRun(Struct):
    id: int
    problem: str
    language: str


class RunCounts(Struct):
    runs: int
    released: int
    grading: int
    graders: int
    ungradable: list[UngradableRun]


@view(CHIEFS, shared=True)
def judge_table(tx: Tx) -> list[JudgeRow]:
    """For each judge in the current rounds: votes, mean seconds from claim to vote, agreements and conflicts.

    Every voter on an item is credited. An item with a single vote is neither an agreement nor a conflict.
    """
    return tx.rows_as(
        JudgeRow,
        """
        WITH cast_votes AS (
            SELECT judge, voted_at - claimed_at AS seconds, conflict_at IS NOT NULL AS conflict,
                count(*) OVER (PARTITION BY review_id) AS voters
            FROM votes JOIN reviews r ON r.id = review_id JOIN submissions s ON s.id = r.submission_id
            WHERE s.round_id IN ?
        )
        SELECT login AS judge, name, count(judge) AS votes, avg(seconds) AS mean_seconds,
            count(*) FILTER (voters > 1 AND NOT conflict) AS agreements, count(*) FILTER (conflict) AS conflicts
        FROM accounts LEFT JOIN cast_votes ON judge = login
        WHERE judge IS NOT NULL OR (role IN ? AND NOT removed)
        GROUP BY login, name ORDER BY lower(login)
        """,
        [each.id for each in current_rounds(tx)],
        [Role.JUDGE, Role.CHIEF],
    )


@view(CHIEFS, follows=["graders"], shared=True)
def summary(tx: Tx) -> RunCounts:
    """The current rounds' runs: how many there are, wait for a grader, and have their verdict."""
    [counts] = tx.rows(
        """
        SELECT count(*) AS runs, count(verdict) AS released,
            (SELECT count(*) FROM judgings WHERE state = 'queued') AS grading
        FROM submissions WHERE round_id IN ? AND kind = 'official'
        """,
        [each.id for each in current_rounds(tx)],
    )
    graders = tx.contest.graders
    ungradable = tx.rows(
        "SELECT id, problem, language FROM runs WHERE judging_state = 'queued' AND language NOT IN ? "
        f"AND {CHANGEABLE} "
        "AND problem_id NOT IN (SELECT problem_id FROM remote_problems) ORDER BY id",
        [*(graders.languages if graders else ()), ANSWERS],
    )
    return RunCounts(counts, graders=graders.capacity if graders else 0, ungradable=ungradable)
