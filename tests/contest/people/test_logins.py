import pytest

from mojlib.contest.people.logins import SESSION_SECONDS, Logins, session_of
from tests.table import PASSWORD, refusal_of


@pytest.fixture
def logins(table):
    return Logins(table.contest)


def test_a_login_expires(table, logins):
    session = session_of(logins.log_in(" J1.Judge ", PASSWORD, "desk"))
    table.now += SESSION_SECONDS - 1
    assert (logins.user(session).login, logins.user(session).role) == ("j1.judge", "judge")
    table.now += 1
    assert logins.user(session) is None


def test_a_login_can_be_revoked(table, logins):
    revoked, other = (session_of(logins.log_in(login, PASSWORD, "desk")) for login in ("t1", "t2"))
    assert logins.user(revoked)
    table.admin.revoke_logins("t1")
    assert (logins.user(revoked), logins.user(other).login) == (None, "t2")


@pytest.mark.parametrize("login", ["t1", "nobody"])
def test_guessing_is_throttled_at_that_desk_only(table, logins, login):
    codes = [refusal_of(logins.log_in, login, "guess", "desk") for _ in range(6)]
    assert codes == ["bad_login"] * 5 + ["throttled"]
    assert refusal_of(logins.log_in, login, PASSWORD, "desk") == "throttled"
    assert logins.log_in("t1", PASSWORD, "another desk")
    table.now += 2
    assert [refusal_of(logins.log_in, login, "guess", "desk") for _ in range(2)] == ["bad_login", "throttled"]


def test_neither_passwords_nor_tokens_are_stored(table, logins):
    token = logins.log_in("t1", PASSWORD, "desk")
    stored = repr([table.rows(f"SELECT * FROM {name}") for name in ("accounts", "sessions", "events")])
    assert "$argon2id$" in stored
    assert PASSWORD not in stored
    assert token not in stored
