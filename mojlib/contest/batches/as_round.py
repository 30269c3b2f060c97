"""A graded day as a round that is closed from the start, so that it counts in the camp's standings."""

from collections.abc import Sequence

from pydantic_core import to_json

from mojlib.batch import Results
from mojlib.batch.players import Player
from mojlib.contest.batches import running
from mojlib.contest.batches.runs import fill_round, run_of
from mojlib.contest.batches.same_exam import known_teams, login_for, same_exam
from mojlib.contest.batches.stored import BatchSummary, find_batch, summary_of
from mojlib.contest.batches.work import signature_of
from mojlib.contest.engine.amendments import amend, is_counted
from mojlib.contest.engine.arguments import Id, Minutes, Word
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.entrants import entrants
from mojlib.contest.engine.lookups import ORDER, Round, current_round, find_round
from mojlib.contest.engine.operations import command, view
from mojlib.contest.people import passwords
from mojlib.contest.people.membership import add_teams_of_one, copy_line_ups, record_line_ups
from mojlib.contest.rounds.mending import disqualify, leave_out_round
from mojlib.contest.rounds.problems import append_problems
from mojlib.formats.exams.exam import listing
from mojlib.i18n import _
from mojlib.record import Record, Struct
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS, Role
from mojlib.rules.scoring import Counting, Mode

RULES = {"scoring": Mode.POINTS, "counting": Counting.LAST, "freeze_minutes": 0, "hidden_board": False}


class BatchAsRound(Struct):
    round: int
    newcomers: list[str]
    replaced: list[int]


@view(ADMINS)
def explain_add_batch_round(
    tx: Tx, batch: Id, day: Id = 1, name: Word = "", minutes: Minutes = 240, separate: bool = False
) -> str:
    """What `add_batch_round` would do now."""
    if not (earlier := _earlier(tx, batch, day, separate=separate)):
        return _("Add this day as a closed round? Every team will see its scoreboard.")
    question = _(
        "This exam is in the camp already, as {names}. Replace it? The earlier round will count for nothing, and "
        "nor will its practice runs, or the corrections that were made in it and not in the batch."
    )
    return question.format(names=listing(each.name for each in earlier))


@command(ADMINS, slow=True)
def add_batch_round(
    caller: Caller, batch: Id, day: Id = 1, name: Word = "", minutes: Minutes = 240, separate: bool = False
) -> BatchAsRound:
    """Bring a graded day in as a closed round, scored by points. Returns its id as `round`, and `newcomers`.

    A player is the team whose login, or else whose name, is their ID. The others are the `newcomers`: they
    get accounts that are marked as removed, which keeps them off the live board. Earlier rounds of the same
    exam are `replaced`: they become warm-ups, which count for nothing. With `separate`, other batches' stay.
    """
    with running.reserved(caller, batch) as progress:
        results = _settled_results(caller, progress, day)
        files, plan = caller.contest.files, results.plan
        columns = [column for column in plan.columns if column.day == day]
        players = [player for player in plan.players if plan.took_part(player, day)]
        packages = {column.label: files.put_model(column.task.problem) for column in columns}
        runs = [
            run_of(files, results, player, column, packages[column.label])
            for player, column, mark in results.each_mark()
            if column.day == day and (mark.verdict or mark.correction)  # a source out of its place is no run
        ]
        [unusable_password] = passwords.hash_all([passwords.new_password()])
        title = plan.title if len(plan.days) == 1 else f"{plan.title} · {_('Day {day}').format(day=day)}"

        with caller.writing() as tx:
            earlier = _earlier(tx, batch, day, separate=separate)
            teams, newcomers = _teams(tx, players, unusable_password)
            as_then = {team.login: team for each in earlier for team in entrants(tx, each)}
            teams = {id: as_then.get(team.login, team) for id, team in teams.items()}
            name = name or (earlier[0].name if earlier else title[:200])
            round_ = find_round(tx, _closed_round(tx, name, minutes * 60, list(teams.values())))
            letters = dict(zip(packages, append_problems(tx, round_, list(packages.values())), strict=True))
            fill_round(
                tx, round_, [(run, teams[run.player].login, letters[run.column.label]) for run in runs]
            )
            add_teams_of_one(tx, [teams[each].login for each in newcomers])
            record_line_ups(tx, round_)
            for each in earlier:
                _replace(tx, each, round_)
            summary_digest = find_batch(tx, batch).summary_digest
            tx.insert(
                "batch_rounds", batch_id=batch, day=day, round_id=round_.id, summary_digest=summary_digest
            )
            tx.log("batch_round_added", batch=batch, day=day, round=round_.id, newcomers=newcomers)
    return BatchAsRound(round=round_.id, newcomers=newcomers, replaced=[each.id for each in earlier])


def _earlier(tx: Tx, batch: int, day: int, *, separate: bool) -> list[Round]:
    """The rounds that this day would replace. A few late players' folders must not replace everybody's."""
    signature = signature_of(tx.files, find_batch(tx, batch), day)
    found = same_exam(tx, batch, day, None if separate else signature)
    own = same_exam(tx, batch, day, None)
    for round_ in found:
        if signature and round_ not in own and 2 * len(signature.players) < len(entrants(tx, round_)):
            raise Refused(
                "same_exam",
                "This exam is in the camp already, as {name}, with many more players. Put these files in there.",
                name=round_.name,
            )
    return found


def _settled_results(caller: Caller, progress: running.Progress, day: int) -> Results:
    """Those that the admin has seen, if they are whole and the folder still gives them."""

    def summary() -> BatchSummary:
        with caller.reading() as tx:
            return summary_of(tx.files, find_batch(tx, progress.batch).summary_digest)

    def scores(summary: BatchSummary) -> object:
        return [(row.id, [mark.score for mark in row.marks]) for row in summary.rows]

    seen = summary()
    if not seen.rows or seen.partial:
        raise Refused("not_graded", "Grade the batch first, with all of its players and tasks.")
    if day not in seen.days:
        days = listing(map(str, seen.days))
        raise Refused("unknown_day", "There is no day {day}. Choose from: {days}.", day=day, days=days)
    results = running.grade_stored(caller, progress)
    if scores(latest := summary()) != scores(seen):
        raise Refused(
            "batch_changed", "The folder has changed since it was graded. Look at the new results first."
        )
    if latest.incomplete:
        raise Refused(
            "batch_incomplete", "Something could not be graded. Correct it, and grade the batch again."
        )
    return results


def _teams(tx: Tx, players: Sequence[Player], password_hash: str) -> tuple[dict[str, Record], list[str]]:
    """Each player's entry on the board, by ID; and the IDs for which an account was made."""
    known = known_teams(tx, (player.id for player in players))
    teams: dict[str, Record] = {}
    taken = set()
    for player in players:
        login, name = login_for(player.id), player.name or player.id
        team = teams[player.id] = known.get(player.id) or Record(
            login=login, name=name, guest=False, group=""
        )
        if team.login.lower() in taken:
            raise Refused(
                "same_team", "Two players' folders are both the team {login}. Remove one.", login=team.login
            )
        taken.add(team.login.lower())
        if player.id not in known:
            tx.insert(
                "accounts", login=login, name=name, role=Role.TEAM, password_hash=password_hash, removed=True
            )
    return teams, [id for id in teams if id not in known]


def _closed_round(tx: Tx, name: str, seconds: float, teams: Sequence[Record]) -> int:
    """It closes before the current round does, so that it never becomes current; and stands before those planned."""
    closed_at = (current_round(tx).closed_at or tx.now) - 1
    position = tx.value(f"SELECT min({ORDER}) FROM rounds WHERE state = 'planned'")
    tx.run(f"UPDATE rounds SET position = {ORDER} + 1 WHERE state = 'planned'")
    round_id: int = tx.insert(
        "rounds",
        name=name,
        state="closed",
        position=position,
        starts_at=closed_at - seconds,
        duration_seconds=seconds,
        thawed=True,
        closed_at=closed_at,
        final_settings=tx.settings.model_copy(update=RULES).model_dump_json(),
        final_entrants=to_json(teams).decode(),
    )
    return round_id


def _replace(tx: Tx, earlier: Round, successor: Round) -> None:
    """It keeps its place in the camp: its weight, its line-ups, and whether it and each team count."""
    ids, as_before = (successor.id, earlier.id), _("As in {name}.").format(name=earlier.name)
    amend(tx, successor, "regraded", _("It takes the place of {name}.").format(name=earlier.name))
    if not is_counted(tx, earlier) and is_counted(tx, successor):
        leave_out_round(tx, successor.id, as_before)
    tx.run("INSERT OR IGNORE INTO round_weights SELECT ?, weight FROM round_weights WHERE round_id = ?", *ids)
    copy_line_ups(tx, earlier, successor)
    amend(tx, earlier, "left_out", _("{name} took its place.").format(name=successor.name))
    tx.update("rounds", earlier.id, warmup=True, name=_("{name} (replaced)").format(name=earlier.name))
    tx.run("DELETE FROM batch_rounds WHERE round_id = ?", earlier.id)
    barred = {team.login for team in entrants(tx, earlier) if team.disqualified}
    for team in entrants(tx, successor):
        if team.login in barred and not team.disqualified:
            disqualify(tx, team.login, as_before, successor.id)
