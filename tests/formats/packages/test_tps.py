import json
from dataclasses import replace

import pytest

from mojlib.formats import read_problem
from mojlib.formats.packages.discovery import declared_problem
from mojlib.formats.packages.package import Package
from mojlib.grading.generate.additions import with_answers
from mojlib.grading.grader import Grader
from mojlib.grading.job import Job
from mojlib.grading.problem import File, Program
from mojlib.grading.verify import verify
from tests.formats.samples import names, pairs, refusal, score_of, write

TASK = {"name": "twice", "title": "Twice", "type": "Batch", "time_limit": 2.0, "memory_limit": 64}
SUBTASKS = {
    "large": {"index": 2, "score": 70},
    "samples": {"index": 0, "score": 0},
    "small": {"index": 1, "score": 30, "validators": ["below.sh 10"]},
}
LABELS = {
    "right.py": {"verdict": "model_solution"},
    "small.py": {"verdict": "incorrect", "except": {"small": "correct"}},
    "mislabelled.py": {"verdict": "correct", "except": {"small": "runtime_error"}},
}
FILES = {
    "subtasks.json": json.dumps({"global_validators": ["below.sh 100"], "subtasks": SUBTASKS}),
    "solutions.json": json.dumps(LABELS),
    "gen/data": "@subtask samples\nmanual 1.in\n@testset few\nsay '5'\n# why\n"
    "@subtask small\n@include few samples\n@subtask large\n@include small\nsay 50\n",
    "gen/say.sh": "echo $1",
    "gen/manual/1.in": "1\r\n",
    "gen/input.header": "secret\n",
    "validator/below.sh": "read secret; read n; [ $n -lt $1 ]",
    "grader/py/grader.py": "import twice\nassert input() == 'secret'\nprint(twice.f(int(input())))",
    "solution/right.py": "def f(n): return 2 * n",
    "solution/small.py": "def f(n): return 2 * n % 20",
    "solution/mislabelled.py": "def f(n): return n + n",
    "public/examples/01.in": "1\n",
}


def task(folder, files=None, **settings):
    problem = json.dumps(TASK | {"has_checker": False} | settings, indent="\t")
    return write(folder, FILES | {"problem.json": problem} | (files or {}))


def test_it_is_built_and_verified_as_labelled(tmp_path):
    problem = read_problem(task(tmp_path))
    assert {test.name: (test.input.read_text(), test.answer.read_text()) for test in problem.tests} == {
        "0-01": ("secret\n1\n", "2\n"),
        "few-01": ("secret\n5\n", "10\n"),
        "2-01": ("secret\n50\n", "100\n"),
    }
    assert not any(test.sample for test in problem.tests)
    assert [file.name for file in problem.attachments] == ["examples/01.in"]
    with Grader(1) as grader:
        report = verify(problem, grader)
    assert {one.name: (one.state, one.score) for one in report.solutions} == {
        "right.py": ("agrees", 100),
        "small.py": ("agrees", 30),
        "mislabelled.py": ("differs", 100),
    }
    assert "invalid_input" not in [one.code for one in report.findings]


def test_a_checker_gives_each_subtask_its_worst_share(tmp_path):
    problem = declared_problem(
        Package(
            task(
                tmp_path,
                {"checker/checker.cpp": ""},
                has_checker=True,
                task_type="Batch",
                ignore_checker=False,
                score_mode="max_subtask",
            )
        )
    )
    assert score_of(problem, {"few-01": 0.5, "2-01": 0.1}) == 15 + 7


def test_what_a_manager_prints_is_for_the_checker(tmp_path):
    folder = task(
        tmp_path,
        {"grader/manager.cpp": "", "checker/checker.cpp": ""},
        type="Communication",
        has_checker=True,
    )
    pipes = "from sys import argv\nreads, writes = open(argv[1]), open(argv[2], 'a', 1)\n"
    write(
        tmp_path,
        {
            "manager.py": f"{pipes}input()\nprint(input(), file=writes)\nprint('got', reads.readline(), end='')",
            "checker.sh": 'cmp -s "$2" "$3" && echo 1 || echo 0',
            "grader/py/grader.py": f"{pipes}import twice\nprint(twice.f(int(reads.readline())), file=writes)",
        },
    )
    hook = 'if [ "$T" == "judge" ]; then\n  make -C "$G"\n  cp "$G/manager.exe" "$S"\nfi'
    problem = declared_problem(Package(write(folder, {"scripts/templates/post_compile.sh": hook})))
    manager, checker = (
        Program(name, (File(name, tmp_path / name),)) for name in ("manager.py", "checker.sh")
    )
    problem = with_answers(
        replace(
            problem,
            interactor=replace(problem.interactor, program=manager),
            checker=replace(problem.checker, program=checker),
        )
    )
    with Grader(1) as grader:
        run = Job(problem, "python", "a.py", FILES["solution/small.py"].encode(), partial_scores=True)
        assert (problem.tests[0].answer.read_text(), grader.submit(run).result().score) == ("got 2\n", 30)


def test_a_generator_gets_the_headers_that_its_headers_include(tmp_path):
    includes = {
        "say.cpp": "a.h",
        "a.h": "b.h",
        "b.h": 'a.h"\n#include "testlib.h',
        "testlib.h": "",
        "other.h": "",
    }
    folder = task(tmp_path, {f"gen/{name}": f'#include "{header}"' for name, header in includes.items()})
    generator = declared_problem(Package(folder)).tests[-1].generation.generator
    assert [file.name for file in generator.files] == ["say.cpp", "a.h", "b.h", "testlib.h"]


def test_built_tests_need_no_gen_folder(tmp_path):
    files = pairs("tests/a", "tests/b", answer=".out") | {
        "tests/mapping": "samples a\nsmall a\nlarge b\n",
        "problem.json": json.dumps(TASK | {"has_checker": False, "has_grader": False}),
        "subtasks.json": json.dumps({"subtasks": SUBTASKS}),
    }
    problem = read_problem(write(tmp_path, files))
    assert (names(problem), problem.tests[0].sample, score_of(problem, {"b": 0})) == (["a", "b"], True, 30)


@pytest.mark.parametrize(
    ("files", "settings", "code", "named"),
    [
        ({}, {"type": "TwoSteps"}, "unsupported_task", "TwoSteps"),
        ({}, {"type": "Communication", "num_processes": 2}, "unsupported_task", "num_processes: 2"),
        ({}, {"has_checker": True}, "missing_file", "checker.cpp"),
        ({}, {"grader_name": "stub"}, "missing_file", "stub.cpp"),
        ({}, {"score_type": "GroupMin", "ignore_checker": False}, "unsupported_setting", "ignore_checker"),
        ({}, {"type_params": "x"}, "unsupported_setting", "type_params"),
        ({"subtasks.json": "[]"}, {}, "malformed_file", "subtasks.json"),
        ({"gen/data": "@subtask other"}, {}, "unsupported_setting", "other"),
        ({"gen/data": "@subtask small\n@include large"}, {}, "unsupported_setting", "@include"),
        ({"gen/data": "@subtask small\nsay 1"}, {}, "bad_setting", "samples"),
        ({"gen/data": "@subtask small\nlost 1"}, {}, "missing_file", "lost.cpp"),
        ({"grader/manager.cpp": ""}, {}, "unused_file", "manager.cpp"),
        ({"scripts/templates/pre_compile.sh": "set -e\nsed -i x"}, {}, "unsupported_setting", "sed"),
    ],
)
def test_what_cannot_be_followed_is_refused_by_name(tmp_path, files, settings, code, named):
    refused = refusal(task(tmp_path, files, **settings))
    assert (refused.code, named in str(refused)) == (code, True)
