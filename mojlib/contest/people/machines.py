"""The machines, told by their addresses, from which each team takes part in a round."""

import threading
from collections import defaultdict
from typing import NamedTuple

from mojlib.contest.engine.arguments import Name
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.core import Contest
from mojlib.contest.engine.lookups import Round, current_round, find_account, live_round
from mojlib.contest.engine.operations import command
from mojlib.rules.clock import Phase
from mojlib.rules.roles import ADMINS


class Sighting(NamedTuple):
    round_id: int
    login: str
    address: str
    first_seen_at: float


def team_machines(tx: Tx) -> dict[str, list[str]]:
    """Each team's addresses in the current round, the first one first."""
    machines = defaultdict(list)
    query = "SELECT login, address FROM team_machines WHERE round_id = ? ORDER BY id"
    for login, address in tx.tuples(query, current_round(tx).id):
        machines[login].append(address)
    return dict(machines)


def _bindings(tx: Tx) -> tuple[Round, bool, dict[str, list[str]]]:
    return current_round(tx), tx.settings.bind_teams, team_machines(tx)


class TeamMachines:
    """Asked on each request of a team, so it answers from memory, and writes later."""

    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._lock = threading.Lock()
        self._unsaved: list[Sighting] = []

    def admits(self, login: str, address: str) -> bool:
        """Notes the team as seen there. It is turned away only if it is bound to another machine."""
        now = self._contest.clock()
        with self._lock:
            round_, binding, stored = self._contest.cached(_bindings)
            if round_.phase(now, login) not in (Phase.RUNNING, Phase.PAUSED):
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
    """Let a team move: log it out on its first machine of the live round, and count the next one as its first."""
    login, round_ = find_account(tx, login).login, live_round(tx)
    if addresses := team_machines(tx).get(login):
        tx.run("DELETE FROM sessions WHERE login = ? AND address = ?", login, addresses[0])
        tx.run("DELETE FROM team_machines WHERE round_id = ? AND login = ?", round_.id, login)
        tx.log("machine_released", login=login, round=round_.id, addresses=addresses)
