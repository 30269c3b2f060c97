import pytest

from mojlib import Refused
from mojlib.contest.people.logins import Logins, session_of
from tests.table import LOGINS, PASSWORD, refusal_of


@pytest.fixture
def door(table):
    logins = Logins(table.contest)

    class Door:
        def enter(self, login, password=PASSWORD):
            return session_of(logins.log_in(login, password, "desk"))

        def user(self, session):
            return logins.user(session)

    return Door()


@pytest.fixture
def roster(tmp_path):
    def write(text):
        (path := tmp_path / "roster.csv").write_text(text)
        return path

    return write


def accounts(table):
    return {each.login: each for each in table.admin.accounts()}


def test_a_roster_is_previewed_and_then_imported(table, door, roster):
    table.admin.edit_account("t2", guest=True, group="Seniors")
    table.admin.remove_account("t3")
    path = roster(
        "login,name,guest,group,password\n007,Twin,yes,,\n008,Twin,,Juniors,chosen\nnew.judge,Judge,,,\n"
        "T1,Renamed,,,ignored\nt2,,,,\nt3,Name of t3,,,\n"
    )
    before = accounts(table)
    assert [(each.login, each.role, each.effect) for each in table.admin.preview_roster(path)] == [
        *(("007", "team", "new"), ("008", "team", "new"), ("new.judge", "judge", "new")),
        *(("t1", "team", "changed"), ("t2", "team", "same"), ("t3", "team", "removed")),
    ]
    assert accounts(table) == before

    slips = table.admin.import_roster(path)
    after = accounts(table)
    assert [door.user(door.enter(slip.login, slip.password)).name for slip in slips] == [
        "Twin",
        "Twin",
        "Judge",
    ]
    assert slips[1].password == "chosen"
    assert (after["007"].guest, after["008"].group) == (True, "Juniors")
    assert (after["t2"], after["t3"]) == (before["t2"], before["t3"])
    assert door.user(door.enter("t1")).name == "Renamed"
    assert table.admin.import_roster(path) == []
    assert slips[0].password not in str(
        table.rows("SELECT * FROM events") + table.rows("SELECT * FROM accounts")
    )


def test_the_preview_says_what_becomes_of_each_column_and_row(table, roster):
    read = table.admin.explain_roster(
        roster("User;Nome do time;Senha;Mesa;Cor\nn1;Ants;secret;4;red\nTotal;1\n")
    )
    assert [(each.heading, each.field, each.imported, each.example) for each in read.columns] == [
        ("User", "login", True, "n1"),
        ("Nome do time", "name", True, "Ants"),
        ("Senha", "password", True, ""),
        ("Mesa", "seat", True, "4"),
        ("Cor", "", True, "red"),
    ]
    assert [each.login for each in read.people] == ["n1"]
    assert read.left_out == [{"line": 3, "text": "Total · 1"}]


def test_a_bad_row_is_named_and_nothing_is_imported(table, roster):
    with pytest.raises(Refused, match="Line 4"):
        table.admin.import_roster(roster("login,name\nnew,New\nt1,Renamed\nnot a login,Name\n"))
    assert {login: each.name for login, each in accounts(table).items()} == {
        login: f"Name of {login}" for login in LOGINS
    }


def test_one_account_is_added_with_the_role_of_its_suffix(table, door):
    slip = table.admin.add_account("second.cjudge", "Second chief")
    assert door.user(door.enter("second.cjudge", slip.password)).role == "cjudge"
    assert refusal_of(table.admin.add_account, "SECOND.cjudge") == "login_taken"
    assert refusal_of(table.admin.add_account, 'a"]{') == "bad_name"


def test_a_reset_ends_the_old_password_and_its_logins(table, door):
    first, second = door.enter("t1"), door.enter("t2")
    assert refusal_of(table.admin.reset_passwords, ["t1", "nobody"]) == "unknown_account"
    assert refusal_of(table.admin.reset_passwords, ["t1", "t2"], "same") == "shared_password"
    assert door.user(first)

    [slip] = table.admin.reset_passwords(["t1", "T1"])
    assert (door.user(first), door.user(second).login) == (None, "t2")
    assert refusal_of(door.enter, "t1") == "bad_login"
    assert door.user(door.enter("t1", slip.password)).login == "t1"


def test_an_admin_who_resets_their_own_password_stays_to_read_it(table, door):
    here, elsewhere = door.enter("admin.admin"), door.enter("admin.admin")
    table.contest.call(door.user(here), "reset_passwords", {"logins": "admin.admin"})
    assert (bool(door.user(here)), door.user(elsewhere)) == (True, None)


def test_removal_shuts_a_team_out_and_restoring_brings_everything_back(table, door):
    table.chief.decide(table.run(), "AC")
    board, session = table.public.board(), door.enter("t1")
    table.admin.remove_account("t1")
    assert (door.user(session), refusal_of(door.enter, "t1")) == (None, "bad_login")
    assert [row.login for row in table.public.board().rows] == ["t2", "t3"]
    table.admin.restore_account("t1")
    assert table.public.board() == board
    assert (door.user(session), door.user(door.enter("t1")).login) == (None, "t1")


def test_removal_leaves_enough_voters_and_an_admin(table):
    table.chief.set_quorum(4)
    table.j1.claim(run := table.run())
    table.j2.claim(run)
    table.admin.remove_account("j1.judge")
    table.vote(run, j3="AC")  # the removed judge's place is free
    assert refusal_of(table.admin.remove_account, "j2.judge") == "too_few_judges"
    table.chief.set_quorum(2)
    assert refusal_of(table.admin.remove_account, "admin.admin") == "last_admin"
    assert [login for login, each in accounts(table).items() if each.removed] == ["j1.judge"]
    table.admin.add_account("other.admin")
    table.admin.remove_account("admin.admin")
    assert refusal_of(table.admin.remove_account, "other.admin") == "last_admin"


def test_case_and_spaces_make_no_second_group(table, roster):
    table.admin.add_round("Day 2", groups=["Div 2"])
    typed = roster("login,group\nt1,Seniors\nt2,seniors\nt4,SENIORS\nt5,div2\nt6,Div 2+\n")
    previewed = [each.group for each in table.admin.preview_roster(typed)]
    table.admin.import_roster(typed)
    table.admin.edit_account("t3", group="seniors")
    table.admin.add_account("t7", group="DIV 2")
    groups = {each.login: each.group for each in table.admin.accounts()}
    assert previewed == [groups[each] for each in ("t1", "t2", "t4", "t5", "t6")]
    assert previewed == ["Seniors", "Seniors", "Seniors", "Div 2", "Div 2+"]
    assert (groups["t3"], groups["t7"]) == ("Seniors", "Div 2")
