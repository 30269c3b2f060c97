"""A contest's record as DataFrames."""

import os
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Self

import pandas as pd

from mojlib.analysis.frames import COLUMNS, plain, read_frames
from mojlib.client import Client, attach, find_contest
from mojlib.rules.rounds import round_called

BY_ROUND = ("problems", "submissions", "reviews", "votes", "claims", "releases")


@dataclass(frozen=True, eq=False, repr=False)
class Camp:
    """A snapshot of every round so far. `round`, `latest` and `official` narrow it; drills belong to no round."""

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

    def round(self, which: int | str | None = None) -> Self:
        """One round, by id or name. By default, the live one or else the one that closed last."""
        names = self.round_names()
        named = [id_ for id_, name in names.items() if name == which]
        return self._only(named[-1:] or [round_called(self.current_round if which is None else which, names)])

    def latest(self) -> Self:
        """The current round or, while that has no runs, as after a promotion, the one that had the last."""
        played = self.submissions.loc[~self.submissions["practice"], "round"]
        return self.round(None if played.empty or played.eq(self.current_round).any() else played.iloc[-1])

    def official(self) -> Self:
        """Every round but the warm-ups."""
        return self._only(self.rounds.loc[~self.rounds["warmup"], "id"].tolist())

    def _only(self, ids: Collection[int]) -> Self:
        frames = {name: getattr(self, name) for name in BY_ROUND}
        kept = {name: frame[frame["round"].isin(ids)] for name, frame in frames.items()}
        return replace(self, rounds=self.rounds[self.rounds["id"].isin(ids)], **kept)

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
    client = contest if isinstance(contest, Client) else attach(Path(contest or find_contest()).expanduser())
    return read_snapshot(client.transport.post("snapshot", {}).value())


def read_snapshot(snapshot: bytes, *, categorical: bool = False) -> Camp:
    """The analysis is several times faster on `categorical` text, which is less handy for a notebook's own code."""
    about, frames = read_frames(snapshot)
    if not categorical:
        frames = {name: plain(frame) for name, frame in frames.items()}
    return Camp(about.name, about.taken_at, about.current_round, **frames)
