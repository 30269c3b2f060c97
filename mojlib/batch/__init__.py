"""Grades a folder of players' sources under NOI's rules. The grader is the usual one: here are rules and reports."""

from mojlib.batch.marking import grade, grade_folder
from mojlib.batch.plan import Options, Plan, check_folder
from mojlib.batch.results import Results

__all__ = [
    "Options",
    "Plan",
    "Results",
    "check_folder",
    "edits",
    "grade",
    "grade_folder",
    "handin",
    "outcome",
    "outputs",
    "overrides",
    "plan",
    "players",
]
