"""The frames that a snapshot leaves out, since most analyses need none of them and they cost more than all of it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import tzinfo
from typing import TYPE_CHECKING, Any

import pandas as pd

from mojlib.analysis.frames import times
from mojlib.client import Client

if TYPE_CHECKING:
    from mojlib.client.api import Board

RUNS_AT_ONCE = 500  # so that the daemon is never kept long

TESTS = {
    "submission": "int64",
    "test": "str",
    "verdict": "str",
    "cpu_seconds": "float64",
    "memory_mib": "float64",
    "message": "str",
}
BOARDS = {
    "round": "int64",
    "rank": "Int64",
    "login": "str",
    "name": "str",
    "team_group": "str",
    "guest": "bool",
    "solved": "int64",
    "penalty": "int64",
    "score": "float64",
    "institution": "str",
    "disqualified": "bool",
}
LINE_UPS = {
    "round": "int64",
    "login": "str",
    "person": "int64",
    "name": "str",
    "team_group": "str",
    "guest": "bool",
}
AMENDMENTS = {
    "id": "int64",
    "round": "int64",
    **dict.fromkeys(("kind", "subject", "was", "became", "reason", "author"), "str"),
    "made_at": "float64",
}
BOARD_CELLS = {
    "round": "int64",
    "login": "str",
    "problem": "str",
    "rejections": "int64",
    "pending": "int64",
    "minute": "Int64",
    "score": "float64",
    "first": "bool",
}
CLARIFICATIONS = {
    "id": "int64",
    "round": "Int64",
    "problem": "str",
    "question": "str",
    "answer": "str",
    "public": "bool",
    "edited": "bool",
    "author": "str",
    "asked_at": "float64",
    "answered_at": "float64",
}


def tests_frame(client: Client, submissions: pd.DataFrame) -> pd.DataFrame:
    ids, rows = submissions["id"].tolist(), []
    for start in range(0, len(ids), RUNS_AT_ONCE):
        rows += json.loads(client.test_results(ids[start : start + RUNS_AT_ONCE]))
    runs = submissions.set_index("id")[["round", "problem", "problem_id", "login", "language"]]
    return _frame(rows, TESTS).join(runs, on="submission")


def boards_frame(boards: Iterable["Board"]) -> pd.DataFrame:
    rows = [
        {**row, "round": board.round_id, "team_group": row.group} for board in boards for row in board.rows
    ]
    return _frame(rows, BOARDS)


def board_cells_frame(boards: Iterable["Board"]) -> pd.DataFrame:
    cells = [
        {**cell, "round": board.round_id, "login": row.login, "problem": letter}
        for board in boards
        for row in board.rows
        for letter, cell in sorted(row.cells.items())
    ]
    return _frame(cells, BOARD_CELLS)


def line_ups_frame(client: Client, rounds: Iterable[int]) -> pd.DataFrame:
    rows = [
        (round_, team.login, member.id, member.name, team.group, team.guest)
        for round_ in rounds
        for team in client.line_ups(round_)
        for member in team.members
    ]
    return _frame(rows, LINE_UPS)


def amendments_frame(client: Client, rounds: Iterable[int], zone: tzinfo | None) -> pd.DataFrame:
    rows = [{**each, "round": round_} for round_ in rounds for each in client.amendments(round_)]
    frame = _frame(rows, AMENDMENTS).sort_values("id", ignore_index=True)
    return frame.assign(made_at=times(frame["made_at"].to_numpy(), zone))


def clarifications_frame(client: Client, rounds: Iterable[int | None], zone: tzinfo | None) -> pd.DataFrame:
    """The `author` and the time are those of the first answer, which is when the team stopped waiting."""
    rows = []
    for round_ in rounds:
        for each in client.clarifications(round_, camp=round_ is None):
            rows.append(row := {**each, "round": round_})
            if each.history:
                row |= {"author": each.history[0].author, "answered_at": each.history[0].written_at}
    frame = _frame(rows, CLARIFICATIONS).sort_values("id", ignore_index=True)
    return frame.assign(**{name: times(frame[name].to_numpy(), zone) for name in ("asked_at", "answered_at")})


def _frame(rows: Sequence[Any], types: Mapping[str, str]) -> pd.DataFrame:
    """With no rows it still has its columns and their types."""
    return pd.DataFrame(rows, columns=list(types)).astype(types)
