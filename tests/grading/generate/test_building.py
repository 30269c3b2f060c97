import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mojlib.formats import read_problem
from mojlib.formats.packages.building import build_package
from mojlib.grading.generate.workshop import Workshop
from mojlib.grading.grader import Grader
from mojlib.grading.needs import graded_part
from mojlib.grading.problem import Protocol
from mojlib.grading.verify import verify
from mojlib.grading.verify.generators import check_inputs
from mojlib.rules.refusal import Refused
from mojlib.store.files import Files
from tests.formats.samples import write
from tests.grading import kit
from tests.grading.generate.doubling import LIST, contents, doubling

BUILT = {"sample/1": ("1\n", "2\n"), "secret/2-small": ("2\n", "4\n"), "secret/3-large": ("30\n", "60\n")}


def build(folder, out=None):
    with Workshop(2) as workshop:
        return build_package(folder, workshop, out)


def work(built):
    return built.generated, built.answered, built.written


def test_reading_builds_the_tests_and_leaves_the_package_alone(tmp_path):
    steps = []
    problem = read_problem(doubling(tmp_path / "twice"), steps.append)
    assert contents(problem) == BUILT
    assert not (tmp_path / "twice/data").exists()
    assert (steps[-1].stage, steps[-1].done, steps[-1].total) == ("Making answers", 3, 3)

    files = Files(tmp_path / "store")
    stored = files.read_model(type(problem), files.put_model(problem))
    shutil.rmtree(tmp_path / "twice")
    assert stored.tests[1].generation.generator.files[0].path.read_text() == "echo $1\n"
    assert not any(test.generation or test.model_solution for test in graded_part(stored).tests)


def test_a_second_build_redoes_only_what_changed(tmp_path):
    folder = doubling(tmp_path / "twice")
    assert work(build(folder)) == (2, 3, 6)
    assert work(build(folder)) == (0, 0, 0)

    write(folder, {"generators/generators.yaml": LIST.replace("large: say.sh 30", "huge: say.sh 40")})
    assert work(build(folder)) == (1, 1, 2)
    assert sorted(path.name for path in folder.glob("data/secret/*.in")) == ["2-small.in", "3-huge.in"]

    write(folder, {"submissions/accepted/twice.sh": "read n; echo $((n + n))\n"})
    assert work(build(folder)) == (0, 3, 0)


def test_a_build_loses_no_file_of_the_author(tmp_path):
    mine = {"data/secret/2-small.in": "77\n", "data/secret/own.in": "5\n", "data/secret/own.ans": "10\n"}
    built = build(folder := doubling(tmp_path / "twice", mine))
    assert (built.set_aside / "data/secret/2-small.in").read_text() == "77\n"
    assert contents(read_problem(folder)) == BUILT | {"secret/own": ("5\n", "10\n")}


def test_a_copy_stands_alone_and_a_damaged_cache_costs_only_time(tmp_path):
    folder = doubling(tmp_path / "twice")
    read_problem(folder)
    for path in (tmp_path / "cache/mojlib/generated").iterdir():
        path.write_text("9")
    build(folder, tmp_path / "copy")
    shutil.rmtree(tmp_path / "copy/generators")
    assert contents(read_problem(tmp_path / "copy")) == BUILT
    with pytest.raises(Refused, match="holds other files"):
        build(folder, tmp_path / "cache")


def test_findings(tmp_path):
    folder = doubling(tmp_path / "twice", {"generators/say.sh": "echo $(($1 + 2000 + $(date +%s) % 100))\n"})
    assert [one.code for one in build(folder).findings] == ["invalid_input", "generator_not_deterministic"]

    write(folder, {"generators/say.sh": "echo 7\n"})
    with Grader(2) as grader:
        assert "stale_tests" in [one.code for one in verify(read_problem(folder), grader).findings]


def test_a_validator_that_is_listed_twice_is_run_with_each_set_of_arguments(tmp_path):
    below = kit.referee(tmp_path, Protocol.TESTLIB, "read n; [ $n -lt $1 ]", "below.sh")
    each = {"validator_arguments": (("100",), ("10",))}
    with Workshop(1) as workshop:
        found = check_inputs(kit.problem(tmp_path, each=each, validators=(below, below)), workshop)
        assert [one.code for one in found] == ["invalid_input"]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (
            {"generators/say.sh": "echo no luck >&2; exit 3"},
            r"say\.sh \d+”. It ended with exit code 3. no luck",
        ),
        ({"generators/say.sh": ":"}, "wrote no test"),
        ({"submissions/accepted/twice.sh": "exit 1"}, "model solution twice.sh failed on test"),
        ({"generators/generators.yaml": LIST.replace("/submissions/accepted/twice.sh", "")}, "has no answer"),
    ],
)
def test_a_program_that_fails_is_named(tmp_path, changes, words):
    with pytest.raises(Refused, match=words):
        read_problem(doubling(tmp_path / "twice", changes))


POLYGON = """<problem short-name="twice">
  <judging input-file="in.txt" output-file="out.txt"><testset name="tests">
    <time-limit>1000</time-limit><memory-limit>268435456</memory-limit>
    <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
    <tests>
      <test method="manual"/><test cmd='say "2  " 3'/><test cmd="many" from-file="3"/><test cmd="many" from-file="4"/>
    </tests>
  </testset></judging>
  <files><executables>
    <executable><source path="files/say.sh"/></executable><executable><source path="files/many.sh"/></executable>
  </executables></files>
  <assets><solutions><solution tag="main"><source path="twice.sh"/></solution></solutions></assets>
  <properties><property name="tests-wellformed" value="true"/></properties>
</problem>"""


def test_a_standard_polygon_package(tmp_path):
    files = {
        "problem.xml": POLYGON,
        "tests/01": b"1\r\n",
        "files/say.sh": 'printf "\\n $1 $2 "',
        "files/many.sh": "echo 30 > 3; echo 40 > 04",
        "twice.sh": "read n _ < in.txt; echo $((2 * n)) > out.txt",
    }
    problem = read_problem(write(tmp_path / "twice", files))
    assert [(test.input.read_bytes(), test.answer.read_bytes()) for test in problem.tests] == [
        (b"1\n", b"2\n"),
        (b"2 3\n", b"4\n"),
        (b"30\n", b"60\n"),
        (b"40\n", b"80\n"),
    ]


def test_the_answer_to_a_dialogue_is_what_the_interactor_writes(tmp_path):
    interactor = '<assets><interactor><source path="files/ask.sh"/></interactor>'
    xml = POLYGON.replace("<assets>", interactor).replace(' input-file="in.txt" output-file="out.txt"', "")
    files = {
        "problem.xml": xml,
        **dict.fromkeys(("tests/01", "tests/02", "tests/03", "tests/04"), "21\n"),
        "files/ask.sh": 'cat "$1"; read reply; echo "it said $reply" > "$2"',
        "twice.sh": "read n; echo $((2 * n))",
    }
    assert read_problem(write(tmp_path / "twice", files)).tests[0].answer.read_text() == "it said 42\n"


def test_a_model_solution_that_cannot_be_built_gives_way_to_another(tmp_path):
    changes = {
        "generators/generators.yaml": LIST.replace("twice.sh", "old.py"),
        "submissions/accepted/old.py": "print 2",
    }
    problem = read_problem(doubling(tmp_path / "twice", changes))
    assert contents(problem) == BUILT
    assert problem.notes == (
        "The model solution old.py cannot be built here, so accepted/twice.sh made the answers.",
    )


def test_a_name_that_the_locale_cannot_spell_is_refused_with_the_remedy(tmp_path):
    folder = doubling(
        tmp_path / "twice", {"generators/generators.yaml": LIST.replace("say.sh", "geração.sh")}
    )
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run(
        [Path(sys.executable).with_name("mojlib"), "build", folder], env=ascii_only, capture_output=True
    )
    assert (b"LC_ALL=C.UTF-8" in done.stderr, b"Traceback" in done.stderr) == (True, False)
