"""Who may open a dashboard, by what its notebook's metadata says under `mojlib`, and how one can fail."""

from dataclasses import dataclass
from typing import Literal

from mojlib.rules.roles import ADMINS, CHIEFS, MEMBERS, Role, Roles

PANELS = ("admin", "chief", "judge", "wall")  # a notebook of such a name replaces that panel
MAX_SECONDS = 30  # for all of a notebook's cells
MAX_TRACEBACK_CHARACTERS = 8000
ROLE_NAMES = {role.value: role for role in MEMBERS} | {"chief": Role.CHIEF}


@dataclass(frozen=True)
class Listing:
    title: str
    roles: Roles
    on_wall: bool


@dataclass(frozen=True)
class Failure:
    how: Literal["unreadable", "metadata", "raised", "died", "slow", "empty"]
    error: str = ""
    cell: int = 0  # none for what raised later, such as a button's callback
    traceback: str = ""


def raised(name: str, message: str, traceback: str, cell: int = 0) -> Failure:
    return Failure("raised", f"{name}: {message}"[:500], cell, traceback[-MAX_TRACEBACK_CHARACTERS:])


@dataclass(frozen=True)
class FailureReport:
    """A kernel's, of the notebook that it runs."""

    name: str
    version: str
    failure: Failure


def read_listing(name: str, settings: object) -> Listing | None:
    """Admins can always open it, and so can chiefs unless it names admins alone. None for nonsense."""
    defaults = {"title": name, "roles": [], "wall": True}
    match defaults | settings if isinstance(settings, dict) else None:
        case {"title": str(title), "roles": list(names), "wall": bool(wall)} if all(
            isinstance(each, str) and each in ROLE_NAMES for each in names
        ):
            named = Roles(ROLE_NAMES[each] for each in names)
            return Listing(title, named if named == ADMINS else named | CHIEFS, wall and Role.SCREEN in named)
    return None
