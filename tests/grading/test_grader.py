import gc
import os
import threading
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from mojlib.grading import problem as model
from mojlib.grading.build import Executable
from mojlib.grading.grader import Grader
from mojlib.grading.problem import Aggregation, Comparison, Group, LanguageSettings, Limits, Mode
from mojlib.grading.trial import ProgramTrial
from mojlib.rules.verdicts import Status
from mojlib.sandbox.box import Box
from tests.grading import kit


@pytest.mark.parametrize(
    ("comparison", "answer", "output", "verdict"),
    [
        (Comparison(), "7\r\n", "7\n", "AC"),
        (Comparison(), "4 5\n6\n", "4 5 \n6", "AC"),
        (Comparison(), "4 5\n6\n", "4\n5\n6\n", "PE"),
        (Comparison(Mode.TOKENS), "4 5\n6\n", "4 5 \n6", "AC"),
        (Comparison(Mode.TOKENS), "4 5\n6\n", "4\n5\n6\n", "AC"),
        (Comparison(Mode.TOKENS, absolute_tolerance=1e-6), "2.5", "nan", "WA"),
        (Comparison(Mode.TOKENS, absolute_tolerance=1e-6), "0.0", "-0.000", "AC"),
    ],
)
def test_comparison(grade, tmp_path, comparison, answer, output, verdict):
    problem = kit.problem(tmp_path, [(output, answer)], comparison=comparison)
    assert grade(problem, "print(end=open(0).read())").verdict == verdict


def test_a_contest_may_accept_presentation_errors(grade, tmp_path):
    result = grade(kit.problem(tmp_path, [("", "4 2")] * 2), "print(4); print(2)", accept_presentation=True)
    assert (result.verdict, result.score, [test.verdict for test in result.tests]) == (
        "AC",
        100,
        ["AC", "AC"],
    )


def test_answers_among_the_systems_tools_are_not_used(grade, tmp_path):
    problem = kit.problem(tmp_path)
    exposed = replace(problem, tests=(replace(problem.tests[0], answer=Path("/bin/sh")),))
    assert "could read /bin/sh" in grade(exposed, kit.TWICE).message


def test_our_own_memory_is_not_charged_to_the_program(tmp_path):
    ballast = b"x" * (300 << 20)
    with Grader(1) as grader:
        result = grader.submit(kit.job(kit.problem(tmp_path), kit.C_42, "a.c")).result()
    assert (result.verdict, len(ballast)) == ("AC", 300 << 20)
    assert 0 < result.memory_mib < 4


def test_static_data_is_reported_even_if_untouched(grade, tmp_path):
    source = (kit.CORPUS / "twice/AC_declares_128_mib_touches_1.c").read_bytes()
    result = grade(kit.problem(tmp_path), source, "a.c")
    assert 128 < result.declared_mib < 129
    assert result.memory_mib < 16


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="needs the medium code model")
def test_static_data_beyond_the_backstop_is_mle(grade, tmp_path):
    flags = LanguageSettings("c", compile_flags=("-mcmodel=medium",))
    problem = kit.problem(tmp_path, language_settings=(flags,))
    for gib in (4, 4000):
        source = f"char big[{gib}L << 30]; int main() {{ for (long n = 0;; n += 4096) big[n] = 1; }}"
        assert grade(problem, source, "a.c").verdict == "MLE"


@pytest.mark.parametrize(("count", "verdict"), [(10**8, "MLE"), (10**10, "MLE"), (10, "RE")])
def test_a_local_array_above_the_limit_is_mle(grade, tmp_path, count, verdict):
    source = f'#include <stdio.h>\nint main() {{ int big[{count}]; scanf("%d", big); *(volatile int *) 8 = *big; }}'
    assert grade(kit.problem(tmp_path), source, "a.c").verdict == verdict


@pytest.mark.parametrize("filename", ["a.py", "a.pypy"])
def test_pythons_library_may_ask_about_the_machine(grade, tmp_path, filename):
    source = "import getpass, uuid; uuid.uuid4(); getpass.getuser(); print(42)"
    assert grade(kit.problem(tmp_path), source, filename).verdict == "AC"


def test_pypy_still_cannot_fork(grade, tmp_path):
    assert "PermissionError" in kit.log(grade(kit.problem(tmp_path), "import os; os.fork()", "a.pypy"))


def test_a_dpr_file_is_delphi(grade, tmp_path):
    source = "function big: integer; begin result := 42000000 end; begin writeln(big div 1000000) end."
    assert [grade(kit.problem(tmp_path), source, name).verdict for name in ("a.DPR", "a.pas")] == ["AC", "CE"]


def test_four_java_programs_at_once_at_64_mib(tmp_path):
    kit.need("java")
    source = (kit.CORPUS / "twice/AC_heap_nearly_full.java").read_bytes()
    with Grader(4) as grader:
        results = grader.grade_all([kit.job(kit.problem(tmp_path), source, "a.java")] * 4)
        assert [result.verdict for result in results] == ["AC"] * 4


def test_a_run_just_over_the_limit_is_repeated_alone(tmp_path, monkeypatch):
    """The runs are real, and their times are made up: 105% of the limit."""
    run, running, company = Box.run, set(), {}

    def slowed(box, command, *arguments, **options):
        if command.may_fork:
            return run(box, command, *arguments, **options)
        running.add(box)
        if box not in company:
            both_started.wait(60)
        report = run(box, command, *arguments, **options)
        company.setdefault(box, []).append(len(running) - 1)
        running.remove(box)
        return replace(report, cpu_seconds=1.05)

    both_started = threading.Barrier(2)
    monkeypatch.setattr(Box, "run", slowed)
    with Grader(2) as grader:
        results = list(grader.grade_all([kit.job(kit.problem(tmp_path), kit.TWICE)] * 2))
    assert [(result.verdict, result.tests[0].first_cpu_seconds) for result in results] == [("TLE", 1.05)] * 2
    assert [others[1:] for others in company.values()] == [[0], [0]]


def test_the_verdict_is_the_first_failing_tests_whichever_ends_first(grade, tmp_path):
    source = "import time; n = int(input()); time.sleep(0.3 * (n == 2)); print(1 // (n - 3))"
    result = grade(kit.problem(tmp_path, [("1", "-1"), ("2", "0"), ("3", "0"), ("4", "1")]), source)
    assert (result.verdict, [test.verdict for test in result.tests]) == ("WA", ["AC", "WA"])
    assert [bool(test.output_digest) for test in result.tests] == [False, True]


def test_one_submissions_tests_run_side_by_side(grade, tmp_path, monkeypatch):
    run, both_started = ProgramTrial.run, threading.Barrier(2)

    def together(trial, alone):
        both_started.wait(60)
        return run(trial, alone)

    monkeypatch.setattr(ProgramTrial, "run", together)
    assert grade(kit.problem(tmp_path, [("1", "2"), ("2", "4")]), kit.TWICE).verdict == "AC"


def test_a_test_that_no_longer_matters_is_stopped(tmp_path):
    problem = kit.problem(tmp_path, [("0.3", "a"), ("1000", "b")], Limits(cpu_seconds=1000))
    with Grader(2) as grader:
        future = grader.submit(kit.job(problem, "import time; time.sleep(float(input()))"))
        assert future.result(timeout=60).verdict == "WA"


def test_subtasks_go_on_for_points(grade, tmp_path):
    groups = tuple(
        Group(name, tests, Aggregation.ALL_OR_NOTHING, Fraction(points))
        for name, tests, points in (("small", ("1", "2"), 30), ("large", ("3", "4"), 70))
    )
    problem = kit.problem(
        tmp_path, [("1", "3"), ("2", "4"), ("3", "6"), ("4", "8")], scoring=Group("", groups)
    )
    result = grade(problem, kit.TWICE, partial_scores=True)
    assert (result.verdict, result.score, result.subtask_scores) == ("WA", 70, (0, 70))
    assert [test.name for test in result.tests] == ["1", "3", "4"]


def test_the_difference_shows_a_fault_deep_in_a_large_output(grade, tmp_path):
    problem = kit.problem(tmp_path, [("", "".join(f"{n}\n" for n in range(1, 100_000)))])
    difference = grade(problem, "for n in range(1, 100_000): print(n + (n == 70_000))").difference
    assert difference.first_line == 69_997
    assert difference.answer.split()[:4] == [b"69997", b"69998", b"69999", b"70000"]
    assert difference.output.split()[:4] == [b"69997", b"69998", b"69999", b"70001"]
    assert len(difference.output) <= 4096


def test_the_difference_shows_a_fault_deep_in_a_long_line(grade, tmp_path):
    difference = grade(
        kit.problem(tmp_path, [("", "1 " * 9999 + "right")]), "print('1 ' * 9999 + 'wrong')"
    ).difference
    assert (difference.answer.split()[-1], difference.output.split()[-1]) == (b"right", b"wrong")


def test_a_finished_job_frees_its_build_at_once(tmp_path):
    """Left to the cycle collector, builds of some MiB each would pile up in a batch."""
    gc.collect()
    gc.disable()
    try:
        before = sum(isinstance(thing, Executable) for thing in gc.get_objects())
        with Grader(1) as grader:
            assert len(list(grader.grade_all([kit.job(kit.problem(tmp_path), kit.C_42, "a.c")] * 10))) == 10
        assert sum(isinstance(thing, Executable) for thing in gc.get_objects()) <= before
    finally:
        gc.enable()


def test_statuses_come_in_order(grader, tmp_path):
    statuses = []
    grader.submit(kit.job(kit.problem(tmp_path), kit.TWICE), statuses.append).result()
    assert statuses == [Status.COMPILING, Status.RUNNING]


def test_our_faults_are_je_and_the_grader_goes_on(grader, tmp_path):
    problem = kit.problem(tmp_path)
    lost = replace(problem, tests=(model.Test("1", tmp_path / "lost.in", problem.tests[0].answer),))
    good = kit.job(problem, kit.TWICE)
    jobs = [
        replace(good, problem=lost),
        replace(good, language="cobol"),
        replace(good, problem=replace(problem, tests=())),
        good,
    ]
    results = list(grader.grade_all(jobs))
    assert [result.verdict for result in results] == ["JE", "JE", "JE", "AC"]
    assert "lost.in" in results[0].message


def test_a_sandbox_that_fails_before_exec_is_je_never_ce(tmp_path, monkeypatch):
    kit.break_the_sandbox(tmp_path, monkeypatch)
    with Grader(1) as grader:
        result = grader.submit(kit.job(kit.problem(tmp_path), f"// {tmp_path}\n{kit.C_42}", "a.c")).result()
    assert (result.verdict, result.message) == ("JE", "The sandbox failed: bwrap: out of order")


def test_closing_ends_what_is_running(tmp_path):
    running = threading.Event()
    with Grader(1) as grader:
        job = kit.job(kit.problem(tmp_path, limits=Limits(1000)), "while True: pass")
        futures = [
            grader.submit(job, lambda status: status is Status.RUNNING and running.set()) for _ in range(2)
        ]
        assert running.wait(60)
    assert [future.result(0).verdict for future in (*futures, grader.submit(job))] == ["JE"] * 3
