"""A contest's record as DataFrames."""

import io
import json
import os
import tempfile
import zipfile
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Self
from zoneinfo import ZoneInfo

import duckdb
import pandas as pd

from mojlib.client import Client, attach
from mojlib.rules.refusal import Refused
from mojlib.store.database import CONFIG

JOINS = Path(__file__).with_name("frames.sql")
BY_ROUND = ("problems", "submissions", "reviews", "votes", "claims", "releases")
FRAMES = ("accounts", "rounds", *BY_ROUND, "drill_answers")


@dataclass(frozen=True, eq=False, repr=False)
class Camp:
    """A snapshot of every round so far. `round` and `official` narrow it; drills belong to no round."""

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
        rounds = self.rounds
        wanted = self.current_round if which is None else which
        found = rounds[(rounds["id"] == wanted) | (rounds["name"] == wanted)]
        if found.empty:
            names = ", ".join(rounds["name"])
            raise Refused(
                "unknown_round", "There is no round {round}. Choose from: {names}.", round=wanted, names=names
            )
        return self._only(found["id"].tolist()[-1:])

    def official(self) -> Self:
        """Every round but the warm-ups."""
        return self._only(self.rounds.loc[~self.rounds["warmup"], "id"].tolist())

    def _only(self, ids: Collection[int]) -> Self:
        frames = {name: getattr(self, name) for name in BY_ROUND}
        kept = {name: frame[frame["round"].isin(ids)] for name, frame in frames.items()}
        return replace(self, rounds=self.rounds[self.rounds["id"].isin(ids)], **kept)

    def problem_labels(self) -> dict[int, str]:
        """By id. Letters repeat from day to day, so among several rounds a label names its round too."""
        names = dict(zip(self.rounds["id"], self.rounds["name"], strict=True))
        rows = zip(self.problems["id"], self.problems["round"], self.problems["letter"], strict=True)
        return {
            id_: f"{letter} ({names[round_]})" if len(names) > 1 else letter for id_, round_, letter in rows
        }

    def __repr__(self) -> str:
        sizes = ", ".join(f"{len(getattr(self, name))} {name}" for name in FRAMES)
        return f"<Camp {self.name!r} at {self.taken_at:%Y-%m-%d %H:%M}: {sizes}>"


def find_contest() -> Path:
    """A notebook's contest: the folder that MOJLIB_DIR names, or else the one that it lies in."""
    from mojlib.contest.core import DATABASE  # with every operation, which a panel's kernel has no use for

    if named := os.getenv("MOJLIB_DIR"):
        return Path(named)
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / DATABASE).exists():
            return folder
    raise Refused(
        "no_contest", "No contest is here. Start with mojlib lab DIR, or give the contest's folder."
    )


def load(contest: str | os.PathLike[str] | Client | None = None) -> Camp:
    """From a contest's folder, whether or not its daemon runs, or from a chief's `mojlib.connect(...)`."""
    client = contest if isinstance(contest, Client) else attach(Path(contest or find_contest()).expanduser())
    return read_snapshot(client.transport.post("snapshot", {}).value())


def read_snapshot(snapshot: bytes) -> Camp:
    with (
        zipfile.ZipFile(io.BytesIO(snapshot)) as archive,
        tempfile.TemporaryDirectory() as scratch,
        duckdb.connect(config=CONFIG) as database,
    ):
        about = json.loads(archive.read("contest.json"))
        archive.extractall(scratch)
        database.execute("CREATE SCHEMA stored")
        for path in Path(scratch).glob("*.parquet"):
            if path.stem.isidentifier():
                database.execute(f"CREATE TABLE stored.{path.stem} AS FROM read_parquet(?)", [str(path)])
        database.execute(JOINS.read_text("utf-8"))
        frames = {name: database.execute(f"FROM {name}").df() for name in FRAMES}
    zone = ZoneInfo(about["time_zone"]) if about["time_zone"] else None
    taken_at = datetime.fromtimestamp(about["taken_at"], UTC).astimezone(zone)
    for frame in frames.values():
        for column in frame.columns[frame.columns.str.endswith("_at")]:
            microseconds = (frame[column] * 1e6).to_numpy().astype("datetime64[us]")
            frame[column] = pd.DatetimeIndex(microseconds, tz=UTC).tz_convert(taken_at.tzinfo)
    return Camp(about["name"], taken_at, about["current_round"], **frames)
