import pytest

from mojlib.rules.matrix import Rule, releases
from mojlib.rules.verdicts import Verdict

CE = Verdict.CE


@pytest.mark.parametrize(
    ("matrix", "released"),
    [
        ([], False),
        ([Rule()], True),
        ([Rule(verdict=CE)], True),
        ([Rule(verdict=Verdict.WA), Rule(problem=2), Rule(language="java")], False),
        ([Rule(), Rule(problem=1, release=False)], False),
        ([Rule(release=False), Rule(problem=1)], True),
        ([Rule(verdict=CE), Rule(problem=1, release=False)], False),
        ([Rule(verdict=CE), Rule(problem=1, release=False), Rule(1, "cpp")], True),
    ],
)
def test_fewest_wildcards_win_and_a_tie_holds(matrix, released):
    assert releases(matrix, 1, "cpp", CE) is released
    assert releases(matrix[::-1], 1, "cpp", CE) is released
