"""What stands in the way of closing a live round. There is no way to force it."""

from collections.abc import Iterator
from dataclasses import dataclass

from mojlib.rules.refusal import Refused


@dataclass(frozen=True)
class Situation:
    """The counts are of the round's own on-time runs: never practice, drills or late ones."""

    ended: bool
    jobs_in_flight: int
    open_items: int
    pending_verdicts: int
    grading_alive: bool
    frozen: bool
    has_successor: bool


def blockers(situation: Situation) -> Iterator[Refused]:
    if not situation.ended:
        yield Refused("not_ended", "The round has not ended. Wait for it, or end it now.")
    if situation.jobs_in_flight:
        yield Refused(
            "jobs_in_flight",
            "Runs still to be graded: {count}. Wait for them, or void those that cannot be graded.",
            count=situation.jobs_in_flight,
        )
    if situation.open_items:
        yield Refused(
            "open_items",
            "Runs in the review queue: {count}. Vote on them, or have the chief decide.",
            count=situation.open_items,
        )
    if situation.pending_verdicts:
        yield Refused(
            "pending_verdicts",
            "Verdicts still pending: {count}. Release them, lift holds on problems, and apply or drop rejudges.",
            count=situation.pending_verdicts,
        )
    if not situation.grading_alive:
        yield Refused("grading_down", "No grader is alive. Start mojlib serve with graders, or add a worker.")
    if situation.frozen:
        yield Refused("frozen", "The scoreboard is still frozen. Reveal it first.")
    if not situation.has_successor:
        yield Refused("no_next_round", "There is no next round. Add one first.")
