"""The closed rounds: how each ended, and what teams have solved of it since."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import ORDER, Round, problems_of, rounds_where
from mojlib.contest.engine.round import is_withheld
from mojlib.contest.results.board import ENTRANT_COLUMNS, entrants, joined, standings_of, virtual_entrants
from mojlib.record import Record
from mojlib.rules.camp import ZERO, Day, Showing
from mojlib.rules.ranks import shared_ranks
from mojlib.rules.roles import Role
from mojlib.rules.scoring import Row, Scoring
from mojlib.rules.verdicts import Verdict
from mojlib.store.rows import ProblemRow


@dataclass(frozen=True)
class Effort:
    """What a team has done with one problem."""

    state: str  # solved, upsolved, tried or untouched
    gain: Fraction = ZERO  # what practice has added: a problem, or points


UNTOUCHED = Effort("untouched")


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
        marks = {team.login: Marks(team.group, team.guest, team.disqualified) for team in self.teams}
        for login, group, guest in self.camp_marks:
            marks[login] = marks[login]._replace(group=group, guest=guest)
        return marks

    def counts_for(self, login: str, camper: Record, group: str) -> bool:
        """Whether what a login did here counts for a team or a person, in a group's standings or in all."""
        then = self.marks.get(login) or Marks(camper.group, camper.guest)
        return group in ("", then.group) and not then.disqualified and (camper.guest or not then.guest)

    def sat_in(self, login: str, group: str) -> bool:
        return login in self.row_of and bool(self.row_of[login].cells) and self.marks[login].group == group

    @cached_property
    def row_of(self) -> dict[str, Row]:
        """Without the disqualified."""
        return {row.team: row for row in self.rows if not self.marks[row.team].disqualified}

    @cached_property
    def efforts(self) -> dict[str, dict[str, Effort]]:
        """By login and letter."""
        efforts: dict[str, dict[str, Effort]] = defaultdict(dict)
        solved, tried = Effort("solved"), Effort("tried")
        for row in self.row_of.values():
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
        totals, rows = attrgetter(*self.rule.totals), self.row_of.values()
        places = shared_ranks((totals(row), row.rank is None) for row in rows)
        return {
            row.team: Showing(self.rule.worth(row.solved, row.score), row.rank or place, row.rank is None)
            for row, place in zip(rows, places, strict=True)
            if row.cells
        }


def past_rounds(tx: Tx, condition: str) -> list[PastRound]:
    """The closed rounds that meet a condition, in the order in which they were held.

    Each is ranked once, and stays the same object, with all its sums, until it is amended or practised.
    """
    weights = dict(tx.tuples("SELECT round_id, weight FROM round_weights"))
    opened = set(tx.column("SELECT round_id FROM practice_rounds"))
    practice = defaultdict(list)
    for row in tx.tuples(
        "SELECT DISTINCT s.round_id, login, letter, verdict, score "
        "FROM submissions s JOIN problems p ON p.id = s.problem_id WHERE kind = 'practice' ORDER BY ALL"
    ):
        practice[row[0]].append(row[1:])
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
            practice[round_.id],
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
    played = {row.team for each in rounds for row in each.rows if row.cells}
    teams = tx.rows(f"SELECT {ENTRANT_COLUMNS}, removed FROM accounts WHERE role = ?", Role.TEAM)
    return {
        team.login: team
        for team in sorted(teams, key=lambda team: (team.name.lower(), team.login))
        if not team.pop("removed") or team.login in played
    }


def groups_of(teams: dict[str, Record], rounds: Sequence[PastRound]) -> list[str]:
    """Those of today, and any other in which a team took part."""
    past = {each.marks[row.team].group for each in rounds for row in each.rows if row.cells}
    return sorted(({team.group for team in teams.values()} | past) - {""})
