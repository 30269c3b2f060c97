"""What one reader of the Contest API may know of one round. Its runs come from the visibility filter."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.entrants import entrants
from mojlib.contest.engine.lookups import Round, problems_of, sees_problems
from mojlib.contest.engine.round import is_withheld
from mojlib.contest.results.board import standings_of
from mojlib.contest.runs.visibility import board_is_hidden, board_runs, shown_runs
from mojlib.formats.contest_api import identifier
from mojlib.record import Record
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import CHIEFS, JURY, PLAYERS, Role
from mojlib.rules.scoring import Row, Run
from mojlib.rules.verdicts import Verdict
from mojlib.store.rows import ProblemRow, RunRow


class Listed(NamedTuple):
    """A run with what the API says of it beyond the board."""

    id: int
    language: str
    submitted_at: float
    run: Run


@dataclass(frozen=True)
class Reader:
    tx: Tx
    round: Round
    group_id: str = ""
    as_public: bool = False
    final: bool = False

    def __post_init__(self) -> None:
        if is_withheld(self.tx, self.round.id):
            raise Refused("virtual", "This opens again when your virtual run has ended.")

    @property
    def public(self) -> bool:
        return self.as_public or self.tx.user.role not in JURY

    @property
    def by_points(self) -> bool:
        return self.round.settings.scoring.rule.has_scores

    @property
    def sees_every_team(self) -> bool:
        return self.tx.user.role in CHIEFS | {Role.SCREEN}

    @cached_property
    def hidden(self) -> bool:
        return board_is_hidden(self.tx, self.round, public=self.public)

    @cached_property
    def problems(self) -> list[ProblemRow]:
        return problems_of(self.tx, self.round) if sees_problems(self.tx, self.round) else []

    @cached_property
    def teams(self) -> list[Record]:
        return [] if self.hidden and self.tx.user.role is Role.PUBLIC else entrants(self.tx, self.round)

    @cached_property
    def board_runs(self) -> list[Run]:
        return [] if self.hidden else board_runs(self.tx, self.round, public=self.public)

    def rows(self, group_id: str = "") -> list[Row]:
        """The board without its guests, whom the API cannot show unranked."""
        teams = [
            team for team in self.teams if not group_id or group_id == (team.group and identifier(team.group))
        ]
        if group_id and not teams:
            raise Refused("bad_argument", "There is no group {group}.", group=group_id)
        rows = [] if self.hidden else standings_of(self.tx, self.round, teams, public=self.public)
        return [row for row in rows if row.rank]

    @property
    def latest_seconds(self) -> float:
        """The contest time of the board's last run. Its time is public, even where its verdict is not."""
        query = "SELECT max(contest_seconds) FROM submissions WHERE round_id = ? AND NOT late AND kind = 'official'"
        return 0.0 if self.hidden else self.tx.value(query, self.round.id) or 0.0

    @cached_property
    def listed(self) -> list[Listed]:
        return sorted((self._teams_runs() | self._own_runs()).values(), key=lambda each: each.id)

    def _teams_runs(self) -> dict[int, Listed]:
        if self.hidden or not self.sees_every_team:
            return {}
        details = self.tx.tuples(
            "SELECT id, language, submitted_at FROM submissions "
            "WHERE round_id = ? AND NOT late AND kind = 'official' ORDER BY id",
            self.round.id,
        )
        logins = {team.login for team in self.teams}
        return {
            id_: Listed(id_, language, submitted_at, run)
            for (id_, language, submitted_at), run in zip(details, self.board_runs, strict=True)
            if run.team in logins
        }

    def _own_runs(self) -> dict[int, Listed]:
        if self.as_public or self.tx.user.role not in PLAYERS:
            return {}
        rows = self.tx.rows_as(
            RunRow,
            "SELECT * FROM runs WHERE round_id = ? AND login = ? AND kind = 'official'",
            *(self.round.id, self.tx.user.login),
        )
        listed = {}
        for row, shown in zip(rows, shown_runs(self.tx, rows), strict=True):
            run = Run(row.login, row.problem, row.contest_seconds, None)
            if shown.verdict:
                run = run._replace(
                    verdict=Verdict(shown.verdict), penalty=row.penalty, score=Fraction(row.score)
                )
            listed[row.id] = Listed(row.id, row.language, row.submitted_at, run)
        return listed
