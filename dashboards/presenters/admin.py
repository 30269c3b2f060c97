"""What the admin's screens need beyond their templates."""

import zoneinfo
from collections.abc import Mapping, Sequence
from functools import cache
from urllib.parse import quote

from mojlib.formats.tables.roster import Person, credentials_csv
from mojlib.record import Record
from mojlib.rules.refusal import Refused


def chosen_round(rounds: Sequence[Record], round_id: object) -> Record:
    for each in rounds:
        if str(each.id) == str(round_id):
            return each
    raise Refused("unknown_round", "That round has been archived or deleted. Choose one under Rounds.")


def found_accounts(accounts: Sequence[Record], params: Mapping[str, str]) -> list[Record]:
    return [
        each
        for each in found_teams(accounts, params)
        if params["role"] in ("", each.role) and not (params["unused"] and each.last_login_at)
    ]


def found_teams(teams: Sequence[Record], params: Mapping[str, str]) -> list[Record]:
    def words(team: Record) -> str:
        fields = (team.get(name, "") for name in ("login", "name", "group", "seat", "institution"))
        return " ".join([*fields, *(member.name for member in team.members)]).casefold()

    return [team for team in teams if params["text"].strip().casefold() in words(team)]


def credentials_link(slips: Sequence[Mapping[str, str]]) -> str:
    """The file is in the link itself, since the daemon keeps no password. Excel needs the byte order mark."""
    text = credentials_csv(
        Person(slip["login"], slip["name"], slip["password"], seat=slip["seat"]) for slip in slips
    )
    return "data:text/csv;charset=utf-8," + quote(text, encoding="utf-8-sig")


@cache
def time_zones() -> list[str]:
    return [
        "UTC",
        *sorted(zone for zone in zoneinfo.available_timezones() if "/" in zone and "Etc" not in zone),
    ]
