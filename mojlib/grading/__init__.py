"""One Problem model, and the compiling, running, comparing and scoring of sources against it."""

__all__ = [
    "cache",
    "doctor",
    "encodings",
    "endings",
    "excerpts",
    "generate",
    "grader",
    "job",
    "languages",
    "needs",
    "pool",
    "preprocessor",
    "problem",
    "scoring",
    "scoring_groups",
    "verify",
    "zips",
]
