"""What a check is given, and the line that it answers with."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.entry import share_teams
from mojlib.contest.engine.lookups import Round, find_round, rounds_where
from mojlib.contest.rounds.lifecycle import next_round
from mojlib.i18n import _
from mojlib.rules.clock import Phase

FRESH_SECONDS = 12 * 3600  # a test of the machine or the loudspeaker says nothing about another day
NAMES_IN_A_SENTENCE = 12
PLAYED = """
    state != 'planned' AND NOT homework
        AND id NOT IN (SELECT (details->>'round')::INTEGER FROM events WHERE kind = 'batch_round_added')
    ORDER BY closed_at NULLS LAST, id
"""  # Nobody rehearsed in a day that was brought in from a batch, not even in one that is now marked a warm-up.


class Status(StrEnum):
    PASS = "pass"
    WARN = "warn"
    FAIL = "fail"


def worst(statuses: Iterable[Status]) -> Status:
    return max(statuses, key=list(Status).index, default=Status.PASS)


@dataclass(frozen=True)
class Line:
    status: Status
    evidence: str
    remedy: str = ""
    at: float | None = None  # when the latest evidence arose; None for what is read as it is now
    missing: Sequence[str] = ()  # in full: logins, letters, languages or blockers' codes


class Question(StrEnum):
    PROMOTE = "promote"
    START = "start"


@dataclass(frozen=True)
class Scope:
    question: Question
    current: Round
    target: Round | None  # the round that is about to be played
    rehearsals: list[int]  # the rounds whose evidence counts: from the latest warm-up on, or else all

    @property
    def round(self) -> Round:
        """The one whose rules and teams are checked."""
        return self.target or self.current


def scope_of(tx: Tx, round_id: int | None) -> Scope:
    current = find_round(tx, round_id)
    played = [each for each in rounds_where(tx, PLAYED) if share_teams(tx, each, current)]
    since = max((place for place, row in enumerate(played) if row.warmup), default=0)
    rehearsals = [row.id for row in played[since:]]
    if current.phase(tx.now) is Phase.WAITING:
        return Scope(Question.START, current, current, [each for each in rehearsals if each != current.id])
    return Scope(Question.PROMOTE, current, next_round(tx, current), rehearsals)


def listing(names: Sequence[str]) -> str:
    shown, more = ", ".join(names[:NAMES_IN_A_SENTENCE]), len(names) - NAMES_IN_A_SENTENCE
    return _("{names} and {count} more").format(names=shown, count=more) if more > 0 else shown


def roll_call(
    expected: Sequence[str], seen: Iterable[tuple[str, float]], remedy: str, note: str = ""
) -> Line:
    """Passes when each one who is expected has been `seen`: a name and a time."""
    seen_at = dict(seen)
    missing = [name for name in expected if name not in seen_at]
    at = max((seen_at[name] for name in expected if name in seen_at), default=None)
    count = _("{seen} of {all}.").format(seen=len(expected) - len(missing), all=len(expected))
    absent = _("Missing: {names}.").format(names=listing(missing)) if missing else ""
    evidence = " ".join(filter(None, [count, note, absent]))
    return Line(Status.FAIL, evidence, remedy, at, missing) if missing else Line(Status.PASS, evidence, at=at)
