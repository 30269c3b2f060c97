"""A run: a submission with its problem and its current judging.

One list of columns gives both a view and its rows from memory, where the query would take 2 ms or more.
"""

from collections.abc import Mapping

from mojlib.store.index import Group
from mojlib.store.rows import RunRow, StoredJudging, StoredReview, StoredSubmission, UnreleasedRow

COLUMNS = {
    "problem": ["p.letter"],
    "held": ["p.held"],
    "points": ["p.points"],
    "judging_id": ["j.id"],
    "judging_state": ["j.state"],
    "machine": ["j.verdict"],
    "machine_score": ["j.score"],
    "machine_subtask_scores": ["j.subtask_scores"],
    "cpu_seconds": ["j.cpu_seconds"],
    "memory_mib": ["j.memory_mib"],
    "failed_test": ["j.failed_test"],
    "result_digest": ["j.result_digest"],
    "package_digest": ["j.package_digest", "p.package_digest"],
}
"""Those beside the submission's own. Each is the first of its sources that is not null."""
_SELECTED = ", ".join(f"coalesce({', '.join(sources)}) AS {name}" for name, sources in COLUMNS.items())
UNRELEASED = ("waiting", "open")  # the states of a review whose result has not reached its team
REVIEW_COLUMNS = {"review_id": "id", "review_state": "state"} | {
    each: each for each in ("reason", "opened_at", "conflict_at")
}
RUN_VIEWS = f"""
    CREATE OR REPLACE VIEW runs AS SELECT s.*, {_SELECTED}
    FROM submissions s JOIN problems p ON p.id = s.problem_id JOIN judgings j ON j.submission_id = s.id AND j.current;
    CREATE OR REPLACE VIEW unreleased AS
    SELECT runs.*, {", ".join(f"r.{source} AS {name}" for name, source in REVIEW_COLUMNS.items())}
    FROM reviews r JOIN runs ON runs.id = r.submission_id WHERE r.state IN {UNRELEASED}
"""


def run_row(
    submission: StoredSubmission, problem: Mapping[str, object], judgings: Group[StoredJudging]
) -> RunRow:
    tables = {"p": problem, "j": next(each for each in judgings if each.current)._asdict()}
    run = RunRow(submission._asdict())
    for name, sources in COLUMNS.items():
        run[name] = next(
            (value for each in sources if (value := tables[each[0]][each[2:]]) is not None), None
        )
    return run


def unreleased_row(run: RunRow, review: StoredReview) -> UnreleasedRow:
    return UnreleasedRow(run, **{name: getattr(review, source) for name, source in REVIEW_COLUMNS.items()})
