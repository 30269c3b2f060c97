"""Claims and votes: who may take an item, and when its votes amount to a verdict."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property

from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import FREE, Verdict

CLAIM_SECONDS = 300
GRACE_SECONDS = 60  # how long after expiry a vote still counts, if its place is free
MAX_CLAIMS = 2
MAX_QUORUM = 5


class Stage(StrEnum):
    """The four counters."""

    NOT_EVALUATED = "not_evaluated"
    BEING_EVALUATED = "being_evaluated"
    AWAITING_VOTE = "awaiting_vote"
    CONFLICT = "conflict"


class Caution(StrEnum):
    """Why people must look at a result, whatever the mode and the matrix say."""

    JUDGE_ERROR = "judge_error"
    VOTED_ERROR = "voted_error"  # the votes call it a judge error
    OVERRULED = "overruled"  # people overruled the machine on this run, and it now fails in another place
    STALE = "stale"
    DISPUTED = "disputed"  # it has a vote against the machine


@dataclass(frozen=True)
class Option:
    """What a judge can vote for."""

    label: str
    verdict: Verdict
    penalty: bool

    @property
    def meaning(self) -> tuple[Verdict, bool]:
        """Votes agree when they mean the same, whatever their labels."""
        return self.verdict, self.penalty


@dataclass(frozen=True)
class Vote:
    judge: str
    option: Option
    saw_stale: bool = False  # the result was marked as stale when this was cast


@dataclass(frozen=True)
class Item:
    """A graded run that waits for people."""

    machine: Verdict
    quorum: int
    votes: tuple[Vote, ...] = ()
    holders: tuple[str, ...] = ()  # the judges with a live claim, earliest first
    stale: bool = False  # older tests or limits graded it

    @property
    def in_conflict(self) -> bool:
        return len({vote.option.meaning for vote in self.votes}) > 1

    @property
    def votes_needed(self) -> int:
        """Votes from before a result became stale do not release it by themselves."""
        unseen = self.stale and not any(vote.saw_stale for vote in self.votes)
        return max(self.quorum - len(self.votes), int(unseen))

    @property
    def agreed(self) -> Option | None:
        return None if self.votes_needed or self.in_conflict else self.votes[0].option

    @property
    def error(self) -> Caution | None:
        if self.machine is Verdict.JE:
            return Caution.JUDGE_ERROR
        errors = sum(vote.option.verdict is Verdict.JE for vote in self.votes)
        return Caution.VOTED_ERROR if errors >= self.quorum and not self.in_conflict else None

    @property
    def for_chief(self) -> bool:
        """No vote can settle a conflict or a judge error."""
        return self.in_conflict or self.error is not None

    @property
    def caution(self) -> Caution | None:
        """Why the machine may not release its verdict, even where the matrix would."""
        if any(vote.option.meaning != (self.machine, self.machine not in FREE) for vote in self.votes):
            return Caution.DISPUTED
        return Caution.STALE if self.stale else None

    @property
    def places(self) -> int:
        """How many claims may be live: two, and never more than the votes still needed."""
        return 0 if self.for_chief else min(MAX_CLAIMS, self.votes_needed)

    @property
    def has_place(self) -> bool:
        return len(self.holders) < self.places

    @cached_property
    def stage(self) -> Stage:
        if self.in_conflict:
            return Stage.CONFLICT
        if self.holders:
            return Stage.BEING_EVALUATED
        return Stage.AWAITING_VOTE if self.votes else Stage.NOT_EVALUATED

    def has_vote_of(self, judge: str) -> bool:
        return any(vote.judge == judge for vote in self.votes)


def why_not_claim(item: Item, judge: str, *, holding: int | None = None) -> Refused | None:
    """`holding` is the submission on which the judge has a live claim already."""
    if holding is not None:
        return Refused("already_claiming", "You hold run {run}. Vote on it or give it up first.", run=holding)
    if item.has_vote_of(judge):
        return Refused("already_voted", "You have voted on this run, and votes are permanent. Take another.")
    if item.for_chief:
        return Refused("for_chief", "Only the chief judge can settle this run. Take another.")
    if not item.has_place:
        return Refused("no_place", "Enough judges are on this run already. Take another.")
    return None


def why_not_vote(item: Item, judge: str, *, expired_at: float | None, now: float) -> Refused | None:
    """`expired_at` is when the judge's latest claim ran out, if it was on this item and did."""
    if judge in item.holders:
        return None
    if item.has_vote_of(judge) or (expired_at is not None and now <= expired_at + GRACE_SECONDS):
        return why_not_claim(item, judge)
    return Refused("no_claim", "Claim this run before you vote on it.")


def check_quorum(quorum: int, voters: int) -> None:
    if not 1 <= quorum <= MAX_QUORUM:
        raise Refused("bad_quorum", "Choose a number of votes from 1 to {most}.", most=MAX_QUORUM)
    if quorum > voters:
        raise Refused(
            "too_few_judges",
            "A verdict would need {quorum} votes, but the accounts that can vote would number {voters}. "
            "Add judges, or ask for fewer votes.",
            quorum=quorum,
            voters=voters,
        )


def score_for(
    verdict: Verdict, *, machine: Verdict | None, machine_score: Fraction, full: Fraction
) -> Fraction:
    """Confirming the machine keeps its partial score; overruling it gives all or nothing."""
    if verdict is Verdict.AC:
        return full
    return machine_score if verdict is machine else Fraction(0)
