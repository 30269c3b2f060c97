"""Whom a round is for, and which round someone means."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from mojlib.rules.refusal import Refused


class RunKind(StrEnum):
    OFFICIAL = "official"  # sent to the round itself
    VIRTUAL = "virtual"  # sent after it closed, on the team's own clock, and graded and shown as on the day
    PRACTICE = "practice"


@dataclass(frozen=True)
class Entry:
    """A round is for the teams of these groups and for these logins or, if it names none, for every team."""

    groups: tuple[str, ...] = ()
    logins: tuple[str, ...] = ()

    @property
    def everyone(self) -> bool:
        return not (self.groups or self.logins)

    def admits(self, login: str, group: str) -> bool:
        return self.everyone or group in self.groups or login in self.logins


def round_called(wanted: int | str, names: Mapping[int, str]) -> int:
    """By its id, or else by its name in any case. `names` are by id."""
    text = str(wanted).strip().casefold()
    by_id = [id_ for id_ in names if str(id_) == text]
    found = by_id or [id_ for id_, name in names.items() if name.casefold() == text]
    if len(found) != 1:
        raise Refused(
            "unknown_round",
            "“{name}” does not name one round. Choose by number: {rounds}.",
            name=wanted,
            rounds=", ".join(f"{id_} ({name})" for id_, name in names.items()),
        )
    return found[0]
