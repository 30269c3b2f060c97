"""What teams have solved of the closed rounds, on the day or in practice."""

from collections import Counter
from itertools import chain

from mojlib.contest.engine.arguments import Word
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.entrants import Entrant
from mojlib.contest.engine.operations import view
from mojlib.contest.engine.problems import offered_languages, title_of
from mojlib.contest.results.history import PastRound, campers, counted_rounds, groups_of, past_rounds
from mojlib.contest.runs.practice import practice_rounds
from mojlib.record import Record, Struct
from mojlib.rules.ranks import ranks_by
from mojlib.rules.roles import PLAYERS


class PracticeProblem(Struct):
    id: int
    letter: str
    colour: str
    title: str
    solvers: int
    state: str


class PracticeRound(Struct):
    id: int
    name: str
    languages: dict[str, str]  # names, by id
    try_runs: bool
    problems: list[PracticeProblem]


class PracticeRow(Entrant):
    solved: int
    upsolved: int
    rank: int | None
    total: int


class PracticeRanking(Struct):
    groups: list[str]
    rows: list[PracticeRow]


@view(PLAYERS)
def practice_archive(tx: Tx) -> list[PracticeRound]:
    """The rounds that are open for practice. A problem has its number of `solvers`, and your `state` on it."""
    rounds = past_rounds(tx, "id IN (SELECT round_id FROM practice_rounds)")
    teams = campers(tx, rounds)
    return [
        _practice_round(tx, each, teams, tx.user.login)
        for each in rounds
        if each.round.id in practice_rounds(tx)
    ]


def _practice_round(tx: Tx, past: PastRound, teams: dict[str, Record], login: str) -> PracticeRound:
    solvers = Counter(
        chain(*past.solved.values(), *(own for team, own in past.upsolved.items() if team in teams))
    )
    problems = [
        PracticeProblem(
            row.pick("id", "letter", "colour"),
            title=title_of(tx, row),
            solvers=solvers[row.letter],
            state=past.effort(login, row.letter).state,
        )
        for row in past.problems
    ]
    return PracticeRound(
        id=past.round.id,
        name=past.round.name,
        languages=offered_languages(tx, past.round.own_rules),
        try_runs=past.round.settings.try_runs,
        problems=problems,
    )


@view(PLAYERS, shared=True)
def practice_ranking(tx: Tx, group: Word = "") -> PracticeRanking:
    """Teams by the problems that they have solved of all closed rounds, on the day or since. Warm-ups are left out."""
    rounds = counted_rounds(tx)
    everyone = campers(tx, rounds)
    rows = [
        PracticeRow(
            team,
            solved=sum(len(each.solved.get(login, ())) for each in counting),
            upsolved=sum(len(each.upsolved.get(login, ())) for each in counting),
        )
        for login, team in everyone.items()
        if group in ("", team.group) or any(each.sat_in(login, group) for each in rounds)
        for counting in [[each for each in rounds if each.counts_for(login, team, group)]]
    ]
    totals = {row.login: row.solved + row.upsolved for row in rows}
    ranks = ranks_by(totals, {row.login for row in rows if row.guest})
    rows = [PracticeRow(row, rank=ranks.get(row.login), total=totals[row.login]) for row in rows]
    return PracticeRanking(groups=groups_of(everyone, rounds), rows=sorted(rows, key=lambda row: -row.total))
