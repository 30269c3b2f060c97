"""What loose files are taken for."""

import pytest

from mojlib.formats.packages.sorting import guess_uses


def uses_of(tmp_path, names, **contents):
    (plain := tmp_path / "plain").write_text("1 2\n")
    for stem, text in contents.items():
        (tmp_path / stem).write_bytes(text)
    files = {name: tmp_path / stem if (stem := name.split(".")[0]) in contents else plain for name in names}
    return {name: " ".join(guess).strip() for name, guess in guess_uses(files).items()}


@pytest.mark.parametrize(
    ("input", "answer", "test"),
    [
        ("input1.txt", "output1.txt", "1"),
        ("I.1", "O.1", "1"),
        ("a.in", "a.out", "a"),
        ("i.in", "i.ans", "i"),
        ("1a.IN", "1A.Out", "1a"),
        ("01", "01.a", "01"),
        ("1.in", "1.sol", "1"),
        ("in1", "out1", "1"),
        ("7.in.txt", "7.out.txt", "7"),
        ("7.in", "7.txt", "7"),
        ("input.txt", "output.txt", "test"),
        ("input/input00.txt", "output/output00.txt", "00"),
        ("tests/input/big", "tests/output/big", "tests/big"),
        ("sum.in.1a", "sum.out.1a", "sum.1a"),
        ("sum.i1", "sum.o1", "sum.1"),
        ("entrada_3.txt", "saída_3.txt", "3"),
        ("输入1.txt", "输出1.txt", "1"),
        ("min.in", "min.ans", "min"),
        ("notes.in", "notes.ans", "notes"),
    ],
)
def test_an_input_is_paired_with_its_answer(tmp_path, input, answer, test):
    assert uses_of(tmp_path, [input, answer]) == {input: f"input {test}", answer: f"answer {test}"}


def test_the_rest_is_told_by_name_and_content(tmp_path):
    expected = {
        "enunciado.md": "statement",
        "editorial.md": "editorial",
        "fig.png": "picture",
        "exemplo1.in": "sample exemplo1",
        "exemplo1.ans": "answer exemplo1",
        "exemplo1.out": "unused",
        "old/1.in": "unused",
        "a.out": "unused",
        "corretor.cpp": "checker",
        "val.cpp": "validator",
        "testlib.h": "header",
        "sol.cpp": "solution",
        "sol_wa.cpp": "unused",
        "gen.py": "unused",
        "Makefile": "unused",
        "grader.cpp": "unknown",
        "config.yaml": "unknown",
        "tests.rar": "unknown",
    }
    assert uses_of(tmp_path, expected, a=b"\x7fELF", val=b"registerValidation()") == expected


@pytest.mark.parametrize(
    ("names", "statements"),
    [
        (["padaria.pdf"], ["padaria.pdf"]),
        (["padaria.pdf", "padaria.tex", "solucao.pdf"], ["padaria.pdf", "padaria.tex"]),
        (["one.pdf", "other.pdf"], []),
        (["editorial.pdf"], []),
        (["README.md", "Enunciado.txt"], ["Enunciado.txt"]),
    ],
)
def test_a_document_is_the_statement_only_if_no_other_could_be(tmp_path, names, statements):
    assert [name for name, use in uses_of(tmp_path, names).items() if use == "statement"] == statements
