"""Whom the camp ranks: teams, or people. A person's result for a round is their team's."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from mojlib.contest.engine.context import Tx
from mojlib.contest.people.membership import Member, everyone, members_by_team, places_in
from mojlib.contest.results.history import Marks, PastRound, campers
from mojlib.record import Record
from mojlib.store.rows import PersonRow

Unit = Literal["team", "person"]


class Competitor(NamedTuple):
    who: Record  # an entrant, with its `person`
    logins: tuple[str, ...]  # one for each round; empty for a person who had no team


def competitors(tx: Tx, rounds: Sequence[PastRound], by: Unit) -> dict[str, Competitor]:
    """By login or by a person's id, in the order of names."""
    teams = campers(tx, rounds)
    if by == "person":
        places = [places_in(tx, each.round) for each in rounds]
        players = [each.players for each in rounds]
        return tx.contest.memo((), _people, players, teams, everyone(tx), places, members_by_team(tx))
    return {
        login: Competitor(Record(team, person=None), (login,) * len(rounds)) for login, team in teams.items()
    }


def _people(
    players: list[dict[str, Marks]],
    teams: dict[str, Record],
    people: list[PersonRow],
    places: list[dict[int, str]],
    line_ups: dict[str, list[Member]],
) -> dict[str, Competitor]:
    """Those who are in a team today, and those who took part and are in none."""
    today = {(member.id, login) for login, members in line_ups.items() for member in members}
    found = {}
    for person in sorted(people, key=lambda each: each.name.lower()):
        logins = tuple(each.get(person.id, "") for each in places)
        played = [(own[login], login) for login, own in zip(logins, players, strict=True) if login in own]
        latest = [login for login in (person.team, person.own_login) if (person.id, login) in today]
        latest += [login for _marks, login in reversed(played)]
        if team := next((teams[login] for login in latest if login in teams), None):
            guest = team.guest and all(marks.guest for marks, _login in played)
            who = Record(team, name=person.name, guest=guest, person=person.id)
            found[str(person.id)] = Competitor(who, logins)
    return found
