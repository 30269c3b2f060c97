from importlib.resources import files

from tests.three_days import edit_account

MIGRATION = (files("mojlib.store") / "migrations/0017_people_and_amendments.sql").read_text()


def test_standings_that_followed_an_accounts_later_changes_stand(camp):
    """Before rounds kept their own, the camp took each account's latest group and guest mark."""
    camp.chief.amend_entrant("t1", 2, "As it closed", guest=True)
    edit_account(camp, "t1", team_group="Seniors")
    with camp.contest.database.writing() as sql:
        sql.run(MIGRATION[MIGRATION.index("INSERT INTO camp_marks") :])
    [row] = camp.public.camp_standings(group="Seniors").rows
    assert [day.score for day in row.days] == [200, 15, 0]
    assert camp.public.board(2).rows[0].pick("guest", "group") == {"guest": True, "group": ""}
    camp.chief.amend_entrant("t1", 2, "No guest after all", guest=False)
    assert camp.public.camp_standings(group="Seniors").rows[0].total == 115
