"""Tags, and what is made of them. In `three_days`, Day 1 to 3 have the ids 2 to 4."""

import pytest

from mojlib import widgets
from mojlib.contest.results.tags import normalised
from tests.table import refusal_of, write_problem
from tests.three_days import close, configure, day_packages, play, practise

TOPICS = ("geometry", "graphs", "dp")


def tags_of(client, round_):
    return {each.letter: each.tags for each in client.tags(round=round_)}


@pytest.mark.parametrize(
    ("typed", "tags"),
    [
        (["DP", " dp ", "#Two-Pointers", "two_pointers"], ("dp", "two pointers")),
        (["图论，贪心、 2-SAT;；c#,"], ("图论", "贪心", "2-sat", "c#")),
        ([" , "], ()),
    ],
)
def test_spellings_of_one_tag_are_one_topic(typed, tags):
    assert normalised(typed) == tags == normalised(tags)


def test_tags_come_from_the_package_until_they_are_edited(table, tmp_path):
    package = write_problem(tmp_path, "tagged")
    (package / "problem.yaml").write_text("tag: [Graphs, DP]\n")
    admin, [letter] = table.admin, table.admin.add_problems([package])
    assert tags_of(table.j1, 1)[letter] == ["graphs", "dp"]
    admin.set_tags("A", "Dynamic programming, dp")
    assert admin.rename_tag("DP", "dynamic programming") == 2
    assert tags_of(admin, 1) == {
        "A": ["dynamic programming"],
        "B": [],
        letter: ["graphs", "dynamic programming"],
    }
    admin.set_tags(letter, "")
    assert admin.topics() == ["dynamic programming"]
    admin.set_tags(letter)
    assert (admin.tags()[-1].tags, admin.tags()[-1].edited) == (["graphs", "dp"], False)
    assert refusal_of(admin.rename_tag, "none", "other") == "unknown_tag"
    assert refusal_of(admin.set_tags, "A", [str(each) for each in range(21)]) == "too_large"
    assert (table.t1.tags(), table.t1.topics()) == ([], [])


def test_a_team_sees_a_tag_only_while_it_may_practise_the_problem(camp):
    def seen():
        return tags_of(camp.t3, 2), camp.t3.topics(), [each.topic for each in camp.t3.topic_strengths()]

    camp.admin.set_tags("A", ["flows"], round=2)
    assert [each.finding for each in camp.j1.topic_strengths(team="t3")] == ["too few"]
    assert seen() == ({}, [], [])
    camp.admin.open_practice(2)
    assert seen() == ({"A": ["flows"], "B": []}, ["flows"], ["flows"])
    again = camp.admin.add_round("Again", problems=day_packages(camp, "Day 1"))
    assert seen() == ({}, [], [])
    assert camp.t3.to_upsolve() == []
    camp.admin.delete_round(again)
    assert seen()[1] == ["flows"]


def test_suggestions_are_open_unsolved_and_the_likeliest_first(camp):
    for day in (2, 4):
        camp.admin.open_practice(day)
    suggested = [(each.round, each.letter, each.tried) for each in camp.t3.to_upsolve()]
    assert suggested == [(2, "A", True), (2, "B", False), (4, "B", False)]
    practise(camp, "t3", 2, "A")
    assert [(each.round, each.letter) for each in camp.t3.to_upsolve(count=1)] == [(2, "B")]
    assert [each.login for each in camp.j1.to_upsolve(count=1)] == ["t1", "t2", "t3"]


@pytest.mark.parametrize("view", ["topic_strengths", "to_upsolve", "ratings"])
def test_a_team_is_coached_only_on_itself(table, view):
    assert refusal_of(getattr(table.t1, view), team="t2") == "not_yours"
    assert refusal_of(getattr(table.j1, view), team="nobody") == "unknown_team"
    assert {each.login for each in getattr(table.t1, view)()} <= {"t1"}


def test_a_rating_takes_three_rounds(camp):
    rows = camp.j1.ratings()
    assert [(each.rank, each.login, each.rounds) for each in rows] == [
        (1, "t2", 3),
        (2, "t3", 3),
        (None, "t1", 2),
    ]
    assert rows[0].rating > 1500 > rows[1].rating
    assert rows[2].rating is None


def test_a_round_with_no_weight_moves_no_rating(camp):
    camp.admin.set_camp_formula(weights=[{"round": 2, "weight": 0}])
    assert {each.login: each.rounds for each in camp.j1.ratings()} == {"t1": 1, "t2": 2, "t3": 2}


def hold_topic_days(table, folder):
    """Four days, with A to D on geometry. t1 solves none of those, and Ana leaves it on the last day."""
    admin = table.admin
    configure(table, manual_verdict=False)
    admin.set_line_up("t1", ["Ana", "Bruno"])
    for day in range(4):
        packages = [write_problem(folder / str(day), f"p{number}") for number in range(12)]
        for number, package in enumerate(packages):
            (package / "problem.yaml").write_text(f"tags: [{TOPICS[number // 4]}]\n")
        admin.end_round()
        round_ = admin.add_round(f"Day {day + 1}", problems=packages)
        admin.promote()
        if day == 3:
            admin.set_line_up("t2", ["Ana"])
        admin.start_round()
        solves = {"t1": "EFGIJK", "t2": "ABCEFIJ", "t3": "ABEI"}
        play(table, *((1, team, letter, "AC") for team, letters in solves.items() for letter in letters))
    close(table)
    admin.open_practice(round_)


def test_a_weak_topic_reaches_the_widgets_and_the_progress_page(table, tmp_path):
    hold_topic_days(table, tmp_path)
    [weak] = [each for each in table.j1.topic_strengths(notable=True) if each.finding == "weak"]
    assert (weak.login, weak.topic, weak.solved, weak.problems) == ("t1", "geometry", 0, 16)
    assert 0 < weak.low < weak.expected < weak.high
    people = table.j1.topic_strengths(by="person", topic="Geometry").df.set_index("name")
    assert people.loc[["Ana", "Bruno"], "solved"].tolist() == [3, 0]
    assert [(each.letter, each.weak_topics) for each in table.j1.to_upsolve("t1", count=1)] == [
        ("A", ["geometry"])
    ]
    rating = {each.name: each.rating for each in table.j1.ratings()}
    assert rating["Ana"] > rating["Bruno"]

    assert "Weak</span>" in widgets.Topics(table.j1, team="t1").html()
    assert "geometry" in widgets.Upsolving(table.j1).html()
    assert "Bruno" in widgets.Ratings(table.j1).html()
    own = table.screen(table.t1, "team", "tab=progress")
    assert all(text in own for text in ("geometry", "too few", "problem=A", "Bruno"))
    assert "geometry" not in table.screen(table.t2, "team", "tab=progress&team=t1")


def test_the_progress_page_names_problems_in_the_readers_language(table, tmp_path):
    package = tmp_path / "bakery"
    write_problem(package / "data", "secret").joinpath("statement.md").unlink()
    (package / "problem.yaml").write_text(
        "problem_format_version: 2023-07\nname: {en: Bakery, pt: Padaria}\n"
    )
    table.admin.add_problems([package])
    close(table)
    for locale, title in {"en": "Bakery", "pt_BR": "Padaria"}.items():
        assert f'title="{title}"' in table.screen(table.as_("t1", locale), "team", "tab=progress")
