"""What a division's closed round means to the other division."""

from tests.contest.runs.test_secrecy import readable
from tests.divisions import divide, run_in
from tests.table import ADD, refusal_of
from tests.three_days import add_day, day_packages, practise


def close(table, round_id):
    table.wait(60)
    table.admin.end_round(round_id)
    table.admin.close_round(round_id)


def juniors_sit_it_first(table):
    """The seniors' round is planned, on the same problems."""
    admin = table.admin
    admin.edit_account("t1", group="Juniors")
    admin.edit_account("t3", group="Seniors")
    close(table, 1)
    packages = day_packages(table, "Both")
    for package in packages:
        (package / "statement.md").write_text("# A title\n\nThe secret story.\n")
    juniors, seniors = (admin.add_round(each, packages, groups=[each]) for each in ("Juniors", "Seniors"))
    admin.open_round(juniors)
    admin.start_round()
    close(table, juniors)
    admin.open_practice(juniors)
    return juniors, seniors


def test_practice_keeps_the_problems_from_a_division_that_has_yet_to_sit_them(table):
    juniors, seniors = juniors_sit_it_first(table)
    assert "secret story" in table.t1.statement("A", juniors).html
    assert refusal_of(table.t3.statement, "A", juniors) == "unknown_round"
    assert table.t3.practice_rounds() == table.t3.practice_archive() == []
    assert "secret story" not in str(readable(table, "t3", [juniors]))

    table.admin.open_round(seniors)
    table.admin.start_round()
    close(table, seniors)
    assert "secret story" in table.t3.statement("A", juniors).html
    assert table.t3.practice_rounds() == [juniors]


def test_new_tests_for_practice_do_not_free_a_problem_that_the_other_division_still_has(table):
    juniors, _seniors = juniors_sit_it_first(table)
    [package, _other] = day_packages(table, "Stronger")
    (package / "2.in").write_text("21 21\n")
    (package / "solution.md").write_text("The idea.")
    table.admin.replace_package("A", package, juniors, "Weak tests")
    table.admin.set_tags("A", "greedy", juniors)
    table.admin.show_editorial("end", juniors)
    assert table.t1.editorial(juniors).problems == table.t1.tags(juniors) == []
    assert refusal_of(table.t1.practise, juniors, "A", text=ADD, language="python") == "in_play"


def test_a_virtual_team_gets_no_tags_from_the_other_divisions_round(table):
    juniors, seniors = juniors_sit_it_first(table)
    table.admin.open_round(seniors)
    table.admin.start_round()
    close(table, seniors)
    table.admin.set_tags("A", "greedy", juniors)
    table.admin.allow_virtual(seniors)
    assert table.t1.topics() == ["greedy"]
    table.t3.start_virtual(seniors)
    assert (table.t3.topics(), table.t1.topics()) == ([], ["greedy"])


def test_a_groups_table_has_only_the_rounds_that_bear_on_it(table):
    table.admin.configure(manual_verdict=False)
    live = divide(table)
    run_in(table, live.juniors, "t1")
    run_in(table, live.seniors, "t3")
    for each in live:
        close(table, each)

    def columns(group):
        camp = table.public.camp_standings(group)
        return [(each.name, day.score) for each, day in zip(camp.rounds, camp.rows[0].days, strict=True)]

    assert columns("Juniors") == [("Junior day", 100), ("Bank", 0)]
    assert columns("Seniors") == [("Senior day", 100), ("Bank", 0)]
    assert len(columns("")) == 3

    table.admin.set_camp_formula(upsolving=0.5)
    table.admin.open_practice(live.seniors)
    practise(table, "t1", live.seniors, "A")
    assert columns("Juniors") == [("Junior day", 100), ("Senior day", 50), ("Bank", 0)]


def test_the_practice_form_offers_the_languages_of_the_practised_round(table):
    table.admin.edit_round(languages=["python"])
    table.admin.edit_round(add_day(table, "Day 2"), languages=["cpp"])
    table.admin.end_round()
    table.admin.promote()
    table.admin.open_practice(1)
    form = table.screen(table.t1, "team", "tab=practice&round=1&problem=A")
    assert 'value="python"' in form
    assert 'value="cpp"' not in form


def test_a_line_up_is_not_set_through_the_other_divisions_round(table):
    live = divide(table)
    assert refusal_of(table.admin.set_line_up, "t1", ["Ana"], live.seniors) == "not_entered"
