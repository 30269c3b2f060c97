"""Submitting, grading jobs, evidence, practice, and who may see what of a run."""

__all__ = ["hunting", "jobs", "machines", "submissions", "visibility"]
