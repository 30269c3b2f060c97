"""What every page shows at its top, and the passing of time."""

from typing import Literal

from mojlib.contest.engine.arguments import Word
from mojlib.contest.engine.context import Caller, Tx, time_topic
from mojlib.contest.engine.core import Contest
from mojlib.contest.engine.lookups import Round, current_rounds
from mojlib.contest.engine.operations import EVERYTHING, view
from mojlib.contest.engine.problems import offered_languages
from mojlib.contest.engine.settings import Rules
from mojlib.contest.review.claims import expire_claims, overdue_claims
from mojlib.contest.runs.visibility import feedback_in
from mojlib.record import Struct, Timestamp
from mojlib.rules.clock import Phase
from mojlib.rules.feedback import Feedback
from mojlib.rules.roles import EVERYONE, JURY, Role
from mojlib.rules.scoring import Mode

BEAT_SECONDS = 5


class CurrentRound(Struct):
    id: int
    name: str
    warmup: bool
    state: Literal["live", "closed"]
    phase: Phase
    overtime: bool
    skipped: bool
    starts_at: Timestamp | None
    ends_at: Timestamp | None
    length_seconds: float | None  # None with no deadline
    paused_with_seconds: float | None
    frozen: bool
    homework: bool
    virtual: bool


class Overview(Struct):
    login: str
    name: str
    role: Role
    locale: str
    contest: str
    time_zone: str
    scoring: Mode
    penalty_minutes: int
    feedback: Feedback  # the level in force
    try_runs: bool
    private_board: bool
    languages: dict[str, str]  # names, by id
    manual_verdict: bool | None  # only the jury is told
    round: CurrentRound  # its id is 0 for a team that is in none yet
    live: list[CurrentRound]


@view(EVERYONE)
def overview(tx: Tx, round: Word = "") -> Overview:
    """Who you are, the contest, your `live` rounds, and the rules and clock of the current `round` as it runs for you.

    That is the first of them, unless you give the id of another.
    """
    user, current = tx.user, current_rounds(tx)
    round_ = next((each for each in current if str(each.id) == round), current[0])
    is_live = round_.state == "live"
    rules = round_.settings if is_live else tx.settings
    shown = {each.id: _as_it_runs(tx, each) for each in current}
    return Overview(
        login=user.login,
        name=user.name,
        role=user.role,
        locale=user.locale,
        contest=tx.settings.name,
        time_zone=tx.settings.time_zone,
        scoring=rules.scoring,
        penalty_minutes=rules.penalty_minutes,
        feedback=feedback_in(tx, round_),
        try_runs=rules.try_runs,
        private_board=tx.settings.private_board,
        languages=offered_languages(tx, round_.own_rules if is_live else Rules()),
        manual_verdict=rules.manual_verdict if user.role in JURY else None,
        round=shown[round_.id],
        live=[shown[each.id] for each in current if each.state == "live"],
    )


def _as_it_runs(tx: Tx, round_: Round) -> CurrentRound:
    whose = tx.user.login if tx.user.role is Role.TEAM else None
    clock, phase = round_.clock, round_.phase(tx.now, whose)
    # The room's clock is everyone's. It turns to the last team's extra time only once that has run out.
    overtime = whose is None and phase is not Phase.ENDED and clock.phase(tx.now) is Phase.ENDED
    extra_seconds = round_.extra_for(whose) if whose or overtime else 0.0
    length_seconds = clock.length_seconds(extra_seconds)
    return CurrentRound(
        id=round_.id,
        name=round_.name,
        warmup=round_.warmup,
        state=round_.state,
        phase=phase,
        overtime=overtime,
        skipped=clock.skipped,
        starts_at=clock.starts_at,
        ends_at=clock.ends_at(extra_seconds),
        length_seconds=length_seconds,
        paused_with_seconds=clock.paused_at and length_seconds and length_seconds - clock.elapsed(tx.now),
        frozen=round_.frozen_since(tx.now) is not None,
        homework=round_.homework,
        virtual=bool(round_.virtual_login),
    )


class Ticker:
    """Notices what changes with nobody asking: claims expire, and rounds start, freeze and end."""

    def __init__(self, contest: Contest) -> None:
        self._caller = Caller(contest)
        self._moment: object = None
        self._beat = 0

    def tick(self) -> None:
        with self._caller.reading() as tx:
            overdue = overdue_claims(tx)
            moment = [
                (
                    [each.phase(tx.now, login) for login in ("", *each.extra_seconds)],
                    each.frozen_since(tx.now),
                )
                for each in current_rounds(tx)
            ]
        if overdue:
            with self._caller.writing() as tx:
                expire_claims(tx)
        if (beat := int(tx.now // BEAT_SECONDS)) != self._beat:
            self._beat = beat
            self._caller.contest.topics.touch("time")
        awaited = self._caller.contest.awaited
        due = [time for time in awaited.copy() if time <= tx.now]
        awaited.difference_update(due)
        self._caller.contest.topics.touch(*map(time_topic, due))
        if moment != self._moment:
            self._moment = moment
            self._caller.contest.topics.touch(EVERYTHING)
