"""The contest's testlib.h, which serves every program that comes without one."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path

from mojlib.contest.engine import arguments
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.operations import command, view
from mojlib.formats.packages import testlib
from mojlib.grading.problem import File
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS


def _stored(tx: Tx) -> Path | None:
    digest = tx.value("SELECT digest FROM testlib")
    return tx.files.path(digest) if digest and tx.files.has(digest) else None


def _store(tx: Tx, header: Path) -> None:
    tx.run("DELETE FROM testlib")
    tx.insert("testlib", digest=(digest := tx.files.put(header)))
    tx.log("testlib_given", digest=digest)


def with_contest_testlib(caller: Caller) -> AbstractContextManager[None]:
    with caller.reading() as tx:
        return testlib.given(_stored(tx))


def keep_testlib_among(caller: Caller, files: Iterable[File]) -> None:
    """The first that the contest meets stays, until `set_testlib`."""
    headers = (file.path for file in files if Path(file.name).name == testlib.HEADER)
    if header := next(filter(testlib.is_usual, headers), None):
        with caller.writing() as tx:
            if not _stored(tx):
                _store(tx, header)


@command(ADMINS)
def set_testlib(tx: Tx, file: arguments.File) -> None:
    """Give the testlib.h for checkers and other programs that come without one. Stored problems keep theirs."""
    if not testlib.is_usual(header := tx.files.path(tx.files.put(file.data))):
        raise Refused("no_testlib", "{file} is not the usual testlib.h. Choose that file.", file=file.name)
    _store(tx, header)


@view(ADMINS, shared=True)
def has_testlib(tx: Tx) -> bool:
    """Whether the contest has a testlib.h: from `set_testlib`, a package, or loose files."""
    return _stored(tx) is not None
