"""Settling thousands of new reviews at the cost of a few: those that the rules cannot tell apart share one outcome."""

from mojlib.contest.engine.context import Tx
from mojlib.contest.review.bulk import in_bulk
from mojlib.contest.review.settling import cases_of, settle
from mojlib.rules.risk import Risks

TRAITS = (
    "problem_id, language, kind, late, reason, package_digest, machine, machine_score, machine_subtask_scores"
)
"""All that `settle` reads of a run which has no vote or claim, unless risks are weighed."""
COPIES = """(
    SELECT unnest($1::JSON::INTEGER[]) AS run, unnest($2::JSON::INTEGER[]) AS review,
        unnest($3::JSON::INTEGER[]) AS model
)"""


def settle_new(tx: Tx, after: int) -> None:
    """Those with ids above `after`. The first of each sort is settled, and the others copy what it became."""
    is_weighed = "id" if tx.settings.risks != Risks() else "NULL"
    [(models, *copies)] = tx.tuples(
        f"""
        SELECT list(review) FILTER (review = model), to_json(list(COLUMNS(*)) FILTER (review != model))
        FROM (
            SELECT id AS run, review_id AS review, min(review_id) OVER (PARTITION BY {TRAITS}, {is_weighed}) AS model
            FROM unreleased WHERE review_id > ?
        )
        """,
        after,
    )
    logged = tx.value("SELECT max(id) FROM events")
    with in_bulk(tx) as bulk:
        for case in cases_of(tx, [review for [review] in tx.find_each("reviews", id=models or ()).values()]):
            settle(bulk, case)
    if all(copies):
        _copy(tx, copies, logged)


def _copy(tx: Tx, copies: list[str], logged: int) -> None:
    tx.run(
        f"""
        UPDATE reviews SET state = m.state, reason = m.reason, opened_at = m.opened_at, closed_at = m.closed_at
        FROM {COPIES} JOIN reviews m ON m.id = model WHERE reviews.id = review
        """,
        *copies,
    )
    tx.run(
        f"""
        INSERT INTO releases BY NAME SELECT m.* EXCLUDE (id) REPLACE (run AS submission_id, review AS review_id)
        FROM {COPIES} JOIN releases m ON m.review_id = model ORDER BY run
        """,
        *copies,
    )
    released = f"{COPIES} JOIN reviews r ON r.id = model AND r.state = 'released'"
    tx.run(
        f"""
        UPDATE submissions SET verdict = m.verdict, label = m.label, penalty = m.penalty, score = m.score,
            subtask_scores = m.subtask_scores
        FROM {released} JOIN submissions m ON m.id = r.submission_id WHERE submissions.id = run
        """,
        *copies,
    )
    tx.run(
        f"""
        INSERT INTO events BY NAME SELECT m.* EXCLUDE (id) REPLACE (run AS submission_id)
        FROM {released} JOIN events m ON m.submission_id = r.submission_id AND m.id > $4 ORDER BY run
        """,
        *(*copies, logged),
    )
