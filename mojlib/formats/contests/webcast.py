"""BOCA's webcast: a zip with the files `contest` and `runs`. It has times in whole minutes, and no titles."""

import io
import re
from contextlib import suppress
from pathlib import PurePosixPath
from string import ascii_uppercase

from mojlib.formats.contests.past import PastContest, official, unreadable_line
from mojlib.formats.limits import file_too_large
from mojlib.grading.zips import BadZip, open_zip, read_member
from mojlib.rules.refusal import Refused
from mojlib.rules.scoring import Run
from mojlib.rules.verdicts import Verdict
from mojlib.text import decode

MAX_ENTRIES = 10_000
MAX_MEMBER_MIB = 32
SEPARATOR = "\x1c"
ANSWERS = {"Y": Verdict.AC, "N": Verdict.WA, "X": Verdict.CE, "?": None}  # X is any rejection that is free
RUN = re.compile(r"(\d{1,18})\x1c(-?\d{1,6})\x1c([^\x1c]*)\x1c([^\x1c]*)\x1c([YNX?])")
HEADING = re.compile(r"(.*)\n(\d{1,6})(?:\x1c[^\x1c\n]*){2}\x1c(\d{1,4})\n(\d{1,6})\x1c(\d{1,3})\n")


def webcast_files(data: bytes) -> tuple[str, str] | None:
    """None for any other zip, such as a spreadsheet."""
    with suppress(BadZip), open_zip(io.BytesIO(data), MAX_ENTRIES) as archive:
        members = {PurePosixPath(member.filename).name: member for member in archive.infolist()}
        if {"contest", "runs"} <= members.keys():
            contest, runs = (
                _text(name, read_member(archive, members[name], MAX_MEMBER_MIB << 20))
                for name in ("contest", "runs")
            )
            return contest, runs
    return None


def _text(name: str, content: bytes) -> str:
    if len(content) > MAX_MEMBER_MIB << 20:
        raise file_too_large(name, MAX_MEMBER_MIB)
    return decode(content).replace("\r\n", "\n")


def read_webcast(contest: str, runs: str) -> PastContest:
    if not (heading := HEADING.match(contest)):
        raise Refused(
            "bad_contest", "The file “contest” in this zip is not BOCA's. Export the webcast again."
        )
    name, (minutes, penalty, teams, problems) = heading[1], map(int, heading.groups()[1:])
    listed = [line.split(SEPARATOR) for line in contest[heading.end() :].split("\n")[:teams]]
    numbered = [_run(number, line) for number, line in enumerate(runs.split("\n"), 1) if line.strip()]
    numbered.sort(key=lambda pair: pair[0])  # BOCA lists them in either order, and a minute holds many
    whole = PastContest(
        name,
        {fields[0]: fields[2] for fields in listed if len(fields) > 2},
        dict.fromkeys(_labels(problems, {run.problem for _id, run in numbered}), ""),
        [run for _id, run in numbered],
        penalty_minutes=penalty,
    )
    return official(whole, 60 * minutes)


def _labels(count: int, used: set[str]) -> list[str]:
    """The file has only their number. They are A to Z, then AA, unless the runs call them otherwise."""
    letters = [first + last for first in ("", *ascii_uppercase) for last in ascii_uppercase][:count]
    return letters if used <= set(letters) else sorted(used, key=lambda label: (len(label), label))


def _run(number: int, line: str) -> tuple[int, Run]:
    if not (match := RUN.fullmatch(line)):
        raise unreadable_line(number, line.replace(SEPARATOR, " "))
    run_id, minute, team, problem, answer = match.groups()
    return int(run_id), Run(team, problem, 60 * int(minute), ANSWERS[answer], penalty=answer == "N")
