from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from pydantic import TypeAdapter

from mojlib.grading import problem as model
from mojlib.grading.needs import graded_part
from mojlib.grading.problem import Group, LanguageSettings, Limits, Problem, Timing

SLOW = model.Test("slow", Path("i"), Path("a"), points=Fraction(1, 3), cpu_seconds=3, memory_mib=512)
PROBLEM = Problem(
    "p",
    "P",
    (SLOW,),
    scoring=Group("", ("slow", Group("inner", ("slow",), points=Fraction(2, 7)))),
    language_settings=(
        LanguageSettings("java", time_factor=2, extra_seconds=1),
        LanguageSettings("python", 9),
    ),
    timing=Timing(stated=False),
)


def test_limits_follow_the_test_and_the_language():
    assert PROBLEM.limits_for("cpp") == Limits(1, 256)
    assert PROBLEM.limits_for("cpp", SLOW) == Limits(3, 512)
    assert PROBLEM.limits_for("java", SLOW) == Limits(7, 512)
    assert PROBLEM.limits_for("python", SLOW) == Limits(9, 512)


def test_an_organisers_limits_replace_the_packages_and_keep_allowances():
    problem = PROBLEM.with_limits(2, 64)
    assert problem.timing.stated
    assert [problem.limits_for(language, problem.tests[0]) for language in ("cpp", "python", "java")] == [
        Limits(2, 64),
        Limits(2, 64),
        Limits(5, 64),
    ]
    assert PROBLEM.with_limits() == PROBLEM


def test_it_survives_being_stored_as_json():
    adapter = TypeAdapter(Problem)
    assert adapter.validate_json(adapter.dump_json(PROBLEM)) == PROBLEM


def test_tags_and_translated_titles_make_no_result_stale():
    assert graded_part(replace(PROBLEM, tags=("dp",), titles=(("pt", "Soma"),))) == graded_part(PROBLEM)
