"""The record of what was changed in a round's result. A closed round changes in no other way."""

from typing import Literal

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import Round
from mojlib.rules.refusal import Refused

Kind = Literal[
    "package",
    "practice_package",
    "rejudge",
    "regraded",
    "correction",
    "disqualified",
    "reinstated",
    "guest",
    "not_guest",
    "group",
    "line_up",
    "left_out",
    "counted",
]
OFF_THE_BOARD = ["package", "practice_package", "line_up"]  # a package changes nothing until its rejudge


def require_reason(round_: Round, reason: str) -> None:
    if not reason:
        raise Refused("reason_needed", "This amends {name}. Give a reason, for the record.", name=round_.name)


def refuse_if_from_batch(tx: Tx, round_: Round) -> None:
    """The graders alone know neither an exam's rules, such as that on pragmas, nor a player's other files."""
    if round_.id in tx.column("SELECT round_id FROM batch_rounds"):
        raise Refused(
            "from_batch",
            "{name} was graded as a batch. Have an admin change and grade it there, and replace the round.",
            name=round_.name,
        )


def amend(
    tx: Tx, round_: Round, kind: Kind, reason: str, subject: object = "", was: str = "", became: str = ""
) -> None:
    require_reason(round_, reason)
    change = {"kind": kind, "subject": str(subject), "was": was, "became": became, "reason": reason}
    tx.insert(
        "amendments",
        round_id=round_.id,
        author=tx.user.login,
        made_at=tx.now,
        after_close=round_.state == "closed",
        **change,
    )
    tx.log("amendment", round=round_.id, **change)


def is_amended(tx: Tx, round_: Round) -> bool:
    """Whether its board says so."""
    query = "SELECT count(*) FROM amendments WHERE round_id = ? AND after_close AND kind NOT IN ?"
    return bool(tx.value(query, round_.id, OFF_THE_BOARD))


def is_counted(tx: Tx, round_: Round) -> bool:
    return not round_.warmup and round_.id not in tx.column("SELECT round_id FROM uncounted_rounds")
