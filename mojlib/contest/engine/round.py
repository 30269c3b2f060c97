"""A round as operations see it: its entrants, its rules and its clock."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property

from pydantic import TypeAdapter

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.settings import HOMEWORK_RULES, Rules, Settings, parse_settings
from mojlib.record import loads
from mojlib.rules.clock import Clock, Phase
from mojlib.rules.roles import Role
from mojlib.rules.rounds import Entry
from mojlib.store.rows import RoundRow, VirtualRunRow

ENTRY = TypeAdapter(Entry)


@dataclass(frozen=True)
class Round:
    id: int
    name: str
    state: str  # planned, live or closed
    clock: Clock
    settings: Settings  # with its own rules; a closed round keeps those under which it closed
    own_rules: Rules = field(default_factory=Rules)  # only the fields that are set count
    entry: Entry = field(default_factory=Entry)
    warmup: bool = False
    homework: bool = False
    thawed: bool = False
    closed_at: float | None = None
    final_entrants: str | None = None  # JSON
    extra_seconds: dict[str, float] = field(default_factory=dict)  # by login
    virtual_login: str = ""  # the team for which it is live, on a clock of its own, though it has closed

    @property
    def freeze_minutes(self) -> int:
        return 0 if self.warmup else self.settings.freeze_minutes

    def admits(self, login: str, group: str) -> bool:
        """Whether a team is in it. A change of group leaves a closed round alone."""
        if self.final_entrants is None or self.entry.everyone:
            return self.entry.admits(login, group)
        return login in self._final_logins

    @cached_property
    def _final_logins(self) -> frozenset[str]:
        return frozenset(team.login for team in loads(self.final_entrants or "[]"))

    def phase(self, now: float, login: str | None = None) -> Phase:
        """For one team, or else for the round as a whole, which lasts until the last team's time is up."""
        if self.state != "live":
            return Phase.WAITING if self.state == "planned" else Phase.ENDED
        return self.clock.phase(now, self.extra_for(login))

    def has_started(self, now: float) -> bool:
        """A skipped round has ended, but never started."""
        return self.phase(now) is not Phase.WAITING and not self.clock.skipped

    def extra_for(self, login: str | None) -> float:
        return (
            max(self.extra_seconds.values(), default=0.0)
            if login is None
            else self.extra_seconds.get(login, 0.0)
        )

    def frozen_since(self, now: float) -> float | None:
        """The contest time at which the board froze, for as long as it is frozen."""
        seconds = self.clock.freeze_seconds(self.freeze_minutes)
        if seconds is None or self.thawed or not self.has_started(now):
            return None
        return seconds if self.clock.elapsed(now) >= seconds else None


def no_round(tx: Tx) -> Round:
    """What a team has before it is in any round: an empty archive."""
    return Round(0, "", "closed", Clock(None, 0, skipped=True), tx.settings, final_entrants="[]")


def all_rounds(tx: Tx) -> Mapping[int, Round]:
    """By id, in their order, whether or not the user may read them. One that they sit as a virtual run is live."""
    rounds = _stored_rounds(tx)
    if (run := own_virtual_run(tx)) is None:
        return rounds
    virtual = tx.contest.memo(run.id, _as_virtual, rounds[run.round_id], run)
    if (freeze_seconds := virtual.clock.freeze_seconds(virtual.freeze_minutes)) is not None:
        tx.is_before(run.starts_at + freeze_seconds)
    return {**rounds, virtual.id: virtual}


def _as_virtual(round_: Round, run: VirtualRunRow) -> Round:
    held = round_.clock
    return replace(
        round_,
        state="live",
        clock=Clock(run.starts_at, held.duration_seconds, freeze_pinned_seconds=held.freeze_pinned_seconds),
        thawed=False,
        extra_seconds={},
        virtual_login=run.login,
    )


def virtual_runs(tx: Tx) -> list[VirtualRunRow]:
    """In the order in which they began."""
    query = "SELECT * FROM virtual_runs ORDER BY id"
    return tx.contest.memo((), lambda _rows: tx.rows_as(VirtualRunRow, query), tx.tuples(query), name=query)


def virtual_logins(tx: Tx) -> set[str]:
    """The teams that are in a virtual run now."""
    return {each.login for each in virtual_runs(tx) if tx.is_before(each.ends_at)}


def own_virtual_run(tx: Tx) -> VirtualRunRow | None:
    """The one that the user is in now."""
    if tx.user.role is not Role.TEAM or not (login := tx.user.login):
        return None
    return next(
        (each for each in virtual_runs(tx) if each["login"] == login and tx.is_before(each.ends_at)), None
    )


def is_withheld(tx: Tx, round_id: int | None) -> bool:
    """Whether a closed round's editorial, practice, final board and camp scores are closed to the user now."""
    run = own_virtual_run(tx)
    return run is not None and run.round_id == round_id


def _stored_rounds(tx: Tx) -> Mapping[int, Round]:
    rows = tx.rows_as(RoundRow, "SELECT * FROM rounds ORDER BY coalesce(position, id)")
    extra = tx.tuples("SELECT round_id, login, seconds FROM extra_time")
    return tx.contest.memo((), _rounds, rows, extra, tx.settings)


def _rounds(
    rows: list[RoundRow], extra: Sequence[tuple[int, str, float]], settings: Settings
) -> dict[int, Round]:
    extra_seconds: dict[int, dict[str, float]] = defaultdict(dict)
    for round_id, login, seconds in extra:
        extra_seconds[round_id][login] = seconds
    return {row.id: replace(_round(row, settings), extra_seconds=extra_seconds[row.id]) for row in rows}


def _round(row: RoundRow, settings: Settings) -> Round:
    own = Rules.model_validate_json(row.rules or "{}")
    usual = settings.under(HOMEWORK_RULES) if row.homework else settings
    return Round(
        **row.pick("id", "name", "warmup", "homework", "state", "thawed", "closed_at", "final_entrants"),
        clock=Clock(**row.pick(*(each.name for each in fields(Clock)))),
        settings=parse_settings(row.final_settings) if row.final_settings else usual.under(own),
        own_rules=own,
        entry=ENTRY.validate_json(row.entry or "{}"),
    )


def languages_in_use(tx: Tx) -> list[str]:
    """Those of the settings, and any other that a round which is not closed allows."""
    rounds = [each.settings for each in all_rounds(tx).values() if each.state != "closed"]
    return list(dict.fromkeys(language for each in (tx.settings, *rounds) for language in each.languages))


def left_out_teams(tx: Tx) -> Mapping[str, frozenset[int]]:
    """By login, the rounds that each team is not in. It is empty while all rounds are for every team."""
    if not (limited := [each for each in _stored_rounds(tx).values() if not each.entry.everyone]):
        return {}
    teams = tx.tuples("SELECT login, team_group FROM accounts WHERE role = ?", Role.TEAM)
    return tx.contest.memo((), _left_out, limited, teams, virtual_runs(tx))


def _left_out(
    rounds: list[Round], teams: Sequence[tuple[str, str]], virtual: list[VirtualRunRow]
) -> dict[str, frozenset[int]]:
    sat = {(run.login, run.round_id) for run in virtual}
    return {
        login: frozenset(
            each.id for each in rounds if not each.admits(login, group) and (login, each.id) not in sat
        )
        for login, group in teams
    }
