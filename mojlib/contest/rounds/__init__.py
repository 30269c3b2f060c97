"""Rounds, their clock, and their problems."""

__all__ = ["problems"]
