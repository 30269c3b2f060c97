import pytest

from mojlib.contest.people.logins import SESSION_SECONDS, Logins, session_of
from mojlib.rules.guessing import BUSY_ADDRESS_FAILURES, Guesser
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


def test_a_renewal_outlives_a_restart(table, logins):
    session = session_of(logins.log_in("t1", PASSWORD, "desk"))
    table.now += SESSION_SECONDS - 1
    assert logins.use(session, "sofa")
    logins.save()
    table.now += SESSION_SECONDS - 1
    assert logins.user(session)
    table.restart()
    assert Logins(table.contest).user(session)
    assert [each.address for each in table.admin.access("t1").sessions] == ["sofa"]
    assert "sofa" in table.screen(table.admin, "admin", "tab=account&login=t1")


def test_expired_logins_are_deleted_when_others_are_renewed(table, logins):
    logins.log_in("t1", PASSWORD, "desk")
    table.now += 2 * SESSION_SECONDS
    logins.use(session_of(logins.log_in("t2", PASSWORD, "desk")), "desk")
    logins.save()
    assert [row.login for row in table.rows("SELECT login FROM sessions")] == ["t2"]


def guess(logins, login, times, **options):
    return [refusal_of(logins.log_in, login, "guess", "room", **options) for _ in range(times)]


def test_a_browser_that_has_been_in_the_account_passes_its_lock(table, logins):
    logins.log_in("chief.cjudge", PASSWORD, "home", browser="the chief's")
    logins.log_in("t1", PASSWORD, "room", browser="the guesser's")
    assert guess(logins, "chief.cjudge", 6, browser="the guesser's")[-1] == "throttled"
    assert logins.log_in("chief.cjudge", PASSWORD, "room", browser="the chief's")
    assert guess(logins, "chief.cjudge", 1, browser="a new one") == ["throttled"]
    assert guess(logins, "chief.cjudge", 6, browser="the chief's") == ["bad_login"] * 5 + ["throttled"]


def test_a_room_full_of_typos_locks_out_nobody_who_types_well(table, logins):
    for typo in range(BUSY_ADDRESS_FAILURES):
        table.contest.guesses.end(Guesser(f"typo{typo}", "room"), table.now, right=False)
    assert logins.log_in("admin.admin", PASSWORD, "room")
    assert guess(logins, "t1", 2) == guess(logins, "nobody", 2) == ["bad_login", "throttled"]


@pytest.mark.parametrize(("remedy", "more"), [("clear_lock", ()), ("reset_passwords", (PASSWORD,))])
def test_the_admin_sees_a_lock_and_clears_it(table, logins, remedy, more):
    guess(logins, "T1", 6)
    assert table.admin.access_alerts() == [{"login": "t1", "machines": [], "locked_at": ["room"]}]
    getattr(table.admin, remedy)("t1", *more)
    assert table.admin.access_alerts() == []
    assert logins.log_in("t1", PASSWORD, "room")
