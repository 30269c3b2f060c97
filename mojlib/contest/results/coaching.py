"""For coaches, from the rounds that count in the camp: strength by topic, what to upsolve next, and ratings.

The jury reads these of everyone, and a team of itself and its members. numpy and openskill load on first use.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import islice
from math import isnan, nan
from typing import TYPE_CHECKING, Annotated, Literal, get_args

from pydantic import Field

from mojlib.contest.engine.arguments import Word
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.operations import view
from mojlib.contest.engine.problems import title_of
from mojlib.contest.people.membership import places_in
from mojlib.contest.results.competitors import Competitor, Unit, competitors
from mojlib.contest.results.history import PastRound, counted_rounds
from mojlib.contest.results.tags import normalised, open_to_practise, visible_tags
from mojlib.record import Record, Struct
from mojlib.rules.camp import Showing
from mojlib.rules.ranks import ranks_by
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import JURY, PLAYERS
from mojlib.rules.scoring import Cell, Row
from mojlib.store.rows import ProblemRow

if TYPE_CHECKING:
    from mojlib.rules.ratings import Rating
    from mojlib.rules.strength import Profiles

FEWEST_ROUNDS = 3  # for a rating

TopicFinding = Literal["weak", "as expected", "strong", "too few"]


class Who(Struct):
    """A team, or a `person` with their latest team's login and group."""

    login: str
    name: str
    group: str
    person: int | None


class TopicStrength(Who):
    topic: str
    finding: TopicFinding
    problems: int
    solved: float
    expected: float
    low: float | None
    high: float | None


class Suggestion(Struct):
    login: str
    name: str
    round: int
    round_name: str
    id: int
    letter: str
    colour: str
    title: str
    chance: float
    tried: bool
    weak_topics: list[str]


class PersonRating(Who):
    rank: int | None
    rating: int | None
    deviation: int | None
    rounds: int
    inseparable: bool


def _chosen(tx: Tx, everyone: dict[str, Competitor], team: str, group: str) -> list[tuple[int, Record]]:
    """Each with its place among `everyone`."""
    if tx.user.role not in JURY:
        if team.lower() not in ("", tx.user.login.lower()):
            raise Refused("not_yours", "A team sees only its own coaching. Leave the team out.")
        team = tx.user.login
    elif team and not tx.value("SELECT count(*) FROM accounts WHERE lower(login) = ?", team.lower()):
        raise Refused(
            "unknown_team", "There is no team {team}. Choose one from the camp standings.", team=team
        )
    return [
        (index, who)
        for index, (who, _logins) in enumerate(everyone.values())
        if team.lower() in ("", who.login.lower()) and group in ("", who.group)
    ]


def _share(cell: Cell | None, points: str) -> float:
    if cell and cell.solved_seconds is not None:
        return 1.0
    return min(1.0, float(cell.score / Fraction(points))) if cell and cell.score and Fraction(points) else 0.0


def _shares(rows: dict[str, Row], problems: Sequence[ProblemRow]) -> dict[str, list[float]]:
    """Of each problem's full marks, by the login of each team that took part."""
    return {
        login: [_share(row.cells.get(each.letter), each.points) for each in problems]
        for login, row in rows.items()
        if row.cells
    }


def _profiles(tx: Tx, rounds: Sequence[PastRound], everyone: dict[str, Competitor], by: Unit) -> "Profiles":
    """From the results on the day, so practice never has it fitted again."""
    from mojlib.rules.strength import Profiles

    def fitted(*_inputs: object) -> Profiles:
        absent = [[nan] * len(each.problems) for each in rounds]
        results = [
            [
                share
                for login, day, none in zip(own, shares, absent, strict=True)
                for share in day.get(login, none)
            ]
            for own in logins
        ]
        days = [each.round.id for each in rounds for _problem in each.problems]
        return Profiles.of(results, [tags.get(row.id, ()) for row in problems], days)

    problems = [row for each in rounds for row in each.problems]
    tags, logins = visible_tags(tx, problems), [each.logins for each in everyone.values()]
    shares = [tx.contest.memo(each.round.id, _shares, each.row_of, each.problems) for each in rounds]
    key = by, tx.user.role in JURY, *(each.round.id for each in rounds)
    return tx.contest.memo(key, fitted, shares, logins, problems, tags, name="profiles")


@view(PLAYERS)
def topic_strengths(
    tx: Tx, team: Word = "", by: Unit = "team", group: Word = "", topic: Word = "", notable: bool = False
) -> list[TopicStrength]:
    """What each team or person `solved` of a topic on the day, against what their other results made `expected`.

    Chance alone keeps it from `low` to `high`. The weakest are first, and `notable` keeps only the weak and the strong.
    """
    rounds = counted_rounds(tx)
    everyone = competitors(tx, rounds, by)
    chosen, profiles = _chosen(tx, everyone, team, group), _profiles(tx, rounds, everyone, by)
    wanted = normalised([topic])
    names: dict[float, TopicFinding] = {-1: "weak", 0: "as expected", 1: "strong"}
    found = [
        TopicStrength(
            who.pick("login", "name", "group", "person"),
            topic=each.topic,
            finding="too few" if isnan(each.low) else names[each.sign],
            problems=int(each.problems),
            solved=round(each.solved, 2),
            expected=round(each.expected, 2),
            low=None if isnan(each.low) else round(each.low, 2),
            high=None if isnan(each.high) else round(each.high, 2),
        )
        for index, who in chosen
        for each in profiles.topics_of(index)
        if each.problems and (each.sign or not notable) and (each.topic in wanted or not wanted)
    ]
    order = get_args(TopicFinding)
    return sorted(found, key=lambda each: (order.index(each.finding), each.solved - each.expected))


@view(PLAYERS)
def to_upsolve(
    tx: Tx, team: Word = "", group: Word = "", count: Annotated[int, Field(ge=1, le=100)] = 5
) -> list[Suggestion]:
    """Each team's next problems in practice: first those on its weak topics, then by its `chance` on the day."""
    rounds = counted_rounds(tx)
    everyone = competitors(tx, rounds, "team")
    chosen, profiles = _chosen(tx, everyone, team, group), _profiles(tx, rounds, everyone, "team")
    problems = [(each, row) for each in rounds for row in each.problems]
    opened = open_to_practise(tx, [row for _each, row in problems])
    found: list[Suggestion] = []
    for index, who in chosen if opened else ():
        unsolved = (
            Suggestion(
                who.pick("login", "name") | row.pick("id", "letter", "colour"),
                round=past.round.id,
                round_name=past.round.name,
                title=title_of(tx, row),
                chance=round(chance, 2),
                tried=state == "tried",
                weak_topics=weak,
            )
            for column, chance, weak in profiles.problems_for(index)
            for past, row in [problems[column]]
            if row.id in opened
            and (state := past.effort(who.login, row.letter).state) in ("tried", "untouched")
        )
        found += islice(unsolved, count)
    return found


def _placings(places: dict[int, str], showings: Mapping[str, Showing]) -> list[tuple[int, tuple[int, ...]]]:
    """Each team that took part: its place, and its people."""
    members = defaultdict(list)
    for person, login in sorted(places.items()):
        members[login].append(person)
    return [(showing.place, tuple(members[login])) for login, showing in showings.items()]


def _ranked(
    everyone: dict[str, Competitor], rated: dict[int, "Rating"], group: str
) -> tuple[dict[int, "Rating"], dict[str, int]]:
    """Those who have played enough to have a rating, and their ranks in a group."""
    known = {person: each for person, each in rated.items() if each.rounds >= FEWEST_ROUNDS}
    values = {
        name: round(known[who.person].value)
        for name, (who, _logins) in everyone.items()
        if who.person in known and group in ("", who.group)
    }
    return known, ranks_by(values, {name for name, each in everyone.items() if each.who.guest})


@view(PLAYERS)
def ratings(tx: Tx, team: Word = "", group: Word = "") -> list[PersonRating]:
    """People's ratings from their teams' places, whoever they played with. It takes three rounds to have one.

    Someone who is `inseparable` played every round beside one same teammate, so the results cannot tell the two apart.
    """
    from mojlib.rules.ratings import Rating, inseparable, rate

    rounds = counted_rounds(tx)
    everyone = competitors(tx, rounds, "person")
    key = tuple(each.round.id for each in rounds)
    placings = [
        tx.contest.memo(each.round.id, _placings, places_in(tx, each.round), each.day.showings)
        for each in rounds
        if each.weight
    ]
    rated, alike = tx.contest.memo(key, rate, placings), tx.contest.memo(key, inseparable, placings)
    known, ranks = tx.contest.memo((key, group), _ranked, everyone, rated, group)
    rows = [
        PersonRating(
            who.pick("login", "name", "group", "person"),
            rank=ranks.get(str(who.person)),
            rating=round(known[who.person].value) if who.person in known else None,
            deviation=round(known[who.person].deviation) if who.person in known else None,
            rounds=rated.get(who.person, Rating()).rounds,
            inseparable=who.person in alike,
        )
        for _index, who in _chosen(tx, everyone, team, group)
    ]
    return sorted(rows, key=lambda each: (each.rating is None, -(each.rating or 0)))
