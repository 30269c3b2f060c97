import random
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from click.testing import CliRunner

from mojlib.cli import app
from mojlib.formats import read_problem
from mojlib.formats.packages.export import KattisPackage, obstacles, programs
from mojlib.formats.packages.export.scripts import compare as script
from mojlib.grading.compare.outputs import compare
from mojlib.grading.grader import Grader
from mojlib.grading.job import Job
from mojlib.grading.problem import Aggregation, Comparison, Group, LanguageSettings, Mode
from mojlib.grading.scoring import Outcome, Scorecard
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Verdict
from tests.formats.samples import pairs, write

ECHO = {"submissions/accepted/echo me.py": "print(input())"}
SCORED = {
    "task.yaml": 'name: echo\ntitle: "Eco: é"\ntime_limit: 5\ninfile: ""\noutfile: ""',
    "gen/GEN": "#ST: 40\na\n#ST: 60\nb\n",
    "gen/valida.sh": 'read n < "$1"; [ "$n" -le "$2" ]',
    "check/checker": '#!/bin/sh\ncmp -s "$2" "$3" && echo 1 || { grep -qsx half "$3" && echo 0.5 || echo 0; }',
    "sol/solution.c": '#include <stdio.h>\nint main() { putchar(getchar()); puts(""); }',
    **{f"{side}/{side}{n}.txt": f"{n + 1}\n" for side in ("input", "output") for n in range(2)},
}


@pytest.fixture
def plain(tmp_path):
    return read_problem(
        write(tmp_path / "plain", pairs("sample", *"123456") | ECHO | {"statement.pt.md": "# Eco"})
    )


def exported(problem, path, **options):
    KattisPackage(problem, **options).write(path)
    return read_problem(path)


def score(problem, failed):
    card = Scorecard(problem, partial_scores=True)
    while test := next(card.wanted(), None):
        card.record(test, Outcome(Verdict.WA if test.input.read_text().strip() in failed else Verdict.AC))
    return card.total().score


def test_a_zip_is_read_back_the_same(plain, tmp_path):
    again = exported(plain.with_limits(1.5, 100), tmp_path / "eco.zip")
    assert (again.title, again.limits.cpu_seconds, again.limits.memory_mib) == ("Eco", 1.5, 100)
    assert [(test.sample, test.input.read_text()) for test in again.tests] == [
        (test.sample, test.input.read_text()) for test in plain.tests
    ]
    assert (again.statements[0].language, again.solutions[0].is_correct) == ("pt", True)


def test_subtasks_score_the_same_whichever_tests_fail(plain, tmp_path):
    worth = {"1": 5, "2": 7, "3": Fraction(10, 3), "4": Fraction(10, 3), "5": Fraction(10, 3), "6": 9}
    groups = (
        Group("a", ("sample", "1"), Aggregation.ALL_OR_NOTHING, Fraction(20)),
        Group("b", ("1", "2", "3", "4", "5"), requires=("a",)),
        Group("c", ("2", "6"), Aggregation.MIN, requires=("b",)),
        Group("d", ("1", "6"), Aggregation.MEAN),
    )
    tests = tuple(replace(test, points=Fraction(worth.get(test.name, 0))) for test in plain.tests)
    problem = replace(plain, tests=tests, scoring=Group("", groups), points=Fraction(56))
    again, chance = exported(problem, tmp_path / "eco"), random.Random(1)
    assert again.points == 56
    for failed in (chance.sample(["sample", *worth], size) for size in (0, 1, 1, 1, 2, 2, 3) * 6):
        assert score(again, failed) == score(problem, failed), failed


@pytest.mark.parametrize("mode", Mode)
def test_the_exported_comparison_agrees_with_ours(mode):
    chance, pieces = (
        random.Random(mode),
        (b"1", b"01", b"+1", b"-0", b"0", b"a", b"A", b" ", b" ", b"\n", b"\n", b"\r\n"),
    )
    for _ in range(400):
        answer = chance.choices(pieces, k=4)
        output = [
            *answer[: (at := chance.randrange(5))],
            chance.choice(pieces),
            *answer[at + chance.randrange(2) :],
        ]
        tolerance = chance.choice([None, 0.5]) if mode is Mode.TOKENS else None
        comparison = Comparison(
            mode, mode is not Mode.TOKENS, tolerance, first_line_only=chance.random() < 0.2
        )
        texts, flags = (b"".join(output), b"".join(answer)), list(programs.comparison_flags(comparison))
        assert script.accepts(*texts, flags) == (compare(*texts, comparison) is None), (texts, flags)


def test_another_judges_checker_and_validator_work_here_and_in_problemtools(tmp_path):
    again = exported(read_problem(write(tmp_path / "task", SCORED)), tmp_path / "echo")
    with Grader(1) as grader:
        job = Job(again, "python", "a.py", b"print('half' if input() == '2' else 1)", partial_scores=True)
        assert (again.title, grader.submit(job).result().score) == ("Eco: é", 40 + 30)

    pytest.importorskip("problemtools")
    parts = ("config", "data", "graders", "validators", "submissions")  # statements need LaTeX
    command = [Path(sys.executable).with_name("verifyproblem"), tmp_path / "echo", "-p", *parts]
    verified = subprocess.run(command, capture_output=True, text=True, check=False, timeout=300)
    assert "tested: 0 errors" in verified.stdout, verified.stdout + verified.stderr


def test_a_validator_in_a_folder_of_its_own_is_started_by_its_script(tmp_path):
    files = {f"output_validator/own/{name}": "" for name in ("build", "run", "helper.py")}
    problem = read_problem(write(tmp_path, files | pairs("data/secret/1")))
    assert problem.checker.program.files[0].name == "run"
    assert programs.output_validator(problem).keys() >= {"run", "validator/run", "validator/helper.py"}


def test_what_cannot_be_said_is_named(plain, tmp_path):
    slower = replace(plain, language_settings=(LanguageSettings("java", time_factor=2),), solutions=())
    with pytest.raises(Refused, match=r"no accepted solution.*limits of its own for Java"):
        KattisPackage(slower)
    assert exported(slower, tmp_path / "lossy", lossy=True).language_settings == ()
    with pytest.raises(Refused, match="named files"):
        KattisPackage(replace(plain, input_file="a.in"), lossy=True)
    assert obstacles(replace(plain, tests=())).fatal == ("no secret tests",)


def test_the_command_lists_what_it_left_out(tmp_path):
    arguments = [str(write(tmp_path / "bare", pairs("1"))), "--out", str(tmp_path / "out"), "--lossy"]
    result = CliRunner().invoke(app, ["convert", *arguments, "--time-limit", "3"])
    assert "! no accepted solution" in result.output
    assert read_problem(tmp_path / "out").limits.cpu_seconds == 3


def test_nothing_is_overwritten(plain, tmp_path):
    with pytest.raises(Refused, match="exists already"):
        KattisPackage(plain).write(tmp_path / "plain")


def test_the_admin_downloads_a_problem_as_it_is_now(table, tmp_path):
    table.admin.edit_problem("A", title="Renamed", cpu_seconds=3)
    (tmp_path / "a.zip").write_bytes(table.admin.export_problem("A", lossy=True))
    again = read_problem(tmp_path / "a.zip")
    assert (again.title, again.limits.cpu_seconds) == ("Renamed", 3)
    assert table.admin.export_obstacles("A").fatal == []
