"""When the failures on one test are more likely the jury's fault than the teams'."""

from dataclasses import dataclass
from enum import StrEnum

SAME_OUTPUT_TEAMS = 3
FAILING_TEAMS = 5
FAILING_FOR_EACH_PASSING = 5


class Sign(StrEnum):
    SAME_OUTPUT = "same_output"  # the stronger: teams that work apart agree against the jury
    MANY_FAIL = "many_fail"


@dataclass(frozen=True)
class TeamCounts:
    """Teams, not runs, so that one team's retries prove nothing."""

    passed: int
    failing: int  # they fail here first, and have never got past
    same_output: int  # the most of those who print the same thing


def sign_of(teams: TeamCounts) -> Sign | None:
    """A fair trap also catches many teams alike, but there those who get past it soon outnumber them."""
    if teams.same_output >= SAME_OUTPUT_TEAMS and teams.same_output > teams.passed:
        return Sign.SAME_OUTPUT
    if teams.failing >= max(FAILING_TEAMS, FAILING_FOR_EACH_PASSING * teams.passed):
        return Sign.MANY_FAIL
    return None
