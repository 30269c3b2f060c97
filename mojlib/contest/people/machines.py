"""The machines, told by their addresses, from which each team takes part in a round."""

import threading
from collections import defaultdict
from typing import NamedTuple

from mojlib.contest.engine.arguments import Name
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.core import Contest
from mojlib.contest.engine.lookups import current_round, find_account, live_round
from mojlib.contest.engine.operations import EVERYTHING, command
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


class TeamMachines:
    """Asked on each request of a team, so it answers from memory, and writes later."""

    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._lock = threading.Lock()
        self._unsaved: list[Sighting] = []
        self._read_at: int | None = None

    def admits(self, login: str, address: str) -> bool:
        """Notes the team as seen there. It is turned away only if it is bound to another machine."""
        now = self._contest.clock()
        with self._lock:
            self._catch_up()
            if self._round.phase(now, login) not in (Phase.RUNNING, Phase.PAUSED):
                return True
            if address not in self._machines.get(login, ()):
                self._unsaved.append(sighting := Sighting(self._round.id, login, address, now))
                self._remember(sighting)
            return not self._binding or address == self._machines[login][0]

    def save(self) -> None:
        if sightings := self._unsaved.copy():
            with Caller(self._contest, touches=["logins"]).writing() as tx:
                for sighting in sightings:
                    tx.insert("team_machines", **sighting._asdict())
            with self._lock:
                del self._unsaved[: len(sightings)]

    def _catch_up(self) -> None:
        if (stamp := self._contest.topics.last_change([EVERYTHING])) != self._read_at:
            with Caller(self._contest).reading() as tx:
                self._round, self._binding = current_round(tx), tx.settings.bind_teams
                self._machines = team_machines(tx)
            for sighting in self._unsaved:
                self._remember(sighting)
            self._read_at = stamp

    def _remember(self, sighting: Sighting) -> None:
        if sighting.round_id == self._round.id:
            self._machines.setdefault(sighting.login, []).append(sighting.address)


@command(ADMINS)
def release_machine(tx: Tx, login: Name) -> None:
    """Let a team move: log it out on its first machine of the live round, and count the next one as its first."""
    login, round_ = find_account(tx, login).login, live_round(tx)
    if addresses := team_machines(tx).get(login):
        tx.run("DELETE FROM sessions WHERE login = ? AND address = ?", login, addresses[0])
        tx.run("DELETE FROM team_machines WHERE round_id = ? AND login = ?", round_.id, login)
        tx.log("machine_released", login=login, round=round_.id, addresses=addresses)
