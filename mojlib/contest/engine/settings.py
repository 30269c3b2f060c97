"""The contest's settings, which outlive rounds, and those of them in which a round may go its own way."""

import json
from datetime import UTC, datetime, tzinfo
from functools import lru_cache
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field, field_validator
from pydantic_core import PydanticCustomError

from mojlib.contest.engine.arguments import Name, Word
from mojlib.i18n import N_
from mojlib.rules.camp import Measure
from mojlib.rules.feedback import Feedback
from mojlib.rules.matrix import Rule
from mojlib.rules.review import MAX_QUORUM, Option
from mojlib.rules.risk import Risks
from mojlib.rules.scoring import Counting, Mode, Rounding, Scoring
from mojlib.rules.verdicts import FREE, Verdict
from mojlib.store.transaction import Sql
from mojlib.validation import OWN_WORDS

VERDICT_NAMES = {
    Verdict.AC: N_("Accepted"),
    Verdict.WA: N_("Wrong Answer"),
    Verdict.PE: N_("Presentation Error"),
    Verdict.TLE: N_("Time Limit Exceeded"),
    Verdict.MLE: N_("Memory Limit Exceeded"),
    Verdict.OLE: N_("Output Limit Exceeded"),
    Verdict.RE: N_("Runtime Error"),
    Verdict.CE: N_("Compile Error"),
    Verdict.CS: N_("Contact staff"),
    Verdict.JE: N_("Judge Error"),
}
STANDARD_OPTIONS = {
    verdict: Option(name, verdict, verdict not in FREE) for verdict, name in VERDICT_NAMES.items()
}
CANNED_REPLIES = (
    N_("No comment. Read the problem statement."),
    N_("Yes."),
    N_("No."),
    N_("This was answered to everyone. See the clarifications."),
    N_("Ask the staff in the room."),
)


class Rules(BaseModel):
    """Each is a setting, and a round follows that unless it has its own. `Round.settings` has the outcome."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    languages: Annotated[tuple[Word, ...], Field(min_length=1)] = ("c", "cpp", "python", "java")
    manual_verdict: bool = False
    scoring: Mode = Mode.ICPC
    penalty_minutes: Annotated[int, Field(ge=0, le=1000)] = 20
    rounding: Rounding = Rounding.PER_PROBLEM
    counting: Counting = Counting.BEST
    accept_pe: bool = False
    freeze_minutes: Annotated[int, Field(ge=0, le=100_000)] = 0
    hidden_board: bool = False
    feedback: Feedback = Feedback.AUTO
    try_runs: bool = True


HOMEWORK_RULES = Rules(manual_verdict=False, freeze_minutes=0, hidden_board=False)
"""What homework follows in place of these settings."""


class Settings(Rules):
    name: Name = "mojlib"
    time_zone: Word = ""  # empty for this machine's
    address: Word = ""  # where the room finds the contest, for login slips
    backup_folder: Annotated[str, Field(max_length=1000)] = ""  # a second place for backups

    quorum: Annotated[int, Field(ge=1, le=MAX_QUORUM)] = 2
    options: tuple[Option, ...] = tuple(STANDARD_OPTIONS.values())
    matrix: tuple[Rule, ...] = ()
    risks: Risks = Risks()
    hunt_weak_tests: bool = True

    private_board: bool = False  # the scoreboard and the camp's standings need a login
    bind_teams: bool = False  # each to the first machine that it uses in a round

    judges_answer: bool = False  # whether plain judges may answer clarifications
    canned_replies: tuple[Name, ...] = CANNED_REPLIES

    camp_measure: Measure = Measure.RELATIVE
    camp_best: Annotated[int, Field(ge=0, le=1000)] = 0  # how many days count; 0 for all
    camp_upsolving: Annotated[float, Field(ge=0, le=1)] = 0.0

    @field_validator("time_zone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            return name and ZoneInfo(name).key
        except (KeyError, OSError, ValueError):
            raise PydanticCustomError(OWN_WORDS, N_("use a name such as America/Sao_Paulo")) from None

    def under(self, rules: Rules) -> "Settings":
        """With those of the rules that were given, and not left to their defaults."""
        return self.model_copy(update={name: getattr(rules, name) for name in rules.model_fields_set})

    @property
    def zone(self) -> tzinfo | None:
        return ZoneInfo(self.time_zone) if self.time_zone else None

    def local_time(self, epoch_seconds: float) -> datetime:
        return datetime.fromtimestamp(epoch_seconds, UTC).astimezone(self.zone)

    def feedback_level(self, *, ended: bool = False) -> Feedback:
        return self.feedback.in_force(has_scores=self.scoring.rule.has_scores, ended=ended)

    @property
    def scoring_rules(self) -> Scoring:
        return self.scoring.rule(self.penalty_minutes, self.rounding, self.counting)


def load_settings(sql: Sql) -> Settings:
    stored = sql.tuples("SELECT key, value FROM settings")
    return parse_settings("{" + ",".join(f"{json.dumps(key)}:{value}" for key, value in stored) + "}")


@lru_cache(maxsize=64)
def parse_settings(text: str) -> Settings:
    return Settings.model_validate_json(text)
