from dataclasses import replace
from random import Random

import pytest
from click.testing import CliRunner

from mojlib import authoring
from mojlib.cli import app
from mojlib.formats import read_problem
from mojlib.grading import job
from mojlib.grading.generate.search import Search, Suspect, can_be_searched
from mojlib.grading.generate.variation import Variations
from mojlib.grading.generate.workshop import Workshop
from mojlib.grading.verify.report import ProblemReport, SolutionReport, State, Times
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Verdict
from tests.formats.samples import write
from tests.grading.generate.doubling import doubling

RIGHT = "read n; echo $((n + n))"


def wrong_when(condition, instead="echo 0"):
    return f"read n; if (({condition})); then {instead}; else echo $((n + n)); fi"


def search_for(folder, *sources, steps=60, changes=None):
    problem = read_problem(doubling(folder / "twice", changes))
    search = Search(problem, [Suspect("script", "a.sh", one.encode()) for one in sources], folder, seed=1)

    def work(runner):
        return next(filter(None, (search.step(runner) for _step in range(steps))), None)

    with Workshop(1) as workshop:
        return search, workshop.each(problem, [work], "")[0]


def blamed(found):
    return [(each.suspect, each.result.verdict) for each in found.failures]


def test_it_grows_past_the_tests_and_names_each_run_that_breaks(tmp_path):
    _search, found = search_for(tmp_path, RIGHT, wrong_when("n > 40"), wrong_when("n > 40", "exit 1"))
    assert (blamed(found), found.disputed) == ([(1, "WA"), (2, "RE")], False)
    assert int(found.test.answer.read_text()) == 2 * int(found.test.input.read_text()) > 80


def test_no_invalid_input_and_none_of_the_tests_is_held_against_a_source(tmp_path):
    search, found = search_for(tmp_path, wrong_when("n > 1000 || n == 2 || n == 30"))
    assert found is None
    assert search.tried > 5


def test_a_majority_that_agrees_speaks_against_the_model_solution(tmp_path):
    flawed = {"submissions/accepted/twice.sh": wrong_when("n > 40")}
    _search, found = search_for(
        tmp_path, RIGHT, 'read n; echo "$((2 * n)) "', wrong_when("n > 40"), changes=flawed
    )
    assert (blamed(found), found.disputed) == ([(0, "WA"), (1, "WA")], True)


def test_a_majority_that_only_fails_does_not(tmp_path):
    _search, found = search_for(tmp_path, wrong_when("n > 40"), wrong_when("n > 40", "echo 1"), RIGHT)
    assert (blamed(found), found.disputed) == ([(0, "WA"), (1, "WA")], False)


def test_with_no_validator_only_a_seed_may_change(tmp_path):
    problem = replace(read_problem(doubling(tmp_path)), validators=())
    assert not can_be_searched(problem)
    test = problem.tests[-1]
    seeded = replace(test, generation=replace(test.generation, arguments=("30", "{seed}")))
    variations = Variations(replace(problem, tests=(seeded,)), Random(1))
    commands = {variations.next().generation.command for _step in range(20)}
    assert len(commands) == 20
    assert all(command.startswith("say.sh 30 ") for command in commands)


def test_stress_prints_an_input_smaller_than_the_failing_test(tmp_path):
    write(tmp_path, {"a.py": "n = int(input())\nprint(2 * n if n < 5 else 0)\n"})
    words = [
        "stress",
        doubling(tmp_path / "twice"),
        tmp_path / "a.py",
        "--save",
        tmp_path / "in",
        "--seed",
        1,
    ]
    done = CliRunner().invoke(app, [str(word) for word in words])
    assert (done.exit_code, done.output.split()[:2]) == (1, ["WA", "say.sh"])
    assert 5 <= int((tmp_path / "in").read_text()) <= 9


def test_a_new_package_overwrites_nothing(tmp_path):
    with pytest.raises(Refused, match="not empty"):
        authoring.new(doubling(tmp_path))


def test_the_grid_shows_names_as_text():
    row = SolutionReport(
        "<b>.py", "accepted", State.DIFFERS, tests=(job.TestResult("2", Verdict.WA, 0.1, 1),)
    )
    shown = authoring.Grid(ProblemReport("sum", "Sum", ("1", "2"), 100, Times(1, True), (row,))).value
    assert "✗ &lt;b&gt;.py" in shown
    assert shown.index("<td>·") < shown.index(">WA</td>")


def test_commands_that_worked_can_be_varied_for_ever(tmp_path):
    variations, numbers = Variations(read_problem(doubling(tmp_path)), Random(1)), set()
    for _step in range(2000):
        variations.report(variant := variations.next(), 1, useful=True)
        numbers.add(variant.generation.arguments[0])
    assert {"1", "30", "1000"} <= numbers
