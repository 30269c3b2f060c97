"""Logging in and out."""

import hashlib
import math
import secrets
import threading

from mojlib.contest.engine.arguments import Name
from mojlib.contest.engine.context import Caller, Tx, User
from mojlib.contest.engine.core import Contest
from mojlib.contest.engine.lookups import find_account
from mojlib.contest.engine.operations import EVERYTHING, command
from mojlib.contest.people import passwords
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS, MEMBERS, Role
from mojlib.rules.throttle import Throttle

SESSION_SECONDS = 16 * 3600


def session_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Logins:
    """Guessing is throttled by address, so that nobody can lock a team out from another desk."""

    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._by_login = Throttle(free=5)
        self._by_address = Throttle(free=100)
        self._lock = threading.Lock()
        self._known: dict[str, tuple[User, float]] = {}
        self._known_at = contest.topics.last_change([EVERYTHING])

    def log_in(self, login: str, password: str, address: str, locale: str = "en") -> str:
        """Returns the token."""
        login = login.strip().lower()[:100]
        self._count_attempt(login, address)
        caller = Caller(self._contest, touches=["presence"])
        with caller.reading() as tx:
            account = tx.row("SELECT * FROM accounts WHERE lower(login) = ? AND NOT removed", login)
        wrong = Refused("bad_login", "Wrong login or password. Check your slip, or ask the staff.")
        if not passwords.matches(account.password_hash if account else None, password) or account is None:
            with self._lock:
                self._by_address.fail(address, self._contest.clock())
            raise wrong
        with self._lock:
            self._by_login.forget(f"{address} {login}")
        token = secrets.token_urlsafe(32)
        with caller.writing() as tx:
            if find_account(tx, login).password_hash != account.password_hash:  # reset while we checked it
                raise wrong
            expires_at = tx.now + SESSION_SECONDS
            tx.run("DELETE FROM sessions WHERE expires_at < ?", tx.now)
            tx.insert(
                "sessions", id=session_of(token), login=account.login, locale=locale, expires_at=expires_at
            )
            tx.update("accounts", account.login, last_login_at=tx.now)
        return token

    def _count_attempt(self, login: str, address: str) -> None:
        """An attempt is a failure until it succeeds, so that guesses sent together are counted too."""
        now, key = self._contest.clock(), f"{address} {login}"
        with self._lock:
            wait = max(self._by_login.wait_seconds(key, now), self._by_address.wait_seconds(address, now))
            if wait:
                raise Refused(
                    "throttled",
                    "Too many wrong passwords. Try again in {seconds} s.",
                    seconds=math.ceil(wait),
                )
            self._by_login.fail(key, now)

    def user(self, session: str) -> User | None:
        """None once the login has expired or been revoked."""
        with self._lock:
            if (stamp := self._contest.topics.last_change([EVERYTHING])) != self._known_at:
                self._known, self._known_at = {}, stamp
            known = self._known
        if session not in known:
            with self._contest.database.reading() as sql:
                row = sql.row(
                    "SELECT login, name, role, coalesce(a.locale, s.locale) AS locale, expires_at "
                    "FROM sessions s JOIN accounts a USING (login) WHERE id = ? AND NOT removed",
                    session,
                )
            if row is None:
                return None
            known[session] = User(row.login, row.name, Role(row.role), row.locale, session), row.expires_at
        user, expires_at = known[session]
        return user if self._contest.clock() < expires_at else None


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
