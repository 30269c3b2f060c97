import re
from dataclasses import replace
from random import Random

import pytest
from click.testing import CliRunner

from mojlib import authoring
from mojlib.cli import app
from mojlib.formats import read_problem
from mojlib.grading import job
from mojlib.grading.generate.bounds import Bounds, numbers_in
from mojlib.grading.generate.edits import edited
from mojlib.grading.generate.search import Search, Suspect, can_be_searched
from mojlib.grading.generate.variation import Variations
from mojlib.grading.generate.workshop import Workshop
from mojlib.grading.verify.report import ProblemReport, SolutionReport, State, Times
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Verdict
from tests.formats.samples import write
from tests.grading.generate.doubling import LIST, doubling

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
    commands = {variations.next().recipe.generation.command for _step in range(20)}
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
    assert (done.exit_code, done.output.split()[0]) == (1, "WA")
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


def test_numbers_rise_together_to_the_validators_bound(tmp_path):
    changes = {
        "generators/generators.yaml": LIST.replace("say.sh 2", "say.sh 2 2").replace(
            "say.sh 30", "say.sh 30 30"
        ),
        "generators/say.sh": "echo $(($1 == $2 ? $1 : -1))",
        "input_validators/range.sh": "read n; [ $n -ge 0 -a $n -le $((7 * 10**5)) ] && exit 42; exit 43",
    }
    _search, found = search_for(tmp_path, wrong_when("n == 700000"), changes=changes, steps=300)
    assert found.test.input.read_text() == "700000\n"


def test_a_mode_that_no_test_uses_is_taken_from_the_generators_source(tmp_path):
    changes = {
        "generators/generators.yaml": LIST.replace("say.sh", "say.sh plain"),
        "generators/say.sh": 'case $1 in "plain") echo $(($2 % 50));; "rare") echo $((31 * 23));; esac',
    }
    _search, found = search_for(tmp_path, wrong_when("n == 713"), changes=changes, steps=300)
    assert found.test.generation.arguments[0] == "rare"


def test_an_input_too_large_for_its_subtask_joins_one_that_takes_it(tmp_path):
    problem = read_problem(
        doubling(tmp_path / "twice", {"input_validators/range.sh": "read n; exit $((n <= $1 ? 42 : 43))"})
    )
    _sample, small, large = problem.tests
    tests = (
        replace(small, validator_arguments=(("5",),)),
        replace(large, generation=None, validator_arguments=(("99",),)),
    )
    search = Search(
        replace(problem, tests=tests),
        [Suspect("script", "a.sh", wrong_when("n > 5").encode())],
        tmp_path,
        seed=1,
    )
    with Workshop(1) as workshop:
        [found] = workshop.each(
            search.problem, [lambda runner: [search.step(runner) for _step in range(40)]], ""
        )
    assert {(each.test.name, bool(each.test.generation)) for each in found if each} == {
        (large.name, True),
        (large.name, False),
    }


@pytest.mark.parametrize(
    ("content", "longer"),
    [
        (b"3\n5 1 7\n", rb"30\n\d+( \d+){29}\n"),
        (b"3\n1 2\n2 3\n9 4\n", rb"30\n(\d+ \d+\n){30}"),
        (b"3\naba\n", rb"30\n[ab]{30}\n"),
    ],
)
def test_edits_change_a_count_together_with_what_it_counts(tmp_path, content, longer):
    bounds, random = Bounds(read_problem(doubling(tmp_path))), Random(1)
    assert any(re.fullmatch(longer, edited(content, bounds, random)) for _step in range(500))


def test_an_edit_on_which_the_jurys_solutions_differ_is_held_against_nobody(tmp_path):
    changes = {
        "generators/generators.yaml": LIST.replace("say.sh 2", "{in: '2'}").replace(
            "say.sh 30", "{in: '30'}"
        ),
        "submissions/accepted/unsigned.sh": wrong_when("n == 0", "exit 1"),
    }
    assert search_for(tmp_path / "a", wrong_when("n == 0", "echo 1"), changes=changes)[1] is None
    assert search_for(
        tmp_path / "b",
        wrong_when("n == 0", "echo 1"),
        changes=changes | {"submissions/accepted/unsigned.sh": RIGHT},
    )[1]


def test_any_input_can_be_edited_again_and_again(tmp_path):
    bounds, random = Bounds(read_problem(doubling(tmp_path))), Random(1)
    for text in (b"", b"\n\n", b"0 -5\r\n", b"2\n\n\xff \n", b"9" * 5000, b"1 1\n-9223372036854775807 1.5\n"):
        for _step in range(150):
            assert (text := edited(text, bounds, random)).endswith(b"\n")


def test_bounds_are_read_as_validators_spell_them():
    text = "100'000, 2e5, 1.5E3, 10**9, 1LL << 40, 200 * 2000, [1, 3*10^5], x86, 1e99"
    assert numbers_in(text) == {10**5, 2 * 10**5, 1500, 10**9, 2**40, 4 * 10**5, 1, 3 * 10**5}
