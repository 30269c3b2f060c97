"""The grading machines: how they differ, and which one graded what."""

from collections.abc import Collection, Iterator
from typing import Literal

from mojlib.cluster.fleet import Fleet, KnownNode
from mojlib.cluster.node import Profile
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.operations import view
from mojlib.contest.engine.round import languages_in_use
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.i18n import _
from mojlib.record import Struct, Timestamp
from mojlib.rules.roles import JURY, Role

SPEED_TOLERANCE = 1.2


class GradingMachine(Struct):
    name: str
    kind: str
    state: Literal["ready", "testing", "lost"]
    cores: int
    languages: dict[str, str]  # each one's version
    speed: float | None
    differences: list[str]
    since: Timestamp | None


class GradingMachines(Struct):
    capacity: int
    languages: list[str]
    machines: list[GradingMachine]
    differences: list[str]


def note_node(tx: Tx, judging_id: int, profile: Profile, language: str) -> None:
    facts = {"name": profile.name, "kind": profile.kind, "speed": profile.speed}
    known = tx.value(
        "SELECT id FROM machines WHERE name = ? AND kind = ? AND speed IS NOT DISTINCT FROM ?",
        *facts.values(),
    )
    tx.run(
        "INSERT OR REPLACE INTO graded_on VALUES (?, ?, ?, NULL)",
        *(judging_id, known or tx.insert("machines", **facts), profile.versions.get(language)),
    )


def _relative_speed(profile: Profile, reference: Profile) -> float | None:
    return profile.speed / reference.speed if profile.speed and reference.speed else None


def differences(profile: Profile, earlier: list[Profile], languages: Collection[str]) -> Iterator[str]:
    """Each fact is held against the first machine that has it, since not all have every language."""
    name = profile.name
    if earlier and profile.architecture != earlier[0].architecture:
        yield _("{machine} has an {ours} processor, and {other} an {theirs} one.").format(
            machine=name, ours=profile.architecture, other=earlier[0].name, theirs=earlier[0].architecture
        )
    if earlier and profile.speed is None:
        yield _("The speed of {machine} is unknown. Measuring it needs a C compiler.").format(machine=name)
    timed = next((each for each in earlier if each.speed), profile)
    speed = _relative_speed(profile, timed)
    if speed and not 1 / SPEED_TOLERANCE <= speed <= SPEED_TOLERANCE:
        yield _(
            "{machine} runs at {percent}% of the speed of {other}, so a run near its time limit could go either way."
        ).format(machine=name, percent=round(100 * speed), other=timed.name)
    for language in (each for each in languages if each in profile.versions and each in LANGUAGES):
        other = next((each for each in earlier if language in each.versions), profile)
        words = {"language": LANGUAGES[language].name, "machine": name, "other": other.name}
        if profile.versions[language] != other.versions[language]:
            yield _("{language} is “{ours}” on {machine}, and “{theirs}” on {other}.").format(
                ours=profile.versions[language], theirs=other.versions[language], **words
            )
        if profile.commands[language] != other.commands[language]:
            yield _(
                "{language} has other flags on {machine} than on {other}. Compare their languages.toml."
            ).format(**words)


def _listed(tx: Tx, members: list[KnownNode]) -> Iterator[GradingMachine]:
    here = [member.profile for member in members if not member.lost]
    for place, member in enumerate(members):
        profile, ready = member.profile, bool(member.languages) and not member.lost
        yield GradingMachine(
            name=profile.name,
            kind=profile.kind,
            state="lost" if member.lost else "ready" if ready else "testing",
            cores=profile.cores,
            languages={language: profile.versions.get(language, "") for language in sorted(member.languages)},
            speed=_relative_speed(profile, next((each for each in here if each.speed), profile)),
            differences=list(differences(profile, here[:place], languages_in_use(tx))) if ready else [],
            since=member.since,
        )


def _remote(tx: Tx) -> list[GradingMachine]:
    """The judges that the live rounds rely on."""
    rows = tx.rows(
        "SELECT DISTINCT judge AS name, if(since IS NULL, 'ready', 'lost') AS state, since "
        "FROM remote_problems JOIN problems ON id = problem_id LEFT JOIN remote_outages USING (judge) "
        "WHERE round_id IN (SELECT id FROM rounds WHERE state = 'live') ORDER BY judge"
    )
    return [
        GradingMachine(row, kind="remote", cores=0, languages={}, speed=None, differences=[]) for row in rows
    ]


@view(JURY | {Role.SCREEN}, follows=["graders"], shared=True)
def graders(tx: Tx) -> GradingMachines:
    """The grading `machines`, with their languages, their speed against the first, and any `differences`.

    A difference is one that could change a verdict. A machine's `state` is ready, testing or lost.
    """
    fleet = tx.contest.graders
    machines = [*_listed(tx, fleet.members() if isinstance(fleet, Fleet) else []), *_remote(tx)]
    return GradingMachines(
        capacity=fleet.capacity if fleet else 0,
        languages=sorted(fleet.languages if fleet else ()),
        machines=machines,
        differences=[sentence for machine in machines for sentence in machine.differences],
    )
