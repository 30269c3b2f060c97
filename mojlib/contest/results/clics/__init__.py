"""Each round as a contest of the CLICS Contest API, holding only what its reader may see.

| Reader | Runs |
|---|---|
| the public, staff | none: with times and teams, they would tell a judge whose run is on the desk |
| a team, a judge | their own |
| a screen | every team's, as the public board knows them |
| chiefs and admins | every team's, past the freeze |
"""

from enum import StrEnum
from typing import Any

from mojlib.contest.engine.arguments import Id, Word
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import find_round, may_read, rounds_where
from mojlib.contest.engine.operations import view
from mojlib.contest.engine.round import is_withheld
from mojlib.contest.results.clics import configuration, results
from mojlib.contest.results.clics.reader import Reader
from mojlib.record import Record, Struct
from mojlib.rules.roles import EVERYONE


class Endpoint(StrEnum):
    CONTEST = "contest"
    JUDGEMENT_TYPES = "judgement-types"
    LANGUAGES = "languages"
    PROBLEMS = "problems"
    GROUPS = "groups"
    ORGANIZATIONS = "organizations"
    TEAMS = "teams"
    PERSONS = "persons"
    SUBMISSIONS = "submissions"
    JUDGEMENTS = "judgements"
    AWARDS = "awards"
    STATE = "state"
    SCOREBOARD = "scoreboard"
    ACCESS = "access"
    ACCOUNT = "account"


IN_FEED = {
    Endpoint.CONTEST: configuration.contest,
    Endpoint.JUDGEMENT_TYPES: configuration.judgement_types,
    Endpoint.LANGUAGES: configuration.languages,
    Endpoint.PROBLEMS: configuration.problems,
    Endpoint.GROUPS: configuration.groups,
    Endpoint.ORGANIZATIONS: configuration.organizations,
    Endpoint.TEAMS: configuration.teams,
    Endpoint.PERSONS: configuration.persons,
    Endpoint.SUBMISSIONS: results.submissions,
    Endpoint.JUDGEMENTS: results.judgements,
    Endpoint.AWARDS: results.awards,
    Endpoint.STATE: configuration.state,
}
"""An object comes after those that it refers to, and the state, which may end the feed, comes last."""

ANSWERS = IN_FEED | {
    Endpoint.SCOREBOARD: results.scoreboard,
    Endpoint.ACCESS: configuration.access,
    Endpoint.ACCOUNT: configuration.account,
}


class ClicsEvent(Struct):
    type: Endpoint
    id: str | None
    data: Record  # as the Contest API defines it


@view(EVERYONE, shared=True)
def clics_contests(tx: Tx) -> list[Record]:
    """The rounds as the Contest API's `contests`, the newest first."""
    rounds = rounds_where(tx, "state != 'planned' ORDER BY closed_at DESC NULLS FIRST, id DESC")
    readable = (each for each in rounds if may_read(tx, each) and not is_withheld(tx, each.id))
    return [configuration.contest(Reader(tx, round_)) for round_ in readable]


@view(EVERYONE)
def clics(tx: Tx, endpoint: Endpoint = Endpoint.CONTEST, round: Id | None = None, group_id: Word = "") -> Any:
    """One endpoint of the Contest API, for a round. `group_id` narrows the scoreboard."""
    return ANSWERS[endpoint](Reader(tx, find_round(tx, round), group_id=group_id))


@view(EVERYONE)
def clics_events(
    tx: Tx, round: Id | None = None, public: bool = False, final: bool = False
) -> list[ClicsEvent]:
    """A round as it stands, as the Contest API's notifications. `public` keeps a chief out of the freeze.

    `final` is for a copy that nothing will follow: it is marked as complete, as a resolver demands, once the
    round has ended and every run has its verdict.
    """
    reader = Reader(tx, find_round(tx, round), as_public=public, final=final)
    events = []
    for endpoint, answer in IN_FEED.items():
        if isinstance(data := answer(reader), list):
            events += [ClicsEvent(type=endpoint, id=each["id"], data=each) for each in data]
        else:
            events.append(ClicsEvent(type=endpoint, id=None, data=data))
    return events
