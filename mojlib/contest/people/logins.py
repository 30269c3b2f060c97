"""Logging in, and staying so."""

import hashlib
import math
import secrets
import threading
from dataclasses import replace
from typing import Any, NamedTuple

from mojlib.contest.engine.context import OWNER, Caller, Tx, User
from mojlib.contest.engine.core import Contest
from mojlib.contest.people import passwords
from mojlib.contest.people.machines import TeamAddresses
from mojlib.record import Record
from mojlib.rules.guessing import Guesser
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import Role

SESSION_SECONDS = 16 * 3600  # since it was last used
RENEWAL_SECONDS = 60
KNOWN_BROWSERS = 20  # for each account


def session_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def owner_as(contest: Contest, login: str, locale: str) -> User:
    """Whoever may open the contest's folder needs no password. They are its admin, unless they give a login."""
    if not login:
        return replace(OWNER, locale=locale)
    with contest.database.reading() as sql:
        row = sql.row("SELECT name, role, locale FROM accounts WHERE login = ? AND NOT removed", login)
    if row is None:
        return User("", "", Role.PUBLIC, locale)
    return User(login, row.name, Role(row.role), row.locale or locale)


class LastUse(NamedTuple):
    at: float
    address: str


def _wrong() -> Refused:
    return Refused("bad_login", "Wrong login or password. Check your slip, or ask the staff.")


class Logins:
    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._caller = Caller(contest)
        self._addresses = TeamAddresses(contest)
        self._lock = threading.Lock()
        self._uses: dict[str, LastUse] = {}  # by session, since they were last saved
        self._saved_at = contest.clock()

    def log_in(self, login: str, password: str, address: str, locale: str = "en", browser: str = "") -> str:
        """Returns the token. `browser` is the secret of a cookie that outlives logins."""
        browser = browser and session_of(browser)
        account = self._check_password(login.strip().lower()[:100], password, address, browser)
        if account.role == Role.TEAM and not self._addresses.admits(account.login, address):
            raise Refused(
                "other_machine",
                "Your team is bound to another machine. Use that one, or ask the staff to release it.",
            )
        token = secrets.token_urlsafe(32)
        with self._caller.writing() as tx:
            current = tx.value("SELECT password_hash FROM accounts WHERE login = ?", account.login)
            if current != account.password_hash:  # reset meanwhile
                raise _wrong()
            tx.insert(
                "sessions",
                id=session_of(token),
                login=account.login,
                locale=locale,
                address=address,
                started_at=tx.now,
                used_at=tx.now,
                expires_at=tx.now + SESSION_SECONDS,
            )
            tx.update("accounts", account.login, last_login_at=tx.now)
            if browser:
                _know_browser(tx, account.login, browser)
        return token

    def _check_password(self, login: str, password: str, address: str, browser: str) -> Record:
        guesses, now = self._contest.guesses, self._contest.clock()
        with self._caller.reading() as tx:
            account = tx.row(
                "SELECT login, role, password_hash FROM accounts WHERE lower(login) = ? AND NOT removed",
                login,
            )
            is_known = browser and tx.row(
                "FROM known_browsers WHERE lower(login) = ? AND browser = ?", login, browser
            )
        guesser = Guesser(login, address, browser if is_known else "")
        if wait_seconds := guesses.begin(guesser, now):
            raise Refused(
                "throttled",
                "Too many wrong passwords. Try again in {seconds} s.",
                seconds=math.ceil(wait_seconds),
            )
        # A login that does not exist takes as long as any other, until made-up ones would use up the CPU.
        worth_hashing = account is not None or not guesses.is_busy(address, now)
        right = worth_hashing and passwords.matches(account.password_hash if account else None, password)
        guesses.end(guesser, now, right=right and account is not None)
        if not right or account is None:
            raise _wrong()
        return account

    def user(self, session: str) -> User | None:
        """None once the login has expired or been revoked."""
        use = self._uses.get(session)  # first, since it is forgotten once it has been saved
        if (found := self._contest.cached(_sessions).get(session)) is None:
            return None
        login, name, role, locale, expires_at = found
        user = User(login, name, Role(role), locale, session)
        return user if self._contest.clock() < (use.at + SESSION_SECONDS if use else expires_at) else None

    def use(self, session: str, address: str) -> User | None:
        """`user`, for a request over the network. It renews the login, and a bound team has none elsewhere."""
        user = self.user(session)
        if user is None or (user.role is Role.TEAM and not self._addresses.admits(user.login, address)):
            return None
        with self._lock:
            self._uses[session] = LastUse(self._contest.clock(), address)
        return user

    def save(self) -> None:
        """Call it often. Requests only note what they learn, so that none waits for the disk."""
        self._addresses.save()
        if (now := self._contest.clock()) >= self._saved_at + RENEWAL_SECONDS:
            self._saved_at = now
            self._renew()

    def _renew(self) -> None:
        if not (uses := self._uses.copy()):
            return
        with self._caller.writing() as tx:
            tx.run(
                "UPDATE sessions SET used_at = u.used_at, expires_at = u.used_at + $1, address = u.address "
                "FROM (SELECT unnest($2) AS id, unnest($3) AS used_at, unnest($4) AS address) u "
                "WHERE sessions.id = u.id",
                SESSION_SECONDS,
                list(uses),
                [use.at for use in uses.values()],
                [use.address for use in uses.values()],
            )
            tx.run("DELETE FROM sessions WHERE expires_at < ?", tx.now - 2 * RENEWAL_SECONDS)
        with self._lock:
            for session, use in uses.items():
                if self._uses[session] is use:
                    del self._uses[session]


def _sessions(tx: Tx) -> dict[str, tuple[Any, ...]]:
    """All in one query, or each login would cost one for every open page."""
    rows = tx.tuples(
        "SELECT id, login, name, role, coalesce(a.locale, s.locale), expires_at "
        "FROM sessions s JOIN accounts a USING (login) WHERE NOT removed"
    )
    return {row[0]: row[1:] for row in rows}


def _know_browser(tx: Tx, login: str, browser: str) -> None:
    tx.run(
        "DELETE FROM known_browsers WHERE login = $1 AND browser NOT IN (SELECT browser FROM known_browsers "
        "WHERE login = $1 AND browser != $2 ORDER BY logged_in_at DESC LIMIT $3)",
        *(login, browser, KNOWN_BROWSERS - 1),
    )
    tx.insert("known_browsers", login=login, browser=browser, logged_in_at=tx.now)
