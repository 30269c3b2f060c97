"""Who may reserve, answer and read a question."""

from dataclasses import dataclass

from mojlib.rules.refusal import Refused
from mojlib.rules.review import GRACE_SECONDS
from mojlib.rules.roles import CHIEFS, JURY, Role

RESERVATION_SECONDS = 300
MAX_UNANSWERED = 20  # for each team


@dataclass(frozen=True)
class Question:
    answered: bool = False
    holder: str | None = None  # who reserved it last
    reserved_until: float | None = None

    def holder_at(self, now: float) -> str | None:
        return self.holder if self.reserved_until and now < self.reserved_until else None


def may_answer(role: Role, judges_answer: bool) -> bool:
    return role in (JURY if judges_answer else CHIEFS)


def team_may_read(*, own: bool, public: bool, started: bool) -> bool:
    """What goes to everyone may speak of the problems, so it waits for the start."""
    return own or (public and started)


def why_not_reserve(question: Question, judge: str, now: float) -> Refused | None:
    """The holder may reserve again, which starts the five minutes anew."""
    if question.answered:
        return Refused("already_answered", "This question has its answer. The chief judge can edit it.")
    if (holder := question.holder_at(now)) not in (None, judge):
        return Refused("reserved", "{judge} is answering this question. Take another.", judge=holder)
    return None


def why_not_answer(question: Question, judge: str, now: float) -> Refused | None:
    """As with a vote, an answer just after expiry counts, unless someone else has reserved the question."""
    if refusal := why_not_reserve(question, judge, now):
        return refusal
    if question.holder_at(now - GRACE_SECONDS) != judge:
        return Refused("not_reserved", "Reserve this question before you answer it.")
    return None
