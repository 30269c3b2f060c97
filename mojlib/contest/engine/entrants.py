"""The teams on a round's board, and which of them take a rank."""

from collections.abc import Sequence

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import Round
from mojlib.contest.engine.round import virtual_runs
from mojlib.record import Record, Struct, loads
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import Role
from mojlib.rules.scoring import Row, Run, standings

ENTRANT_COLUMNS = 'login, name, guest, team_group AS "group", institution'


class Entrant(Struct):
    login: str
    name: str
    guest: bool
    group: str
    institution: str


def teams_of_today(tx: Tx) -> list[Record]:
    query = (
        f"SELECT {ENTRANT_COLUMNS} FROM accounts WHERE role = ? AND NOT removed ORDER BY lower(name), login"
    )
    return tx.rows(query, Role.TEAM)


def entrants(tx: Tx, round_: Round) -> list[Record]:
    """The teams on a round's board. A closed round keeps those that it closed with."""
    if round_.state == "closed" or round_.virtual_login:
        teams: list[Record] = loads(round_.final_entrants or "[]")
    else:
        teams = [team for team in teams_of_today(tx) if round_.admits(team["login"], team["group"])]
    disqualified = _disqualified(tx, round_)
    for team in teams:
        team.setdefault("institution", "")
        team["disqualified"] = team["login"] in disqualified
    return teams


def _disqualified(tx: Tx, round_: Round) -> set[str]:
    return set(tx.column("SELECT login FROM disqualifications WHERE round_id = ?", round_.id))


def find_entrant(tx: Tx, round_: Round, login: str) -> Record:
    for team in entrants(tx, round_):
        if team.login.lower() == login.lower():
            return team
    raise Refused("not_entered", "{team} is not on the board of {name}.", team=login, name=round_.name)


def virtual_entrants(tx: Tx, round_: Round, *, public: bool) -> list[Record]:
    """A virtual team sees itself and those that began before it. The public sees those that have ended."""
    teams = []
    for run in virtual_runs(tx):
        if run.round_id == round_.id:
            own, ended = run.login == round_.virtual_login, not tx.is_before(run.ends_at)
            if ended or round_.virtual_login or not public:
                [account] = tx.rows(f"SELECT {ENTRANT_COLUMNS} FROM accounts WHERE login = ?", run.login)
                account.update(
                    group=run.team_group, guest=run.guest, disqualified=run.login in _disqualified(tx, round_)
                )
                teams.append(Record(account, virtual=True, counted=own or (ended and run.counted)))
            if own:
                break
    return teams


def joined(teams: Sequence[Record], virtual: Sequence[Record]) -> list[Record]:
    """A virtual team takes the place of the empty row that it may have had, and is what the round recorded there."""
    known = {team["login"]: team for team in teams}
    return list(
        (known | {team["login"]: Record(team | known.get(team["login"], {})) for team in virtual}).values()
    )


def official_entrants(tx: Tx, round_: Round) -> list[Record]:
    """With the virtual teams whose results count."""
    return joined(
        entrants(tx, round_), [team for team in virtual_entrants(tx, round_, public=True) if team.counted]
    )


def ranked(round_: Round, teams: Sequence[Record], runs: Sequence[Run]) -> list[Row]:
    """For runs other than those stored, as in a preview."""
    return standings([team.login for team in teams], runs, round_.settings.scoring_rules, unranked(teams))


def unranked(teams: Sequence[Record]) -> set[str]:
    """Guests, the disqualified, and virtual teams whose results do not count."""
    return {
        team["login"]
        for team in teams
        if team["guest"] or team["disqualified"] or not team.get("counted", True)
    }
