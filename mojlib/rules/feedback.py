"""How much a team learns of its runs."""

from enum import StrEnum

from mojlib.rules.verdicts import Verdict

ALWAYS_TOLD = frozenset({Verdict.CE, Verdict.JE, Verdict.CS})
"""They say nothing of any test, and the team must act on them."""


class Feedback(StrEnum):
    AUTO = "auto"  # `verdict`, or `subtasks` where runs have scores
    COMPILE = "compile"
    SAMPLES = "samples"
    VERDICT = "verdict"
    SUBTASKS = "subtasks"
    TESTS = "tests"

    @property
    def hides_verdicts(self) -> bool:
        return self in (Feedback.COMPILE, Feedback.SAMPLES)

    @property
    def shows_subtasks(self) -> bool:
        return self in (Feedback.SUBTASKS, Feedback.TESTS)

    def in_force(self, *, has_scores: bool, ended: bool = False) -> "Feedback":
        """Never AUTO. Verdicts are hidden only until the round ends."""
        if self is Feedback.AUTO or (ended and self.hides_verdicts):
            return Feedback.SUBTASKS if has_scores else Feedback.VERDICT
        return self

    def tells(self, verdict: str | None) -> bool:
        return verdict in ALWAYS_TOLD or (verdict is not None and not self.hides_verdicts)
