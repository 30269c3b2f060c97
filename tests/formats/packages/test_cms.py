import pytest

from mojlib.formats import find_problems, read_problem
from mojlib.formats.packages.building import build_package
from mojlib.grading.generate.workshop import Workshop
from mojlib.grading.grader import Grader
from mojlib.grading.job import Job
from tests.formats.samples import refusal, score_of, write

TASK = "name: twice\ntitle: Twice\ntime_limit: 1.5\nmemory_limit: 64\ntoken_mode: disabled\n"
STREAMS = 'infile: ""\noutfile: ""\n'
TESTS = {f"{side}/{side}{number}.txt": f"{number}\n" for side in ("input", "output") for number in range(4)}
CHECKER = {"check/checker": '#!/bin/sh\ncmp -s "$2" "$3" && echo 1.0 || cat "$3"'}
GEN = {"gen/GEN": "# ST: 40\na # the first\nb\n\n# a remark\n#ST: 60\nc\nd\n"}


def task(folder, settings="", files=None):
    return write(folder, TESTS | {"task.yaml": TASK + settings} | (files or {}))


def scored(kind, parameters):
    return f"n_input: 4\nscore_type: {kind}\nscore_type_parameters: {parameters}\n"


@pytest.mark.parametrize(
    ("settings", "files", "score"),
    [
        ("n_input: 4", {}, 75),
        ("n_input: 4\ntotal_value: 200", {}, 150),
        ("", GEN | CHECKER, 20 + 60),
        (scored("Sum", 5), GEN, 15),
        (scored("GroupMin", "[[10, 1], [90, 3]]"), CHECKER, 5 + 45),
        (scored("GroupMul", '[[20, "00[01]"], [80, "00[1-3]"]]'), CHECKER, 5 + 40),
        (scored("GroupMin", '[[20, ["000"]], [80, ["002", "003"]]]'), {}, 80),
    ],
)
def test_scores_when_the_first_two_tests_earn_half(tmp_path, settings, files, score):
    problem = read_problem(task(tmp_path, settings, files))
    assert score_of(problem, {"input0": 0.5, "input1": 0.5}) == score


def test_files_are_used_unless_their_names_are_empty(tmp_path):
    usual, streams = (read_problem(task(tmp_path, one, GEN)) for one in ("", STREAMS))
    assert (usual.input_file, usual.output_file) == ("input.txt", "output.txt")
    assert (streams.input_file, streams.output_file, streams.limits.cpu_seconds) == ("", "", 1.5)


def test_tests_that_are_there_need_no_working_generator(tmp_path):
    problem = read_problem(task(tmp_path, "", GEN | {"gen/generator.cpp": '#include "testlib.h"'}))
    assert (len(problem.tests), problem.tests[0].generation) == (4, None)
    assert "testlib.h" in problem.notes[0]


def test_a_contest_is_in_the_order_of_its_list(tmp_path):
    write(tmp_path, {"contest.yaml": "tasks: [b, a]", "a/task.yaml": TASK, "b/task.yaml": TASK})
    assert [path.name for path in find_problems(tmp_path)] == ["b", "a"]


def test_a_grader_finds_a_source_of_any_name_and_the_checker_gives_shares(tmp_path):
    files = GEN | CHECKER | {"sol/grader.py": "import twice\nprint(twice.f(int(input())))"}
    problem = read_problem(task(tmp_path, STREAMS, files))
    with Grader(1) as grader:
        result = grader.submit(
            Job(problem, "python", "mine.py", b"def f(n): return n or 0.25", partial_scores=True)
        ).result()
    assert (problem.allowed_languages, result.score) == (("python", "pypy"), 10 + 60)


@pytest.mark.parametrize(("reads", "writes"), [(1, 2), (2, 1)], ids=["as now", "as in old tasks"])
def test_a_manager_talks_to_the_stub_through_its_pipes(tmp_path, reads, writes):
    pipes = f"from sys import argv\nreads, writes = open(argv[{reads}]), open(argv[{writes}], 'w')\n"
    files = {
        "check/manager.py": f"{pipes}print(input(), file=writes, flush=True)\nprint(reads.readline().strip() or 0)",
        "sol/stub.py": f"{pipes}import twice\nprint(twice.f(int(reads.readline())), file=writes, flush=True)",
    }
    problem = read_problem(task(tmp_path, "", GEN | files))
    with Grader(1) as grader:
        source = b"print(0, flush=True)\ndef f(n): return 1 if n else 0.25"  # a stray print is not an answer
        result = grader.submit(Job(problem, "python", "mine.py", source, partial_scores=True)).result()
    assert (result.verdict, result.score) == ("WA", 10 + 60)


def test_gen_is_built_and_its_inputs_are_validated_by_subtask(tmp_path):
    files = {
        "task.yaml": TASK + "output_only: true",
        "gen/GEN": "#ST: 0\n#COPY: testo/example.txt\n#ST: 100\n7\n",
        "gen/generatore.sh": "echo $1",
        "gen/limiti.py": "MOST = {'1': 1, '2': 5}",
        "gen/valida.py": "import sys\nimport limiti\nassert int(open(sys.argv[1]).read()) <= limiti.MOST[sys.argv[2]]",
        "sol/soluzione.py": "print(2 * int(open('input.txt').read()), file=open('output.txt', 'w'))",
        "testo/example.txt": "1\n",
    }
    with Workshop(1) as workshop:
        built = build_package(write(tmp_path, files), workshop)
    assert [path.read_text() for path in sorted(tmp_path.glob("*put/*"))] == ["1\n", "7\n", "2\n", "14\n"]
    assert [file.path.read_text() for file in built.problem.attachments] == ["1\n", "7\n"]
    assert ["rejects 001." in finding.message for finding in built.findings] == [True]


@pytest.mark.parametrize(
    ("settings", "files", "code", "named"),
    [
        ("", {}, "bad_setting", "n_input"),
        ("", GEN | {"task.yaml": ""}, "bad_setting", "name"),
        ("n_input: 5", GEN, "bad_setting", "n_input"),
        ("n_input: 3", {}, "unused_file", "input3.txt"),
        ("n_input: 5", {}, "missing_file", "input4.txt"),
        ("output_only_testcases: 1", GEN, "unsupported_setting", "output_only_testcases"),
        (scored("GroupThreshold", "[[100, 4, 1]]"), {}, "unsupported_setting", "GroupThreshold"),
        (scored("GroupMin", "[[100, 5]]"), {}, "bad_setting", "score_type_parameters"),
        ("", {"gen/GEN": GEN["gen/GEN"] + "#STDEP: small"}, "unsupported_setting", "STDEP"),
        ("", {"gen/GEN": "a\n#ST: 100\nb\nc\nd"}, "unsupported_setting", "#ST:"),
        ("num_processes: 2", GEN | {"check/manager.cpp": ""}, "unsupported_task", "num_processes: 2"),
        ("", GEN | {"check/manager": ""}, "missing_file", "manager.cpp"),
        ("", GEN | {"check/compare.cpp": ""}, "unused_file", "compare.cpp"),
    ],
)
def test_what_cannot_be_followed_is_refused_by_name(tmp_path, settings, files, code, named):
    refused = refusal(task(tmp_path, settings, files))
    assert (refused.code, named in str(refused)) == (code, True)
