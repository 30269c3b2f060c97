"""What a rejudge would change, before it changes anything."""

from typing import Literal

from mojlib.contest.engine.arguments import Id
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.entrants import official_entrants, ranked
from mojlib.contest.engine.lookups import Round, current_rounds, find_round
from mojlib.contest.engine.operations import view
from mojlib.contest.engine.settings import STANDARD_OPTIONS
from mojlib.contest.runs.stale import stale_versions, version
from mojlib.contest.runs.visibility import board_runs_by_id, points, run_outcome
from mojlib.record import Record, Struct, Timestamp, loads
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import CHIEFS
from mojlib.rules.scoring import Row, Run
from mojlib.rules.verdicts import Verdict
from mojlib.store.rows import RejudgeRow

OVERRULED = "runs.id IN (SELECT submission_id FROM overruled)"
FAILS_ELSEWHERE = "runs.failed_test IS DISTINCT FROM new.failed_test"
CHANGED = f"""(
    machine IS DISTINCT FROM new.verdict
    OR ((? OR kind = 'practice') AND (machine_score, machine_subtask_scores) != (new.score, new.subtask_scores))
    OR ({OVERRULED} AND {FAILS_ELSEWHERE})
)"""
"""SQL on `runs` and a `new` judging. Its parameter says whether scores count, which under ICPC rules they do not."""
CONTESTED = f"""({OVERRULED} AND new.verdict != 'AC' AND (
    {FAILS_ELSEWHERE} OR machine = 'JE' OR runs.id IN (SELECT id FROM unreleased WHERE reason = 'overruled')
))"""
"""Likewise: a changed result that the machine may not release, since people have not seen the run fail there."""


class RejudgeScope(Struct):
    submission: int | list[int] | None
    problem: str
    language: str
    verdict: str
    stale: bool
    fresh: bool


class Rejudge(Struct):
    id: int
    round_id: int
    chief: str
    reason: str
    state: Literal["open", "applied", "dropped"]
    started_at: Timestamp
    closed_at: Timestamp | None
    closed_by: str | None
    scope: RejudgeScope
    runs: int
    graded: int


class ChangedResult(Struct):
    id: int
    login: str
    name: str
    problem: str
    language: str
    released: str | None
    before: str | None
    after: str
    failed_before: str | None
    failed_test: str | None
    score_before: float | None
    score_after: float | None


class BoardPlace(Struct):
    rank: int | None
    solved: int
    penalty: int
    score: float


class RankMove(Struct):
    login: str
    name: str
    before: BoardPlace
    after: BoardPlace


class RejudgePreview(Rejudge):
    outdated: int
    held: list[str]
    finished: bool
    changes: list[ChangedResult]
    ranks: list[RankMove]
    gained: int
    lost: int


def find_rejudge(tx: Tx, rejudge: int) -> RejudgeRow:
    row = tx.row_as(RejudgeRow, "SELECT * FROM rejudges WHERE id = ?", rejudge)
    if row is None:
        raise Refused("unknown_rejudge", "There is no rejudge {rejudge}.", rejudge=rejudge)
    return row


def by_points(tx: Tx, rejudge: int) -> bool:
    return find_round(tx, find_rejudge(tx, rejudge).round_id).settings.scoring.rule.has_scores


def _new_results(tx: Tx, rejudge: int) -> list[Record]:
    """The runs whose new result differs, or whose team has no verdict yet."""
    return tx.rows(
        f"""
        SELECT runs.id, login, name, problem, language, late, runs.verdict AS released,
            machine, machine_score, new.verdict, new.score, new.subtask_scores, new.failed_test,
            runs.failed_test AS failed_before, {CHANGED} AS changed
        FROM judgings new JOIN runs ON runs.id = new.submission_id JOIN accounts USING (login)
        WHERE new.rejudge_id = ? AND new.state = 'graded' AND (changed OR released IS NULL)
        ORDER BY runs.id
        """,
        by_points(tx, rejudge),
        rejudge,
    )


def counts_of(tx: Tx, rejudge: int) -> Record:
    [counts] = tx.rows(
        f"""
        SELECT count(*) AS runs, count(*) FILTER (j.state = 'graded') AS graded,
            count(*) FILTER ({version("j.package_digest")} IN ?) AS outdated,
            coalesce(list_sort(list(DISTINCT letter) FILTER (held)), []) AS held
        FROM judgings j JOIN submissions s ON s.id = submission_id JOIN problems p ON p.id = problem_id
        WHERE rejudge_id = ?
        """,
        stale_versions(tx),
        rejudge,
    )
    return Record(counts, finished=counts.graded == counts.runs)


def preview_of(tx: Tx, row: RejudgeRow) -> Record:
    counts, results = counts_of(tx, row.id), _new_results(tx, row.id)
    scored = by_points(tx, row.id)
    changes = [
        ChangedResult(
            each.pick(
                "id", "login", "name", "problem", "language", "released", "failed_before", "failed_test"
            ),
            before=each.machine,
            after=each.verdict,
            score_before=points(each.machine_score) if scored else None,
            score_after=points(each.score) if scored else None,
        )
        for each in results
        if each.changed
    ]
    ranks = _moves(tx, find_round(tx, row.round_id), results) if counts.finished else []
    return Record(counts, changes=changes, ranks=ranks)


def _moves(tx: Tx, round_: Round, results: list[Record]) -> list[RankMove]:
    """The jury's board now, against that board once every new result has been released as it stands."""
    new = {each.id: each for each in results if each.verdict != Verdict.JE}
    if not new:
        return []
    teams = official_entrants(tx, round_)
    runs = board_runs_by_id(
        tx, round_, public=False, virtual={team.login for team in teams if "virtual" in team}
    )
    projected = [_released(run, new[id]) if id in new else run for id, run in runs.items()]
    before = {row.team: _standing(row) for row in ranked(round_, teams, list(runs.values()))}
    names = {team.login: team.name for team in teams}
    return [
        RankMove(login=row.team, name=names[row.team], before=before[row.team], after=after)
        for row in ranked(round_, teams, projected)
        if (after := _standing(row)) != before[row.team]
    ]


def _released(run: Run, result: Record) -> Run:
    penalty = STANDARD_OPTIONS[Verdict(result.verdict)].penalty
    outcome = run_outcome(result.verdict, penalty, result.score, result.subtask_scores)
    return Run(run.team, run.problem, run.seconds, *outcome)


def _standing(row: Row) -> BoardPlace:
    return BoardPlace(rank=row.rank, solved=row.solved, penalty=row.penalty, score=float(row.score))


def _heading(row: Record | RejudgeRow) -> Record:
    heading = row.pick("id", "round_id", "chief", "reason", "state", "started_at", "closed_at", "closed_by")
    return Record(heading, scope={"fresh": False} | loads(row.scope))  # an earlier release stored none


@view(CHIEFS, shared=True)
def rejudge_preview(tx: Tx, rejudge: Id) -> RejudgePreview:
    """A rejudge's progress, its `changes` of machine result and, once `finished`, the `ranks` that would move.

    `gained` and `lost` count accepts, against what the teams were told. For one that is closed,
    it is what the chief saw when closing it.
    """
    row = find_rejudge(tx, rejudge)
    preview = loads(tx.files.read(row.preview_digest)) if row.preview_digest else preview_of(tx, row)
    accepts = [
        (each.released == Verdict.AC, each.after == Verdict.AC)
        for each in preview.changes
        if each.after != Verdict.JE
    ]
    return RejudgePreview(
        _heading(row) | preview, gained=accepts.count((False, True)), lost=accepts.count((True, False))
    )


@view(CHIEFS, shared=True)
def rejudges(tx: Tx) -> list[Rejudge]:
    """The current rounds' rejudges, and any other that is still open, oldest first."""
    rows = tx.rows(
        """
        SELECT r.*, count(*) AS runs, count(*) FILTER (j.state = 'graded') AS graded
        FROM rejudges r JOIN judgings j ON rejudge_id = r.id
        WHERE r.state = 'open' OR round_id IN ? GROUP BY ALL ORDER BY r.id
        """,
        [each.id for each in current_rounds(tx)],
    )
    return [Rejudge(_heading(row) | row.pick("runs", "graded")) for row in rows]
