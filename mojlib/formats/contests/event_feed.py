"""A CLICS event feed in NDJSON: the form with `op` (2019 to 2020-03), and the notifications since 2022-07."""

import json
from collections import Counter, defaultdict
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from mojlib.formats.contest_api import seconds_of, verdict_of
from mojlib.formats.contests.past import PastContest, official, unreadable_line
from mojlib.rules.scoring import Mode, Run, TieBreak
from mojlib.rules.verdicts import FREE, Verdict

Seconds = Annotated[float, BeforeValidator(lambda time: seconds_of(str(time)))]


class _Object(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)
    id: str = ""


def _minutes(penalty: object) -> object:
    """A number until 2023-06, and a relative time since."""
    return seconds_of(penalty) // 60 if isinstance(penalty, str) and ":" in penalty else penalty


class _Contest(_Object):
    name: str = ""
    formal_name: str = ""
    duration: Seconds | None = None
    penalty_time: Annotated[int, BeforeValidator(_minutes), Field(ge=0, le=10_000)] = 20
    scoreboard_type: str = "pass-fail"
    main_scoreboard_group_id: str | None = None


class _JudgementType(_Object):
    solved: bool = False
    penalty: bool | None = None


class _Problem(_Object):
    label: str = ""
    name: str = ""
    ordinal: int = 0


class _Group(_Object):
    hidden: bool = False


class _Team(_Object):
    name: str = ""
    hidden: bool = False
    group_ids: list[str] = []


class _Submission(_Object):
    team_id: str = ""  # the jury's own have none
    problem_id: str
    contest_time: Seconds


class _Judgement(_Object):
    submission_id: str
    judgement_type_id: str = ""
    simplified_judgement_type_id: str = ""
    start_contest_time: Seconds = 0
    score: Annotated[Decimal, Field(ge=0, max_digits=30)] = Decimal(0)
    current: bool = True
    valid: bool = True  # DOMjudge's word for `current`

    @property
    def type_id(self) -> str:
        return self.judgement_type_id or self.simplified_judgement_type_id


MODELS: dict[str, type[_Object]] = {
    "contest": _Contest,
    "judgement-types": _JudgementType,
    "problems": _Problem,
    "groups": _Group,
    "teams": _Team,
    "submissions": _Submission,
    "judgements": _Judgement,
}
Objects = dict[str, dict[str, Any]]  # by type, then by id


def read_event_feed(text: str) -> PastContest:
    objects: Objects = defaultdict(dict)
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():  # an empty line keeps a connection alive
            try:
                _apply(json.loads(line), objects)
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                raise unreadable_line(number, line) from None
    contest: _Contest = next(reversed(objects["contest"].values()), _Contest())
    problems = sorted(objects["problems"].values(), key=lambda problem: problem.ordinal)
    labels = _labels(objects)
    whole = PastContest(
        contest.formal_name or contest.name,
        {team.id: team.name for team in objects["teams"].values()},
        {labels[problem.id]: problem.name for problem in problems},
        _runs(objects, labels),
        Mode.POINTS if contest.scoreboard_type == "score" else Mode.ICPC,
        contest.penalty_time,
        tie_break=TieBreak.MINUTE,
    )
    return official(whole, contest.duration, _hidden_teams(objects, contest))


def _apply(event: dict[str, Any], objects: Objects) -> None:
    """An object keeps the place of its first event."""
    kind, data = "contest" if event["type"] == "contests" else event["type"], event.get("data")
    if kind not in MODELS:
        return
    if event.get("op") == "delete" or data is None:
        objects[kind].pop(str((data or event).get("id")), None)
        return
    if isinstance(data, list):  # the whole collection
        objects[kind].clear()
    for fields in data if isinstance(data, list) else [data]:
        found = MODELS[kind].model_validate({key: each for key, each in fields.items() if each is not None})
        objects[kind][found.id] = found


def _labels(objects: Objects) -> dict[str, str]:
    """A problem that was replaced can linger under the same label. The one with more runs keeps it."""
    runs = Counter(submission.problem_id for submission in objects["submissions"].values())
    labels: dict[str, str] = {}
    for problem in sorted(objects["problems"].values(), key=lambda each: -runs[each.id]):
        labels[problem.id] = problem.id if problem.label in ("", *labels.values()) else problem.label
    return labels


def _hidden_teams(objects: Objects, contest: _Contest) -> set[str]:
    groups = {group.id for group in objects["groups"].values() if group.hidden}
    main = contest.main_scoreboard_group_id
    return {
        team.id
        for team in objects["teams"].values()
        if team.hidden or groups.intersection(team.group_ids) or (main and main not in team.group_ids)
    }


def _runs(objects: Objects, labels: dict[str, str]) -> list[Run]:
    """A rejudging adds a judgement, and until it ends the one before stands."""
    judgements = sorted(objects["judgements"].values(), key=lambda each: each.start_contest_time)
    latest = {each.submission_id: each for each in judgements if each.type_id and each.current and each.valid}
    runs = []
    for submission in objects["submissions"].values():
        run = Run(submission.team_id, labels.get(submission.problem_id, ""), submission.contest_time, None)
        if judgement := latest.get(submission.id):
            verdict, penalty = _outcome(judgement.type_id, objects["judgement-types"].get(judgement.type_id))
            run = run._replace(verdict=verdict, penalty=penalty, score=Fraction(judgement.score))
        runs.append(run)
    return runs


def _outcome(type_id: str, stated: _JudgementType | None) -> tuple[Verdict, bool]:
    """The feed's own types say what solves and what costs: Kattis, for one, charges nothing for PE."""
    verdict = verdict_of(type_id)
    if stated is None:
        return verdict, verdict not in FREE
    if stated.solved:
        return Verdict.AC, False
    penalty = verdict not in FREE if stated.penalty is None else stated.penalty
    return Verdict.WA if verdict is Verdict.AC else verdict, penalty
