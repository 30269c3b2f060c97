"""The one filter between a stored run and whoever asks. Every view of runs passes through here.

| Audience | Of a run |
|---|---|
| its team | the released verdict; until then, under review, only "Pending" |
| other teams, the public | a mark on the board, pending while unreleased or frozen |
| judges | the machine's verdict too, but nothing that tells whose it is |
| chiefs and admins | everything |
"""

from fractions import Fraction
from functools import lru_cache

from mojlib.contest.context import Tx
from mojlib.contest.lookups import Round, find_round
from mojlib.record import Record
from mojlib.rules.clock import Phase
from mojlib.rules.roles import CHIEFS, JURY
from mojlib.rules.scoring import Mode, Run
from mojlib.rules.verdicts import Status, Verdict


def shown_runs(tx: Tx, runs: list[Record]) -> list[Record]:
    """Rows of the `runs` view, which for a team must be its own."""
    role = tx.user.role
    names = dict(tx.tuples("SELECT login, name FROM accounts")) if role in CHIEFS else {}
    rejudging = set(
        tx.column("SELECT submission_id FROM judgings WHERE state = 'queued' AND rejudge_id IS NOT NULL")
    )
    scoring = {each: find_round(tx, each).settings.scoring for each in {run.round_id for run in runs}}
    shown = []
    for run in runs:
        scored = scoring[run.round_id] is Mode.POINTS or run.practice
        verdict = None if run.late and role not in JURY else run.verdict
        awaits_rejudge = run.id in rejudging and (verdict or role in JURY)
        record = Record(
            run.pick("id", "problem", "language", "submitted_at", "late", "practice"),
            seconds=int(run.contest_seconds),
            status=Status.PENDING_REJUDGE if awaits_rejudge else verdict or _progress(tx, run),
            verdict=verdict,
            label=verdict and run.label,
            score=points(run.score) if verdict and scored else None,
        )
        if role in JURY:
            record.update(run.pick("machine", "cpu_seconds", "memory_mib"))
            record.update(machine_score=points(run.machine_score) if scored else None)
        if role in CHIEFS:
            record.update(login=run.login, name=names[run.login])
        if role in CHIEFS or run.login == tx.user.login:
            record.update(filename=run.filename)
        shown.append(record)
    return shown


def _progress(tx: Tx, run: Record) -> Status:
    """How far grading has come would tell a team whether it compiled, so under review it is not told."""
    withheld = (tx.settings.manual_verdict and not run.practice) or run.held or run.late
    if withheld and tx.user.role not in JURY:
        return Status.PENDING
    return tx.contest.in_flight.get(run.judging_id, Status.PENDING)


def points(stored: str | None) -> float | None:
    return None if stored is None else float(_fraction(stored))


_fraction = lru_cache(maxsize=4096)(Fraction)


def board_is_hidden(tx: Tx, round_: Round, *, public: bool) -> bool:
    phase = round_.phase(tx.now)
    return public and (phase is Phase.WAITING or (round_.settings.hidden_board and phase is not Phase.ENDED))


def board_runs(tx: Tx, round_: Round, *, public: bool) -> list[Run]:
    """A round's counting runs in submission order. For the public, those after the freeze are pending."""
    frozen_since = round_.frozen_since(tx.now) if public else None
    revealed = set(tx.tuples("SELECT login, problem_id FROM revealed WHERE round_id = ?", round_.id))
    letters = dict(tx.tuples("SELECT id, letter FROM problems WHERE round_id = ?", round_.id))
    rows = tx.tuples(
        "SELECT login, problem_id, contest_seconds, verdict, penalty, score, subtask_scores FROM submissions "
        "WHERE round_id = ? AND NOT late AND NOT practice ORDER BY id",
        round_.id,
    )
    runs = []
    for login, problem_id, seconds, verdict, *outcome in rows:
        frozen = frozen_since is not None and seconds >= frozen_since and (login, problem_id) not in revealed
        if verdict is None or frozen:
            runs.append(Run(login, letters[problem_id], seconds, None))
        else:
            runs.append(Run(login, letters[problem_id], seconds, *run_outcome(verdict, *outcome)))
    return runs


@lru_cache(maxsize=4096)
def run_outcome(
    verdict: str, penalty: bool, score: str, subtask_scores: str | None
) -> tuple[Verdict, bool, Fraction, tuple[Fraction, ...]]:
    """A stored release as the last fields of a Run."""
    return Verdict(verdict), penalty, Fraction(score), tuple(map(Fraction, (subtask_scores or "").split()))
