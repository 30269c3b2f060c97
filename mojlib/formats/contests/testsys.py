"""The log of testsys, `.dat`, which is also how Codeforces Gym takes ghosts."""

import re
from collections import defaultdict

from mojlib.formats.contests.past import PastContest, official, unreadable_line
from mojlib.formats.tables.runs import VERDICTS
from mojlib.rules.scoring import Rounding, Run
from mojlib.rules.verdicts import FREE, Verdict
from mojlib.text import ENCODINGS, decode

LOG_START = re.compile(rb"(?<![^\r\n\x1a])@(?:contest|contlen|problems|p) ")
"""Above it testsys prints its table, in another code page."""
CYRILLIC = "cp1251"
LOG_VERDICTS = VERDICTS | {
    **dict.fromkeys(["RJ", "SV", "NO"], Verdict.WA),
    **dict.fromkeys(["??", "FZ", "PD"], None),
    "IL": Verdict.TLE,
    "OL": Verdict.OLE,
    "FL": Verdict.JE,
}
LINES = {  # names are quoted or not, and nothing in them is escaped
    "@contlen": re.compile(r"(\d{1,6})"),
    "@p": re.compile(r"([^,]+),(.*),\s*(\d{1,4}),\s*-?\d+"),
    "@t": re.compile(r"([^,]+),[^,]*,[^,]*,(.*)"),
    "@s": re.compile(r"([^,]+),([^,]+),[^,]*,\s*(-?\d{1,9}),([^,]+)(?:,.*)?"),
}


def read_testsys(data: bytes, start: int) -> PastContest:
    log = _entries(decode(data[start:], (CYRILLIC, *ENCODINGS)), first_line=data.count(b"\n", 0, start) + 1)
    # Only testsys itself writes a state. A file without one was made for Gym, and is scored as Gym does.
    by_testsys = "@state" in log
    free = FREE - {Verdict.CE} if by_testsys and ["@pragma IgnoreCE"] not in log["@comment"] else FREE
    runs = []
    for team, problem, seconds, name in log["@s"]:
        verdict = LOG_VERDICTS[name.upper()]
        runs.append(Run(team, problem, int(seconds), verdict, verdict is not None and verdict not in free))
    whole = PastContest(
        log["@contest"][0][0] if log["@contest"] else "",
        dict(log["@t"]),
        {label: title for label, title, _penalty in log["@p"]},
        runs,
        penalty_minutes=int(log["@p"][0][2]) if log["@p"] else 0,
        rounding=Rounding.TOTAL if by_testsys else Rounding.PER_PROBLEM,
        known_by_id=True,
    )
    return official(whole, 60 * int(log["@contlen"][0][0]) if log["@contlen"] else None)


def _entries(text: str, first_line: int) -> dict[str, list[list[str]]]:
    """Each line's fields, by its first word."""
    log = defaultdict(list)
    for number, line in enumerate(re.split(r"\r\n?|\n", text), first_line):
        word, _space, rest = line.strip().partition(" ")
        match = re.fullmatch(LINES.get(word, "(.*)"), rest.strip())
        fields = [_unquoted(field.strip()) for field in match.groups()] if match else []
        if not fields or (word == "@s" and fields[3].upper() not in LOG_VERDICTS):
            raise unreadable_line(number, line)
        log[word].append(fields)
    return log


def _unquoted(field: str) -> str:
    return field[1:-1] if len(field) > 1 and field[0] == field[-1] == '"' else field
