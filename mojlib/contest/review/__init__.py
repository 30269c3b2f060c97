"""From a machine result to a released verdict: the queue, claims, votes, holds, risk and drills."""

__all__ = ["intake"]
