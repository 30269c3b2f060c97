"""Every role against every command, view and screen."""

import logging

import pytest

from mojlib import Refused
from mojlib.contest.engine.operations import OPERATIONS
from mojlib.dashboards.pages import PAGES
from mojlib.rules.roles import Role
from tests.contest.permissions import ALLOWED, LOGINS


def test_every_operation_is_in_the_table():
    assert sorted(OPERATIONS) == sorted(ALLOWED)


@pytest.mark.parametrize("role", list(Role))
def test_every_operation(table, role):
    """An unknown argument stops an allowed call just after its role is checked, so nothing changes."""
    client = table.as_(LOGINS[role])
    for name, roles in ALLOWED.items():
        with pytest.raises(Refused) as refused:
            client.transport.post(name, {"no_such_argument": 1})
        denied = "login_required" if role is Role.PUBLIC else "forbidden"
        assert (name, refused.value.code) == (name, "bad_argument" if role in roles else denied)


@pytest.mark.parametrize("role", list(Role))
def test_every_screen_draws_for_each_role_that_may_open_it(table, role, caplog):
    table.vote(run := table.run("WA"), j1="WA", j2="PE")
    table.vote(table.run("AC", "t2"), j1="AC", j2="AC")
    client = table.as_(LOGINS[role])
    with caplog.at_level(logging.ERROR):
        for page in (page for page in PAGES.values() if role in page.roles):
            for screen in page.screens_for(role):
                html = table.screen(
                    client, page.name, f"tab={screen.name}" + ("" if screen.title else f"&id={run}")
                )
                assert "Your role may not" not in html, screen
                assert not screen.title or "empty refused" not in html, screen
    assert caplog.text == ""
