"""What can be said of a submission, on its way and at its end."""

from enum import StrEnum


class Verdict(StrEnum):
    AC = "AC"
    PE = "PE"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RE = "RE"
    CE = "CE"
    JE = "JE"  # our fault or the jury's, never the team's
    CS = "CS"  # "Contact staff": only people give it


class Status(StrEnum):
    """Where a submission is before it has a verdict, or its team is told one."""

    PENDING = "Pending"
    PENDING_REJUDGE = "Pending Rejudge"
    COMPILING = "Compiling"
    RUNNING = "Running & Judging"
    COMPILED = "Compiled"  # it has a verdict, which the level of feedback hides


FREE = frozenset({Verdict.AC, Verdict.CE, Verdict.JE, Verdict.CS})
"""The verdicts that cost no penalty."""
RELEASABLE = [verdict for verdict in Verdict if verdict not in (Verdict.JE, Verdict.CS)]
"""Those that the matrix can release."""
