import codecs
import importlib.util
import random
import subprocess
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mojlib.formats.packages.kattis.tests import default_validator
from mojlib.grading.compare import blanks, pieces
from mojlib.grading.compare.numbers import plainly_close
from mojlib.grading.compare.outputs import compare
from mojlib.grading.problem import Comparison, Mode

LINES, TOKENS, EXACT = Comparison(), Comparison(Mode.TOKENS), Comparison(Mode.EXACT)
FLOATS = Comparison(Mode.TOKENS, absolute_tolerance=1e-6, relative_tolerance=1e-6)
ABSOLUTE = Comparison(Mode.TOKENS, absolute_tolerance=0.5)
RELATIVE = Comparison(Mode.TOKENS, relative_tolerance=0.01)


def verdict(output, answer, comparison):
    mismatch = compare(output, answer, comparison)
    return mismatch.verdict if mismatch else "AC"


@pytest.mark.parametrize(
    ("output", "answer", "comparison", "expected"),
    [
        (b"7\n", b"7\r\n", LINES, "AC"),
        (b"7\n", b"7\r\n", EXACT, "WA"),
        (b"4 5 \n6", b"4 5\n6\n", LINES, "AC"),
        (b"4\n5\n6\n", b"4 5\n6\n", LINES, "PE"),
        (b"4 5 \n6", b"4 5\n6\n", TOKENS, "AC"),
        (b"4\n5\n6\n", b"4 5\n6\n", TOKENS, "AC"),
        (b"\n4\n", b"4\n", LINES, "PE"),
        (b" 4\n", b"4\n", LINES, "PE"),
        (b"4\n5\n7\n", b"4 5\n6\n", LINES, "WA"),
        (b"45", b"4 5", TOKENS, "WA"),
        (b"", b"\n", LINES, "AC"),
        (b"", b"0\n", LINES, "WA"),
        (b"1\0", b"1", TOKENS, "WA"),
        (b"yes", b"YES", LINES, "WA"),
        (b"yes", b"YES", Comparison(Mode.TOKENS, case_sensitive=False), "AC"),
        (b"nan", b"2.5", FLOATS, "WA"),
        (b"inf", b"2.5", FLOATS, "WA"),
        (b"-0.000", b"0.0", FLOATS, "AC"),
        (b"25e-1 +.5 3.", b"2.5 0.5 3", FLOATS, "AC"),
        (b"1_0", b"10", FLOATS, "WA"),
        (b"0x10", b"16", FLOATS, "WA"),
        (b"2,5", b"2.5", FLOATS, "WA"),
        (b"1e", b"1", FLOATS, "WA"),
        (b"1", b"1e999", FLOATS, "WA"),
        (b"2e999", b"1e999", FLOATS, "WA"),
        (b"Case #1: 0.3333333", b"Case #1: 0.33333333", FLOATS, "AC"),
        (b"1000.9", b"1000", ABSOLUTE, "WA"),
        (b"1000.9", b"1000", RELATIVE, "AC"),
        (b"0.1", b"0", ABSOLUTE, "AC"),
        (b"0.1", b"0", RELATIVE, "WA"),
        (b"1  2\n", b"1 2\n", Comparison(Mode.SPACED_TOKENS), "WA"),
        (b"1  2\n3", b"1 2\n3\n", Comparison(Mode.LINE_TOKENS), "AC"),
        (b"1 2 3", b"1 2\n3\n", Comparison(Mode.LINE_TOKENS), "PE"),
        (b"\n1  2\n \n3", b"1 2\n3\n", Comparison(Mode.FILLED_LINES), "AC"),
        (b"1\n2 3", b"1 2\n\n3\n", Comparison(Mode.FILLED_LINES), "PE"),
        (b"1\n2", b"1\r\n2\r\n", Comparison(Mode.STRICT_LINES), "AC"),
        (b"1 \n2\n", b"1\n2\n", Comparison(Mode.STRICT_LINES), "WA"),
        (b"007 +1 -0", b"7 1 0", Comparison(Mode.INTEGERS), "AC"),
        (b"-7", b"7", Comparison(Mode.INTEGERS), "WA"),
        (b"7.0", b"7", Comparison(Mode.INTEGERS), "WA"),
        (b"1 2\n3", b"123", Comparison(Mode.NO_WHITESPACE), "AC"),
        (b"1 2\n3", b"124", Comparison(Mode.NO_WHITESPACE), "WA"),
        (b"1 2\n3", b"1 23\r\n", Comparison(Mode.NO_NEWLINES), "AC"),
        (b"1 2\n3", b"1 2 3", Comparison(Mode.NO_NEWLINES), "WA"),
        (b"1\n2", b"1\n3", Comparison(first_line_only=True), "AC"),
        (b"2\n3", b"1\n3", Comparison(first_line_only=True), "WA"),
        (b"x", b"y", Comparison(Mode.ANYTHING), "AC"),
    ],
)
def test_verdicts(output, answer, comparison, expected):
    assert verdict(output, answer, comparison) == expected


@pytest.mark.parametrize("mode", [mode for mode in Mode if mode not in (Mode.EXACT, Mode.ANYTHING)])
@pytest.mark.parametrize(
    "saved", [b"1 2\r\n3\r\n", b"1 2\r3\r", codecs.BOM_UTF8 + b"1 2\n3\n", "1 2\r\n3\r\n".encode("utf-16")]
)
def test_how_an_editor_saved_the_answer_does_not_matter(mode, saved):
    assert verdict(b"1 2\n3\n", saved, Comparison(mode)) == "AC"
    assert verdict(b"1 2\n4\n", saved, Comparison(mode)) == "WA"


def test_a_fault_is_located_and_named_far_into_the_output():
    lines = [b"%d" % number for number in range(100_000)]
    answer = b"\n".join(lines)
    lines[90_000] = b"\x1b[2J"
    output = b" \n".join(lines)
    mismatch = compare(output, answer, LINES)
    assert mismatch.message == r"Line 90001: expected '90000', found '\x1b[2J'."
    assert output[mismatch.output_offset :].startswith(b"\x1b")
    assert answer[mismatch.answer_offset :].startswith(b"90000\n")


def test_short_and_long_outputs_are_told_apart():
    assert compare(b"1\n", b"1\n2\n", LINES).message == "The output ends where '2' was expected."
    assert compare(b"1\n2\n", b"1\n", LINES).message == "Line 2: found '2' after the end of the answer."


def test_memory_does_not_grow_with_the_number_of_tokens():
    output, answer = b"10  " * 150_000, b"10\n" * 150_000
    tracemalloc.start()
    assert verdict(output, answer, TOKENS) == "AC"
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6_000_000  # splitting both whole takes 13 MB


def plainly(output, answer, mode):
    """The rule as the manual words it, with no fast path."""

    def lines(text):
        return [line.rstrip() for line in text.rstrip().split(b"\n")]

    if output.split() != answer.split():
        return "WA"
    return "AC" if mode is Mode.TOKENS or lines(output) == lines(answer) else "PE"


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(data=st.data(), mode=st.sampled_from([Mode.LINES, Mode.TOKENS]), block_bytes=st.integers(1, 9))
def test_fast_paths_and_blocks_follow_the_plain_rule(data, mode, block_bytes):
    tokens = data.draw(st.lists(st.sampled_from([b"a", b"b", b"ab"]), max_size=8))
    gaps = st.sampled_from([b" ", b"\n", b"\n", b" \n", b" \n", b"\r\n", b"\n\n", b"\t", b""])
    output, answer = (b"".join(token + data.draw(gaps) for token in [b"", *tokens]) for _side in range(2))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pieces, "BLOCK_BYTES", block_bytes)
        assert verdict(output, answer, Comparison(mode)) == plainly(output, answer, mode)


def test_long_texts_have_the_same_tokens_just_when_splitting_says_so(monkeypatch):
    dice, same = random.Random(1), 0
    for _case in range(1000):
        monkeypatch.setattr(blanks, "BLOCK_BYTES", dice.randint(1, 9))
        tokens = dice.choices([b"a", b"\x08", b"\x0e", b"\x1f", b"\xa0!"], k=dice.randint(0, 5))
        gaps = [b" ", b"\n", b"\r\n", b"\t\v\f  ", b" " * 10] * 3 + [b"", b"a"]
        output, answer = (
            b"".join(dice.choice(gaps) + one for one in tokens[: dice.randint(4, 9)]) + dice.choice(gaps)
            for _ in "ab"
        )
        same += (expected := output.split() == answer.split())
        assert blanks.same_tokens(output, answer, 0) == expected
    assert 200 < same < 700


def test_irregular_blanks_in_a_long_output_hide_no_fault():
    answer = b"1 2\n" * 300_000
    assert verdict(answer.replace(b" ", b"  "), answer, TOKENS) == "AC"
    assert verdict(answer.replace(b" ", b"  ") + b"1", answer, TOKENS) == "WA"
    assert verdict(answer.replace(b" ", b"  "), answer, LINES) == "PE"


@pytest.mark.parametrize("comparison", [FLOATS, ABSOLUTE, RELATIVE])
def test_long_lists_of_numbers_get_the_verdict_of_short_ones(comparison, monkeypatch):
    words = b"1 1.0 1.0000001 1.4 01 +1 1. -0 0 1e999 2e999 NaN null 1,1 [1] 1_0 10 1E1"
    words += b" 9007199254740993 9007199254740992"
    pairs = [
        (b"5.0 %s 7" % ours, b"5 %s\n7" % theirs)
        for ours in (*words.split(), b"1 1", b"")
        for theirs in words.split()
    ]
    short = [compare(*pair, comparison) for pair in pairs]
    monkeypatch.setattr(pieces, "BLOCK_BYTES", 4)
    assert [compare(*pair, comparison) for pair in pairs] == short
    assert plainly_close(
        b"5.0 1.0000001 7", b"5 1\n7", comparison.absolute_tolerance, comparison.relative_tolerance
    )


def generated_case(dice):
    def number(value):
        return dice.choice(["%.9f", "%.3f", "%g", "%e", "%+.7f", "%E"]) % value

    expected, found = [], []
    for _token in range(dice.randint(0, 4)):
        value = dice.choice([0.0, 1.0, -1.0, 1e6, 1e-5]) * dice.choice([1, dice.random()])
        near = value + dice.choice([0, 0, 0, 1e-7, 1e-4, 1e-3, 2e-3]) * dice.choice([1, -1, value])
        word = dice.choice(["yes", "No", "nan", "inf", "1.2.3", "-", ".", "e5", "é", "1,5"])
        pair = dice.choice([(number(value), number(near))] * 3 + [(word, word), (word, word.upper())])
        expected.append(pair[0])
        found.append(dice.choice([pair[1]] * 12 + [word, ""]))
    gaps = [dice.choice(" \n") for _token in expected]
    other_gaps = [dice.choice([gap] * 6 + ["  ", "\t", " \n", "\f"]) for gap in gaps]
    flags = dice.choice(
        [
            [],
            ["float_tolerance", "1e-3"],
            ["float_absolute_tolerance", "1e-3"],
            ["float_relative_tolerance", "1e-3"],
        ]
    )
    flags += [flag for flag in ("case_sensitive", "space_change_sensitive") if dice.random() < 0.3]
    output = "".join(map("".join, zip(found, other_gaps, strict=True))) + dice.choice([""] * 10 + ["\n", "0"])
    return output.encode(), "".join(map("".join, zip(expected, gaps, strict=True))).encode(), flags


def test_it_agrees_with_the_default_validator_of_problemtools(tmp_path):
    if not (problemtools := importlib.util.find_spec("problemtools")):
        pytest.skip("problemtools is not installed")
    validator = Path(problemtools.origin).parent / "support" / "default_validator"
    dice, answer_file, accepted = random.Random(1), tmp_path / "answer", 0
    for _case in range(1000):
        output, answer, flags = generated_case(dice)
        answer_file.write_bytes(answer)
        theirs = subprocess.run(
            [validator, answer_file, answer_file, tmp_path, *flags], input=output
        ).returncode
        ours = compare(output, answer, default_validator(tuple(flags), "problem.yaml"))
        assert theirs == (43 if ours else 42), (output, answer, flags)
        accepted += ours is None
    assert 300 < accepted < 700
