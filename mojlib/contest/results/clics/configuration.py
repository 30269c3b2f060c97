"""The Contest API's objects that describe a round."""

from fractions import Fraction

from mojlib.contest.engine.settings import STANDARD_OPTIONS
from mojlib.contest.engine.stand_ins import package_or_stand_in
from mojlib.contest.people.membership import members_by_team
from mojlib.contest.results.clics.reader import Reader
from mojlib.contest.runs.submissions import ANSWERS
from mojlib.formats.contest_api import (
    REJECTED,
    absolute_time,
    identifier,
    judgement_type,
    relative_time,
)
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.record import Record
from mojlib.rules.clock import Phase
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import PLAYERS, Role
from mojlib.rules.verdicts import Verdict

PROPERTIES = {
    "contest": "id name formal_name shortname start_time duration scoreboard_freeze_duration scoreboard_type "
    "penalty_time",
    "judgement-types": "id name penalty solved",
    "languages": "id name entry_point_required extensions",
    "problems": "id label name ordinal rgb time_limit test_data_count max_score",
    "groups": "id name",
    "organizations": "id name",
    "teams": "id label name organization_id group_ids hidden",
    "persons": "id team_ids name role",
    "submissions": "id language_id problem_id team_id time contest_time entry_point files",
    "judgements": "id submission_id judgement_type_id score start_time start_contest_time end_time "
    "end_contest_time",
    "awards": "id citation team_ids",
    "state": "started frozen ended thawed finalized end_of_updates",
    "scoreboard": "time contest_time state rows",
    "event-feed": "type id data",
}
ENDLESS_SECONDS = 10 * 365 * 86400  # the API has no contest without a duration
ACCOUNT_TYPES = {Role.TEAM: "team", Role.JUDGE: "judge", Role.CHIEF: "judge", Role.ADMIN: "admin"}


def contest(reader: Reader) -> Record:
    """It lasts until the last team's extra time is up, since clients drop runs that come after the end."""
    round_ = reader.round
    seconds = (
        ENDLESS_SECONDS if round_.clock.endless else round_.clock.duration_seconds + round_.extra_for(None)
    )
    freeze_seconds = round_.clock.freeze_seconds(round_.freeze_minutes)
    frozen_for = None if freeze_seconds is None else relative_time(seconds - freeze_seconds)
    return Record(
        {} if reader.by_points else {"penalty_time": round_.settings.penalty_minutes},
        id=str(round_.id),
        name=round_.name,
        formal_name=f"{round_.settings.name}: {round_.name}",
        shortname=str(round_.id),  # DOMjudge's submit client chooses by it
        start_time=absolute_time(round_.clock.starts_at),
        duration=relative_time(seconds),
        scoreboard_freeze_duration=frozen_for,
        scoreboard_type="score" if reader.by_points else "pass-fail",
    )


def state(reader: Reader) -> Record:
    round_, now = reader.round, reader.tx.now
    clock, phase = round_.clock, round_.phase(now)
    started = frozen = ended = None
    if phase is not Phase.WAITING and (started := clock.starts_at) is not None:
        freeze_seconds = clock.freeze_seconds(round_.freeze_minutes)
        if freeze_seconds is not None and clock.elapsed(now) >= freeze_seconds:
            frozen = started + clock.paused_seconds + freeze_seconds
        if phase is Phase.ENDED:
            ended = clock.resumed(now).ends_at(round_.extra_for(None))
    finalized = round_.closed_at
    thawed = None
    if frozen and round_.thawed:
        thawed = reader.tx.value(
            "SELECT max(logged_at) FROM events WHERE kind IN ('unfrozen', 'reveal_step') "
            "AND (details->>'round')::INTEGER = ?",
            round_.id,
        )
    if reader.final and not finalized and all(run.verdict for run in reader.board_runs):
        finalized = ended and max(ended, thawed or 0)
    moments = {
        "started": started,
        "frozen": frozen,
        "ended": ended,
        "thawed": thawed,
        "finalized": finalized,
        "end_of_updates": finalized,
    }
    return Record({name: absolute_time(moment) for name, moment in moments.items()})


def judgement_types(reader: Reader) -> list[Record]:
    types = [
        Record(
            id=judgement_type(verdict),
            name=option.label,
            penalty=option.penalty,
            solved=verdict is Verdict.AC,
        )
        for verdict, option in STANDARD_OPTIONS.items()
    ]
    return [*types, Record(id=REJECTED, name="Rejected", penalty=True, solved=False)]


def languages(reader: Reader) -> list[Record]:
    """Those on offer, and any other that a run has used."""
    offered = [each for each in reader.round.settings.languages if each in LANGUAGES]
    if any(package_or_stand_in(reader.tx, row.package_digest).answer_only for row in reader.problems):
        offered.append(ANSWERS)
    used = reader.tx.column("SELECT DISTINCT language FROM submissions WHERE round_id = ?", reader.round.id)
    return [_language(each) for each in dict.fromkeys([*offered, *sorted(used)])]


def _language(id_: str) -> Record:
    known = LANGUAGES.get(id_)
    name, extensions = (known.name, [each[1:] for each in known.extensions]) if known else (id_, ["zip"])
    return Record(id=id_, name=name, entry_point_required=False, extensions=extensions)


def problems(reader: Reader) -> list[Record]:
    packages = [package_or_stand_in(reader.tx, row.package_digest) for row in reader.problems]
    return [
        Record(
            {"max_score": float(Fraction(row.points))} if reader.by_points else {},
            id=row.letter,
            label=row.letter,
            name=row.title,
            ordinal=ordinal,
            rgb=row.colour,
            time_limit=round(package.limits.cpu_seconds, 3),
            test_data_count=len(package.tests),
        )
        for ordinal, (row, package) in enumerate(zip(reader.problems, packages, strict=True))
    ]


def groups(reader: Reader) -> list[Record]:
    return [
        Record(id=identifier(name), name=name)
        for name in sorted({each.group for each in reader.teams} - {""})
    ]


def organizations(reader: Reader) -> list[Record]:
    names = {team.institution for team in reader.teams} - {""}
    return [Record(id=identifier(name), name=name) for name in sorted(names)]


def persons(reader: Reader) -> list[Record]:
    """The round's line-ups, for those who are shown every team's runs."""
    members = members_by_team(reader.tx, reader.round) if reader.sees_every_team else {}
    return [
        Record(id=str(member.id), team_ids=[identifier(team.login)], name=member.name, role="contestant")
        for team in reader.teams
        for member in members.get(team.login, [])
    ]


def teams(reader: Reader) -> list[Record]:
    """Guests and the disqualified are hidden, and so is a reader who can submit without being on the board."""
    user, listed = reader.tx.user, reader.teams
    if user.role in PLAYERS and not reader.as_public and all(team.login != user.login for team in listed):
        listed = [*listed, Record(login=user.login, name=user.name, group="", institution="", guest=True)]
    return [
        Record(
            {"organization_id": identifier(team.institution)} if team.institution else {},
            id=identifier(team.login),
            label=team.login,
            name=team.name,
            group_ids=[identifier(team.group)] if team.group else [],
            hidden=team.guest or team.disqualified,
        )
        for team in listed
    ]


def access(reader: Reader) -> Record:
    return Record(
        capabilities=["team_submit"] if reader.tx.user.role in PLAYERS else [],
        endpoints=[{"type": name, "properties": listed.split()} for name, listed in PROPERTIES.items()],
    )


def account(reader: Reader) -> Record:
    user = reader.tx.user
    if user.role is Role.PUBLIC:
        raise Refused("not_found", "Nobody is logged in.")
    return Record(
        id=identifier(user.login),
        username=user.login,
        name=user.name,
        type=ACCOUNT_TYPES.get(user.role, "staff"),
        team_id=identifier(user.login) if user.role in PLAYERS else None,
    )
