"""Tells a past contest's format by its content, since feeds are saved under any name."""

import re

from mojlib.formats.contests.past import PastContest
from mojlib.formats.contests.testsys import LOG_START, read_testsys
from mojlib.formats.contests.webcast import read_webcast, webcast_files
from mojlib.formats.tables.runs import read_runs
from mojlib.formats.tables.table import SPREADSHEETS
from mojlib.rules.refusal import Refused
from mojlib.text import decode, unmarked

MAX_CONTEST_BYTES = 256 << 20  # a feed has a line for each test of each run


def read_contest(data: bytes) -> PastContest:
    if len(data) > MAX_CONTEST_BYTES:
        raise Refused(
            "too_large",
            "A contest's file may have up to {mib} MiB. Is this the right file?",
            mib=MAX_CONTEST_BYTES >> 20,
        )
    if data.startswith(SPREADSHEETS):
        files = webcast_files(data)
        return read_webcast(*files) if files else _read_table(data)
    content = unmarked(data)
    if re.match(rb'\s*\{\s*"', content):
        from mojlib.formats.contests.event_feed import read_event_feed

        return read_event_feed(content.decode(errors="replace"))
    if re.match(rb"\s*<(\?xml|contest)", content):
        from mojlib.formats.contests.xml_feed import read_xml_feed

        return read_xml_feed(decode(content).lstrip())
    if log := LOG_START.search(content):
        return read_testsys(content, log.start())
    return _read_table(data)


def _read_table(data: bytes) -> PastContest:
    runs = read_runs(data)
    teams = {team: team for team in sorted({run.team for run in runs})}
    problems = dict.fromkeys(sorted({run.problem for run in runs}), "")
    return PastContest("", teams, problems, runs)
