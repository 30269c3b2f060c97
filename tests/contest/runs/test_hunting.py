from dataclasses import replace
from fractions import Fraction

import pytest

from mojlib.contest.engine.context import Caller
from mojlib.contest.runs.hunting.spells import HUNT_SECONDS, next_spell, record_spell
from mojlib.formats import read_problem
from mojlib.grading import job
from mojlib.grading.generate import hunting
from mojlib.grading.generate.hunting import Assignment, HuntOutcome, carry_out, outcome_in
from mojlib.rules.verdicts import Verdict
from tests.grading.generate.doubling import RIGHT_PYTHON, WEAK_PYTHON, doubling
from tests.table import refusal_of


@pytest.fixture
def camp(table, tmp_path):
    table.admin.configure(manual_verdict=False)
    table.admin.add_problems([doubling(tmp_path / "twice")])
    return table


def accept(table, team, text):
    table.grade(run := table.submit(team, "C", text=text), "AC")
    return run


def upcoming(table):
    with Caller(table.contest).reading() as tx:
        return next_spell(tx)


def hunt(table, tmp_path):
    spell = upcoming(table)
    carry_out(replace(spell.assignment(), seconds=100), tmp_path, 1)
    record_spell(Caller(table.contest), spell, outcome_in(tmp_path), 1, interrupted=False)


def test_a_find_changes_nothing_until_the_chief_adds_it(camp, tmp_path):
    assert upcoming(camp) is None
    weak = [accept(camp, team, WEAK_PYTHON) for team in ("t1", "t2")]
    accept(camp, "t3", RIGHT_PYTHON)
    hunt(camp, tmp_path)
    [found] = camp.chief.weak_tests()
    assert (found.problem, found.broken, found.accepted, found.disputed) == ("C", 2, 3, False)
    assert [run.id for run in camp.chief.weak_test(found.id).runs] == weak
    assert (camp.chief.problems()[2].tests, camp.chief.stale_runs(), camp.tickets()) == (3, [], [])
    assert upcoming(camp).assignment().cleared == {0}

    preview = camp.chief.rejudge_preview(camp.chief.add_weak_test(found.id))
    assert (preview.runs, camp.t1.submission(weak[0]).verdict, camp.chief.weak_tests()) == (3, "AC", [])
    problem = camp.tickets()[0].job.problem
    added = problem.tests[-1]
    assert added.name in problem.scoring.test_names()
    assert int(added.answer.read_text()) == 2 * int(added.input.read_text()) > 60
    assert refusal_of(camp.chief.add_weak_test, found.id) == "counterexample_closed"


def test_added_tests_outlive_their_package_if_the_new_one_vouches_for_them(camp, tmp_path):
    accept(camp, "t1", WEAK_PYTHON)
    hunt(camp, tmp_path)
    camp.chief.add_weak_test(camp.chief.weak_tests()[0].id)
    camp.admin.add_test("C", "1000", name="most")
    camp.admin.add_test("C", "0", name="least")
    changes = {
        "submissions/accepted/twice.sh": "read n; echo $((3 * n))",
        "input_validators/range.sh": "read n; [ $n -gt 0 ] && exit 42; echo no zero >&2; exit 43",
    }
    camp.admin.replace_package("C", [doubling(tmp_path / "thrice", changes)])
    assert [test.name for test in camp.admin.problem_tests("C")][3:] == ["hunt-1", "most"]
    assert camp.admin.problem_test("C", "most").answer == "3000\n"
    [note] = camp.admin.packages()[2].notes
    assert note.startswith("Test least, which was added in the contest, is left out")
    assert note.endswith("no zero")


def test_a_disputed_answer_cannot_become_a_test_and_lapses_with_its_model(camp, tmp_path):
    accept(camp, "t1", WEAK_PYTHON)
    accept(camp, "t2", f"{WEAK_PYTHON}# another\n")
    hunt(camp, tmp_path)
    [found] = camp.chief.weak_tests()
    assert "Check the model solution of problem C" in camp.screen(
        camp.chief, "chief", f"tab=rejudges&found={found.id}"
    )
    assert (refusal_of(camp.chief.add_weak_test, found.id), upcoming(camp)) == ("disputed", None)

    mended = doubling(tmp_path / "mended", {"submissions/accepted/twice.sh": "read n; echo $((n + n))"})
    camp.admin.replace_package("C", [mended])
    assert (camp.chief.weak_tests(), camp.chief.weak_test(found.id).state) == ([], "outdated")
    assert upcoming(camp).assignment().cleared == set()


def test_it_rests_until_another_run_is_accepted(camp):
    accept(camp, "t1", RIGHT_PYTHON)
    record_spell(Caller(camp.contest), upcoming(camp), HuntOutcome(tried=7), HUNT_SECONDS, interrupted=False)
    assert (upcoming(camp), [each.inputs for each in camp.chief.hunts()]) == (None, [7])
    accept(camp, "t2", WEAK_PYTHON)
    assert len(upcoming(camp).runs) == 2
    camp.admin.configure(hunt_weak_tests=False)
    assert upcoming(camp) is None


def test_a_student_gets_a_small_input_for_their_own_practice_run(camp, tmp_path):
    failing = {"tests": (job.TestResult("secret/3-large", Verdict.WA, 0.1, 1),), "score": Fraction(0)}
    camp.grade(in_the_round := camp.submit("t1", "C"), "WA", **failing)
    assert refusal_of(camp.t1.find_small_input, in_the_round) == "no_search"
    camp.admin.end_round()
    camp.wait(1)
    camp.admin.close_round()
    camp.admin.allow_virtual(1)
    camp.t3.start_virtual(1)
    camp.grade(virtual := camp.submit("t3", "C"), "WA", **failing)
    camp.t3.end_virtual(1)
    assert refusal_of(camp.t3.find_small_input, virtual) == "no_search"
    camp.admin.open_practice(1)
    run = camp.t1.practise(1, "C", text=WEAK_PYTHON.replace("30", "4"), language="python")
    camp.grade(run, "WA", **failing)
    assert refusal_of(camp.t2.find_small_input, run) == "unknown_submission"

    camp.t1.find_small_input(run)
    record_spell(Caller(camp.contest), upcoming(camp), HuntOutcome(), 1, interrupted=True)
    assert camp.t1.small_input(run).state == "waiting"
    hunt(camp, tmp_path)
    found = camp.t1.small_input(run)
    assert (found.state, found.verdict, upcoming(camp)) == ("found", "WA", None)
    assert 5 <= int(found.difference.input) <= 9
    assert "small_input_file" in camp.screen(camp.t1, "team", f"tab=run&id={run}")

    camp.admin.add_round("Again", problems=[tmp_path / "twice"])
    assert camp.t1.small_input(run) is None


def test_a_small_input_is_no_larger_than_the_failing_test(tmp_path, monkeypatch):
    limits, problem = [], read_problem(doubling(tmp_path / "twice"))
    monkeypatch.setattr(
        hunting, "smallest_counterexample", lambda search, *_: limits.append(search.max_bytes)
    )
    carry_out(Assignment(problem, (), 1, max_bytes=4096, failed_test="secret/3-large"), tmp_path, 1)
    assert limits == [len("30\n")]


def test_an_import_shows_how_far_its_build_is(table, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    shown = []

    def look(topics):
        if "builds" in topics:
            shown.append(table.screen(table.admin, "admin", "tab=packages"))

    table.contest.topics.listeners.append(look)
    table.admin.add_problems([doubling(tmp_path / "twice")])
    assert "Making answers 3 / 3" in shown[-2]
    assert "Making answers" not in shown[-1]
