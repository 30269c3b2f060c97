"""Seeded properties of what reads sources and the jury's answers."""

from contextlib import suppress
from fractions import Fraction
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from mojlib.grading import excerpts, problem
from mojlib.grading.compare import pieces
from mojlib.grading.compare.outputs import compare
from mojlib.grading.languages import jvm
from mojlib.grading.protocols import ADAPTERS, INTERACTOR_ADAPTERS, NoAnswer
from mojlib.sandbox.runs import Report

DECOYS = [
    "// public class A {\n",
    "/* public class B { */",
    'class C { String s = "\\" public class D {"; }',
    "class E { char c = '{', d = '\\''; public class F {} }",
    'class G { String s = """\n} public class H """; }',
    "import java.util.*;",
]
WORDS = [
    b"points ",
    b"partially correct (",
    b")",
    b"WRONG",
    b"\n",
    b"5",
    b"-1",
    b".",
    b"e99",
    b"nan",
    b"\xff",
]
SCORE_FILES = ["feedback/score.txt", "feedback/score_multiplier.txt", "_eval.score", "score", "message"]
texts = st.lists(st.sampled_from(WORDS), max_size=4).map(b"".join)
decoys = st.lists(st.sampled_from(DECOYS), max_size=4).map(" ".join)


@given(decoys, st.sampled_from(["", "final ", '@SuppressWarnings("all") ']), decoys)
def test_only_a_public_class_at_the_top_names_the_file(before, modifier, after):
    assert jvm.public_class(f"{before} public {modifier}class Sum {{}} {after}") == "Sum"
    assert jvm.public_class(f"{before} {after}") is None


@given(st.sampled_from([0, 1, 3, 4, 7, 42, 43]), texts, st.dictionaries(st.sampled_from(SCORE_FILES), texts))
def test_whatever_a_checker_writes_is_a_judgement_or_no_answer(exit_code, stderr, files):
    report = Report(exit_code, None, "", 0, 0, 0, 0, 0, 0, stderr, files)
    test = problem.Test("1", Path(), Path(), points=Fraction(5))
    for adapter in (*ADAPTERS.values(), INTERACTOR_ADAPTERS[problem.Protocol.MOJ]):
        with suppress(NoAnswer):
            outcome = adapter.read(report, test).outcome
            assert outcome.verdict == "AC" or (outcome.verdict == "WA" and 0 <= (outcome.share or 0) < 1)


@given(lines=st.lists(st.sampled_from([b"", b"a", b"a b c"]), min_size=1), data=st.data())
def test_a_line_is_found_across_blocks(monkeypatch, lines, data):
    monkeypatch.setattr(pieces, "BLOCK_BYTES", data.draw(st.integers(1, 9)))
    line = data.draw(st.integers(0, len(lines) - 1))
    assert pieces.start_of_line(b"\n".join(lines), line) == sum(len(one) + 1 for one in lines[:line])


def test_the_excerpt_shows_a_fault_below_millions_of_empty_lines(tmp_path):
    (answer := tmp_path / "answer").write_bytes(b"42\n")
    output = b"\n" * 5_000_000 + b"41\n"
    mismatch = compare(output, b"42\n", problem.Comparison(problem.Mode.TOKENS))
    shown = excerpts.difference(b"", answer, output, b"", mismatch)
    assert (shown.answer, shown.output.split()) == (b"42\n", [b"[...]", b"41"])
