"""Batch grading from the admin's panel, and a graded day as a round."""
