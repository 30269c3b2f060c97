"""The Contest API's runs, verdicts, board and awards."""

from collections.abc import Iterable

from mojlib.contest.results.clics import configuration
from mojlib.contest.results.clics.reader import Reader
from mojlib.formats.contest_api import (
    REJECTED,
    absolute_time,
    identifier,
    judgement_type,
    relative_time,
)
from mojlib.record import Record
from mojlib.rules.roles import PLAYERS
from mojlib.rules.scoring import Cell, Row, Run
from mojlib.rules.verdicts import FREE, Verdict


def submissions(reader: Reader) -> list[Record]:
    sees_sources = reader.tx.user.role in PLAYERS and not reader.as_public

    def files(run_id: int) -> list[dict[str, str]]:
        href = f"contests/{reader.round.id}/submissions/{run_id}/files"
        return [{"href": href, "filename": "files.zip", "mime": "application/zip"}] if sees_sources else []

    return [
        Record(
            id=str(each.id),
            language_id=each.language,
            problem_id=each.run.problem,
            team_id=identifier(each.run.team),
            time=absolute_time(each.submitted_at),
            contest_time=relative_time(each.run.seconds),
            entry_point=None,
            files=files(each.id),
        )
        for each in reader.listed
    ]


def judgements(reader: Reader) -> list[Record]:
    """One for each run whose verdict the reader knows, under the run's id. A new verdict replaces it.

    Ids of their own would be a count of all verdicts, the frozen ones too.
    """
    released_at = dict(reader.tx.tuples("SELECT submission_id, max(released_at) FROM releases GROUP BY ALL"))
    found = []
    for run_id, _, submitted_at, run in reader.listed:
        if run.verdict:
            ended_at = released_at.get(run_id, submitted_at)
            judgement = Record(
                {"score": float(run.score)} if reader.by_points else {},
                id=str(run_id),
                submission_id=str(run_id),
                judgement_type_id=_type_of(
                    run.verdict, run.penalty, has_points=reader.by_points and run.score > 0
                ),
                start_time=absolute_time(submitted_at),
                start_contest_time=relative_time(run.seconds),
                end_time=absolute_time(ended_at),
                end_contest_time=relative_time(run.seconds + ended_at - submitted_at),
            )
            found.append(judgement)
    return found


def _type_of(verdict: Verdict, penalty: bool, *, has_points: bool) -> str:
    """Clients work the penalty out from the type, so an option such as "WA, no penalty" needs another.

    Part of the marks is AC: the ICPC tools count only a `solved` type's score, and the schemas allow no new type.
    """
    if verdict is Verdict.AC or has_points:
        return judgement_type(Verdict.AC)
    if penalty == (verdict not in FREE):
        return judgement_type(verdict)
    return REJECTED if penalty else judgement_type(Verdict.CS)


def scoreboard(reader: Reader) -> Record:
    """It is dated by its latest run. The time of reading would show when a frozen verdict changed."""
    seconds = reader.latest_seconds
    best: dict[tuple[str, str], Run] = {}
    for run in reader.board_runs if reader.by_points else ():
        if run.score > best.setdefault((run.team, run.problem), run).score:
            best[run.team, run.problem] = run
    return Record(
        time=absolute_time((reader.round.clock.starts_at or 0) + seconds),
        contest_time=relative_time(seconds),
        state=configuration.state(reader),
        rows=[_row(reader, row, best) for row in reader.rows(reader.group_id)],
    )


def _row(reader: Reader, row: Row, best: dict[tuple[str, str], Run]) -> Record:
    cells = []
    for problem in reader.problems:
        cell = row.cells.get(problem.letter, Cell(0, 0, None, None, first=False))
        solved = cell.solved_seconds is not None
        shown = Record(
            problem_id=problem.letter, num_judged=cell.rejections + solved, num_pending=cell.pending
        )
        if reader.by_points:
            shown["score"] = float(cell.score or 0)
            seconds = best[row.team, problem.letter].seconds if cell.score else None
        else:
            shown["solved"], seconds = solved, cell.solved_seconds
        cells.append(shown if seconds is None else Record(shown, time=max(0, int(seconds // 60))))
    score = (
        {"score": float(row.score)}
        if reader.by_points
        else {"num_solved": row.solved, "total_time": row.penalty}
    )
    if minutes := [cell.time for cell in cells if "time" in cell]:
        score["time"] = max(minutes)
    return Record(rank=row.rank, team_id=identifier(row.team), score=score, problems=cells)


def awards(reader: Reader) -> list[Record]:
    def award(name: str, citation: str, winners: Iterable[Row]) -> Record:
        return Record(
            id=identifier(name), citation=citation, team_ids=[identifier(row.team) for row in winners]
        )

    def leaders(rows: list[Row]) -> list[Row]:
        return [row for row in rows if row.rank == 1 and (row.solved or row.score)]

    rows = reader.rows()
    found = [award("winner", "Winner", leaders(rows))]
    for group in configuration.groups(reader):
        found.append(
            award(f"group-winner-{group.id}", f"Winner of {group.name}", leaders(reader.rows(group.id)))
        )
    for letter in (problem.letter for problem in reader.problems):
        first = (row for row in rows if letter in row.cells and row.cells[letter].first)
        found.append(award(f"first-to-solve-{letter}", f"First to solve problem {letter}", first))
    return found
