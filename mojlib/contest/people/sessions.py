"""What the admin sees of who is logged in, and of who cannot."""

from collections import defaultdict

from mojlib.contest.engine.arguments import Name
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import find_account
from mojlib.contest.engine.operations import command, view
from mojlib.contest.people.machines import team_machines
from mojlib.record import Struct, Timestamp
from mojlib.rules.roles import ADMINS, MEMBERS


class Session(Struct):
    number: int
    address: str | None
    started_at: Timestamp | None
    used_at: Timestamp | None


class Access(Struct):
    sessions: list[Session]
    machines: list[str]
    locked_at: list[str]  # addresses


class AccessAlert(Struct):
    login: str
    machines: list[str]
    locked_at: list[str]


@view(ADMINS, follows=["guesses", "time"], shared=True)
def access(tx: Tx, login: Name) -> Access:
    """An account's `sessions`, its `machines` in the current round, and the addresses that it is `locked_at`."""
    login = find_account(tx, login).login
    rows = tx.rows("SELECT * FROM sessions WHERE login = ? ORDER BY started_at DESC, id", login)
    sessions = [row.pick("address", "started_at", "used_at") for row in rows if row.expires_at > tx.now]
    return Access(
        sessions=[Session(session, number=number) for number, session in enumerate(sessions, 1)],
        machines=team_machines(tx).get(login, []),
        locked_at=_locks(tx).get(login.lower(), []),
    )


@view(ADMINS, follows=["guesses", "time"], shared=True)
def access_alerts(tx: Tx) -> list[AccessAlert]:
    """The accounts that are `locked_at` some addresses, or have been on several `machines` in the current round."""
    locks = _locks(tx)
    several = {login: machines for login, machines in team_machines(tx).items() if len(machines) > 1}
    return [
        AccessAlert(login=login, machines=several.get(login, []), locked_at=locks.get(login.lower(), []))
        for login in tx.column("SELECT login FROM accounts WHERE NOT removed ORDER BY login")
        if login in several or login.lower() in locks
    ]


def _locks(tx: Tx) -> dict[str, list[str]]:
    addresses = defaultdict(set)
    for guesser in tx.contest.guesses.locked(tx.now):
        addresses[guesser.login].add(guesser.address)
    return {login: sorted(found) for login, found in addresses.items()}


@command(ADMINS)
def clear_lock(tx: Tx, login: Name) -> None:
    """Forget the wrong passwords that were tried for an account, so that it can log in at once."""
    account = find_account(tx, login)
    tx.log("lock_cleared", login=account.login)
    tx.contest.guesses.clear([account.login])
    tx.touch("guesses")


@command(MEMBERS)
def log_out(tx: Tx) -> None:
    """End this login."""
    tx.run("DELETE FROM sessions WHERE id = ?", tx.user.session)


@command(ADMINS)
def revoke_logins(tx: Tx, login: Name) -> None:
    """Log an account out everywhere."""
    account = find_account(tx, login)
    tx.run("DELETE FROM sessions WHERE login = ?", account.login)
    tx.log("logins_revoked", login=account.login)
