"""How a file was saved never changes a verdict."""

from dataclasses import replace

import pytest

from mojlib.grading.assessment import sources_of
from mojlib.grading.encodings import alike
from mojlib.grading.job import Job
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.grading.languages.sources import submission_sources
from mojlib.grading.needs import for_a_worker
from mojlib.grading.problem import Comparison, LanguageSettings, Mode, Protocol
from mojlib.text import decode, decode_source
from tests.grading import kit

UNICODE = ("utf-8", "utf-8-sig", "utf-16")
CHINESE = ["无解", "是", "否", "平局", "先手", "不存在", "太小", "谢谢", "一", "運", "你好，世界"]
WESTERN = ["Não", "é", "ímpar", "SOLUÇÃO", "Olá", "20°C", "três opções"]
PROGRAM = 'import sys\nn = int(sys.stdin.readline())\nif n > 5:\n    print(n * 2)\nelse:\n    print("{}")\n'
EQUAL = (
    "import sys; sys.exit(open(sys.argv[2], 'rb').read().split() != open(sys.argv[3], 'rb').read().split())"
)


@pytest.mark.parametrize(("words", "legacy"), [(CHINESE, "gbk"), (WESTERN, "cp1252")])
def test_a_word_in_any_source_meets_itself_in_any_answer(tmp_path, words, legacy):
    for number, word in enumerate(words):
        for answer_encoding in (*UNICODE, legacy):
            answer = f"{word}\n".encode(answer_encoding)
            problem = kit.problem(tmp_path / f"{number}{answer_encoding}", [("1\n", answer)])
            for encoding in (*UNICODE, legacy):
                source = PROGRAM.format(word).encode(encoding)
                sources = submission_sources(
                    LANGUAGES["python"], "a.py", source, LanguageSettings("*"), problem
                )
                printed = sources.files["main.py"].split(b'"')[1] + b"\n"
                ours, theirs = alike(printed, answer)
                assert ours == theirs, (word, encoding, answer_encoding)


@pytest.mark.parametrize(
    ("output", "answer"),
    [("有解".encode(), "无解".encode("gbk")), ("NÃ£o".encode(), "Não".encode()), (b"\1\2\x81", b"\1\2\x8d")],
)
def test_other_words_stay_other(output, answer):
    ours, theirs = alike(output, answer)
    assert ours != theirs


@pytest.mark.parametrize(
    ("comment", "encoding", "known"),
    [
        ("读入", "gbk", ""),
        ("读入", "gbk", "Português"),
        ("錦", "gbk", "中文"),
        ("FUNÇÃO", "cp1252", "Português"),
        ("FUNÇÃO", "cp1252", ""),
        ("CONDIÇÕES", "cp1252", "English"),
        ("café", "cp1252", "中文"),
        (r'"diga \"olá\""', "cp1252", ""),
        ("dp数组，a和b", "gbk", ""),
    ],
)
def test_a_short_comment_is_read(comment, encoding, known):
    text = f"{kit.C_42}//{comment}\n"
    source = text.encode(encoding)
    assert decode_source(source, known) == text


def test_a_late_accent_is_read():
    text = "1 2\n" * 100_000 + "ação"
    assert decode(text.encode()) == text


def test_half_of_a_gbk_character_is_no_backslash(grade, tmp_path):
    source = '#include <stdio.h>\nint main() {\n  // 錦\n  puts("42");\n}\n'.encode("gbk")
    assert b"\\\n" in source
    assert grade(kit.problem(tmp_path), source, "a.c").verdict == "AC"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_checker_and_an_exact_comparison_get_the_answer_as_text(grade, tmp_path, encoding):
    cases, checker = [("", "无解\n".encode(encoding))], kit.referee(tmp_path, Protocol.TESTLIB, EQUAL)
    for judged in ({"checker": checker}, {"comparison": Comparison(Mode.EXACT)}):
        problem = kit.problem(tmp_path, cases, **judged)
        assert [grade(problem, f"print('{word}')").verdict for word in ("无解", "有解")] == ["AC", "WA"]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_strings_in_c_meet_inputs_in_gbk(grade, tmp_path, encoding):
    source = (
        "#include <stdio.h>\n#include <string.h>\n"
        'int main() { char s[9]; scanf("%s", s); printf("你%s%d", s, !strcmp(s, "好")); }'
    )
    problem = kit.problem(tmp_path, [("好\n".encode("gbk"), "你好1\n".encode("gbk"))])
    assert grade(problem, source.encode(encoding), "a.c").verdict == "AC"


def test_a_python_source_may_declare_another_encoding(grade, tmp_path):
    source = "# coding: koi8-r\nprint('нет')".encode("koi8-r")
    assert grade(kit.problem(tmp_path, [("", "нет")]), source).verdict == "AC"


@pytest.mark.parametrize("statement", ["print(1)", "print("])
def test_the_log_says_how_a_rejected_source_was_read(grade, tmp_path, statement):
    assert "read as GB18030" in kit.log(
        grade(kit.problem(tmp_path), f"# 输出答案\n{statement}".encode("gbk"))
    )


def test_an_output_that_is_handed_in_may_be_utf_16(grader, tmp_path):
    for checker in (None, kit.referee(tmp_path, Protocol.TESTLIB, EQUAL)):
        problem = kit.problem(tmp_path, answer_only=True, checker=checker)
        assert grader.submit(Job(problem, "", "1.out", "42\r\n".encode("utf-16"))).result().verdict == "AC"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["7\n", "42\r\n", "Não\n", "无解\n"])
def test_a_short_answer_in_utf_16_needs_no_mark(text, encoding):
    assert alike(text.encode(), text.encode(encoding)) == (text.encode(),) * 2


def test_a_worker_reads_a_source_as_the_server_does(tmp_path):
    job = kit.job(replace(kit.problem(tmp_path), title="求和"), "print(42)  # 錯".encode("gbk"))
    assert sources_of(job).encoding == sources_of(for_a_worker(job)).encoding == "gb18030"


@pytest.mark.parametrize(
    ("name", "greeting", "encoding"),
    [
        ("张三", "你好，", "gbk"),
        ("José", "Olá ", "cp1252"),
        ("李四 a" * 3000, "你好", "utf-8"),
        ("é" * 9001, "à", "utf-8"),
    ],
    ids=["gbk", "cp1252", "long Chinese", "long French"],
)
def test_strings_in_python_meet_inputs_in_any_encoding(grade, tmp_path, name, greeting, encoding):
    problem = kit.problem(tmp_path, [(name.encode(encoding), (greeting + name).encode(encoding))])
    assert grade(problem, f"print('{greeting}' + input())").verdict == "AC"
