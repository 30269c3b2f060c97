"""Seeded properties of the parsers: what was written is what is read."""

import csv
import io
import re
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from mojlib.formats.exams.evaldata import infer_tasks
from mojlib.formats.exams.exam import Findings
from mojlib.formats.packages import domjudge
from mojlib.formats.packages.kattis.solutions import _matches
from mojlib.formats.packages.package import Package, natural_key
from mojlib.formats.packages.settings import parse_number
from mojlib.formats.tables.runs import VERDICTS, read_runs
from mojlib.formats.tables.table import read_rows
from tests.formats.samples import write

few = settings(max_examples=50)
logins = st.text("abc07", min_size=1, max_size=5)
cells = st.text("ab ,;\"'\né汉", min_size=1, max_size=8).map(str.strip).filter(bool)


def saved(rows, separator, encoding="utf-8-sig"):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


@few
@given(
    st.lists(st.tuples(logins, cells), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8-sig", "utf-16"]),
    st.booleans(),
)
def test_a_table_reads_back(rows, separator, encoding, titled):
    rows = [("Camp",)] * titled + rows
    assert [row.cells for row in read_rows(saved(rows, separator, encoding), 10)] == rows


@few
@given(st.lists(st.tuples(logins, st.integers(0, 10**6), st.sampled_from(list(VERDICTS)), st.booleans())))
def test_runs_read_back_in_order_of_time(runs):
    def spelt(seconds, as_clock):
        return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}" if as_clock else seconds

    rows = [(team, name.lower(), "a", spelt(seconds, as_clock)) for team, seconds, name, as_clock in runs]
    found = read_runs(saved([("Team", "Verdict", "Problem", "Seconds"), *rows], ";"))
    expected = [(team, seconds, VERDICTS[name]) for team, seconds, name, _ in runs]
    assert [(run.team, run.seconds, run.verdict) for run in found] == sorted(expected, key=lambda run: run[1])


@given(st.text("019.,eE+-_/ n", max_size=5))
def test_a_number_means_what_it_does_in_python(text):
    if (number := parse_number(text)) is not None:
        assert float(number) == float(text.replace(",", "."))


@few
@given(st.decimals(-(10**9), 10**9, places=6))
def test_every_decimal_is_a_number(value):
    assert parse_number(str(value)) == Fraction(value)


@few
@given(
    name=st.text("ab =#;'", min_size=1).map(str.strip).filter(bool),
    comment=st.sampled_from(["", " ; note", "  # note"]),
)
def test_a_quoted_value_in_an_ini_reads_back(tmp_path, name, comment):
    write(tmp_path, {"domjudge-problem.ini": f'[problem]\r\nName = "{name}"{comment}\ntimelimit=2{comment}'})
    assert domjudge.read_ini(Package(tmp_path)).values == {"name": name, "timelimit": "2"}


GLOB_PIECES = {"a": "a", "b": "b", "/": "/", "*": "[^/]*", "?": r"\?", "[": r"\[", "{a,b/a}": "(a|b/a)"}


@given(
    st.lists(st.sampled_from(list(GLOB_PIECES)), min_size=1, max_size=4).filter(lambda glob: glob[-1] != "/"),
    st.lists(st.text("ab?[", min_size=1, max_size=2), min_size=1, max_size=3).map("/".join),
)
def test_a_glob_matches_a_name_or_a_folder_above_it(glob, name):
    pattern = "".join(map(GLOB_PIECES.get, glob)) + "(/.*)?"
    assert _matches("".join(glob), name) == bool(re.fullmatch(pattern, name))


@few
@given(st.dictionaries(st.sampled_from(["p", "p1", "p11", "sum", "sum2", "a_b"]), st.integers(1, 25)))
def test_each_test_goes_to_one_task_and_plain_names_keep_theirs(counts):
    stems = {f"{task}{number}" for task, count in counts.items() for number in range(1, count + 1)}
    tasks = infer_tasks(stems, [set(counts)], Findings())
    assert sorted(stem for own in tasks.values() for stem in own.values()) == sorted(stems)
    if "a_b" in counts:
        assert tasks["a_b"] == {number: f"a_b{number}" for number in range(1, counts["a_b"] + 1)}


@few
@given(st.lists(st.integers(0, 10**12)))
def test_names_sort_by_their_numbers(numbers):
    assert sorted((f"T{n}.in" for n in numbers), key=natural_key) == [f"T{n}.in" for n in sorted(numbers)]
