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
    given_up = tx.find("claims", ending="gave_up")
    return {claim.review_id: claim.id for claim in given_up if claim.judge == tx.user.login}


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
