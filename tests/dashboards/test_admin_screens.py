import re
from html import unescape
from urllib.parse import unquote

from mojlib.dashboards.pages import ADMIN
from mojlib.dashboards.presenters.admin import credentials_link
from tests.table import write_problem

OWN = ["rounds", "round", "archive", "clock", "packages", "package", "accounts", "account", "settings"]
MARKUP = '"><b id=x>'


def test_every_screen_is_drawn_in_every_state_and_names_stay_text(table, tmp_path):
    def check(query=""):
        pages = [table.screen(table.admin, "admin", f"tab={name}&login=t1&{query}") for name in OWN]
        for html in [*pages, table.screen(table.tv, "reveal")]:
            assert "could not be drawn" not in html
            assert "<b id=x>" not in html

    assert set(OWN) <= {screen.name for screen in ADMIN.screens}
    table.admin.configure(name=MARKUP, address=MARKUP, freeze_minutes=300, manual_verdict=False)
    table.admin.edit_account("t1", name=MARKUP, group=MARKUP)
    table.admin.edit_problem("A", title=MARKUP)
    table.admin.edit_round(name=MARKUP)
    table.admin.give_extra_time("t1", 5)
    day = table.admin.add_round(MARKUP, [write_problem(tmp_path)], start="2040-01-01 09:00")
    table.run()
    check("round=1&id=1")
    check(f"round={day}&id=3")
    table.admin.pause_round()
    check("round=nonsense&id=nonsense")
    table.wait(1)
    table.admin.end_round()
    table.wait(1)
    table.submit("t2")
    table.admin.reveal_next(skip=True)
    check()
    table.admin.unfreeze()
    table.admin.close_round()
    check("round=1")
    table.admin.promote()
    check()


def test_saving_the_settings_cannot_lift_a_freeze_by_accident(table):
    def field():
        html = table.screen(table.admin, "admin", "tab=settings")
        return re.search(r'<input[^>]*name="freeze_minutes"[^>]*>', html)[0]

    assert "disabled" in field()
    table.wait(60)
    table.admin.end_round()
    assert "disabled" not in field()
    table.admin.configure(freeze_minutes=300)
    assert "disabled" in field()


def test_new_slips_are_for_the_accounts_listed_but_never_for_the_admin(table):
    table.admin.remove_account("t3")
    for query, logins in {
        "role=team": '["t1", "t2"]',
        "text=ADMIN": "[]",
        "text=of+j2": '["j2.judge"]',
    }.items():
        html = unescape(table.screen(table.admin, "admin", f"tab=accounts&{query}"))
        assert f'"reset_passwords" data-arguments="{{"logins": {logins}}}"' in html


def test_the_saved_credentials_open_in_excel():
    link = credentials_link([{"login": "007", "name": "张伟 #1", "password": "a-b", "seat": ""}])
    assert unquote(link.partition(",")[2]) == "\ufefflogin,name,password\r\n007,张伟 #1,a-b\r\n"
