import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mojlib import Refused
from mojlib.formats.contests import read_contest


def table(data):
    past = read_contest(data)
    return [(row.rank, past.teams[row.team], row.solved, row.penalty) for row in past.standings()]


def submission(number, team, time, *types, problem="sum"):
    yield "submissions", {"id": str(number), "team_id": team, "problem_id": problem, "contest_time": time}
    for attempt, type_id in enumerate(types):
        fields = {"id": f"{number}.{attempt}", "submission_id": str(number)}
        yield "judgements", fields | {"judgement_type_id": None}
        yield "judgements", fields | {"judgement_type_id": type_id}


def events(penalty):
    yield "contest", {"id": "c", "name": "Final", "duration": "1:00:00.000", "penalty_time": penalty}
    for type_id, solved, costs in [("AC", True, False), ("WA", False, True), ("PE", False, False)]:
        yield "judgement-types", {"id": type_id, "solved": solved, "penalty": costs}
    yield "problems", {"id": "replaced", "label": "A", "name": "Old", "ordinal": 0}
    yield "problems", {"id": "sum", "label": "A", "name": "Sum", "ordinal": 0}
    yield "groups", {"id": "staff", "hidden": True}
    for team, name in enumerate(["São João", "Twin", "Twin", "Idle"]):
        yield "teams", {"id": str(team), "name": name, "group_ids": None}
    yield "teams", {"id": "jury", "name": "Jury", "hidden": True}
    yield "teams", {"id": "tester", "name": "Tester", "group_ids": ["staff"]}
    yield from submission(1, "jury", "0:01:00", "AC")
    yield from submission(2, "tester", "0:01:00", "AC")
    yield from submission(3, "0", "0:02:00", "AC", "WA")  # rejudged
    yield from submission(4, "0", "0:03:00", "PE")
    yield from submission(5, "0", "0:04:59.999", "AC", None)  # a rejudging that has not ended
    yield from submission(6, "1", "0:30:10", "AC")
    yield from submission(7, "2", "0:30:50", "AC")
    yield from submission(8, "3", "-0:00:05", "AC")
    yield from submission(9, "3", "1:00:00.000", "AC")
    yield from submission(10, "3", "0:59:00")
    yield from submission(11, "3", "0:10:00", "AC")  # deleted below
    yield from submission(12, None, "0:10:00", "AC")


def ndjson(lines):
    return "\n\n".join(json.dumps(line, ensure_ascii=False) for line in lines).encode()


WITH_OP = ndjson(
    [{"type": kind.replace("contest", "contests"), "op": "create", "data": data} for kind, data in events(10)]
    + [{"type": "submissions", "id": "e9", "op": "delete", "data": {"id": "11"}}]
)
NOTIFICATIONS = ndjson(
    [{"type": "teams", "id": None, "data": [{"id": "gone", "name": "Gone"}]}]
    + [{"type": "teams", "id": None, "data": []}, {"type": "state", "data": {}}]
    + [{"type": kind, "id": data["id"], "data": data} for kind, data in events("0:10:00.000")]
    + [{"type": "submissions", "id": "11", "data": None}]
)


@pytest.mark.parametrize("feed", [WITH_OP, NOTIFICATIONS, NOTIFICATIONS.decode().encode("utf-16")])
def test_a_feed_gives_its_official_ranking_and_says_what_it_lacks(feed):
    assert table(feed) == [(1, "São João", 1, 14), (2, "Twin", 1, 30), (2, "Twin", 1, 30), (4, "Idle", 0, 0)]
    past = read_contest(feed)
    assert past.problems["A"] == "Sum"
    assert (past.hidden_teams, past.untimely_runs, past.stray_runs) == (2, 2, 1)
    assert past.notes()[0].startswith("Runs with no verdict: 1 of 6.")


@pytest.mark.parametrize("flag", ["current", "valid"])
def test_a_judgement_that_was_set_aside_does_not_count(flag):
    dropped = {"id": "x", "submission_id": "6", "judgement_type_id": "WA", flag: False}
    assert table(WITH_OP + b"\n" + ndjson([{"type": "judgements", "data": dropped}])) == table(WITH_OP)


XML = b"""<?xml version="1.0"?><contest><info><length>01:00:00</length><penalty>10</penalty></info>
<problem><id>1</id><name>Sum</name></problem><team><id>7</id><name>A &amp; B</name></team>
<run><id>1</id><judged>False</judged><problem>1</problem><team>7</team><time>61.5</time></run>
<run><id>1</id><judged>True</judged><result>WA</result><solved>False</solved><penalty>True</penalty></run>
<run><id>2</id><judged>True</judged><problem>1</problem><team>7</team><time>179.9</time><result>AC</result></run>"""


@pytest.mark.parametrize("end", [b"", b"</contest>"])
def test_an_xml_feed_whether_or_not_it_ended(end):
    assert table(XML + end) == [(1, "A & B", 1, 12)]


LOG = """@contest "Чемпионат"
@contlen 60
{}@p A,Сумма, и ещё,20,0
@p B,"Игра",20,0
@t 01,0,1,"Команда "Один" (Иванов, Петров)"
@t 02,0,1,Вторая команда
@s 01,A,1,30,CE
@s 01,A,2,90,OK
@s 01,B,1,100,IL,3
@s 01,B,2,150,OK
@s 02,B,1,3000,??
@s 02,A,1,3600,OK
"""
TESTSYS = "Таблица\r\n".encode("cp866") + b"\x1a\r\n" + LOG.format("@state OVER\n").encode("cp1251")


@pytest.mark.parametrize(
    ("data", "penalty"),
    [
        (TESTSYS, 44),
        (LOG.format("@state OVER\n@comment @pragma IgnoreCE\n").replace("\n", "\r\n").encode("cp1251"), 24),
        (("\x1a\n" + LOG.format("")).encode("utf-8-sig"), 23),
    ],
)
def test_a_dat_is_scored_as_by_the_system_that_it_is_for(data, penalty):
    assert table(data) == [(1, 'Команда "Один" (Иванов, Петров)', 2, penalty), (2, "Вторая команда", 0, 0)]
    assert read_contest(data).problems == {"A": "Сумма, и ещё", "B": "Игра"}


def webcast(folder=""):
    contest = "Maratona\n60|60|40|20\n2|28\nteam1|USP|[USP] Três\nteam2|UFPE|Dois\n1|1\n28|Y\n"
    runs = "9|59|team2|B|?\n5|7|team1|AB|N\n4|7|team1|AB|Y\n3|7|team1|AB|N\n2|3|team1|AB|X\n1|1|judge|A|Y\n"
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(f"{folder}contest", contest.replace("|", "\x1c"))
        archive.writestr(f"{folder}runs", runs.replace("|", "\x1c"))
    return buffer.getvalue()


@pytest.mark.parametrize("folder", ["", "./", "webcast/"])
def test_a_webcast_lists_its_newest_run_first(folder):
    assert table(webcast(folder)) == [(1, "[USP] Três", 1, 27), (2, "Dois", 0, 0)]
    assert len(read_contest(webcast(folder)).problems) == 28


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'{"type":"state","data":{}}\n{"type":"teams","da', "Line 2 cannot be read"),
        (b'{"type":"state","data":{}}\n', "no teams or no problems"),
        (TESTSYS + b"@s 01,A,3,soon,OK\n", "Line 16 cannot be read"),
        (TESTSYS + b"@s 01,A,3,5,maybe\n", "Line 16 cannot be read"),
        (XML.replace(b"<contest>", b'<!DOCTYPE c [<!ENTITY a "b">]><contest>'), "entities"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(data, message):
    with pytest.raises(Refused, match=message):
        read_contest(data)


@given(st.sampled_from([NOTIFICATIONS, XML, TESTSYS, webcast()]), st.binary(max_size=6), st.floats(0, 1))
def test_damage_is_read_or_refused(data, junk, share):
    place = int(share * len(data))
    try:
        past = read_contest(data[:place] + junk + data[place + 2 :])
    except Refused:
        return
    assert all(run.team in past.teams and run.problem in past.problems for run in past.runs)
    assert len(past.standings()) == len(past.teams)
