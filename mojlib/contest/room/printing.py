"""The print queue: a team sends text, and the desk prints it from its browser."""

from pathlib import PurePath
from typing import Literal

from mojlib.contest.engine.arguments import File, Id
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import current_round, current_rounds, find_run, logins_of
from mojlib.contest.engine.operations import command, view
from mojlib.contest.engine.round import left_out_teams, virtual_runs
from mojlib.contest.room.balloons import DESK
from mojlib.i18n import language_name
from mojlib.record import Struct, Timestamp
from mojlib.rules.paper import pages_of
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import TEAMS, Role
from mojlib.text import decode_source

MAX_PAGES = 10
MAX_KIB = 128
MAX_WAITING = 3
FINISHED_SHOWN = 50
NOT_TEXT = (b"%PDF", b"PK\x03\x04")


class PrintRequest(Struct):
    id: int
    pages: int


class Printout(PrintRequest):
    login: str
    name: str
    group: str
    seat: str
    filename: str
    requested_at: Timestamp
    state: Literal["waiting", "delivered", "declined", "cancelled"]
    taken_by: str | None


class PrintoutText(Printout):
    sheets: list[list[tuple[int | None, str]]]


@view(TEAMS | DESK, shared=True)
def printing_offered(tx: Tx) -> bool:
    """Whether teams can print, which they can while there is a `.staff` account to do it."""
    return bool(logins_of(tx, Role.STAFF))


@command(TEAMS)
def request_printout(
    tx: Tx, source: File | None = None, text: str = "", submission: Id | None = None
) -> PrintRequest:
    """Ask the desk to print a text file, pasted `text`, or one of your runs. Returns its `id` and `pages`."""
    if not printing_offered(tx):
        raise Refused("no_printing", "There is no printing in this contest.")
    filename, content = _chosen(tx, source, text, submission)
    if (
        len(content) > MAX_KIB * 1024
        or (pages := len(pages_of(text := decode_source(content, language_name())))) > MAX_PAGES
    ):
        raise Refused("too_large", "A printout may have up to {pages} pages. Send a part.", pages=MAX_PAGES)
    if content.startswith(NOT_TEXT) or "\0" in text or not text.strip():
        raise Refused("not_text", "Only source code and other plain text can be printed.")
    digest = tx.files.put(text.encode())
    waiting = tx.column(
        "SELECT text_digest FROM printouts WHERE round_id IN ? AND login = ? AND state = 'waiting'",
        *(_round_ids(tx), tx.user.login),
    )
    if digest in waiting:
        raise Refused("repeated", "This text is waiting to be printed already.")
    if len(waiting) >= MAX_WAITING:
        raise Refused(
            "throttled", "You have {count} printouts waiting. Wait for one, or cancel it.", count=len(waiting)
        )
    printout = tx.insert(
        "printouts",
        round_id=current_round(tx).id,
        login=tx.user.login,
        filename=filename,
        text_digest=digest,
        pages=pages,
        requested_at=tx.now,
    )
    tx.log("printout_requested", printout=printout, pages=pages)
    return PrintRequest(id=printout, pages=pages)


def _chosen(tx: Tx, source: File | None, text: str, submission: int | None) -> tuple[str, bytes]:
    if (source is not None) + bool(text.strip()) + (submission is not None) != 1:
        raise Refused("one_source", "Choose a file or paste some text, but not both.")
    if submission is not None:
        run = find_run(tx, submission)
        return run.filename, tx.files.read(run.source_digest)
    return (PurePath(source.name).name, source.data) if source else ("", text.encode())


def _round_ids(tx: Tx) -> list[int]:
    """The user's current rounds. The desk also has those of teams whose round has closed while others go on."""
    kinds = {None, *left_out_teams(tx).values()} if tx.user.role in DESK else {None}
    virtual = {
        each.round_id for each in virtual_runs(tx) if tx.user.role in DESK and tx.is_before(each.ends_at)
    }
    return sorted({each.id for left_out in kinds for each in current_rounds(tx, left_out)} | virtual)


def _listed(tx: Tx, condition: str, *values: object) -> list[Printout]:
    """A team gets only its own."""
    return tx.rows_as(
        Printout,
        'SELECT id, login, name, team_group AS "group", seat, filename, pages, requested_at, state, taken_by '
        f"FROM printouts JOIN accounts USING (login) WHERE round_id IN ? AND (? OR login = ?) AND {condition}",
        *(_round_ids(tx), tx.user.role in DESK, tx.user.login, *values),
    )


def _find(tx: Tx, printout: int) -> Printout:
    for found in _listed(tx, "id = ?", printout):
        return found
    raise Refused("unknown_printout", "There is no printout {id} that you may see.", id=printout)


@view(TEAMS | DESK)
def printouts(tx: Tx) -> list[Printout]:
    """Those that wait, oldest first, and then the latest that are finished. A team sees its own."""
    finished = _listed(tx, "state != 'waiting' ORDER BY id DESC LIMIT ?", FINISHED_SHOWN)
    return _listed(tx, "state = 'waiting' ORDER BY id") + finished


@view(TEAMS | DESK)
def printout(tx: Tx, printout: Id) -> PrintoutText:
    """One printout with its `sheets`: for each page, its lines as a number and a text."""
    found = _find(tx, printout)
    text = tx.files.read(tx.value("SELECT text_digest FROM printouts WHERE id = ?", printout)).decode()
    return PrintoutText(found, sheets=pages_of(text))


@command(DESK)
def take_printout(tx: Tx, printout: Id) -> None:
    """Say that you will print it, so that nobody else does."""
    if (who := _find_waiting(tx, printout).taken_by) not in (None, tx.user.login):
        raise Refused("already_taken", "{who} has taken this printout already.", who=who)
    tx.update("printouts", printout, taken_by=tx.user.login)
    tx.log("printout_taken", printout=printout)


@command(DESK)
def free_printout(tx: Tx, printout: Id) -> None:
    """Put a printout that someone took back for anyone to take."""
    _find_waiting(tx, printout)
    tx.update("printouts", printout, taken_by=None)
    tx.log("printout_freed", printout=printout)


@command(DESK)
def finish_printout(tx: Tx, printout: Id, outcome: Literal["delivered", "declined"] = "delivered") -> None:
    """Take a printout off the queue. Its team is shown the outcome."""
    _finish(tx, printout, outcome)


@command(TEAMS)
def cancel_printout(tx: Tx, printout: Id) -> None:
    """Withdraw a printout of yours that still waits."""
    _finish(tx, printout, "cancelled")


def _find_waiting(tx: Tx, printout: int) -> Printout:
    if (found := _find(tx, printout)).state != "waiting":
        raise Refused("not_waiting", "Printout {id} has left the queue already.", id=printout)
    return found


def _finish(tx: Tx, printout: int, state: str) -> None:
    _find_waiting(tx, printout)
    tx.update("printouts", printout, state=state)
    tx.log("printout_finished", printout=printout, state=state)
