"""The scoreboard."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from mojlib.contest.engine.arguments import Id, Word
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import Round, find_round, problems_of
from mojlib.contest.engine.operations import view
from mojlib.contest.engine.round import all_rounds
from mojlib.contest.rounds.problems import title_of
from mojlib.contest.runs.visibility import Audience, audience_of, board_is_hidden, revealed_problems
from mojlib.record import Record, Struct, loads
from mojlib.rules.clock import Phase
from mojlib.rules.roles import EVERYONE, JURY, Role
from mojlib.rules.scoring import Cell, Mode, Row, Run, Scoring, Tally, ranking, standings, tally
from mojlib.store.index import Group
from mojlib.store.rows import StoredSubmission


class Entrant(Struct):
    login: str
    name: str
    guest: bool
    group: str


class BoardCell(Struct):
    rejections: int
    pending: int
    minute: int | None  # of the accept
    score: float | None
    first: bool


class BoardRow(Entrant):
    rank: int | None  # None for a guest
    solved: int
    penalty: int
    score: float
    cells: dict[str, BoardCell]  # by letter, for the problems that it has tried


class BoardProblem(Struct):
    letter: str
    title: str
    colour: str
    solved: int


class Board(Struct):
    round: str
    round_id: int
    scoring: Mode
    hidden: bool
    frozen_minute: int | None
    public: bool
    groups: list[str]
    problems: list[BoardProblem]
    rows: list[BoardRow]


class LiveBoard(Struct):
    id: int
    name: str
    phase: Phase


def entrants(tx: Tx, round_: Round) -> list[Record]:
    """The teams on a round's board. A closed round keeps those that it closed with."""
    if round_.state == "closed":
        final: list[Record] = loads(round_.final_entrants or "[]")
        return final
    teams = tx.rows(
        'SELECT login, name, guest, team_group AS "group" FROM accounts '
        "WHERE role = ? AND NOT removed ORDER BY lower(name), login",
        Role.TEAM,
    )
    return [team for team in teams if round_.admits(team["login"], team["group"])]


def ranked(round_: Round, teams: Sequence[Record], runs: Sequence[Run]) -> list[Row]:
    """For runs other than those stored, as in a preview."""
    return standings([team.login for team in teams], runs, round_.settings.scoring_rules, _guests(teams))


def standings_of(tx: Tx, round_: Round, teams: Sequence[Record], *, public: bool) -> list[Row]:
    """Only the teams whose runs have changed are tallied again."""
    audience, revealed = audience_of(tx, round_, public=public), revealed_problems(tx, round_)
    logins, scoring = [team["login"] for team in teams], round_.settings.scoring_rules
    own, which = tx.find_each("submissions", login=logins), (round_.id, audience.frozen_since is None)
    tallies = {
        login: tx.contest.memo((which, login), _tally, audience, own[login], revealed[login], scoring)
        for login in logins
    }
    return ranking(tallies, _guests(teams))


def _tally(
    audience: Audience, submissions: Group[StoredSubmission], revealed: set[int], scoring: Scoring
) -> Tally:
    return tally(audience.runs(submissions, revealed), scoring)


def _guests(teams: Sequence[Record]) -> set[str]:
    return {team["login"] for team in teams if team["guest"]}


@view(EVERYONE, shared=True, as_is=True)
def board(tx: Tx, round: Id | None = None, group: Word = "", public: bool = False) -> Board:
    """The standings of a round, or of one group in it. The jury sees past the freeze unless it asks for `public`."""
    round_ = find_round(tx, round, for_board=True)
    public = public or tx.user.role not in JURY
    frozen_since = round_.frozen_since(tx.now)
    heading = Record(
        round=round_.name,
        round_id=round_.id,
        scoring=round_.settings.scoring,
        hidden=board_is_hidden(tx, round_, public=public),
        frozen_minute=None if frozen_since is None else int(frozen_since // 60),
        public=public,
    )
    if heading.hidden:
        return Board(heading, groups=[], problems=[], rows=[])
    everyone = entrants(tx, round_)
    teams = {team["login"]: team for team in everyone if group in ("", team["group"])}
    rows = standings_of(tx, round_, list(teams.values()), public=public)
    memo, which = tx.contest.memo, (round_.id, public, group)
    cells = [memo((which, row.team), _cells, row.cells) for row in rows]
    solvers = Counter(chain.from_iterable(solved for _shown, solved in cells))
    return Board(
        heading,
        groups=sorted({team["group"] for team in everyone} - {""}),
        problems=[
            BoardProblem(
                problem.pick("letter", "colour"), title=title_of(tx, problem), solved=solvers[problem.letter]
            )
            for problem in problems_of(tx, round_)
        ],
        rows=[
            BoardRow(
                teams[row.team],
                rank=row.rank,
                solved=row.solved,
                penalty=row.penalty,
                score=float(row.score),
                cells=shown,
            )
            for row, (shown, _solved) in zip(rows, cells, strict=True)
        ],
    )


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
