"""Rosters, tables of runs, and spreadsheets."""
