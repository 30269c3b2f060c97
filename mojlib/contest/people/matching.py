"""Which people the names of a line-up mean. `Ana Lima #12` is that very person, and `Ana Lima #new` a namesake."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mojlib.formats.tables.table import folded
from mojlib.rules.refusal import Refused

MARKED = re.compile(r"(?P<name>.*?)\s*#(?P<mark>\d{1,9}|new)", re.IGNORECASE)


class Known(NamedTuple):
    id: int | None  # None for someone who is yet to be added
    name: str
    team: str | None  # before the change


def name_key(name: str) -> str:
    """Case, accents and punctuation vary from one roster to the next."""
    return folded(name) or name


def match(
    wanted: Mapping[str, Sequence[str]], known: Sequence[Known], *, from_any_team: bool
) -> dict[str, list[Known]]:
    """The people of each team in `wanted`. A name means a member of that team first, and then anyone who is free.

    A member of a team that is not in `wanted` is free only with `from_any_team`.
    """
    by_id, namesakes = {each.id: each for each in known}, defaultdict(list)
    for each in known:
        namesakes[name_key(each.name)].append(each)
    names = {
        (team, place): " ".join(name.split()) for team in wanted for place, name in enumerate(wanted[team])
    }
    found: dict[tuple[str, int], Known] = {}
    taken: set[int | None] = set()

    def take(slot: tuple[str, int], person: Known) -> None:
        if person.id is not None and person.id in taken:
            raise Refused(
                "person_twice", "{name} is named twice. A person is in one team in a round.", name=person.name
            )
        found[slot] = person
        taken.add(person.id)

    def free(name: str) -> list[Known]:
        return [each for each in namesakes[name_key(name)] if each.id not in taken]

    for slot, name in names.items():
        if marked := MARKED.fullmatch(name):
            take(slot, _marked(marked["name"], marked["mark"], by_id))
    for slot, name in names.items():
        if slot not in found and (staying := [each for each in free(name) if each.team == slot[0]]):
            take(slot, staying[0])
    rest = {slot: name for slot, name in names.items() if slot not in found}
    claims = Counter(map(name_key, rest.values()))
    for slot, name in rest.items():
        choice = [each for each in free(name) if from_any_team or each.team is None or each.team in wanted]
        if choice and (choice[1:] or claims[name_key(name)] > 1):
            raise Refused(
                "which_person",
                "{team}: more than one person is called {name}. Write one of: {choices}.",
                team=slot[0],
                name=name,
                choices=", ".join([*map(_as_choice, choice[:10]), f"“{name} #new”"]),
            )
        take(slot, choice[0] if choice else Known(None, name, None))
    return {team: [found[team, place] for place in range(len(wanted[team]))] for team in wanted}


def _marked(name: str, mark: str, by_id: Mapping[int | None, Known]) -> Known:
    if not mark.isdecimal() and name:
        return Known(None, name, None)
    person = by_id.get(int(mark)) if mark.isdecimal() else None
    if person is None or (name and name_key(name) != name_key(person.name)):
        written = f"{name} #{mark}".strip()
        raise Refused(
            "unknown_person",
            "There is no person {person}. Look under People.",
            person=written,
        )
    return person


def _as_choice(person: Known) -> str:
    return f"“{person.name} #{person.id}”" + (f" ({person.team})" if person.team else "")
