"""The three documents, a round's files and its editorial, and when teams may read them."""

from collections.abc import Mapping
from enum import StrEnum


class Kind(StrEnum):
    INFO_SHEET = "info_sheet"
    BOOKLET = "booklet"
    TIME_LIMITS = "time_limits"

    @property
    def reveals_problems(self) -> bool:
        return self is not Kind.INFO_SHEET


class Shown(StrEnum):
    """From when in its round teams get a file or an editorial."""

    START = "start"
    END = "end"
    NEVER = "never"

    def is_due(self, *, started: bool, ended: bool) -> bool:
        return started and (self is Shown.START or (self is Shown.END and ended))


def team_may_read(kind: Kind, *, published: bool, started: bool) -> bool:
    return published and (started or not kind.reveals_problems)


def changed_facts(stated: Mapping[str, str], actual: Mapping[str, str]) -> list[str]:
    """A document is stale when something that it states is no longer so."""
    return [name for name, value in stated.items() if actual.get(name) != value]
