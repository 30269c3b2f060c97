"""The camp's standings, and each team's way through it."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Annotated

from pydantic import BaseModel, Field

from mojlib.contest.engine.arguments import Id, Word
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.entrants import Entrant
from mojlib.contest.engine.lookups import find_round, may_read
from mojlib.contest.engine.operations import command, view
from mojlib.contest.engine.problems import title_of
from mojlib.contest.results.competitors import Competitor, Unit, competitors
from mojlib.contest.results.history import PastRound, counted_rounds, groups_of
from mojlib.record import Struct
from mojlib.rules import camp
from mojlib.rules.ranks import ranks_by
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS, EVERYONE, PLAYERS


class Weight(BaseModel):
    round: Id
    weight: Annotated[float, Field(ge=0, le=1000)]


class CampFormula(Struct):
    measure: camp.Measure
    best: int
    upsolving: float


class CampRound(Struct):
    id: int
    name: str
    weight: float


class DayScore(Struct):
    score: float
    counted: bool
    place: int | None
    result: float | None
    gain: float
    team: str | None  # the login under which it was in the round
    guest: bool
    disqualified: bool


class CampRow(Entrant):
    """A person has their own name, and the rest of their latest team's."""

    person: int | None
    rank: int | None
    total: float
    days: list[DayScore]


class CampStandings(Struct):
    formula: CampFormula
    by: Unit
    groups: list[str]
    rounds: list[CampRound]
    rows: list[CampRow]


class ProblemProgress(Struct):
    letter: str
    title: str
    state: str


class DayProgress(DayScore):
    id: int
    name: str
    by_points: bool
    is_open: bool
    field: int
    camp_rank: int | None
    problems: list[ProblemProgress]


class TeamProgress(Entrant):
    rank: int | None
    total: float
    days: list[DayProgress]
    solved: int
    upsolved: int
    tried: int


@dataclass(frozen=True)
class CampTotals:
    """The camp's sums, from which the standings and every team's progress are read."""

    formula: camp.Formula
    rounds: list[PastRound]
    by: Unit
    competitors: dict[str, Competitor]
    day_scores: list[dict[str, Fraction]]  # by login

    @classmethod
    def of(cls, tx: Tx, by: Unit = "team") -> "CampTotals":
        """The last one again, sums and all, unless something in it has changed."""
        settings, rounds = tx.settings, counted_rounds(tx)
        formula = camp.Formula(
            settings.camp_measure, settings.camp_best, Fraction(str(settings.camp_upsolving))
        )
        key = by, *(each.round.id for each in rounds)
        day_scores = [tx.contest.memo(each.round.id, camp.day_scores, each.day, formula) for each in rounds]
        return tx.contest.memo(key, cls, formula, rounds, by, competitors(tx, rounds, by), day_scores)

    @cached_property
    def _in_parts(self) -> tuple[int, list[dict[str, int]]]:
        return camp.in_whole_parts(self.day_scores)

    @cached_property
    def _guests(self) -> set[str]:
        return {key for key, each in self.competitors.items() if each.who.guest}

    def _points(self, parts: int) -> float:
        return parts / self._in_parts[0]

    def _scores(self, group: str) -> dict[str, list[int]]:
        return {
            key: [
                scores.get(login, 0) if each.counts_for(login, who, group) else 0
                for each, login, scores in zip(self.rounds, logins, self._in_parts[1], strict=True)
            ]
            for key, (who, logins) in self.competitors.items()
            if group in ("", who.group)
            or any(each.sat_in(login, group) for each, login in zip(self.rounds, logins, strict=True))
        }

    @cached_property
    def _everyones_scores(self) -> dict[str, list[int]]:
        return self._scores("")

    @cached_property
    def _ranks_after_each_day(self) -> list[dict[str, int]]:
        scores, best = self._everyones_scores.items(), self.formula.best
        return [
            ranks_by(camp.totals({key: own[:day] for key, own in scores}, best), self._guests)
            for day in range(1, len(self.rounds) + 1)
        ]

    def _columns(self, group: str, scores: dict[str, list[int]]) -> list[int]:
        """A group's table leaves out another division's round, unless upsolving it has scored."""
        return [
            index
            for index, each in enumerate(self.rounds)
            if not group
            or each.round.entry.everyone
            or any(marks.group == group for marks in each.marks.values())
            or any(own[index] for own in scores.values())
        ]

    def table(self, group: str = "") -> CampStandings:
        scores = self._scores(group) if group else self._everyones_scores
        columns = self._columns(group, scores)
        return CampStandings(
            formula=CampFormula(
                measure=self.formula.measure, best=self.formula.best, upsolving=float(self.formula.upsolving)
            ),
            by=self.by,
            groups=groups_of({key: each.who for key, each in self.competitors.items()}, self.rounds),
            rounds=[
                CampRound(id=each.round.id, name=each.round.name, weight=float(each.weight))
                for each in (self.rounds[index] for index in columns)
            ],
            rows=[
                CampRow(
                    who := self.competitors[each.team].who,
                    group=group or who.group,
                    rank=each.rank,
                    total=self._points(each.total),
                    days=[self._day(each, index, group) for index in columns],
                )
                for each in (camp.camp_standings(scores, self.formula.best, self._guests) if columns else ())
            ],
        )

    def _day(self, standing: camp.Standing, index: int, group: str = "") -> DayScore:
        past, (who, logins) = self.rounds[index], self.competitors[standing.team]
        login = logins[index]
        marks, counts = past.marks.get(login), past.counts_for(login, who, group)
        marks = marks if marks and group in ("", marks.group) else None
        showing = past.day.showings.get(login) if marks else None
        return DayScore(
            score=self._points(standing.scores[index]),
            counted=index in standing.counted,
            place=showing.place if showing and not showing.guest else None,
            result=float(showing.result) if showing else None,
            gain=float(past.day.gains.get(login, 0) if counts else 0),
            team=login if marks else None,
            guest=bool(showing and marks and marks.guest),
            disqualified=bool(marks and marks.disqualified),
        )

    def progress(self, tx: Tx, login: str) -> TeamProgress:
        """Without the days that the user may not read."""
        ranks = self._ranks_after_each_day
        [final] = camp.camp_standings({login: self._everyones_scores[login]}, self.formula.best)
        days = [
            DayProgress(
                self._day(final, index),
                id=each.round.id,
                name=each.round.name,
                by_points=each.rule.has_scores,
                is_open=each.is_open,
                field=len(each.day.field),
                camp_rank=ranks[index].get(login),
                problems=[
                    ProblemProgress(
                        letter=problem.letter,
                        title=title_of(tx, problem),
                        state=each.effort(login, problem.letter).state,
                    )
                    for problem in each.problems
                ],
            )
            for index, each in enumerate(self.rounds)
            if may_read(tx, each.round)
        ]
        states = Counter(
            each.effort(login, row.letter).state for each in self.rounds for row in each.problems
        )
        counts = {state: states[state] for state in ("solved", "upsolved", "tried")}
        team = self.competitors[login].who.pick(*Entrant.__annotations__)
        return TeamProgress(
            team,
            rank=ranks[-1].get(login) if ranks else None,
            total=self._points(final.total),
            days=days,
            **counts,
        )


@view(EVERYONE, shared=True, as_is=True)
def camp_standings(tx: Tx, group: Word = "", by: Unit = "team") -> CampStandings:
    """The standings across the closed rounds, warm-ups left out, `by` team or by person.

    A group is ranked apart by the same scores, from the days that each spent in it. Its table has only its own rounds.
    """
    return tx.contest.memo((by, group), CampTotals.table, CampTotals.of(tx, by), group)


@view(PLAYERS)
def progress(tx: Tx, team: Word = "") -> TeamProgress:
    """A team's closed rounds, day by day and problem by problem. By default your own."""
    totals, wanted = CampTotals.of(tx), team or tx.user.login
    for login in totals.competitors:
        if login.lower() == wanted.lower():
            return totals.progress(tx, login)
    raise Refused("unknown_team", "There is no team {team}. Choose one from the camp standings.", team=wanted)


@command(ADMINS)
def set_camp_formula(
    tx: Tx,
    measure: camp.Measure | None = None,
    best: Id | None = None,
    upsolving: float | None = None,
    weights: Annotated[list[Weight], Field(max_length=1000)] = [],  # noqa: B006 (pydantic copies it)
) -> None:
    """Change how days add up; what is left out stays.

    `measure` is relative or absolute, `best` the number of days that count (0 for all), `upsolving` from 0 to 1,
    and `weights` a list such as `[{"round": 3, "weight": 1.5}]`.
    """
    given = {"camp_measure": measure, "camp_best": best, "camp_upsolving": upsolving}
    if changes := {name: value for name, value in given.items() if value is not None}:
        tx.change_settings(**changes)
    for each in weights:
        tx.run(
            "INSERT OR REPLACE INTO round_weights VALUES (?, ?)", find_round(tx, each.round).id, each.weight
        )
        tx.log("round_weight", round=each.round, weight=each.weight)
