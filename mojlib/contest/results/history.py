"""The closed rounds: how each ended, and what teams have solved of it since."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from operator import attrgetter

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import Round, may_read, problems_of, rounds_where
from mojlib.contest.engine.round import is_withheld
from mojlib.contest.results.board import entrants, joined, standings_of, virtual_entrants
from mojlib.contest.rounds.lifecycle import ORDER
from mojlib.record import Record
from mojlib.rules.camp import ZERO, Day, Showing
from mojlib.rules.ranks import shared_ranks
from mojlib.rules.roles import Role
from mojlib.rules.rounds import round_called
from mojlib.rules.scoring import Row, Scoring
from mojlib.rules.verdicts import Verdict
from mojlib.store.rows import ProblemRow


@dataclass(frozen=True)
class Effort:
    """What a team has done with one problem."""

    state: str  # solved, upsolved, tried or untouched
    gain: Fraction = ZERO  # what practice has added: a problem, or points


UNTOUCHED = Effort("untouched")


@dataclass(frozen=True)
class PastRound:
    round: Round
    problems: list[ProblemRow]
    teams: list[Record]
    rows: list[Row]
    practice: Sequence[tuple[str, str, str | None, str | None]]  # login, letter, verdict, score
    weight: Fraction
    is_open: bool  # for practice

    @property
    def rule(self) -> type[Scoring]:
        return self.round.settings.scoring.rule

    @cached_property
    def row_of(self) -> dict[str, Row]:
        return {row.team: row for row in self.rows}

    @cached_property
    def efforts(self) -> dict[str, dict[str, Effort]]:
        """By login and letter."""
        efforts: dict[str, dict[str, Effort]] = defaultdict(dict)
        solved, tried = Effort("solved"), Effort("tried")
        for row in self.rows:
            for letter, cell in row.cells.items():
                efforts[row.team][letter] = tried if cell.solved_seconds is None else solved
        for login, letter, verdict, score in self.practice:
            if (known := efforts[login].get(letter, tried)).state != "solved":
                official = self.row_of[login].cells.get(letter) if login in self.row_of else None
                added = Fraction(score or 0) - (official.score if official and official.score else ZERO)
                gain = self.rule.worth(verdict == Verdict.AC, added)
                state = "upsolved" if verdict == Verdict.AC else known.state
                efforts[login][letter] = Effort(state, max(gain, known.gain))
        return dict(efforts)

    def effort(self, login: str, letter: str) -> Effort:
        return self.efforts.get(login, {}).get(letter, UNTOUCHED)

    def count(self, login: str, state: str) -> int:
        return sum(effort.state == state for effort in self.efforts.get(login, {}).values())

    @cached_property
    def day(self) -> Day:
        worth = [self.rule.worth(1, Fraction(problem.points)) for problem in self.problems]
        gains = {
            login: sum((each.gain for each in own.values() if each.gain), ZERO)
            for login, own in self.efforts.items()
        }
        return Day(self.weight, sum(worth, ZERO), self._showings(), gains)

    def _showings(self) -> dict[str, Showing]:
        totals = attrgetter(*self.rule.totals)
        places = shared_ranks((totals(row), row.rank is None) for row in self.rows)
        return {
            row.team: Showing(self.rule.worth(row.solved, row.score), row.rank or place, row.rank is None)
            for row, place in zip(self.rows, places, strict=True)
            if row.cells
        }


def past_rounds(tx: Tx, condition: str) -> list[PastRound]:
    """The closed rounds that meet a condition, in the order in which they were held.

    Each is ranked once, and stays the same object, with all its sums, until its practice or settings change.
    """
    weights = dict(tx.tuples("SELECT round_id, weight FROM round_weights"))
    opened = set(tx.column("SELECT round_id FROM practice_rounds"))
    practice = defaultdict(list)
    for row in tx.tuples(
        "SELECT DISTINCT s.round_id, login, letter, verdict, score "
        "FROM submissions s JOIN problems p ON p.id = s.problem_id WHERE practice AND NOT virtual ORDER BY ALL"
    ):
        practice[row[0]].append(row[1:])
    memo = tx.contest.memo
    return [
        memo(
            round_.id,
            PastRound,
            round_,
            problems_of(tx, round_),
            *_final_board(tx, round_),
            practice[round_.id],
            Fraction(str(weights.get(round_.id, 1))),
            round_.id in opened,
        )
        for round_ in rounds_where(tx, f"state = 'closed' AND NOT skipped AND {condition} ORDER BY {ORDER}")
        if not is_withheld(tx, round_.id)
    ]


def counted_rounds(tx: Tx) -> list[PastRound]:
    return past_rounds(tx, "NOT warmup")


def _final_board(tx: Tx, round_: Round) -> tuple[list[Record], list[Row]]:
    """Only a virtual result that counts can change it."""

    def ranked(*_inputs: object) -> tuple[list[Record], list[Row]]:
        teams = joined(entrants(tx, round_), virtual)
        return teams, standings_of(tx, round_, teams, public=True)

    virtual = [team for team in virtual_entrants(tx, round_, public=True) if team.counted]
    runs = tx.find_each("submissions", login=[team.login for team in virtual])
    return tx.contest.memo(round_.id, ranked, virtual, runs, name="final board")


def campers(tx: Tx, rounds: Sequence[PastRound]) -> dict[str, Record]:
    """By login, in the order of names: the teams of today, and those that took part and have left."""
    teams = {
        team.login: team.pick("login", "name", "guest", "group")
        for each in rounds
        for team in each.teams
        if each.row_of[team.login].cells
    }
    for team in tx.rows(
        'SELECT login, name, guest, team_group AS "group", removed FROM accounts WHERE role = ?', Role.TEAM
    ):
        if not team.removed or team.login in teams:
            teams[team.login] = team.pick("login", "name", "guest", "group")
    return dict(sorted(teams.items(), key=lambda item: (item[1].name.lower(), item[0])))


def groups_of(teams: dict[str, Record]) -> list[str]:
    return sorted({team.group for team in teams.values()} - {""})


def round_named(tx: Tx, name: str) -> Round:
    """One that is live or closed and that the user may read, by its id or else by its name."""
    rounds = {
        each.id: each
        for each in rounds_where(tx, f"state != 'planned' ORDER BY {ORDER}")
        if may_read(tx, each)
    }
    return rounds[round_called(name, {id_: each.name for id_, each in rounds.items()})]
