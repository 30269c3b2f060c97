"""The auto-verdict matrix: which of the machine's verdicts skip the judges."""

from collections.abc import Iterable
from dataclasses import dataclass

from mojlib.rules.verdicts import Verdict


@dataclass(frozen=True)
class Rule:
    """None on an axis is a wildcard. `problem` is the problem's id, which outlives a change of letter."""

    problem: int | None = None
    language: str | None = None
    verdict: Verdict | None = None
    release: bool = True

    @property
    def axes(self) -> tuple[int | None, str | None, Verdict | None]:
        return self.problem, self.language, self.verdict


def releases(matrix: Iterable[Rule], problem: int, language: str, verdict: Verdict) -> bool:
    """The matching rule with the fewest wildcards wins. In a tie, or with no match, the run is held."""
    run = (problem, language, verdict)
    matching = [
        (rule.axes.count(None), rule.release)
        for rule in matrix
        if all(wanted in (None, actual) for wanted, actual in zip(rule.axes, run, strict=True))
    ]
    return bool(matching) and min(matching)[1]
