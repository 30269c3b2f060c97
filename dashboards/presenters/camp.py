"""For the camp's screens."""

from collections.abc import Iterable, Sequence
from urllib.parse import quote

from mojlib.record import Record


def lines_in(stretches: Iterable[Sequence[int]]) -> set[int]:
    return {line for first, last in stretches for line in range(first, last + 1)}


def keyed(rows: Iterable[Record], *fields: str) -> list[Record]:
    """With a `key` for `ui.table`, where no one field tells them apart."""
    return [Record(row, key="-".join(quote(str(row[each])) for each in fields)) for row in rows]


def balloon_desk(balloons: Sequence[Record], group: str) -> Record:
    """All the `groups`, and the balloons of one, or of all, under each state. The latest delivery is first."""
    desk = Record(
        groups=sorted({each["group"] for each in balloons} - {""}), due=[], delivered=[], withdrawn=[]
    )
    for balloon in balloons:
        if group in ("", balloon["group"]):
            desk[balloon["state"]].append(balloon)
    desk.delivered.sort(key=lambda each: (each["turn"], each["seconds"]), reverse=True)
    return desk
