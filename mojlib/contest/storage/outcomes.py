"""Each test's result, for analysis. They lie in a file for each judging, so a snapshot leaves them out."""

import json
from typing import Annotated

from pydantic import Field

from mojlib.contest.engine.arguments import Download, Id
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.operations import view
from mojlib.rules.roles import CHIEFS


@view(CHIEFS)
def test_results(tx: Tx, submissions: Annotated[list[Id], Field(max_length=1000)]) -> Download:
    """Each test of these runs' current judgings, in the form that `mojlib.load(...).tests` reads."""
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
