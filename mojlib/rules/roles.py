"""Roles, which a login's suffix gives, and the groups of them that permissions name."""

import re
from enum import StrEnum

LOGIN = re.compile(r"[A-Za-z0-9][A-Za-z0-9._@-]{0,63}")


class Role(StrEnum):
    PUBLIC = "public"  # nobody is logged in
    TEAM = "team"
    JUDGE = "judge"
    CHIEF = "cjudge"
    ADMIN = "admin"
    SCREEN = "screen"
    STAFF = "staff"


Roles = frozenset[Role]

TEAMS = Roles({Role.TEAM})
ADMINS = Roles({Role.ADMIN})
CHIEFS = ADMINS | {Role.CHIEF}
JURY = CHIEFS | {Role.JUDGE}
PLAYERS = JURY | TEAMS
MEMBERS = PLAYERS | {Role.SCREEN, Role.STAFF}
EVERYONE = MEMBERS | {Role.PUBLIC}


def role_of(login: str) -> Role:
    return next((role for role in MEMBERS if login.lower().endswith(f".{role}")), Role.TEAM)
