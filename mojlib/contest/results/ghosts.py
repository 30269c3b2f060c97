"""A round's ghosts, as they stand at the viewer's clock. They are scored by the round's rules, not by their own."""

import json
import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from pydantic import TypeAdapter

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import Round, problems_of
from mojlib.contest.engine.round import is_withheld
from mojlib.contest.engine.state import ContestState
from mojlib.contest.runs.visibility import follow_clock, moment_of
from mojlib.formats.contests import PastContest
from mojlib.rules.replay import Moment, Track
from mojlib.rules.scoring import Row, Run, Scoring, Tally, ranking
from mojlib.rules.verdicts import Verdict
from mojlib.store.rows import GhostImportRow, ProblemRow

PAST_CONTEST = TypeAdapter(PastContest)


class Ghosts(NamedTuple):
    """Best first, and ranked among themselves."""

    names: dict[str, str]  # by a login that no account can have
    rows: list[Row]
    orders: list[tuple[Fraction | int, ...]]

    def rank_of(self, tally: Tally) -> int:
        """Where a team would stand among them."""
        return bisect_left(self.orders, tally.order) + 1


NO_GHOSTS = Ghosts({}, [], [])


@dataclass(frozen=True, eq=False)
class _Field:
    names: dict[str, str]
    tracks: dict[str, Track]
    times: list[float]  # of all their runs, in order, and then infinity


def past_contest(contest: ContestState, digest: str) -> PastContest:
    return contest.memo(digest, _read, contest, digest)


def _read(contest: ContestState, digest: str) -> PastContest:
    return PAST_CONTEST.validate_json(contest.files.read(digest))


def imports_of(tx: Tx, round_: Round) -> list[GhostImportRow]:
    return tx.rows_as(GhostImportRow, "SELECT * FROM ghost_imports WHERE round_id = ? ORDER BY id", round_.id)


def matches_of(source: GhostImportRow, problems: Sequence[ProblemRow]) -> dict[str, ProblemRow]:
    """By the past contest's labels. A problem that has left the round since is matched no more."""
    by_id = {problem.id: problem for problem in problems}
    return {label: by_id[each] for label, each in json.loads(source.matches).items() if each in by_id}


def ghosts_of(tx: Tx, round_: Round, *, public: bool) -> Ghosts:
    sources = [each for each in imports_of(tx, round_) if each.shown and not is_withheld(tx, each.from_round)]
    if not sources:
        return NO_GHOSTS
    memo, rules = tx.contest.memo, (round_.clock.duration_seconds, round_.settings.scoring_rules)
    field = memo(round_.id, _field, tx.contest, sources, problems_of(tx, round_), *rules)
    moment = moment_of(tx, round_, public=public)
    made = bisect_right(field.times, moment.seconds, hi=len(field.times) - 1)
    follow_clock(tx, round_, field.times[made])
    latest = moment._replace(seconds=field.times[made - 1] if made else -1)  # the same until the next run
    return memo((round_.id, public, round_.virtual_login), _standing, field, latest)


def _field(
    contest: ContestState,
    sources: list[GhostImportRow],
    problems: list[ProblemRow],
    length_seconds: float,
    scoring: Scoring,
) -> _Field:
    names: dict[str, str] = {}
    runs = defaultdict(list)
    for source in sources:
        past, matches = past_contest(contest, source.digest), matches_of(source, problems)
        logins = {team: f"ghost:{source.id}:{place}" for place, team in enumerate(past.teams, 1)}
        names |= {login: past.teams[team] for team, login in logins.items()}
        for run in past.runs:
            if run.problem in matches and run.seconds < length_seconds:
                runs[logins[run.team]].append(_on(matches[run.problem], run, past))
    return _Field(
        names,
        {login: Track(enumerate(runs[login]), scoring, first_solves=False) for login in names},
        [*sorted(run.seconds for own in runs.values() for run in own), math.inf],
    )


def _on(problem: ProblemRow, run: Run, past: PastContest) -> Run:
    """An accept is worth our problem's full marks where the past contest gave no scores."""
    full_marks = run.verdict is Verdict.AC and not past.mode.rule.has_scores
    return run._replace(problem=problem.letter, score=Fraction(problem.points) if full_marks else run.score)


def _standing(field: _Field, moment: Moment) -> Ghosts:
    tallies = {login: track.tally_at(moment) for login, track in field.tracks.items()}
    rows = ranking(tallies)
    return Ghosts(field.names, rows, [tallies[row.team].order for row in rows])
