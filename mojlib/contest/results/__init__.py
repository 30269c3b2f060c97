"""Boards, the reveal, statistics, the camp's standings, and CLICS."""

__all__ = ["clics"]
