"""A snapshot's tables, joined into the frames of a Camp. All their text is of one ordered categorical type."""

import io
import json
from collections import defaultdict
from datetime import UTC, datetime, tzinfo
from fractions import Fraction
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from mojlib.record import Record

COLUMNS = {
    "accounts": "login name role guest removed team_group seat institution",
    "rounds": "id name warmup state starts_at minutes",
    "problems": "id round letter name title colour points",
    "submissions": "id round problem problem_id login language submitted_at minute late practice virtual machine "
    "verdict penalty score cpu_seconds memory_mib failed_test graded_at released_at",
    "reviews": "id submission round problem problem_id language minute practice virtual state reason drawn conflict "
    "machine final final_penalty how chief opened_at closed_at",
    "votes": "submission judge verdict penalty label review round problem problem_id language minute machine "
    "final final_penalty how chief conflict seconds voted_at",
    "claims": "submission judge ending review round claimed_at ended_at",
    "releases": "submission verdict score how chief reason review round released_at",
    "drill_answers": "submission judge verdict review drill name mode shown expected answered_at",
}
FRACTIONS = ("score", "points")

Table = dict[str, Any]
"""Arrays of one length, by name. Joining these takes a fraction of the time of merging DataFrames."""


def read_frames(snapshot: bytes) -> tuple[Record, dict[str, pd.DataFrame]]:
    """The contest's `name`, `current_round` and `taken_at`, and the frames."""
    with np.load(io.BytesIO(snapshot)) as arrays:
        about = Record(json.loads(arrays["about"].item()))
        zone = ZoneInfo(about.time_zone) if about.time_zone else None
        about["taken_at"] = datetime.fromtimestamp(about.taken_at, UTC).astimezone(zone)
        vocabulary = {word for words in about.words.values() for word in words} - {None}
        text = pd.CategoricalDtype(sorted(vocabulary), ordered=True)
        tables: defaultdict[str, Table] = defaultdict(dict)
        for key in arrays.keys() - {"about"}:
            (table, name), values = key.split("."), arrays[key]
            if name.endswith("_at"):
                values = times(values, about.taken_at.tzinfo)
            elif name in FRACTIONS:
                values = np.array([word and Fraction(word) for word in about.words[key]], float)[values]
            elif key in about.words:
                values = pd.Categorical(about.words[key], dtype=text).take(values)
            tables[table][name] = values
    joined = _joined(**tables)
    return about, {
        name: pd.DataFrame(_picked(joined[name], columns), copy=False) for name, columns in COLUMNS.items()
    }


def times(seconds: Any, zone: tzinfo | None) -> Any:
    """From an array of seconds since the epoch, in which NaN is no time."""
    return pd.DatetimeIndex((seconds * 1e6).astype("datetime64[us]"), tz=UTC).tz_convert(zone).array


def plain(frame: pd.DataFrame) -> pd.DataFrame:
    """With ordinary text in place of categories."""
    types = frame.dtypes.items()
    return frame.astype(
        {name: each.categories.dtype for name, each in types if isinstance(each, pd.CategoricalDtype)}
    )


def _joined(**tables: Table) -> dict[str, Table]:
    """A run's `graded_at` and `released_at` are the first ones, which a rejudge leaves as they were."""
    runs, judgings, releases = tables["submissions"], tables["judgings"], tables["releases"]
    current = np.where(judgings["current"], judgings["submission"], 0)
    graded = np.where(judgings["graded_at"].isna(), 0, judgings["submission"])
    runs["penalty"] = pd.arrays.BooleanArray(runs["penalty"], runs["verdict"].isna())
    runs |= _join(tables["problems"], "round problem=letter", runs["problem_id"])
    runs |= _join(judgings, "machine=verdict cpu_seconds memory_mib failed_test", runs["id"], current)
    runs |= _join(judgings, "graded_at", runs["id"], graded, first=True)
    runs |= _join(releases, "released_at", runs["id"], releases["submission"], first=True)

    reviews, of_a_run = tables["reviews"], "round problem problem_id language minute"
    releases["penalty"] = pd.array(releases["penalty"], "boolean")
    reviews["drawn"] = np.isin(reviews["id"], tables["draws"]["review"])
    reviews |= _join(runs, f"{of_a_run} practice virtual", reviews["submission"])
    reviews |= _join(judgings, "machine=verdict", reviews["judging_id"])
    reviews |= _join(
        releases, "final=verdict final_penalty=penalty how chief", reviews["id"], releases["review"]
    )

    votes, claims, answers = tables["votes"], tables["claims"], tables["drill_answers"]
    outcome = "machine final final_penalty how chief conflict"
    votes |= _join(reviews, f"submission {of_a_run} {outcome}", votes["review"])
    claims |= _join(runs, "round", claims["submission"])
    releases |= _join(runs, "round", releases["submission"])
    answers |= _join(tables["drill_cases"], "submission drill mode shown expected", answers["review"])
    answers |= _join(tables["drills"], "name", answers["drill"])
    return tables


def _picked(table: Table, columns: str) -> Table:
    """`new=old` renames one."""
    return {each.partition("=")[0]: table[each.rpartition("=")[2]] for each in columns.split()}


def _join(table: Table, columns: str, ids: Any, keys: Any = None, *, first: bool = False) -> Table:
    """For each id, the last row that has it as its key, or the `first`. Keys are the table's ids by default."""
    keys = table["id"] if keys is None else keys
    places = np.full(max(keys.max(initial=0), ids.max(initial=0)) + 1, len(keys) if first else -1)
    (np.minimum if first else np.maximum).at(places, keys, np.arange(len(keys)))
    places = np.where(places == len(keys), -1, places)[ids]
    gaps = bool((places < 0).any())
    return {
        name: pd.api.extensions.take(values, places, allow_fill=gaps)
        for name, values in _picked(table, columns).items()
    }
