"""The contest's record as arrays, for analysis in another process.

Text travels as numbers that point into a list of its column's words. Making a Python string of every cell, or a
Parquet file, takes several times as long as the whole analysis.
"""

import io
import json
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from mojlib.contest.engine.arguments import Download, Id
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import current_round, current_rounds
from mojlib.contest.engine.operations import view
from mojlib.record import tag_of
from mojlib.rules.roles import CHIEFS


@dataclass(frozen=True)
class Columns:
    numbers: str  # a select list, in which only a DOUBLE may be NULL
    words: str = ""  # the names of the columns of text
    order: str = ""  # by default that of insertion, which DuckDB keeps, and which is that of the ids
    where: str = "true"


TABLES = {
    "accounts": Columns("guest, removed", "login name role team_group seat institution", "accounts.login"),
    "rounds": Columns(
        "id, warmup, starts_at, if(isinf(duration_seconds), NULL, duration_seconds / 60) AS minutes",
        "name state",
        "id",
        "state != 'planned'",
    ),
    "problems": Columns(
        "id, round_id AS round",
        "letter name title colour points",
        "round_id, length(problems.letter), problems.letter",
        "round_id IN (SELECT id FROM rounds WHERE state != 'planned')",
    ),
    "submissions": Columns(
        "id, problem_id, submitted_at, contest_seconds / 60 AS minute, late, kind = 'virtual' AS virtual, "
        "kind = 'practice' AS practice, penalty IS TRUE AS penalty",
        "login language verdict score",
    ),
    "judgings": Columns(
        "id, submission_id AS submission, current, graded_at, cpu_seconds, memory_mib", "verdict failed_test"
    ),
    "reviews": Columns(
        "id, submission_id AS submission, judging_id, conflict_at IS NOT NULL AS conflict, opened_at, closed_at",
        "state reason",
    ),
    "draws": Columns("review_id AS review"),
    "claims": Columns(
        "submission_id AS submission, review_id AS review, claimed_at, ended_at", "judge ending"
    ),
    "votes": Columns(
        "review_id AS review, penalty, voted_at - claimed_at AS seconds, voted_at", "judge verdict label"
    ),
    "releases": Columns(
        "submission_id AS submission, review_id AS review, penalty, released_at",
        "verdict score how chief reason",
    ),
    "drills": Columns("id", "name"),
    "drill_cases": Columns("id, drill_id AS drill, submission_id AS submission", "mode shown expected"),
    "drill_answers": Columns(
        "case_id AS review, answered_at", "judge verdict", "review, drill_answers.judge"
    ),
}
"""All that leaves. Passwords, sessions, settings and the log, which knows who asked what, stay behind."""
MILESTONES = (
    *(
        f"SELECT * FROM {table}"
        for table in ("settings", "rounds", "problems", "rejudges", "amendments", "persons")
    ),
    "SELECT login, name, team_group, seat, institution, guest, removed FROM accounts",
    "SELECT id FROM drills WHERE closed_at IS NOT NULL",
    "SELECT count(*) FROM releases WHERE how = 'correction'",
)


@view(CHIEFS)
def snapshot(tx: Tx) -> Download:
    """The runs and their review at one moment, in the form that `mojlib.load` reads."""
    import numpy as np

    arrays: dict[str, Any] = {}
    words = {}
    for table, columns in TABLES.items():
        source, texts = f"FROM {table} WHERE {columns.where}", columns.words.split()
        selected = ", ".join([columns.numbers, *(f"hash({name}) AS {name}" for name in texts)])
        order = columns.order and f"ORDER BY {columns.order}"
        for name, values in tx.run(f"SELECT {selected} {source} {order}").fetchnumpy().items():
            key = f"{table}.{name}"
            if name in texts:
                known = sorted(tx.tuples(f"SELECT hash({name}), {name} {source} GROUP BY {name}"))
                words[key] = [word for _hash, word in known]
                hashes = np.array([each for each, _word in known], np.uint64)
                arrays[key] = hashes.searchsorted(values).astype(np.min_scalar_type(len(known)))
            else:
                arrays[key] = np.ma.filled(values, np.nan) if np.ma.is_masked(values) else np.asarray(values)
    about = {
        "name": tx.settings.name,
        "time_zone": tx.settings.time_zone,
        "taken_at": tx.now,
        "current_round": current_round(tx).id,
        "words": words,
    }
    np.savez(content := io.BytesIO(), about=json.dumps(about).encode(), **arrays)
    return Download("snapshot.npz", content.getvalue())


@view(CHIEFS, shared=True)
def snapshot_mark(tx: Tx) -> str:
    """A word that changes when a snapshot is worth taking again, as at a promotion, but not with each vote."""
    milestones = [tx.tuples(f"{query} ORDER BY ALL") for query in MILESTONES]
    return tag_of(repr([[each.phase(tx.now) for each in current_rounds(tx)], milestones]).encode())


@view(CHIEFS)
def test_results(tx: Tx, submissions: Annotated[list[Id], Field(max_length=1000)]) -> Download:
    """Each test of these runs' current judgings, in the form that `mojlib.load(...).tests` reads."""
    # They lie in a file for each judging, so a snapshot leaves them out.
    graded = tx.run(
        "SELECT submission_id, result_digest FROM judgings "
        "WHERE current AND result_digest IS NOT NULL AND submission_id IN (SELECT unnest(?)) ORDER BY submission_id",
        submissions,
    ).fetchall()
    rows = [
        (run, test["name"], test["verdict"], test["cpu_seconds"], test["memory_mib"], test["message"])
        for run, digest in graded
        for test in json.loads(tx.files.read(digest))[0]["tests"]  # making each a Result takes far longer
    ]
    return Download("tests.json", json.dumps(rows).encode())
