import shutil

import pytest

from tests.formats.samples import pairs, write
from tests.table import ADD, refusal_of, write_problem


def listed(table, *fields, **arguments):
    return [tuple(each.pick(*fields).values()) for each in table.admin.packages(**arguments)]


@pytest.fixture
def larger(tmp_path):
    """The first problem, with one more test."""
    package = write_problem(tmp_path / "larger")
    (package / "3.in").write_text("5 5\n")
    (package / "3.ans").write_text("10\n")
    return package


def test_problems_are_added_from_folders_and_zips_all_or_none(table, tmp_path):
    day = table.admin.add_round("Day 1")
    for name in ("p10", "p2"):
        write_problem(tmp_path / "set", name)
    archive = shutil.make_archive(tmp_path / "one", "zip", write_problem(tmp_path, "one"))
    (empty := tmp_path / "empty").mkdir()
    assert refusal_of(table.admin.add_problems, [archive, empty], day) != ""
    assert listed(table, "letter", round=day) == []

    assert table.admin.add_problems([archive, tmp_path / "set"], day) == ["A", "B", "C"]
    assert listed(table, "name", round=day) == [("one",), ("p2",), ("p10",)]
    assert refusal_of(table.admin.add_problems, archive, day) == "same_package"
    assert refusal_of(table.admin.add_problems, [], day) == "no_package"
    assert len(table.t1.problems()) == 2
    table.admin.delete_round(day)
    assert len(table.rows("SELECT * FROM problems")) == 2


def test_swapping_letters_takes_runs_and_rules_along(table):
    table.chief.set_matrix([{"problem": "A"}])
    run = table.run(problem="A")
    table.admin.edit_problem("add", letter="b", title="Plus", colour="#ABCDEF")
    assert listed(table, "letter", "name") == [("A", "sum"), ("B", "add")]
    assert table.t1.problems()[1].pick("title", "colour") == {"title": "Plus", "colour": "#abcdef"}
    assert table.t1.submission(run).problem == "B"
    assert [table.t1.submission(table.run(problem=letter)).verdict for letter in "AB"] == [None, "AC"]
    for mistake in ({"colour": "red; top: 0"}, {"letter": "<b>"}, {"cpu_seconds": 0}, {"memory_mib": -1}):
        assert refusal_of(table.admin.edit_problem, "A", **mistake) == "bad_argument"


def test_chosen_limits_reach_the_grader_and_outlive_the_package(table, larger):
    table.admin.edit_problem("A", cpu_seconds=2.5, title="Plus")
    table.admin.edit_problem("A", memory_mib=64)
    table.admin.replace_package("A", larger)
    problem = table.ticket(table.submit()).job.problem
    assert (problem.limits.cpu_seconds, problem.limits.memory_mib, len(problem.tests)) == (2.5, 64, 3)
    assert listed(table, "id", "title", "limits_chosen")[0] == (1, "Plus", True)
    table.admin.restore_limits("A")
    assert listed(table, "cpu_seconds", "memory_mib", "tests", "limits_chosen")[0] == (1, 256, 3, False)


def test_a_new_package_that_states_no_limit_takes_over_the_one_in_force(table, larger):
    (larger / ".timelimit").write_text("3\n")
    table.admin.replace_package("A", larger)
    (larger / ".timelimit").unlink()
    table.admin.replace_package("A", larger)
    assert listed(table, "cpu_seconds")[0] == (3,)
    assert refusal_of(table.admin.replace_package, "A", [larger, larger]) == "several_problems"


def test_only_a_problem_that_no_team_has_tried_is_removed(table):
    table.chief.set_matrix([{"problem": "B", "verdict": "CE"}, {"verdict": "TLE"}])
    table.run(problem="A")
    table.vote(table.run(team="j3.judge", problem="B"), j1="AC")
    in_flight = table.ticket(table.submit("j3.judge", "B"))
    assert refusal_of(table.admin.remove_problem, "A") == "has_runs"
    table.admin.remove_problem("B")
    table.grade(in_flight.run.id, ticket=in_flight)
    assert [problem.letter for problem in table.public.board().problems] == ["A"]
    assert [run.problem for run in table.chief.submissions()] == ["A"]
    assert [rule.verdict for rule in table.admin.settings().matrix] == ["TLE"]
    assert "jobs_in_flight" not in [each.code for each in table.admin.blockers()]


def test_a_verification_is_kept_until_the_package_changes(table, larger):
    (accepted := larger / "submissions" / "accepted").mkdir(parents=True)
    (accepted / "right.py").write_text(ADD)
    (accepted / "wrong.py").write_text("print(3)\n")
    table.admin.replace_package("A", larger)
    table.contest.graders = None  # so that real ones are started
    assert table.admin.verification("A") is None

    assert table.admin.verify_problems("A") == {"A": False}
    table.restart()
    report = table.admin.verification("A")
    assert [(each.state, each.verdict) for each in report.solutions] == [("agrees", "AC"), ("differs", "WA")]
    assert "Not as claimed" in table.screen(table.admin, "admin", "tab=package&id=1")
    table.admin.edit_problem("A", cpu_seconds=2)
    assert table.admin.verification("A") is None
    table.admin.restore_limits("A")
    assert table.admin.verification("A") == report


def test_no_two_problems_share_a_colour(table, tmp_path):
    table.admin.edit_problem("A", letter="C")
    table.admin.add_problems([write_problem(tmp_path, f"p{number}") for number in range(18)])
    assert len({problem.colour for problem in table.admin.problems()}) == 20


def test_a_hydro_export_is_stored_and_its_tags_stay_from_teams(table, tmp_path):
    files = {"problem.yaml": "title: Echo\ntag: [greedy]", "problem_zh.md": "原样输出。"}
    table.admin.add_problems(write(tmp_path / "echo", files | pairs("testdata/1")))
    shown = str(table.t1.problems())
    assert "Echo" in shown
    assert "greedy" not in shown
