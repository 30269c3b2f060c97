from concurrent.futures import wait

import pytest

import mojlib
from mojlib.demo.packages import solutions, write_packages
from mojlib.formats import read_problem
from mojlib.grading.grader import Grader
from mojlib.grading.job import Job
from mojlib.grading.languages.definitions import language_for
from mojlib.rules.verdicts import Verdict
from tests.daemon import eventually
from tests.demo.running import running_demo


def test_each_solution_earns_the_verdict_that_it_is_named_after(tmp_path):
    with Grader(2) as grader:
        results = {
            source: grader.submit(
                Job(read_problem(package), language_for(source.name).id, source.name, source.read_bytes())
            )
            for package in write_packages(tmp_path)
            for source in solutions(package.name)
        }
        wait(results.values())
    assert {source: each.result().verdict for source, each in results.items()} == {
        each: each.stem for each in results
    }
    assert {source.stem for source in results} == set(Verdict) - {"JE", "CS"}


@pytest.mark.slow
def test_a_newcomer_finds_a_past_a_moving_queue_and_a_conflict(tmp_path):
    with running_demo(tmp_path / "demo") as demo:
        chief = demo.connect("demo.cjudge")
        assert [each.state for each in chief.rounds()] == 3 * ["closed"] + 3 * ["live"]
        team = demo.connect("demo")
        assert [each.name for each in team.overview().live] == ["Day 3 Seniors", "Homework"]
        for day in team.camp_standings().rounds:
            assert "<math" in team.solution_text("B", day.id).html
            assert team.accepted_runs(day.id, "B")
        assert len(team.practice_rounds()) == 2
        released = chief.summary().released
        eventually(chief.conflicts, 120)
        eventually(chief.rejudges, 120)
        eventually(lambda: chief.summary().released > released, 120)
        assert len(mojlib.load(tmp_path / "demo").votes) > 200
