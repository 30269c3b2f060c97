"""Who is in which team: as of now, and in each round.

A round follows the latest line-ups until it ends, and records them all when it closes. A team with no members is
one person, who may be a member of another team too, as when a camp has individual days and team days.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from mojlib.contest.engine.bulk import LISTED, in_bulk, listed
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.entry import teams_in
from mojlib.contest.engine.lookups import Round, rounds_where
from mojlib.contest.people.matching import Known, match, name_key
from mojlib.record import Struct
from mojlib.rules.clock import Phase
from mojlib.store.rows import PersonRow

Places = Mapping[int, str | None]
"""A login, by person."""


class Member(Struct):
    id: int
    name: str


def everyone(tx: Tx) -> list[PersonRow]:
    return tx.rows_as(PersonRow, "SELECT * FROM persons ORDER BY id")


def _stored(tx: Tx, round_: Round) -> Places:
    return dict(tx.tuples("SELECT person_id, login FROM line_ups WHERE round_id = ?", round_.id))


def _memberships(tx: Tx, round_: Round | None) -> Places:
    if round_ and round_.state == "closed":
        return _stored(tx, round_)
    return {each.id: each.team for each in everyone(tx)} | dict(_stored(tx, round_) if round_ else {})


def _teams_of_one(tx: Tx, memberships: Places) -> dict[int, str]:
    with_members = set(memberships.values())
    return {
        each.id: each.own_login
        for each in everyone(tx)
        if each.own_login and each.own_login not in with_members
    }


def places_in(tx: Tx, round_: Round) -> dict[int, str]:
    """Each person's login in a round. Of their team and their own, it is the one that took part, or else the team."""
    memberships = _memberships(tx, round_)
    places = {person: login for person, login in memberships.items() if login}
    if round_.state == "closed":
        return places
    alone = _teams_of_one(tx, memberships)
    if both := alone.keys() & places.keys():
        entered = set(teams_in(tx, round_))
        query = "SELECT DISTINCT login FROM submissions WHERE round_id = ? AND NOT late"
        played = set(tx.column(query, round_.id) if round_.phase(tx.now) is Phase.ENDED else ())
        for person in both:
            logins = places[person], alone[person]
            places[person] = max(logins, key=lambda login: (login in entered, login in played))
    return alone | places


def members_by_team(tx: Tx, round_: Round | None = None) -> dict[str, list[Member]]:
    """By login: a round's line-ups, or the latest."""
    if round_:
        places = list(places_in(tx, round_).items())
    else:
        memberships = _memberships(tx, None)
        places = [(person, login) for person, login in memberships.items() if login]
        places += _teams_of_one(tx, memberships).items()
    names = {each.id: each.name for each in everyone(tx)}
    found = defaultdict(list)
    for person, login in sorted(places):
        found[login].append(Member(id=person, name=names[person]))
    return dict(found)


def matched(
    tx: Tx, wanted: Mapping[str, Sequence[str]], round_: Round | None = None, *, from_any_team: bool = False
) -> dict[str, list[Known]]:
    """Who the names mean. A removed team holds on to nobody."""
    teams = set(teams_in(tx)) | wanted.keys()
    places = {person: login for person, login in _memberships(tx, round_).items() if login in teams}
    known = [Known(each.id, each.name, places.get(each.id)) for each in everyone(tx)]
    return match(wanted, known, from_any_team=from_any_team)


def _follows_latest(tx: Tx, round_: Round) -> bool:
    return round_.state == "live" and round_.phase(tx.now) is not Phase.ENDED


def place(tx: Tx, line_ups: Mapping[str, Sequence[Known]], round_: Round | None = None) -> None:
    """Gives these teams these members, in one round or as the latest."""
    round_ = None if round_ is None or _follows_latest(tx, round_) else round_
    before = _memberships(tx, round_)
    named = [(each, login) for login, members in line_ups.items() for each in members]
    new_ids = iter(_add_people(tx, [(each.name, None) for each, _login in named if each.id is None]))
    after: dict[int, str | None] = {person: None for person, login in before.items() if login in line_ups}
    after |= {each.id or next(new_ids): login for each, login in named}
    if changes := {person: login for person, login in after.items() if login != before.get(person)}:
        if round_:
            _store(tx, round_, changes)
        else:
            _change_latest(tx, changes)
        tx.log("line_ups_changed", round=round_ and round_.id, places=changes)


def _add_people(tx: Tx, people: Sequence[tuple[str, str | None]]) -> list[int]:
    """From each one's name and own login. A statement for each of a roster's thousands would take seconds."""
    last = tx.value("SELECT coalesce(max(id), 0) FROM persons")
    with in_bulk(tx) as bulk:
        for name, own_login in people:
            bulk.insert("persons", name=name, own_login=own_login)
    return tx.column("SELECT id FROM persons WHERE id > ? ORDER BY id", last)


def _store(tx: Tx, round_: Round, places: Places) -> None:
    _forget(tx, round_, places)
    with in_bulk(tx) as bulk:
        for person, login in places.items():
            bulk.insert("line_ups", round_id=round_.id, person_id=person, login=login)


def _forget(tx: Tx, round_: Round, places: Places) -> None:
    tx.run(f"DELETE FROM line_ups WHERE round_id = ? AND person_id IN ({LISTED})", round_.id, listed(places))


def _change_latest(tx: Tx, changes: Places) -> None:
    for round_ in rounds_where(tx, "state = 'live'"):
        if _follows_latest(tx, round_):
            _forget(tx, round_, changes)
        else:  # tomorrow's roster often comes before today is closed
            now = _memberships(tx, round_)
            _store(tx, round_, {person: now[person] for person in changes})
    with in_bulk(tx) as bulk:
        for person, login in changes.items():
            bulk.update("persons", person, team=login)


def add_teams_of_one(tx: Tx, logins: Collection[str]) -> None:
    """Makes a person of each of these teams that has none. A team's member of the same name is that person."""
    people = everyone(tx)
    peopled = {login for each in people for login in (each.team, each.own_login)}
    names = dict(tx.tuples("SELECT login, name FROM accounts"))
    teams, members = defaultdict(list), defaultdict(list)
    for login in logins:
        if login not in peopled:
            teams[name_key(names[login])].append(login)
    for each in people:
        if not each.own_login:
            members[name_key(each.name)].append(each.id)
    same = {own[0]: members[key][0] for key, own in teams.items() if len(own) == len(members[key]) == 1}
    with in_bulk(tx) as bulk:
        for login, person in same.items():
            bulk.update("persons", person, own_login=login)
    _add_people(tx, [(names[login], login) for own in teams.values() for login in own if login not in same])


def take_up_line_ups(tx: Tx, round_: Round) -> None:
    """As a round goes live, what was planned for it becomes the latest."""
    if planned := _stored(tx, round_):
        _change_latest(tx, planned)


def record_line_ups(tx: Tx, round_: Round) -> None:
    """As a round closes, or is made from a batch."""
    _store(tx, round_, places_in(tx, replace(round_, state="live")))


def copy_line_ups(tx: Tx, earlier: Round, successor: Round) -> None:
    """Between closed rounds. A team that the earlier one lacks keeps the members that were in no other."""
    places = _stored(tx, earlier)
    gone = {person: None for person, login in _stored(tx, successor).items() if login in places.values()}
    _forget(tx, successor, gone)
    _store(tx, successor, places)
