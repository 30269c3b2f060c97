from mojlib.contest.people.logins import Logins, session_of
from tests.table import PASSWORD, refusal_of
from tests.three_days import add_day, close


def flagged(table, logins):
    logins.save()
    return {alert.login: alert.machines for alert in table.admin.access_alerts()}


def test_a_team_on_two_machines_is_flagged_for_that_round_only(table):
    logins = Logins(table.contest)
    for login, address in [("t1", "a"), ("t1", "a"), ("t2", "b"), ("j1.judge", "c"), ("j1.judge", "d")]:
        logins.log_in(login, PASSWORD, address)
    assert flagged(table, logins) == {}
    carried = session_of(logins.log_in("t2", PASSWORD, "b"))
    assert logins.use(carried, "phone")
    assert flagged(table, logins) == {"t2": ["b", "phone"]}
    assert "also seen at phone" in table.screen(table.admin, "admin", "tab=accounts")
    close(table)
    add_day(table, "Next")
    table.admin.promote()
    logins.use(carried, "hotel")
    table.admin.start_round()
    logins.use(carried, "e")
    assert flagged(table, logins) == {}


def test_a_bound_team_works_on_its_first_machine_until_the_admin_releases_it(table):
    table.admin.configure(bind_teams=True)
    logins = Logins(table.contest)
    first = session_of(logins.log_in("t1", PASSWORD, "a"))
    table.admin.configure(name="A change before the machine is saved")
    assert refusal_of(logins.log_in, "t1", PASSWORD, "b") == "other_machine"
    assert flagged(table, logins) == {"t1": ["a", "b"]}
    table.restart()
    logins = Logins(table.contest)
    assert (logins.use(first, "b"), logins.use(first, "a").login) == (None, "t1")
    table.admin.release_machine("t1")
    assert logins.use(first, "a") is None  # or its open page would take the place again
    assert logins.log_in("t1", PASSWORD, "b")
    assert refusal_of(logins.log_in, "t1", PASSWORD, "a") == "other_machine"
    table.admin.end_round()
    assert logins.log_in("t1", PASSWORD, "a")
