"""What each reader gets from the Contest API."""

import json

import pytest

from mojlib.contest.engine.context import Caller
from mojlib.contest.results.clics import Endpoint
from mojlib.formats.contest_api import VERDICTS, identifier, relative_time
from mojlib.rules.review import Option
from mojlib.rules.verdicts import Verdict
from tests import clics_schemas
from tests.table import refusal_of

READERS = ("public", "t1", "t2", "j1", "tv", "desk", "chief", "admin")


def configure(table, **settings):
    with Caller(table.contest).writing() as tx:
        tx.change_settings(**settings)


@pytest.fixture
def played(table):
    """Runs 1 to 3 are public, 4 and 5 are frozen, and 6 is the jury's."""
    configure(table, manual_verdict=False, freeze_minutes=60)
    with Caller(table.contest).writing() as tx:
        tx.update("accounts", "t1", team_group="São Paulo")
        tx.update("accounts", "t3", guest=True)
    table.wait(600)
    table.run("RE", "t1", score=30)
    table.wait(600)
    table.run("AC", "t1")
    table.run("AC", "t3", "B")
    table.wait(4 * 3600)
    table.run("AC", "t2")
    table.run("AC", "t2", "B")
    table.run("AC", "j1.judge")
    return table


def verdicts(client):
    return {each.submission_id: each.judgement_type_id for each in client.clics("judgements")}


def test_each_reader_sees_the_runs_that_are_theirs_to_see(played):
    listed = {name: "".join(run.id for run in getattr(played, name).clics("submissions")) for name in READERS}
    assert listed == {
        "public": "",
        "desk": "",
        "t1": "12",
        "t2": "45",
        "j1": "6",
        **dict.fromkeys(("tv", "chief", "admin"), "12345"),
    }
    assert verdicts(played.tv) == {"1": "RTE", "2": "AC", "3": "AC"}
    assert verdicts(played.t2) == {"4": "AC", "5": "AC"}
    assert verdicts(played.chief) == verdicts(played.tv) | verdicts(played.t2)


def test_the_scoreboard_and_awards_respect_the_freeze(played):
    rows = played.public.clics("scoreboard").rows
    assert [(row.rank, row.team_id, row.score) for row in rows] == [
        (1, "t1", {"num_solved": 1, "total_time": 40, "time": 20}),
        (2, "t2", {"num_solved": 0, "total_time": 0}),
    ]
    assert rows[0].problems[0] == {
        "problem_id": "A",
        "num_judged": 2,
        "num_pending": 0,
        "solved": True,
        "time": 20,
    }
    assert [cell.num_pending for cell in rows[1].problems] == [1, 1]
    winners = {name: getattr(played, name).clics("awards")[0].team_ids for name in ("public", "chief")}
    assert winners == {"public": ["t1"], "chief": ["t2"]}
    [group] = played.public.clics("groups")
    assert [row.team_id for row in played.public.clics("scoreboard", group_id=group.id).rows] == ["t1"]


def test_changing_a_frozen_verdict_changes_no_byte_for_others(played):
    def everything():
        readers = (played.public, played.t1, played.tv, played.desk)
        feeds = [each.clics_events(final=final) for each in readers for final in (False, True)]
        boards = [each.clics("scoreboard") for each in readers]
        return json.dumps([feeds, boards, played.admin.clics_events(public=True)])

    before = everything()
    played.wait(5)
    played.chief.correct(4, "WA", reason="wrong answer file")
    assert everything() == before
    assert verdicts(played.chief)["4"] == "WA"


def test_a_verdict_under_review_or_a_hidden_board_shows_nothing(table):
    table.run("AC")
    assert [verdicts(each) for each in (table.t1, table.tv, table.chief)] == [{}, {}, {}]
    configure(table, manual_verdict=False, hidden_board=True)
    table.run("AC", "t2")
    assert (table.tv.clics("submissions"), table.public.clics("scoreboard").rows) == ([], [])
    assert not any(award.team_ids for award in table.t1.clics("awards"))


def test_a_copy_for_the_resolver_is_complete_once_every_verdict_is_known(played):
    def complete(client):
        return client.clics_events(final=True)[-1].data.end_of_updates is not None

    assert not complete(played.chief)
    played.wait(3600)
    assert (complete(played.chief), complete(played.tv)) == (True, False)
    assert played.chief.clics("state").end_of_updates is None


def test_every_reference_in_the_feed_comes_after_its_object(played):
    for name in READERS:
        seen = set()
        for event in getattr(played, name).clics_events():
            for key, value in event.data.items():
                kind, _, suffix = key.rpartition("_")
                for target in {"id": [value], "ids": value}.get(suffix, []) if kind else []:
                    assert (f"{kind.replace('_', '-')}s", target) in seen, (name, event)
            seen.add((event.type, event.id))


def test_access_lists_every_property(played):
    listed = {each.type: set(each.properties) for each in played.chief.clics("access").endpoints}
    assert all(set(event.data) <= listed[event.type] for event in played.chief.clics_events())


def test_an_option_with_an_unusual_penalty_gets_a_type_with_that_penalty(table):
    options = [
        Option("Yes", Verdict.AC, False),
        Option("No", Verdict.WA, True),
        Option("Pardon", Verdict.WA, False),
    ]
    configure(table, options=options)
    table.chief.decide(table.run("WA"), "Pardon")
    assert verdicts(table.tv) == {"1": "CS"}


def test_a_run_for_a_round_that_is_not_live_is_refused(table):
    assert refusal_of(table.t1.submit, "A", text="1", language="python", round=2) == "not_live"


def test_identifiers_and_times():
    assert identifier("007") == "007"
    assert len({identifier(name) for name in ("a@b", "a b", "a_b", "北京", "上海")}) == 5
    assert len(identifier("x" * 64)) == 36
    assert [relative_time(each) for each in (59.9999, 36001.5, -5)] == [
        "0:00:59.999",
        "10:00:01.500",
        "-0:00:05.000",
    ]


@pytest.mark.skipif(not clics_schemas.FOLDER, reason="MOJLIB_CLICS_SCHEMAS is not set")
@pytest.mark.parametrize("scoring", ["icpc", "points"])
def test_everything_validates_against_the_official_schemas(played, scoring):
    configure(played, scoring=scoring)
    played.run("WA", "t1", "B", language="java", score=40)
    for _ in ("running", "ended"):
        for name in READERS:
            client = getattr(played, name)
            clics_schemas.check_if_possible("contests", client.clics_contests())
            clics_schemas.check_if_possible("event-feed-array", client.clics_events(final=True))
            for endpoint in set(Endpoint) - ({Endpoint.ACCOUNT} if name == "public" else set()):
                clics_schemas.check_if_possible(endpoint, client.clics(endpoint))
        played.wait(3600)


def test_a_partial_score_has_a_type_that_the_resolver_counts(table):
    table.admin.configure(manual_verdict=False, scoring="points")
    for verdict, score in (("WA", 0), ("TLE", 40), ("AC", 100)):
        table.run(verdict, score=score)
    solved = {each.id: each.solved for each in table.chief.clics("judgement-types")}
    judgements = table.chief.clics("judgements")
    assert [(each.score, solved[each.judgement_type_id]) for each in judgements] == [
        (0, False),
        (40, True),
        (100, True),
    ]
    assert set(solved) <= {*VERDICTS, "CS"}  # the standard's
