"""From a machine result to a released verdict: the queue, claims, votes, holds, risk, evidence and drills."""
