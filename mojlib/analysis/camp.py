"""A contest's record as DataFrames."""

import os
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Self, TypeVar

import pandas as pd

from mojlib.analysis import details
from mojlib.analysis.frames import COLUMNS, plain, read_frames
from mojlib.client import Client, attach, find_contest
from mojlib.client.folder import FolderTransport
from mojlib.rules.rounds import round_called

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

    from mojlib.client.api import Board

T = TypeVar("T")
BY_ROUND = ("problems", "submissions", "reviews", "votes", "claims", "releases")
ON_DEMAND = ("tests", "boards", "board_cells", "clarifications", "line_ups", "amendments")


@dataclass(frozen=True, eq=False, repr=False)
class Camp:
    """A snapshot of every round so far. `round`, `latest` and `official` narrow it; drills belong to no round.

    The frames that are properties are read from the contest when they are first used.
    """

    name: str
    taken_at: datetime
    current_round: int
    accounts: pd.DataFrame
    rounds: pd.DataFrame
    problems: pd.DataFrame
    submissions: pd.DataFrame
    reviews: pd.DataFrame  # one for each machine result on its way to a team, so a rejudged run may have two
    votes: pd.DataFrame
    claims: pd.DataFrame
    releases: pd.DataFrame
    drill_answers: pd.DataFrame
    client: Client | None = None  # the one that took it
    narrowed: bool = False  # to some rounds

    @cached_property
    def tests(self) -> pd.DataFrame:
        """Each test that was run, in each submission's current judging."""
        return self._read(details.tests_frame, self.submissions)

    @cached_property
    def boards(self) -> pd.DataFrame:
        """Each team's place in each round, as the jury sees it: past the freeze."""
        return details.boards_frame(self._boards)

    @cached_property
    def board_cells(self) -> pd.DataFrame:
        """Each problem that a team has tried, on those boards."""
        return details.board_cells_frame(self._boards)

    @cached_property
    def clarifications(self) -> pd.DataFrame:
        """Each question with its answer, and never who asked. Those for the camp as a whole have no `round`."""
        scopes = [*self.round_names(), *([] if self.narrowed else [None])]
        return self._read(details.clarifications_frame, scopes, self.taken_at.tzinfo)

    @cached_property
    def line_ups(self) -> pd.DataFrame:
        """Each person in each round, with their team."""
        return self._read(details.line_ups_frame, self.round_names())

    @cached_property
    def amendments(self) -> pd.DataFrame:
        return self._read(details.amendments_frame, self.round_names(), self.taken_at.tzinfo)

    @cached_property
    def _boards(self) -> list["Board"]:
        return self._read(
            lambda client: [client.round_results(str(each), public=False) for each in self.round_names()]
        )

    def _read(self, work: Callable[..., T], *arguments: object) -> T:
        """`work` is given the client first."""
        if self.client is None:
            raise TypeError("This frame needs a camp that mojlib.load() gave.")
        if not isinstance(transport := self.client.transport, FolderTransport):
            return work(self.client, *arguments)
        with transport.kept_open() as kept:
            return work(Client(kept), *arguments)

    def sql(self, query: str, /, **parameters: object) -> pd.DataFrame:
        """DuckDB's SQL, with each frame as a table: `camp.sql("FROM votes WHERE judge = $who", who="ana.judge")`."""
        with self.query(query, parameters) as rows:
            return pd.DataFrame(rows.df())

    def query(
        self, query: str, parameters: Mapping[str, object] = {}
    ) -> AbstractContextManager["DuckDBPyRelation"]:
        """Like `sql`, but gives DuckDB's own relation for the length of a `with` block."""
        from mojlib.analysis.sql import answering

        words, nothing = set(re.findall(r"\w+", query.lower())), self._only(())
        tables = {name: getattr(self, name) for name in COLUMNS}
        tables |= {name: getattr(self if name in words else nothing, name) for name in ON_DEMAND}
        return answering(query, parameters, tables, getattr(self.taken_at.tzinfo, "key", None))

    def round(self, which: int | str | None = None) -> Self:
        """One round, by id or name. By default, the live one or else the one that closed last."""
        names = self.round_names()
        named = [id_ for id_, name in names.items() if name == which]
        return self._only(named[-1:] or [round_called(self.current_round if which is None else which, names)])

    def latest(self) -> Self:
        """The current round or, while that has no runs, as after a promotion, the one that had the last."""
        played = self.submissions.loc[~self.submissions["practice"] & ~self.submissions["virtual"], "round"]
        return self.round(None if played.empty or played.eq(self.current_round).any() else played.iloc[-1])

    def official(self) -> Self:
        """Every round but the warm-ups."""
        return self._only(self.rounds.loc[~self.rounds["warmup"], "id"].tolist())

    def _only(self, ids: Collection[int]) -> Self:
        frames = {name: getattr(self, name) for name in BY_ROUND}
        kept = {name: frame[frame["round"].isin(ids)] for name, frame in frames.items()}
        return replace(self, rounds=self.rounds[self.rounds["id"].isin(ids)], narrowed=True, **kept)

    def round_names(self) -> dict[int, str]:
        return dict(zip(self.rounds["id"], self.rounds["name"], strict=True))

    def problem_labels(self) -> dict[int, str]:
        """By id. Letters repeat from day to day, so among several rounds a label names its round too."""
        names = self.round_names()
        rows = zip(self.problems["id"], self.problems["round"], self.problems["letter"], strict=True)
        return {
            id_: f"{letter} ({names[round_]})" if len(names) > 1 else letter for id_, round_, letter in rows
        }

    def __repr__(self) -> str:
        sizes = ", ".join(f"{len(getattr(self, name))} {name}" for name in COLUMNS)
        return f"<Camp {self.name!r} at {self.taken_at:%Y-%m-%d %H:%M}: {sizes}>"


def load(contest: str | os.PathLike[str] | Client | None = None) -> Camp:
    """From a contest's folder, whether or not its daemon runs, or from a chief's `mojlib.connect(...)`."""
    client = contest if isinstance(contest, Client) else attach(contest or find_contest())
    return replace(read_snapshot(client.transport.post("snapshot", {}).value()), client=client)


def read_snapshot(snapshot: bytes, *, categorical: bool = False) -> Camp:
    """The analysis is several times faster on `categorical` text, which is less handy for a notebook's own code."""
    about, frames = read_frames(snapshot)
    if not categorical:
        frames = {name: plain(frame) for name, frame in frames.items()}
    return Camp(about.name, about.taken_at, about.current_round, client=None, narrowed=False, **frames)
