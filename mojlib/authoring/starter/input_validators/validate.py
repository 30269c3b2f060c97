"""Exits with 42 if the input keeps every promise of the statement."""

import re
import sys

with open(0, newline="") as stdin:
    first, second, rest = stdin.read().split("\n")
assert rest == "", "there is more after the second line"
assert all(re.fullmatch("0|-?[1-9][0-9]*", word) for word in [first, *second.split(" ")]), (
    "not a plain number"
)

days, scores = int(first), [int(word) for word in second.split(" ")]
assert 1 <= days <= 100_000, "n is out of range"
assert len(scores) == days, "there are not n scores"
assert all(abs(score) <= 10**9 for score in scores), "a score is out of range"
sys.exit(42)
