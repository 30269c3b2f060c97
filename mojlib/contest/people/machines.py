"""The machines, told by their addresses, from which each team takes part in a round."""

import threading
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from mojlib.contest.engine.arguments import Name
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.core import Contest
from mojlib.contest.engine.lookups import (
    Round,
    current_rounds,
    find_account,
    live_rounds,
    the_only,
)
from mojlib.contest.engine.operations import command
from mojlib.contest.engine.round import left_out_teams
from mojlib.rules.clock import Phase
from mojlib.rules.roles import ADMINS


class Sighting(NamedTuple):
    round_id: int
    login: str
    address: str
    first_seen_at: float


def team_machines(tx: Tx) -> dict[str, list[str]]:
    """Each team's addresses in its current round, the first one first."""
    machines = defaultdict(list)
    query = "SELECT login, address FROM team_machines WHERE round_id IN ? ORDER BY id"
    for login, address in tx.tuples(query, [each.id for each in current_rounds(tx)]):
        machines[login].append(address)
    return dict(machines)


def _contests(tx: Tx) -> list[Round]:
    """Homework is done anywhere."""
    return [each for each in live_rounds(tx) if not each.homework]


def _bindings(tx: Tx) -> tuple[list[Round], Mapping[str, frozenset[int]], bool, dict[str, list[str]]]:
    return _contests(tx), left_out_teams(tx), tx.settings.bind_teams, team_machines(tx)


class TeamAddresses:
    """Asked on each request of a team, so it answers from memory, and writes later."""

    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._lock = threading.Lock()
        self._unsaved: list[Sighting] = []

    def admits(self, login: str, address: str) -> bool:
        """Notes the team as seen there. It is turned away only if it is bound to another machine."""
        now = self._contest.clock()
        with self._lock:
            contests, left_out, binding, stored = self._contest.cached(_bindings)
            round_ = next((each for each in contests if each.id not in left_out.get(login, ())), None)
            if round_ is None or round_.phase(now, login) not in (Phase.RUNNING, Phase.PAUSED):
                return True
            unsaved = [
                each.address for each in self._unsaved if (each.round_id, each.login) == (round_.id, login)
            ]
            if address not in (known := [*stored.get(login, ()), *unsaved]):
                self._unsaved.append(Sighting(round_.id, login, address, now))
            return not binding or address == next(iter(known), address)

    def save(self) -> None:
        if sightings := self._unsaved.copy():
            with Caller(self._contest).writing() as tx:
                for sighting in sightings:
                    tx.insert("team_machines", **sighting._asdict())
            with self._lock:
                del self._unsaved[: len(sightings)]


@command(ADMINS)
def release_machine(tx: Tx, login: Name) -> None:
    """Let a team move: log it out on its first machine of its live round, and count the next one as its first."""
    account = find_account(tx, login)
    login = account.login
    round_ = the_only([each for each in _contests(tx) if each.admits(login, account.team_group)])
    if addresses := team_machines(tx).get(login):
        tx.run("DELETE FROM sessions WHERE login = ? AND address = ?", login, addresses[0])
        tx.run("DELETE FROM team_machines WHERE round_id = ? AND login = ?", round_.id, login)
        tx.log("machine_released", login=login, round=round_.id, addresses=addresses)
