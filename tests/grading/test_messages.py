"""Each reader gets a grader's words in their own language."""

import pickle

import pytest
from pydantic import TypeAdapter

from mojlib.contest.runs.evidence import log_of
from mojlib.grading.job import Result
from mojlib.grading.problem import Protocol
from mojlib.i18n import use_locale
from tests.grading import kit

STORED = TypeAdapter(Result)


def read(problem, result, locale):
    stored = STORED.validate_json(STORED.dump_json(pickle.loads(pickle.dumps(result))))
    assert stored == result
    with use_locale(locale):
        log = log_of(problem, "python", stored)
    return " ".join([log.message, log.compiler_output, log.tests[0].message or ""])


@pytest.mark.parametrize(
    ("source", "english", "portuguese"),
    [
        (b"print('{0}')", "Line 1: expected '42', found '{0}'.", "Linha 1"),
        (b"exit(3)", "It ended with exit code 3.", "código de saída 3"),
        ("# 输出答案\nprint(".encode("gbk"), "read as GB18030.\n", "lido como GB18030.\n"),
    ],
)
def test_a_stored_result_is_read_in_any_language(grade, tmp_path, source, english, portuguese):
    result = grade(problem := kit.problem(tmp_path), source)
    assert english in kit.log(result)
    assert english in read(problem, result, "en")
    assert portuguese in read(problem, result, "pt_BR")


def test_a_checkers_own_words_stay_as_they_are(grade, tmp_path):
    checker = kit.referee(tmp_path, Protocol.KATTIS, "raise SystemExit('odd {input}')")
    problem = kit.problem(tmp_path, checker=checker)
    text = read(problem, grade(problem, kit.TWICE), "zh_CN")
    assert text.startswith("裁判程序 jury.py")
    assert text.endswith(" odd {input}")


def test_a_result_with_no_wording_reads_as_it_was_stored(tmp_path):
    result = STORED.validate_json('{"verdict": "JE", "message": "The problem has no tests."}')
    assert read(kit.problem(tmp_path), result, "pt_BR").strip() == "The problem has no tests."
