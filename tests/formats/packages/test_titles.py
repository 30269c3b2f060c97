import pytest

from mojlib.formats import read_problem
from tests.formats.samples import write

FLAT = {"1.in": "1\n", "1.ans": "1\n"}
KATTIS = {"data/secret/1.in": "1\n", "data/secret/1.ans": "1\n"}


@pytest.mark.parametrize(
    "files",
    [
        FLAT | {"statement.md": "# Bread\nx", "statement.pt.md": "# Pão\r\nx"},
        KATTIS | {"problem.yaml": "problem_format_version: 2025-09\nname: {pt-BR: Pão, en: Bread}\n"},
        KATTIS
        | {
            "problem.yaml": "",
            "problem_statement/problem.en.tex": r"\problemname{Bread}",
            "problem_statement/problem.pt.tex": r"\problemname{Pão}",
        },
    ],
)
def test_a_title_is_kept_in_each_language(tmp_path, files):
    problem = read_problem(write(tmp_path, files))
    assert [problem.title_in(each) for each in ("en", "pt_BR", "zh_CN")] == ["Bread", "Pão", "Bread"]


def test_the_heading_of_a_section_is_no_title(tmp_path):
    files = FLAT | {"problem.yaml": "title: Bread\n", "statement.zh.md": "# 题目描述\nx"}
    assert read_problem(write(tmp_path, files)).title_in("zh_CN") == "Bread"
