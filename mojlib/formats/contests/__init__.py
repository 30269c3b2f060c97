"""Past contests, from the files that contest systems write."""

from mojlib.formats.contests.past import PastContest
from mojlib.formats.contests.readers import MAX_CONTEST_BYTES, read_contest

__all__ = ["MAX_CONTEST_BYTES", "PastContest", "read_contest"]
