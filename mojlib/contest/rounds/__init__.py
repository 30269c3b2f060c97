"""Rounds, their clock, and their problems."""
