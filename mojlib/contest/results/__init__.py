"""Boards, the reveal, statistics, the camp's standings, and CLICS."""
