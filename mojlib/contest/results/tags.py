"""Problems' topics. A tag may give the solution away, so a team sees it only where it may practise."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated

from pydantic import Field, StringConstraints

from mojlib.contest.engine.arguments import Id, Name, Word
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import find_problem, find_round, may_read, problems_of
from mojlib.contest.engine.operations import command, view
from mojlib.contest.engine.problems import title_of
from mojlib.contest.engine.round import all_rounds
from mojlib.contest.engine.shared_tests import rounds_reusing
from mojlib.contest.runs.practice import practice_rounds
from mojlib.grading.problem import Problem
from mojlib.record import Struct
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS, JURY, PLAYERS
from mojlib.store.files import DamagedFile
from mojlib.store.rows import ProblemRow

MOST_TAGS = 20

Tags = tuple[str, ...]
GivenTags = Annotated[list[Word], Field(max_length=100)] | Annotated[str, StringConstraints(max_length=2000)]


class TaggedProblem(Struct):
    id: int
    letter: str
    colour: str
    title: str
    tags: list[str]
    edited: bool


def normalised(texts: Iterable[str]) -> Tags:
    """`Two-Pointers`, `two_pointers` and `#two pointers` are one topic, whichever package they came from."""
    text = unicodedata.normalize("NFKC", ",".join(texts)).lower()
    text = re.sub(r"_|(?<=[^\W\d])-(?=[^\W\d])", " ", text)
    tags = (" ".join(tag.strip().lstrip("#").split()) for tag in re.split(r"[,;、\n]", text))
    return tuple(dict.fromkeys(filter(None, tags)))


def _edited(tx: Tx) -> dict[int, str]:
    return dict(tx.tuples("SELECT problem_id, tags FROM problem_tags"))


def _package_tags(package: Callable[[str], Problem], digest: str) -> Tags:
    return normalised(package(digest).tags)[:MOST_TAGS]


def _imported(tx: Tx, row: ProblemRow) -> Tags:
    try:
        return tx.contest.memo(row.package_digest, _package_tags, tx.contest.package, row.package_digest)
    except DamagedFile:
        tx.follow("backups")
        return ()


def open_to_practise(tx: Tx, rows: Sequence[ProblemRow]) -> set[int]:
    """The ids of those whose round is open for practice, and that no round to come uses again."""
    opened = practice_rounds(tx)
    return {row.id for row in rows if row.round_id in opened and not rounds_reusing(tx, row)}


def visible_tags(tx: Tx, rows: Sequence[ProblemRow]) -> dict[int, Tags]:
    """By id, without the problems whose tags the user may not see."""
    shown = {row.id for row in rows} if tx.user.role in JURY else open_to_practise(tx, rows)
    edited = _edited(tx)
    return {
        row.id: normalised([edited[row.id]]) if row.id in edited else _imported(tx, row)
        for row in rows
        if row.id in shown
    }


@view(PLAYERS, shared=True)
def tags(tx: Tx, round: Id | None = None) -> list[TaggedProblem]:
    """A round's problems with their topics. A team gets only those that it may practise."""
    rows = problems_of(tx, find_round(tx, round))
    shown, edited = visible_tags(tx, rows), _edited(tx)
    return [
        TaggedProblem(
            row.pick("id", "letter", "colour"),
            title=title_of(tx, row),
            tags=list(shown[row.id]),
            edited=row.id in edited,
        )
        for row in rows
        if row.id in shown
    ]


@view(PLAYERS, shared=True)
def topics(tx: Tx) -> list[str]:
    """All the tags that you may see, in every round."""
    return sorted({tag for own in visible_tags(tx, _all_problems(tx)).values() for tag in own})


def _all_problems(tx: Tx) -> list[ProblemRow]:
    return [row for each in all_rounds(tx).values() if may_read(tx, each) for row in problems_of(tx, each)]


@command(ADMINS)
def set_tags(tx: Tx, problem: Name, tags: GivenTags | None = None, round: Id | None = None) -> None:
    """Give a problem its topics, as a list or with commas between. With no `tags` it follows its package again.

    The round may be closed.
    """
    row = find_problem(tx, find_round(tx, round), problem)
    _store(
        tx, row, _imported(tx, row) if tags is None else normalised([tags] if isinstance(tags, str) else tags)
    )


@command(ADMINS)
def rename_tag(tx: Tx, tag: Name, to: Name) -> int:
    """Rename a topic in every round, which merges it into any of that name. It returns how many problems had it."""
    old, new = ",".join(normalised([tag])), normalised([to])
    if not new:
        raise Refused("no_tag", "Give the tag a name.")
    rows = _all_problems(tx)
    before = visible_tags(tx, rows)
    having = [row for row in rows if old in before[row.id]]
    if not having:
        raise Refused("unknown_tag", "No problem has the tag {tag}.", tag=tag)
    for row in having:
        _store(tx, row, normalised(",".join(new) if each == old else each for each in before[row.id]))
    return len(having)


def _store(tx: Tx, row: ProblemRow, tags: Tags) -> None:
    if len(tags) > MOST_TAGS:
        raise Refused("too_large", "A problem may have up to {most} tags.", most=MOST_TAGS)
    if tags == _imported(tx, row):
        tx.run("DELETE FROM problem_tags WHERE problem_id = ?", row.id)
    else:
        tx.run("INSERT OR REPLACE INTO problem_tags VALUES (?, ?)", row.id, ",".join(tags))
    tx.log("tags_changed", problem=row.id, tags=tags)
