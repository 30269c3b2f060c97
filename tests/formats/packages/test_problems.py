from pathlib import Path

import pytest

from mojlib.formats import find_problems, read_problem
from mojlib.rules.refusal import Refused
from tests.formats.samples import names, pairs, refusal, under, write

KATTIS = {"problem.yaml": "", **pairs("data/secret/1")}


def found(path):
    return [package.name for package in find_problems(path)]


def test_a_contest_of_mixed_formats_is_found_in_natural_order(tmp_path):
    moj = {"tests/input/1": "", "tests/output/1": "", "problem.yaml": "ignored: by MOJ"}
    write(tmp_path, under("p10", KATTIS) | under("p2", pairs("1")) | under("p1", moj) | {"notes.txt": ""})
    assert found(tmp_path) == ["p1", "p2", "p10"]
    assert [names(read_problem(path)) for path in find_problems(tmp_path)] == [["1"], ["1"], ["secret/1"]]
    assert refusal(tmp_path).code == "several_problems"


def test_the_contests_own_order_is_kept(tmp_path):
    order = {"problems.yaml": "- {id: apple, label: B}\n- {id: pear, label: A}\n"}
    assert found(write(tmp_path, under("apple", KATTIS) | under("pear", KATTIS) | order)) == ["pear", "apple"]


def test_sample_downloads_and_hand_made_inputs_are_no_problems(tmp_path):
    extras = pairs("samples/A/1", "samples/B/1") | {"manual/big.in": "", "MANIFEST.in": ""}
    assert found(write(tmp_path, under("a", KATTIS) | extras)) == ["a"]


def test_nothing_there(tmp_path):
    assert refusal(tmp_path / "absent").code == "no_such_package"
    assert refusal(tmp_path).code == "no_tests"
    with pytest.raises(Refused, match="No tests were found"):
        find_problems(tmp_path)


def test_a_link_may_lead_into_the_contests_folder(tmp_path):
    header = {"input_validators/v/v.cpp": "", "input_validators/v/lib.h": Path("../../../../headers/lib.h")}
    write(tmp_path, under("problems/a", KATTIS | header) | {"headers/lib.h": "shared", "contest.yaml": ""})
    (validator,) = read_problem(tmp_path / "problems/a").validators
    assert validator.program.files[1].path.read_text() == "shared"


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("data/sample/1.in", "../../../../outside/1.in"),
        ("data/sample/1.in", "../../../.hidden/1.in"),
        ("data/secret/more", "../../../../outside"),
        ("attachments/x", "../../../outside/1.in"),
        ("problem_statement/problem.md", "../../../outside/1.in"),
    ],
)
def test_a_link_may_not_lead_out_of_it(tmp_path, link, target):
    write(tmp_path, pairs("outside/1", "contest/.hidden/1"))
    answer = {"data/sample/1.ans": ""} if link.endswith(".in") else {}
    package = write(tmp_path / "contest/a", KATTIS | answer | {link: Path(target)})
    assert refusal(package).code == "link_escapes"


def test_a_home_folder_is_no_contests_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    write(tmp_path, {"diary.txt": "", "a/1.in": Path("../diary.txt"), "a/1.ans": ""})
    assert refusal(tmp_path / "a").code == "link_escapes"


def test_broken_and_circular_links_are_named(tmp_path):
    assert "2.in is missing" in str(
        refusal(write(tmp_path / "a", pairs("1") | {"2.in": Path("x"), "2.ans": ""}))
    )
    assert refusal(write(tmp_path / "b", KATTIS | {"data/secret/again": Path("..")})).code == "link_loops"


def test_an_answer_above_the_output_limit_raises_it_with_a_note(tmp_path):
    files = KATTIS | {"problem.yaml": "limits: {output: 1}", "data/secret/1.ans": "x" * (3 << 19)}
    problem = read_problem(write(tmp_path, files))
    assert problem.limits.output_mib == 3
    assert "(1.5 MiB) is above the output limit of 1 MiB" in problem.notes[0]


def test_carriage_returns_in_inputs_are_reported_and_left_alone(tmp_path):
    problem = read_problem(write(tmp_path, pairs("1") | {"2.in": "7\r\n", "2.ans": "7\r\n"}))
    assert "1 of the inputs, such as 2" in problem.notes[0]
    assert problem.tests[1].input.read_bytes() == b"7\r\n"


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({"problem.yaml": "limits: {memory: 268435456}"}, "bad_limits"),
        ({".timelimit": "5000"}, "bad_limits"),
        ({"problem.yaml": "type: scoring", "data/testdata.yaml": "accept_score: 0"}, "no_points"),
        (
            {"problem.yaml": "type: scoring", "data/testdata.yaml": "accept_score: 101\nrange: 0 100"},
            "bad_points",
        ),
    ],
)
def test_limits_and_points_that_cannot_be_meant_are_refused(tmp_path, files, code):
    assert refusal(write(tmp_path, KATTIS | files)).code == code
