"""News from the jury, and what each reader has yet to read."""

from itertools import groupby
from typing import Annotated

from pydantic import Field

from mojlib.contest.engine.arguments import Id, Name
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import Round, current_rounds
from mojlib.contest.engine.operations import command, view
from mojlib.contest.messages.clarifications import Clarification, Text, questions_of, read_revisions
from mojlib.contest.messages.scope import (
    OPEN,
    has_begun,
    id_of,
    scope_to_write,
    scopes_to_read,
    signature,
    written_so_far,
)
from mojlib.record import Record, Restricted, Struct, Timestamp
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import CHIEFS, JURY, PLAYERS


class NewsRevision(Struct):
    id: int
    revision: int
    round_id: int | None
    title: str
    text: str
    withdrawn: bool
    author: str
    written_at: Timestamp
    contest_seconds: float


class NewsItem(Struct):
    id: int
    round_id: int | None  # None for the camp's own
    revision: int
    title: str
    text: str
    written_at: Timestamp
    edited: bool
    unread: bool
    withdrawn: Restricted[bool]
    history: Restricted[list[NewsRevision]]


@command(CHIEFS)
def post_news(tx: Tx, title: Name, text: Text = "", round: Id | None = None, camp: bool = False) -> int:
    """Tell a round's teams something, from its start, and return the item's id.

    With `camp`, or while no round is live, it is the camp's news instead: every team reads it at once, and it stays.
    """
    item = _write(tx, Record(round_id=id_of(scope_to_write(tx, round, camp)), title=title, text=text))
    tx.log("news_posted", item=item)
    return item


@command(CHIEFS)
def edit_news(tx: Tx, item: Id, title: Name, text: Text = "") -> None:
    """Replace a news item, which then shows as new. One that was withdrawn stays so."""
    _revise(tx, item, "news_edited", title=title, text=text)


@command(CHIEFS)
def withdraw_news(tx: Tx, item: Id) -> None:
    """Take a news item away from the teams. The jury keeps its history."""
    _revise(tx, item, "news_withdrawn", withdrawn=True)


@command(CHIEFS)
def restore_news(tx: Tx, item: Id) -> None:
    """Show the teams a withdrawn news item again."""
    _revise(tx, item, "news_restored", withdrawn=False)


def _write(tx: Tx, revision: Record) -> int:
    return int(tx.insert("news", **revision, **signature(tx, revision.round_id)))


def _revise(tx: Tx, item: int, event: str, **changes: object) -> None:
    last = tx.row(
        f"SELECT id, round_id, title, text, withdrawn FROM news WHERE id = ? AND {OPEN} ORDER BY revision DESC",
        item,
    )
    if last is None:
        raise Refused("unknown_news", "This round has no news item {item}.", item=item)
    if last | changes != last:
        _write(tx, Record(last | changes))
        tx.log(event, item=item)


@view(PLAYERS)
def news(tx: Tx, round: Id | None = None, camp: bool = False) -> list[NewsItem]:
    """The news of a `round` or of the `camp`, the latest first: by default, of the current round and the camp.

    The jury also gets withdrawn items, and every revision as `history`.
    """
    items = [item for scope in scopes_to_read(tx, round, camp) for item in _news_of(tx, scope)]
    return sorted(items, key=lambda each: -each.revision)


def _news_of(tx: Tx, scope: Round | None) -> list[NewsItem]:
    if not has_begun(tx, scope):
        return []
    rows = tx.rows(
        "SELECT * FROM news WHERE round_id IS NOT DISTINCT FROM ? ORDER BY id, revision", id_of(scope)
    )
    read, shown = read_revisions(tx), []
    for _item, revisions in groupby(written_so_far(tx, scope, rows), lambda row: row.id):
        *earlier, last = revisions
        record = NewsItem(
            last.pick("id", "round_id", "revision", "title", "text", "written_at"),
            edited=bool(earlier),
            unread=not (last.revision in read or last.withdrawn or last.author == tx.user.login),
        )
        if tx.user.role in JURY:
            shown.append(NewsItem(record, withdrawn=last.withdrawn, history=[*earlier, last]))
        elif not last.withdrawn:
            shown.append(record)
    return shown


@view(PLAYERS)
def unread(tx: Tx, round: Id | None = None) -> list[int]:
    """The revisions of answers and news that you have not read: in a round, or in all current ones and the camp."""
    items: list[Clarification | NewsItem] = []
    for scope in [*current_rounds(tx), None] if round is None else scopes_to_read(tx, round, camp=False):
        items += [*questions_of(tx, scope), *_news_of(tx, scope)]
    return [each.revision for each in items if each.unread and each.revision]


@command(PLAYERS)
def mark_read(tx: Tx, revisions: Annotated[list[Id], Field(max_length=100_000)] | None = None) -> None:
    """Mark these revisions of answers and news as read, or all that you can see now."""
    fresh = set(unread(tx))
    for revision in sorted(fresh if revisions is None else fresh.intersection(revisions)):
        tx.insert("read_marks", login=tx.user.login, revision=revision)
