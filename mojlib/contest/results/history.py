"""The closed rounds: how each ended, and what teams have solved of it since."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.entrants import ENTRANT_COLUMNS, entrants, joined, virtual_entrants
from mojlib.contest.engine.lookups import ORDER, Round, problems_of, rounds_where
from mojlib.contest.engine.round import is_withheld
from mojlib.contest.results.board import standings_of
from mojlib.record import Record
from mojlib.rules.camp import ZERO, Day, Showing
from mojlib.rules.ranks import shared_ranks
from mojlib.rules.roles import Role
from mojlib.rules.scoring import Cell, Row, Scoring
from mojlib.rules.verdicts import Verdict
from mojlib.store.rows import ProblemRow


class Effort(NamedTuple):
    """What a team has done with one problem."""

    state: str  # solved, upsolved, tried or untouched
    gain: Fraction = ZERO  # what practice has added: a problem, or points


UNTOUCHED, TRIED, SOLVED = map(Effort, ("untouched", "tried", "solved"))


class Marks(NamedTuple):
    """What a team was in a round, as far as the camp is concerned."""

    group: str
    guest: bool
    disqualified: bool = False


@dataclass(frozen=True)
class PastRound:
    round: Round
    problems: list[ProblemRow]
    teams: list[Record]
    rows: list[Row]
    practice: Sequence[tuple[str, str, str | None, str | None]]  # login, letter, verdict, score
    weight: Fraction
    is_open: bool  # for practice
    camp_marks: Sequence[tuple[str, str, bool]]  # login, group, guest: where they are not the board's

    @property
    def rule(self) -> type[Scoring]:
        return self.round.settings.scoring.rule

    @cached_property
    def marks(self) -> dict[str, Marks]:
        marks = {
            team["login"]: Marks(team["group"], team["guest"], team["disqualified"]) for team in self.teams
        }
        for login, group, guest in self.camp_marks:
            marks[login] = marks[login]._replace(group=group, guest=guest)
        return marks

    def counts_for(self, login: str, camper: Record, group: str) -> bool:
        """Whether what a login did here counts for a team or a person, in a group's standings or in all."""
        then = self.marks.get(login) or Marks(camper["group"], camper["guest"])
        return group in ("", then.group) and not then.disqualified and (not then.guest or camper["guest"])

    def sat_in(self, login: str, group: str) -> bool:
        marks = self.players.get(login)
        return marks is not None and marks.group == group and not marks.disqualified

    @cached_property
    def players(self) -> dict[str, Marks]:
        """The teams that sent something."""
        return {row.team: self.marks[row.team] for row in self.rows if row.cells}

    @cached_property
    def row_of(self) -> dict[str, Row]:
        """Without the disqualified."""
        return {row.team: row for row in self.rows if not self.marks[row.team].disqualified}

    def _cell(self, login: str, letter: str) -> Cell | None:
        return self.row_of[login].cells.get(letter) if login in self.row_of else None

    @cached_property
    def practised(self) -> dict[str, dict[str, Effort]]:
        """By login and letter, of the problems that were not solved on the day."""
        efforts: dict[str, dict[str, Effort]] = defaultdict(dict)
        for login, letter, verdict, score in self.practice:
            if not (official := self._cell(login, letter)) or official.solved_seconds is None:
                known = efforts[login].get(letter, TRIED)
                gain = _gain(self.rule, verdict == Verdict.AC, score, official and official.score)
                state = "upsolved" if verdict == Verdict.AC else known.state
                efforts[login][letter] = Effort(state, max(gain, known.gain) if gain else known.gain)
        return dict(efforts)

    def effort(self, login: str, letter: str) -> Effort:
        if practised := self.practised.get(login, {}).get(letter):
            return practised
        if cell := self._cell(login, letter):
            return TRIED if cell.solved_seconds is None else SOLVED
        return UNTOUCHED

    @cached_property
    def solved(self) -> dict[str, list[str]]:
        """On the day: letters, by login."""
        return {
            login: [letter for letter, cell in row.cells.items() if cell.solved_seconds is not None]
            for login, row in self.row_of.items()
        }

    @cached_property
    def upsolved(self) -> dict[str, list[str]]:
        return {
            login: [letter for letter, each in own.items() if each.state == "upsolved"]
            for login, own in self.practised.items()
        }

    @cached_property
    def day(self) -> Day:
        worth = [self.rule.worth(1, Fraction(problem.points)) for problem in self.problems]
        gains = {
            login: sum(gained, ZERO)
            for login, own in self.practised.items()
            if (gained := [each.gain for each in own.values() if each.gain])
        }
        return Day(self.weight, sum(worth, ZERO), self._showings(), gains)

    def _showings(self) -> dict[str, Showing]:
        totals, rows = attrgetter(*self.rule.totals), self.row_of.values()
        places = shared_ranks((totals(row), row.rank is None) for row in rows)
        return {
            row.team: Showing(self.rule.worth(row.solved, row.score), row.rank or place, row.rank is None)
            for row, place in zip(rows, places, strict=True)
            if row.cells
        }


def _gain(rule: type[Scoring], accepted: bool, score: str | None, on_the_day: Fraction | None) -> Fraction:
    return rule.worth(accepted, Fraction(score or 0) - (on_the_day or ZERO) if rule.has_scores else ZERO)


def past_rounds(tx: Tx, condition: str) -> list[PastRound]:
    """The closed rounds that meet a condition, in the order in which they were held.

    Each is ranked once, and stays the same object, with all its sums, until it is amended or practised.
    """
    weights = dict(tx.tuples("SELECT round_id, weight FROM round_weights"))
    opened = set(tx.column("SELECT round_id FROM practice_rounds"))
    practice = dict(
        tx.tuples(
            "SELECT round_id, list_sort(list(DISTINCT [login, letter, verdict, score])) FROM "
            "(SELECT s.*, letter FROM submissions s JOIN problems p ON p.id = s.problem_id WHERE kind = 'practice') "
            "GROUP BY round_id"
        )
    )
    latest_releases = dict(
        tx.tuples(
            "SELECT round_id, max(x.id) FROM releases x JOIN submissions s ON s.id = submission_id "
            "WHERE kind = 'official' GROUP BY round_id"
        )
    )
    memo = tx.contest.memo
    return [
        memo(
            round_.id,
            PastRound,
            round_,
            problems_of(tx, round_),
            *_final_board(tx, round_, latest_releases.get(round_.id)),
            practice.get(round_.id, ()),
            Fraction(str(weights.get(round_.id, 1))),
            round_.id in opened,
            tx.tuples("SELECT login, team_group, guest FROM camp_marks WHERE round_id = ?", round_.id),
        )
        for round_ in rounds_where(tx, f"state = 'closed' AND NOT skipped AND {condition} ORDER BY {ORDER}")
        if not is_withheld(tx, round_.id)
    ]


def counted_rounds(tx: Tx) -> list[PastRound]:
    return past_rounds(tx, "NOT warmup AND id NOT IN (SELECT round_id FROM uncounted_rounds)")


def _final_board(tx: Tx, round_: Round, latest_release: int | None) -> tuple[list[Record], list[Row]]:
    """Only an amendment, or a virtual result that counts, can change it."""

    def ranked(*_inputs: object) -> tuple[list[Record], list[Row]]:
        teams = joined(entrants(tx, round_), virtual)
        return teams, standings_of(tx, round_, teams, public=True)

    virtual = [team for team in virtual_entrants(tx, round_, public=True) if team.counted]
    runs = tx.find_each("submissions", login=[team.login for team in virtual])
    amended = tx.value("SELECT max(id) FROM amendments WHERE round_id = ?", round_.id), latest_release
    return tx.contest.memo(round_.id, ranked, amended, virtual, runs, name="final board")


def campers(tx: Tx, rounds: Sequence[PastRound]) -> dict[str, Record]:
    """By login, in the order of names: the teams of today, and those that took part and have left."""
    played = set[str]().union(*(each.players for each in rounds))
    teams = tx.rows(f"SELECT {ENTRANT_COLUMNS}, removed FROM accounts WHERE role = ?", Role.TEAM)
    return {
        team["login"]: team
        for team in sorted(teams, key=lambda team: (team["name"].lower(), team["login"]))
        if not team.pop("removed") or team.login in played
    }


def groups_of(teams: dict[str, Record], rounds: Sequence[PastRound]) -> list[str]:
    """Those of today, and any other in which a team took part."""
    past = {marks.group for each in rounds for marks in each.players.values()}
    return sorted(({team.group for team in teams.values()} | past) - {""})
