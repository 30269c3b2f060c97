"""Rosters, tables of runs, and spreadsheets."""

__all__ = ["roster", "runs", "sheets", "table"]
