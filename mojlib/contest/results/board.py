"""The scoreboard."""

import math
from collections import Counter
from collections.abc import Sequence
from heapq import merge
from itertools import chain
from operator import itemgetter

from mojlib.contest.engine.amendments import is_amended, is_counted
from mojlib.contest.engine.arguments import Id, Word
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.entrants import (
    Entrant,
    entrants,
    joined,
    official_entrants,
    unranked,
    virtual_entrants,
)
from mojlib.contest.engine.lookups import Round, find_round, problems_of
from mojlib.contest.engine.operations import view
from mojlib.contest.engine.problems import title_of
from mojlib.contest.engine.round import all_rounds
from mojlib.contest.results.ghosts import NO_GHOSTS, Ghosts, ghosts_of
from mojlib.contest.runs.visibility import (
    Audience,
    audience_of,
    board_is_hidden,
    follow_clock,
    moment_of,
    revealed_problems,
)
from mojlib.memo import Memo
from mojlib.record import Record, Struct
from mojlib.rules.clock import Phase
from mojlib.rules.replay import Track
from mojlib.rules.roles import EVERYONE, JURY, TEAMS
from mojlib.rules.scoring import Cell, Mode, Row, Scoring, Tally, ranking, tally
from mojlib.store.index import Group
from mojlib.store.rows import StoredSubmission

LAST = (1,)  # an order below that of any result


class BoardCell(Struct):
    rejections: int
    pending: int
    minute: int | None  # of the accept
    score: float | None
    first: bool


class BoardRow(Entrant):
    rank: (
        int | None
    )  # None for a guest, a ghost, a disqualified team, or a virtual result that does not count
    disqualified: bool
    ghost: bool
    virtual: bool
    ghost_rank: int | None  # among the ghosts, if there are any
    solved: int
    penalty: int
    score: float
    cells: dict[str, BoardCell]  # by letter, for the problems that it has tried


class BoardProblem(Struct):
    letter: str
    title: str
    colour: str
    solved: int
    solved_by_ghosts: int


class Board(Struct):
    round: str
    round_id: int
    scoring: Mode
    hidden: bool
    frozen_minute: int | None
    public: bool
    amended: bool  # since the round closed
    counted: bool  # in the camp
    virtual_login: str  # whose clock it follows, if not the round's
    ghosts: int  # how many there are, shown or not
    groups: list[str]
    problems: list[BoardProblem]
    rows: list[BoardRow]


class GhostRank(Struct):
    rank: int
    of: int


class LiveBoard(Struct):
    id: int
    name: str
    phase: Phase


def standings_of(tx: Tx, round_: Round, teams: Sequence[Record], *, public: bool) -> list[Row]:
    return ranking(_tallies(tx, round_, teams, public=public), unranked(teams))


def _tallies(tx: Tx, round_: Round, teams: Sequence[Record], *, public: bool) -> dict[str, Tally]:
    """Only the teams whose runs have changed are tallied again."""
    audience, revealed = audience_of(tx, round_, public=public), revealed_problems(tx, round_)
    memo, scoring = tx.contest.memo, round_.settings.scoring_rules
    own = tx.find_each("submissions", login=[team["login"] for team in teams])
    which, moment = (round_.id, audience.frozen_since is None), moment_of(tx, round_, public=public)
    tallies, next_seconds = {}, math.inf
    for team in teams:
        login, virtual = team["login"], "virtual" in team
        if round_.virtual_login or virtual:
            whole = audience._replace(frozen_since=None, virtual=virtual)
            track = memo((round_.id, login), _track, whole, own[login], scoring)
            tallies[login] = track.tally_at(moment)
            next_seconds = min(next_seconds, track.next_run_seconds(moment))
        else:
            tallies[login] = memo((which, login), _tally, audience, own[login], revealed[login], scoring)
        if team["disqualified"]:
            tallies[login] = tallies[login]._replace(order=LAST)
    follow_clock(tx, round_, next_seconds)
    return tallies


def _track(audience: Audience, submissions: Group[StoredSubmission], scoring: Scoring) -> Track:
    return Track(audience.runs(submissions, set()), scoring, first_solves=not audience.virtual)


def _tally(
    audience: Audience, submissions: Group[StoredSubmission], revealed: set[int], scoring: Scoring
) -> Tally:
    return tally(audience.runs(submissions, revealed), scoring)


@view(EVERYONE, shared=True, as_is=True)
def board(
    tx: Tx, round: Id | None = None, group: Word = "", public: bool = False, ghosts: bool = True
) -> Board:
    """The standings of a round, or of one group in it, with any `ghosts` and virtual teams.

    The jury sees past the freeze unless it asks for `public`.
    """
    round_, public = find_round(tx, round, for_board=True), public or tx.user.role not in JURY
    everyone = joined(entrants(tx, round_), virtual_entrants(tx, round_, public=public))
    return _board(
        tx, round_, everyone, group, ghosts_of(tx, round_, public=public), public, with_ghosts=ghosts
    )


def official_board(tx: Tx, round_: Round, group: str = "", *, public: bool) -> Board:
    """For exports: with no ghosts, and only the virtual results that count."""
    return _board(tx, round_, official_entrants(tx, round_), group, NO_GHOSTS, public)


def _board(
    tx: Tx,
    round_: Round,
    everyone: list[Record],
    group: str,
    ghosts: Ghosts,
    public: bool,
    with_ghosts: bool = True,
) -> Board:
    frozen_since = round_.frozen_since(tx.now)
    heading = Record(
        round=round_.name,
        round_id=round_.id,
        scoring=round_.settings.scoring,
        hidden=board_is_hidden(tx, round_, public=public),
        frozen_minute=None if frozen_since is None else int(frozen_since // 60),
        public=public,
        amended=is_amended(tx, round_),
        counted=is_counted(tx, round_),
        virtual_login=round_.virtual_login,
    )
    if heading.hidden:
        return Board(heading, ghosts=0, groups=[], problems=[], rows=[])
    teams = {team["login"]: team for team in everyone if group in ("", team["group"])}
    tallies = _tallies(tx, round_, list(teams.values()), public=public)
    ours = ranking(tallies, unranked(everyone))
    memo, viewer = tx.contest.memo, (round_.id, public, round_.virtual_login)
    cells = [memo((viewer, group, row.team), _cells, row.cells) for row in ours]
    standing = len(ours) - sum(team["disqualified"] for team in teams.values())
    solvers = Counter(chain.from_iterable(solved for _shown, solved in cells[:standing]))
    rows = [
        _row(teams[row.team], row, shown, ghosts.rank_of(tallies[row.team]) if ghosts.rows else None)
        for row, (shown, _solved) in zip(ours, cells, strict=True)
    ]
    ghost_rows, ghost_solvers = memo(viewer, _ghost_rows, memo, ghosts) if with_ghosts else ([], Counter())
    if ghost_rows:  # a team goes above the ghosts with which it shares a rank
        rows = list(merge(rows, ghost_rows, key=itemgetter("ghost_rank")))
    return Board(
        heading,
        ghosts=len(ghosts.rows),
        groups=sorted({team["group"] for team in everyone} - {""}),
        problems=[
            BoardProblem(
                problem.pick("letter", "colour"),
                title=title_of(tx, problem),
                solved=solvers[problem.letter],
                solved_by_ghosts=ghost_solvers[problem.letter],
            )
            for problem in problems_of(tx, round_)
        ],
        rows=rows,
    )


def _row(team: Record, row: Row, cells: Record, ghost_rank: int | None) -> BoardRow:
    shown = BoardRow(
        team,
        rank=row.rank,
        ghost=False,
        virtual="virtual" in team,
        ghost_rank=ghost_rank,
        solved=row.solved,
        penalty=row.penalty,
        score=float(row.score),
        cells=cells,
    )
    shown.pop("counted", None)
    return shown


def _ghost_rows(memo: Memo, ghosts: Ghosts) -> tuple[list[BoardRow], Counter[str]]:
    """With how many of them have solved each problem."""
    rows, solvers = [], Counter[str]()
    for row in ghosts.rows:
        cells, solved = memo(id(row.cells), _cells, row.cells, name="ghost cells")  # one for all viewers
        team = Record(
            login=row.team,
            name=ghosts.names[row.team],
            guest=False,
            group="",
            institution="",
            disqualified=False,
        )
        rows.append(BoardRow(_row(team, row, cells, row.rank), rank=None, ghost=True))
        solvers.update(solved)
    return rows, solvers


@view(TEAMS)
def ghost_rank(tx: Tx, round: Id | None = None) -> GhostRank | None:
    """The `rank` that you would have among a round's ghosts, as the board stands, and `of` how many."""
    round_ = find_round(tx, round, for_board=True)
    if board_is_hidden(tx, round_, public=True) or not (ghosts := ghosts_of(tx, round_, public=True)).rows:
        return None
    everyone = joined(entrants(tx, round_), virtual_entrants(tx, round_, public=True))
    if not (own := [team for team in everyone if team["login"] == tx.user.login]):
        return None
    rank = ghosts.rank_of(_tallies(tx, round_, own, public=True)[tx.user.login])
    return GhostRank(rank=rank, of=max(rank, len(ghosts.rows)))


@view(EVERYONE, shared=True)
def live_boards(tx: Tx) -> list[LiveBoard]:
    """The live rounds, whoever is in them: each has a public `board`."""
    live = (each for each in all_rounds(tx).values() if each.state == "live")
    return [LiveBoard(id=each.id, name=each.name, phase=each.phase(tx.now)) for each in live]


def _cells(cells: dict[str, Cell]) -> tuple[Record, list[str]]:
    """With the letters that are solved."""
    solved = [letter for letter, cell in cells.items() if cell.solved_seconds is not None]
    return Record({letter: _cell(cell) for letter, cell in cells.items()}), solved


def _cell(cell: Cell) -> BoardCell:
    return BoardCell(
        rejections=cell.rejections,
        pending=cell.pending,
        minute=None if cell.solved_seconds is None else cell.solved_seconds // 60,
        score=None if cell.score is None else float(cell.score),
        first=cell.first,
    )
