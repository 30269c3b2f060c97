"""Who is in a round. A team is in at most one live warm-up or contest."""

from collections.abc import Callable, Sequence

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import Round, find_account, rounds_where
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import Role
from mojlib.rules.rounds import Entry


def group_speller(tx: Tx) -> Callable[[str], str]:
    """Gives a group's name as it was first spelt, so that case and spacing make no second group."""

    def key(group: str) -> str:
        return "".join(group.casefold().split())

    known = tx.column("SELECT DISTINCT team_group FROM accounts WHERE role = ? ORDER BY 1", Role.TEAM)
    planned = [group for each in rounds_where(tx, "state != 'closed'") for group in each.entry.groups]
    first = {key(group): group for group in reversed([*known, *planned])}
    return lambda group: group if group in known else first.setdefault(key(group), group)


def entry_of(tx: Tx, groups: Sequence[str], logins: Sequence[str]) -> Entry:
    """As they were typed. A group may have no team yet, since rosters can come later."""
    accounts = [find_account(tx, login) for login in logins]
    for account in accounts:
        if account.role != Role.TEAM:
            raise Refused(
                "not_a_team", "{login} is not a team. The jury is in every round.", login=account.login
            )
    return Entry(
        tuple(dict.fromkeys(map(group_speller(tx), groups))),
        tuple(dict.fromkeys(account.login for account in accounts)),
    )


def teams_in(tx: Tx, *rounds: Round) -> list[str]:
    """The logins that are in all of these rounds."""
    teams = tx.tuples(
        "SELECT login, team_group FROM accounts WHERE role = ? AND NOT removed ORDER BY login", Role.TEAM
    )
    return [login for login, group in teams if all(each.admits(login, group) for each in rounds)]


def share_teams(tx: Tx, one: Round, other: Round) -> bool:
    """Or would, as soon as their groups have any."""
    alike = one.entry.everyone or other.entry.everyone or set(one.entry.groups) & set(other.entry.groups)
    return bool(alike or teams_in(tx, one, other))


def clash_of(tx: Tx, round_: Round, replacing: Round | None = None) -> Refused | None:
    """Why a round cannot be live beside the others."""
    apart = (round_.id, replacing and replacing.id)
    for other in () if round_.homework else rounds_where(tx, "state = 'live' AND NOT homework ORDER BY id"):
        if other.id not in apart and share_teams(tx, round_, other):
            teams = teams_in(tx, round_, other)
            return Refused(
                "teams_busy",
                "{name} and {other} are for some of the same teams ({teams}), and a team sits one contest at a time. "
                "Close one first, or change who is in them.",
                name=round_.name,
                other=other.name,
                teams=", ".join(teams if 0 < len(teams) <= 3 else [*teams[:3], "…"]),
            )
    return None


def refuse_clashes(tx: Tx) -> None:
    """After any change of who is in the live rounds."""
    for round_ in rounds_where(tx, "state = 'live' AND NOT homework ORDER BY id")[1:]:
        if refusal := clash_of(tx, round_):
            raise refusal
