"""The contest's record as Parquet, for analysis in another process."""

import io
import json
import secrets
import tempfile
import zipfile
from pathlib import Path

from mojlib.contest.arguments import Download
from mojlib.contest.context import Tx
from mojlib.contest.lookups import current_round
from mojlib.contest.operations import view
from mojlib.rules.roles import CHIEFS

WHOLE = ("submissions", "judgings", "reviews", "claims", "votes", "releases", "drills", "drill_cases")
TABLES = {table: f"SELECT * FROM {table}" for table in (*WHOLE, "drill_answers")} | {
    "accounts": "SELECT login, name, role, guest, removed, team_group FROM accounts",
    "rounds": "SELECT id, name, warmup, state, starts_at, duration_seconds FROM rounds WHERE state != 'planned'",
    "problems": "SELECT * FROM problems WHERE round_id IN (SELECT id FROM rounds WHERE state != 'planned')",
    "draws": "SELECT review_id FROM draws",
}
"""All that leaves. Passwords, sessions, settings and the log, which knows who asked what, stay behind."""


@view(CHIEFS)
def snapshot(tx: Tx) -> Download:
    """The runs and their review at one moment, as a zip of Parquet files. `mojlib.load` reads it."""
    about = {
        "name": tx.settings.name,
        "time_zone": tx.settings.time_zone,
        "taken_at": tx.now,
        "current_round": current_round(tx).id,
    }
    content = io.BytesIO()
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(content, "w") as archive:
        archive.writestr("contest.json", json.dumps(about))
        for table, query in TABLES.items():
            path = Path(scratch, f"{table}.parquet")
            tx.run(f"COPY ({query}) TO ? (FORMAT parquet)", str(path))
            archive.write(path, path.name)
    return Download("snapshot.zip", content.getvalue(), "application/zip")


@view(CHIEFS, follows=["drills_closed"], shared=True)
def snapshot_mark(tx: Tx) -> str:
    """A word that changes when a snapshot is worth taking again, as at a promotion, but not with each vote."""
    return secrets.token_hex(8)
