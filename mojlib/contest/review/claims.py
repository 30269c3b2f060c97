"""Judges' claims: finding them, and ending them."""

from mojlib.contest.engine.context import Tx
from mojlib.store.rows import StoredClaim


def live_claims(tx: Tx) -> list[StoredClaim]:
    """Earliest first."""
    return [claim for claim in tx.find("claims", ended_at=None) if claim.expires_at > tx.now]


def overdue_claims(tx: Tx) -> list[StoredClaim]:
    return [claim for claim in tx.find("claims", ended_at=None) if claim.expires_at <= tx.now]


def held_claim(tx: Tx) -> StoredClaim | None:
    """The user's live claim."""
    return next((claim for claim in live_claims(tx) if claim.judge == tx.user.login), None)


def latest_claim(tx: Tx) -> StoredClaim | None:
    """The user's, live or not. It reads no other judge's."""
    latest = tx.value("SELECT max(id) FROM claims WHERE judge = ?", tx.user.login)
    return tx.find("claims", id=latest)[0] if latest else None


def given_up_claims(tx: Tx) -> dict[int, int]:
    """For each review that the user has given up, the id of the latest such claim."""
    query = "SELECT review_id, max(id) AS id FROM claims WHERE judge = ? AND ending = 'gave_up' GROUP BY ALL"
    return {row.review_id: row.id for row in tx.rows(query, tx.user.login)}


def end_claim(tx: Tx, claim: StoredClaim, ending: str) -> None:
    tx.update("claims", claim.id, ended_at=min(tx.now, claim.expires_at), ending=ending)
    if ending != "voted":
        tx.log("claim_ended", claim.submission_id, judge=claim.judge, ending=ending)


def end_claims(tx: Tx, ending: str, **which: object) -> None:
    """Ends the claims that have these values. One whose time had run out ends as expired, whatever the cause."""
    for claim in tx.find("claims", ended_at=None):
        if all(getattr(claim, column) == value for column, value in which.items()):
            end_claim(tx, claim, "expired" if claim.expires_at <= tx.now else ending)


def expire_claims(tx: Tx) -> None:
    for claim in overdue_claims(tx):
        end_claim(tx, claim, "expired")
