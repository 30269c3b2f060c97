"""One Problem model, and the compiling, running, comparing and scoring of sources against it."""

__all__ = [
    "cache",
    "diagnosis",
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
    "reuse",
    "samples",
    "scoring",
    "scoring_groups",
    "verify",
    "zips",
]
