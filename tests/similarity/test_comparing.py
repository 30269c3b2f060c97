import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mojlib.similarity.comparing import compare
from mojlib.similarity.records import Source
from mojlib.similarity.tokens import Tokenizer
from mojlib.similarity.winnowing import fingerprints
from tests.disguises import disguised
from tests.similarity.programs import HEAP, PYTHON, RELAXING, TEMPLATE


@pytest.fixture
def report(tmp_path):
    def of(*runs, syntax="cpp"):
        sources = []
        for number, (team, problem, text) in enumerate(runs):
            (path := tmp_path / str(number)).write_bytes(text if isinstance(text, bytes) else text.encode())
            sources.append(Source(number, team, problem, syntax, path))
        return compare(sources)

    return of


def teams(report):
    return [(pair.left.team, pair.right.team) for pair in report.pairs]


@pytest.mark.parametrize(("text", "syntax"), [(HEAP, "cpp"), (RELAXING, "cpp"), (PYTHON, "python")], ids=len)
@pytest.mark.parametrize("seed", range(3))
def test_renaming_and_reformatting_hide_nothing(report, text, syntax, seed):
    copy = disguised(text, syntax, "renamed and reformatted", seed)
    assert len(set(copy.splitlines()) & set(text.splitlines())) < 8
    [pair] = report(("a", "A", text), ("b", "A", copy), syntax=syntax).pairs
    assert pair.share == 1


def test_nor_does_another_encoding_or_line_ending(report):
    saved = ("// 最短路径，用堆优化\n" + HEAP).replace("\n", "\r\n")
    found = report(("a", "A", HEAP), ("b", "A", saved.encode("gbk")), ("c", "A", saved.encode("utf-16")))
    assert [pair.share for pair in found.pairs] == [1, 1, 1]


def test_other_solutions_a_team_s_own_runs_and_other_problems_are_no_leads(report):
    assert (
        teams(report(("a", "A", HEAP), ("a", "A", HEAP + "\n"), ("b", "A", RELAXING), ("c", "B", HEAP))) == []
    )


def test_a_copy_inside_other_code_is_found_and_only_its_lines_are_marked(report):
    [pair] = report(("a", "A", HEAP), ("b", "A", TEMPLATE + HEAP)).pairs
    [(first, last)] = pair.right.lines
    assert TEMPLATE.count("\n") < first < last <= (TEMPLATE + HEAP).count("\n")
    assert last - first > 25


def test_a_template_that_many_teams_share_is_set_aside(report):
    crowd = [(f"t{number}", "A", f"{TEMPLATE}int main() {{ return {number}; }}") for number in range(6)]
    found = report(*crowd, ("a", "A", TEMPLATE + HEAP), ("b", "A", TEMPLATE + RELAXING), ("c", "A", HEAP))
    assert (teams(found), found.too_plain) == ([("a", "c")], 6)


def test_so_is_one_that_two_teams_bring_to_every_problem(report):
    runs = [("a", "A", TEMPLATE + HEAP), ("b", "A", TEMPLATE + RELAXING)]
    assert teams(report(*runs)) == [("a", "b")]
    assert teams(report(*runs, ("a", "B", TEMPLATE), ("a", "C", TEMPLATE))) == []


def test_programs_too_short_to_tell_and_no_programs(report):
    found = report(*((team, "A", "print(sum(map(int, input().split())))") for team in "ab"), ("c", "A", ""))
    assert (found.pairs, found.too_plain) == ((), 3)
    assert report().sources == 0


def test_which_name_is_which_still_counts():
    reader = Tokenizer()
    one, same, other = (reader.read(text, "c").back.tolist() for text in ("a = a + b", "x=x+y", "a = b + c"))
    assert one == same != other


@settings(max_examples=60)
@given(st.text(alphabet="ab1 \n\r\\\"'/*#{}()汉\0"), st.sampled_from(["c", "python", "pascal", "unknown"]))
def test_any_text_has_fingerprints_on_its_own_lines(text, syntax):
    prints = fingerprints(Tokenizer().read(text * 4, syntax))
    assert all(1 <= line <= 4 * (text.count("\n") + text.count("\r")) + 1 for line in prints.last_lines)
