"""Checking a problem against its own solutions and validators."""

from mojlib.grading.verify.verifier import verify, with_time_limit

__all__ = ["generators", "report", "verify", "with_time_limit"]
