import pytest

from mojlib.rules.roles import Role, role_of


@pytest.mark.parametrize(
    ("login", "role"),
    [
        *[("ana.judge", Role.JUDGE), ("ana.cjudge", Role.CHIEF), ("Ana.ADMIN", Role.ADMIN)],
        *[("tv.screen", Role.SCREEN), ("desk.staff", Role.STAFF), ("judge", Role.TEAM), ("admin", Role.TEAM)],
        *[("ana.admin.x", Role.TEAM), ("ana.public", Role.TEAM), ("ana.admin.judge", Role.JUDGE)],
    ],
)
def test_the_suffix_gives_the_role(login, role):
    assert role_of(login) is role
