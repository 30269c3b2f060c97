"""A contest's runs as a table: `team,problem,seconds,verdict`."""

import re

from mojlib.formats.tables.table import TableRow, find_header, places_of, read_rows
from mojlib.rules.refusal import Refused
from mojlib.rules.scoring import Run
from mojlib.rules.verdicts import FREE, Verdict

MAX_RUNS = 1_000_000
MAX_RUNS_BYTES = 64 << 20
SPELLINGS = {"team": ("team",), "problem": ("problem",), "seconds": ("seconds",), "verdict": ("verdict",)}
VERDICTS: dict[str, Verdict | None] = {
    **{verdict.value: verdict for verdict in Verdict},
    "OK": Verdict.AC,
    "ACCEPTED": Verdict.AC,
    "TL": Verdict.TLE,
    "ILE": Verdict.TLE,
    "ML": Verdict.MLE,
    "RTE": Verdict.RE,
    "RT": Verdict.RE,
    "PENDING": None,
}
# Three digits after a point or comma could be thousands as well as a fraction.
SECONDS = re.compile(r"(\d{1,9})(?:[.,](?:\d{1,2}|\d{4,}))?", re.ASCII)
CLOCK_TIME = re.compile(r"(\d{1,4}):([0-5]\d):([0-5]\d)", re.ASCII)


def read_runs(data: bytes) -> list[Run]:
    """In order of time; runs of the same second keep the file's order."""
    if len(data) > MAX_RUNS_BYTES or len(rows := read_rows(data, MAX_RUNS)) > MAX_RUNS:
        raise Refused(
            "too_large",
            "A table of runs may have up to {count} rows and {mib} MiB. Is this the right file?",
            count=MAX_RUNS,
            mib=MAX_RUNS_BYTES >> 20,
        )
    if not rows:
        raise Refused("bad_runs", "The file is empty. It needs the columns team, problem, seconds, verdict.")
    found = find_header(rows, lambda row: places_of(row.cells, SPELLINGS).keys() == SPELLINGS.keys())
    header, body = found or (TableRow(0, tuple(SPELLINGS)), rows)
    columns = places_of(header.cells, SPELLINGS)
    return sorted((_run(row, columns) for row in body), key=lambda run: run.seconds)


def _run(row: TableRow, columns: dict[str, int]) -> Run:
    team, problem, time, name = fields = [row.cell(columns[field]) for field in SPELLINGS]
    if not all(fields):
        raise Refused(
            "bad_runs", "Line {line} needs a team, a problem, seconds and a verdict.", line=row.line
        )
    if name.upper() not in VERDICTS:
        raise Refused(
            "bad_runs",
            "Line {line}: “{verdict}” is not a verdict. Use one of {known}.",
            line=row.line,
            verdict=name,
            known=", ".join(VERDICTS),
        )
    if match := SECONDS.fullmatch(time):
        seconds = int(match[1])
    elif match := CLOCK_TIME.fullmatch(time):
        seconds = int(match[1]) * 3600 + int(match[2]) * 60 + int(match[3])
    else:
        raise Refused(
            "bad_runs",
            "Line {line}: write the time “{time}” as whole seconds with no separators, or as H:MM:SS.",
            line=row.line,
            time=time,
        )
    verdict = VERDICTS[name.upper()]
    return Run(team, problem.upper(), seconds, verdict, penalty=verdict is not None and verdict not in FREE)
