"""A graded day as a round that is closed from the start, so that it counts in the camp's standings."""

from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path, PurePath

from pydantic_core import to_json

from mojlib.batch import Results
from mojlib.batch.plan import Column
from mojlib.batch.players import Player
from mojlib.contest.batches import running
from mojlib.contest.batches.stored import BatchSummary, find_batch, summary_of
from mojlib.contest.engine.arguments import Id, Minutes, Word
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.lookups import current_round, find_round
from mojlib.contest.engine.operations import command
from mojlib.contest.engine.settings import STANDARD_OPTIONS
from mojlib.contest.people import passwords
from mojlib.contest.people.membership import add_teams_of_one, record_line_ups
from mojlib.contest.results.board import ENTRANT_COLUMNS
from mojlib.contest.review.bulk import in_bulk
from mojlib.contest.review.settling import release
from mojlib.contest.rounds.lifecycle import ORDER
from mojlib.contest.rounds.problems import append_problems
from mojlib.contest.runs.jobs import judging_columns
from mojlib.contest.runs.submissions import ANSWERS
from mojlib.formats.exams.exam import listing
from mojlib.i18n import _
from mojlib.record import Record, Struct
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS, LOGIN, Role, role_of
from mojlib.rules.scoring import Counting, Mode
from mojlib.rules.verdicts import Verdict
from mojlib.store.files import Files
from mojlib.store.rows import UnreleasedRow

STORE_RUNS = Path(__file__).with_name("store_runs.sql").read_text("utf-8").split(";\n")[:-1]
RULES = {"scoring": Mode.POINTS, "counting": Counting.LAST, "freeze_minutes": 0, "hidden_board": False}


class BatchAsRound(Struct):
    round: int
    newcomers: list[str]


@command(ADMINS, slow=True)
def add_batch_round(
    caller: Caller, batch: Id, day: Id = 1, name: Word = "", minutes: Minutes = 240
) -> BatchAsRound:
    """Bring a graded day in as a closed round, scored by points. Returns its id as `round`, and `newcomers`.

    A player is the team whose login, or else whose name, is their ID. The others are the `newcomers`: they
    get accounts that are marked as removed, which keeps them off the live board. Bringing the same day in
    again makes the earlier round a warm-up, which counts for nothing.
    """
    results = _settled_results(caller, batch, day)
    files, plan = caller.contest.files, results.plan
    columns = [column for column in plan.columns if column.day == day]
    players = [player for player in plan.players if day in player.folders]
    packages = [files.put_model(column.task.problem) for column in columns]
    runs = [run for player in players for run in _runs(files, results, player, columns, packages)]
    [unusable_password] = passwords.hash_all([passwords.new_password()])
    default_name = plan.title if len(plan.days) == 1 else f"{plan.title} · {_('Day {day}').format(day=day)}"

    with caller.writing() as tx:
        teams, newcomers = _teams(tx, players, unusable_password)
        round_id = _closed_round(tx, name or default_name[:200], minutes * 60, list(teams.values()))
        letters = append_problems(tx, find_round(tx, round_id), packages)
        ids = tx.run("SELECT nextval('submission_ids') FROM range(?) ORDER BY 1", len(runs)).fetchall()
        rows = [
            Record(run, id=id, login=teams[run.player].login, letter=letters[run.place])
            for run, [id] in zip(runs, ids, strict=True)
        ]
        for statement in STORE_RUNS:
            tx.run(statement, *((round_id, to_json(rows).decode()) if "$2" in statement else (round_id,)))
        _release_all(tx, round_id)
        add_teams_of_one(tx, [teams[each].login for each in newcomers])
        record_line_ups(tx, find_round(tx, round_id))
        _replace_earlier(tx, batch, day)
        tx.insert("batch_rounds", batch_id=batch, day=day, round_id=round_id)
        tx.log("batch_round_added", batch=batch, day=day, round=round_id, newcomers=newcomers)
    return BatchAsRound(round=round_id, newcomers=newcomers)


def _settled_results(caller: Caller, batch: int, day: int) -> Results:
    """Those that the admin has seen, if they are whole and the folder still gives them."""

    def summary() -> BatchSummary:
        with caller.reading() as tx:
            return summary_of(tx.files, find_batch(tx, batch))

    def scores(summary: BatchSummary) -> object:
        return [(row.id, [mark.score for mark in row.marks]) for row in summary.rows]

    seen = summary()
    if not seen.rows or seen.partial:
        raise Refused("not_graded", "Grade the batch first, with all of its players and tasks.")
    if day not in seen.days:
        days = listing(map(str, seen.days))
        raise Refused("unknown_day", "There is no day {day}. Choose from: {days}.", day=day, days=days)
    results = running.run(caller, running.begin(caller, batch))
    if scores(summary()) != scores(seen):
        raise Refused(
            "batch_changed", "The folder has changed since it was graded. Look at the new results first."
        )
    if summary().incomplete:
        raise Refused(
            "batch_incomplete", "Something could not be graded. Correct it, and grade the batch again."
        )
    return results


def _runs(
    files: Files, results: Results, player: Player, columns: Sequence[Column], packages: Sequence[str]
) -> list[Record]:
    """A source that was not where the rules want it is no run."""
    runs = []
    for place, column in enumerate(columns):
        if result := results.result(results.marks[player.id, column.label]):
            handin = results.plan.handin(player, column)
            run = Record(
                player=player.id,
                place=place,
                language=handin.language or ANSWERS,
                filename=PurePath(handin.name).name,
                source_digest=files.put(handin.source or b""),
                package_digest=packages[place],
                result_digest=files.put_model(result),
                **judging_columns(result),
            )
            runs.append(run)
    return runs


def _teams(tx: Tx, players: Sequence[Player], password_hash: str) -> tuple[dict[str, Record], list[str]]:
    """Each player's entry on the board, by ID; and the IDs for which an account was made."""
    accounts = tx.rows(f"SELECT {ENTRANT_COLUMNS} FROM accounts WHERE role = ?", Role.TEAM)
    namesakes = Counter(account.name for account in accounts)
    by_login = {account.login.lower(): account for account in accounts}
    by_name = {account.name: account for account in accounts if namesakes[account.name] == 1}
    teams: dict[str, Record] = {}
    newcomers = []
    for player in players:
        login = player.id
        if not LOGIN.fullmatch(login) or role_of(login) is not Role.TEAM:
            login = f"player-{sha256(login.encode()).hexdigest()[:8]}"
        if (team := by_login.get(login.lower()) or by_name.get(player.id)) is None:
            team = by_login[login.lower()] = Record(
                login=login, name=player.name or player.id, guest=False, group=""
            )
            newcomers.append(player.id)
            tx.insert(
                "accounts",
                login=login,
                name=team.name,
                role=Role.TEAM,
                password_hash=password_hash,
                removed=True,
            )
        if team in teams.values():
            raise Refused(
                "same_team", "Two players' folders are both the team {login}. Remove one.", login=team.login
            )
        teams[player.id] = team
    return teams, newcomers


def _closed_round(tx: Tx, name: str, seconds: float, teams: Sequence[Record]) -> int:
    """It closes before the current round does, so that it never becomes current; and stands before those planned."""
    closed_at = (tx.value("SELECT closed_at FROM rounds WHERE id = ?", current_round(tx).id) or tx.now) - 1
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


def _release_all(tx: Tx, round_id: int) -> None:
    """As of the round's close, like its runs, so that no figure shows a wait for a verdict."""
    runs = tx.rows_as(UnreleasedRow, "SELECT * FROM unreleased WHERE round_id = ? ORDER BY id", round_id)
    with in_bulk(tx) as bulk:
        bulk.now = tx.value("SELECT closed_at FROM rounds WHERE id = ?", round_id)
        for run in runs:
            release(bulk, run, STANDARD_OPTIONS[Verdict(run.machine)], how="machine")


def _replace_earlier(tx: Tx, batch: int, day: int) -> None:
    for round_id in tx.column("SELECT round_id FROM batch_rounds WHERE batch_id = ? AND day = ?", batch, day):
        name = _("{name} (replaced)").format(name=find_round(tx, round_id).name)
        tx.update("rounds", round_id, warmup=True, name=name)
    tx.run("DELETE FROM batch_rounds WHERE batch_id = ? AND day = ?", batch, day)
