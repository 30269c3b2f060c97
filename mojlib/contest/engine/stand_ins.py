"""What lists and logs show in place of a stored file that is lost, so that it takes no screen with it.

Nothing is ever graded against these. Views that show one are read again after a backup, which may mend it.
"""

from mojlib.contest.engine.context import Tx
from mojlib.grading.job import Result
from mojlib.grading.problem import Problem, Timing
from mojlib.i18n import _
from mojlib.rules.verdicts import Verdict
from mojlib.store.files import DamagedFile


def package_or_stand_in(tx: Tx, digest: str) -> Problem:
    """The stand-in has no name, title or tests, and one note, which names the file."""
    try:
        return tx.contest.package(digest)
    except DamagedFile as damage:
        tx.follow("backups")
        return Problem("", "", tests=(), notes=(damage.sentence(_),), timing=Timing(stated=False))


def result_or_stand_in(tx: Tx, digest: str) -> Result:
    try:
        return tx.files.read_model(Result, digest)
    except DamagedFile as damage:
        tx.follow("backups")
        return Result(Verdict.JE, message=damage.sentence(_))
