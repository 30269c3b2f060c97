"""News from the jury, and what each reader has yet to read."""

from itertools import groupby
from typing import Annotated

from pydantic import Field

from mojlib.contest.engine.arguments import Id, Name
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import current_rounds, find_round, live_round, live_rounds, sees_problems
from mojlib.contest.engine.operations import command, view
from mojlib.contest.messages.clarifications import Clarification, Text, clarifications, read_revisions
from mojlib.contest.runs.visibility import as_they_came
from mojlib.record import Record, Restricted, Struct, Timestamp
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import CHIEFS, JURY, PLAYERS


class NewsRevision(Struct):
    id: int
    revision: int
    round_id: int
    title: str
    text: str
    withdrawn: bool
    author: str
    written_at: Timestamp
    contest_seconds: float


class NewsItem(Struct):
    id: int
    revision: int
    title: str
    text: str
    written_at: Timestamp
    edited: bool
    unread: bool
    withdrawn: Restricted[bool]
    history: Restricted[list[NewsRevision]]


@command(CHIEFS)
def post_news(tx: Tx, title: Name, text: Text = "", round: Id | None = None) -> int:
    """Tell a round's teams something, and return the item's id. Teams read news from the round's start."""
    item = _write(tx, Record(round_id=live_round(tx, round).id, title=title, text=text))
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
    seconds = find_round(tx, revision.round_id).clock.elapsed(tx.now)
    return int(
        tx.insert("news", **revision, author=tx.user.login, written_at=tx.now, contest_seconds=seconds)
    )


def _revise(tx: Tx, item: int, event: str, **changes: object) -> None:
    last = tx.row(
        "SELECT id, round_id, title, text, withdrawn FROM news WHERE id = ? AND round_id IN ? ORDER BY revision DESC",
        *(item, [each.id for each in live_rounds(tx) or [live_round(tx)]]),
    )
    if last is None:
        raise Refused("unknown_news", "This round has no news item {item}.", item=item)
    if last | changes != last:
        _write(tx, Record(last | changes))
        tx.log(event, item=item)


@view(PLAYERS)
def news(tx: Tx, round: Id | None = None) -> list[NewsItem]:
    """A round's news, the latest first. The jury also gets withdrawn items, and every revision as `history`."""
    round_ = find_round(tx, round)
    if not sees_problems(tx, round_):
        return []
    rows = tx.rows("SELECT * FROM news WHERE round_id = ? ORDER BY id, revision", round_.id)
    read, shown = read_revisions(tx), []
    for _item, revisions in groupby(as_they_came(tx, round_, rows), lambda row: row.id):
        *earlier, last = revisions
        record = NewsItem(
            last.pick("id", "revision", "title", "text", "written_at"),
            edited=bool(earlier),
            unread=not (last.revision in read or last.withdrawn or last.author == tx.user.login),
        )
        if tx.user.role in JURY:
            shown.append(NewsItem(record, withdrawn=last.withdrawn, history=[*earlier, last]))
        elif not last.withdrawn:
            shown.append(record)
    return sorted(shown, key=lambda each: -each.revision)


@view(PLAYERS)
def unread(tx: Tx, round: Id | None = None) -> list[int]:
    """The revisions of answers and news that you have not marked as read: in one round, or in all current ones."""
    items: list[Clarification | NewsItem] = []
    for round_ in current_rounds(tx) if round is None else [find_round(tx, round)]:
        items += [*clarifications(tx, round_.id), *news(tx, round_.id)]
    return [each.revision for each in items if each.unread and each.revision]


@command(PLAYERS)
def mark_read(tx: Tx, revisions: Annotated[list[Id], Field(max_length=100_000)] | None = None) -> None:
    """Mark these revisions of answers and news as read, or all that you can see now."""
    fresh = set(unread(tx))
    for revision in sorted(fresh if revisions is None else fresh.intersection(revisions)):
        tx.insert("read_marks", login=tx.user.login, revision=revision)
