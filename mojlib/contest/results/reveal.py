"""Opening a frozen board: cell by cell before an audience, or at once. The public board follows each step."""

from operator import itemgetter
from typing import Literal

from mojlib.contest.engine.arguments import Id
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import Round, find_round, live_round, problems_of
from mojlib.contest.engine.operations import command, view
from mojlib.contest.results.board import Board, official_board
from mojlib.record import Struct
from mojlib.rules.clock import Phase
from mojlib.rules.refusal import Refused
from mojlib.rules.reveal import Step, TeamCells, next_move, steps_ahead
from mojlib.rules.roles import ADMINS, Role

PROJECTORS = ADMINS | {Role.SCREEN}


class RevealStep(Struct):
    team: str
    problem: str | None


class Reveal(Struct):
    board: Board
    stage: Literal["playing", "revealing", "open"]
    team: str | None
    problem: str | None
    cells_left: int
    last: RevealStep | None
    can_go_back: bool


def _taken(tx: Tx, round_: Round) -> list[Step]:
    letters = {problem.id: problem.letter for problem in problems_of(tx, round_)}
    rows = tx.tuples("SELECT login, problem_id FROM revealed WHERE round_id = ? ORDER BY step", round_.id)
    return [Step(login, letters.get(problem)) for login, problem in rows]


def _ahead(public_board: Board, taken: list[Step]) -> list[Step]:
    letters = [problem.letter for problem in public_board.problems]
    lines = [
        TeamCells(login, [letter for letter in letters if letter in cells and cells[letter]["pending"]])
        for login, cells in map(itemgetter("login", "cells"), public_board.rows)
    ]
    return list(steps_ahead(lines, set(taken)))


@view(PROJECTORS, shared=True, as_is=True)
def reveal(tx: Tx, round: Id | None = None) -> Reveal:
    """The public board, with the `team` and `problem` that the reveal comes to next, and its `last` step.

    Its `stage` is `playing` until the round ends, then `revealing`, and `open` once nothing is frozen.
    """
    round_ = find_round(tx, round)
    shown, taken = official_board(tx, round_, public=True), _taken(tx, round_)
    stage = "revealing" if round_.frozen_since(tx.now) is not None else "open"
    if round_.phase(tx.now) is not Phase.ENDED:
        stage = "playing"
    ahead = _ahead(shown, taken) if stage == "revealing" else []
    return Reveal(
        board=shown,
        stage=stage,
        team=ahead[0].team if ahead else None,
        problem=ahead[0].problem if ahead else None,
        cells_left=sum(step.problem is not None for step in ahead),
        last=RevealStep(taken[-1]._asdict()) if taken and ahead else None,
        can_go_back=round_.state == "live" and (round_.thawed or bool(taken)),
    )


def _frozen_round(tx: Tx, round_id: int | None) -> Round:
    round_ = live_round(tx, round_id)
    if round_.phase(tx.now) is not Phase.ENDED:
        raise Refused("not_ended", "The round has not ended. Wait for it, or end it now.")
    if round_.frozen_since(tx.now) is None:
        raise Refused("not_frozen", "The scoreboard is not frozen. There is nothing left to reveal.")
    return round_


@command(ADMINS)
def reveal_next(tx: Tx, skip: bool = False, round: Id | None = None) -> None:
    """Open the next frozen cell, or move up to the next team. Passing the winner ends the freeze.

    `skip` passes all teams up to the next that has a frozen cell.
    """
    round_ = _frozen_round(tx, round)
    shown = official_board(tx, round_, public=True)
    pending = tx.value(
        "SELECT count(*) FROM submissions WHERE round_id = ? AND NOT late AND kind = 'official' "
        "AND login IN (SELECT unnest(?::TEXT[])) "
        "AND (verdict IS NULL OR id IN (SELECT id FROM unreleased))",
        *(round_.id, [row.login for row in shown.rows]),
    )
    if pending:
        raise Refused(
            "pending_verdicts",
            "Verdicts still pending: {count}. Release them first, or the reveal would show wrong places.",
            count=pending,
        )
    ahead = _ahead(shown, _taken(tx, round_))
    if len(ahead) <= 1:
        unfreeze(tx, round_.id)
        return
    number = tx.value("SELECT coalesce(max(step), 0) + 1 FROM revealed WHERE round_id = ?", round_.id)
    ids = {problem.letter: problem.id for problem in problems_of(tx, round_)}
    for team, letter in (move := next_move(ahead, skip=skip)):
        tx.insert(
            "revealed",
            round_id=round_.id,
            login=team,
            problem_id=ids[letter] if letter else None,
            step=number,
        )
    tx.log("reveal_step", round=round_.id, steps=move)


@command(ADMINS)
def reveal_back(tx: Tx, round: Id | None = None) -> None:
    """Undo the last `reveal_next` or `unfreeze`."""
    round_ = live_round(tx, round)
    if round_.thawed:
        tx.update("rounds", round_.id, thawed=False)
    else:
        tx.run(
            "DELETE FROM revealed WHERE round_id = $1 AND step = (SELECT max(step) FROM revealed WHERE round_id = $1)",
            round_.id,
        )
    tx.log("reveal_back", round=round_.id)


@command(ADMINS)
def unfreeze(tx: Tx, round: Id | None = None) -> None:
    """Show everyone the final board at once. The round must have ended."""
    round_ = _frozen_round(tx, round)
    tx.update("rounds", round_.id, thawed=True)
    tx.log("unfrozen", round=round_.id)


@command(ADMINS)
def refreeze(tx: Tx, round: Id | None = None) -> None:
    """Take the reveal back to its start."""
    round_ = live_round(tx, round)
    tx.run("DELETE FROM revealed WHERE round_id = ?", round_.id)
    tx.update("rounds", round_.id, thawed=False)
    tx.log("refrozen", round=round_.id)
