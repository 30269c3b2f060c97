"""Questions and their answers. Who asked is stored so that the answer finds them, and is shown to nobody."""

from collections import defaultdict
from typing import Annotated

from pydantic import Field, StringConstraints

from mojlib.contest.engine.arguments import Id, Name, Word
from mojlib.contest.engine.context import DAEMON, Tx
from mojlib.contest.engine.lookups import Round, live_problem
from mojlib.contest.engine.operations import command, view
from mojlib.contest.engine.settings import CANNED_REPLIES
from mojlib.contest.messages.scope import (
    OPEN,
    has_begun,
    id_of,
    scope_to_write,
    scopes_to_read,
    signature,
    written_so_far,
)
from mojlib.i18n import _
from mojlib.record import Record, Restricted, Struct, Timestamp
from mojlib.rules import clarifications as rules
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import CHIEFS, JURY, PLAYERS, TEAMS

Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=4000)]


class CannedReply(Struct):
    reply: str
    shown: str


class AnswerRevision(Struct):
    revision: int
    question_id: int
    canned: str
    text: str
    answer: str
    public: bool
    wording: str
    author: str
    written_at: Timestamp
    contest_seconds: float


class Clarification(Struct):
    id: int
    round_id: int | None  # None for the camp's own
    problem: str | None
    question: str
    own: bool
    answer: str | None
    public: bool
    answered_at: Timestamp | None
    revision: int | None
    edited: bool
    unread: bool
    asked_at: Restricted[Timestamp]
    holder: Restricted[str | None]
    reserved_until: Restricted[Timestamp | None]
    history: Restricted[list[AnswerRevision]]


class OpenQuestion(Struct):
    id: int
    holder: str | None


class OpenQuestions(Struct):
    may_answer: bool
    questions: list[OpenQuestion]


@command(TEAMS)
def ask(tx: Tx, text: Text, problem: Word = "", round: Id | None = None, camp: bool = False) -> int:
    """Ask the jury about a problem, or a general question, and return its id. Nobody is told who asked.

    With `camp`, or while no round is live, it is a question about the camp, and belongs to no round.
    """
    if camp and problem:
        raise Refused(
            "camp_or_problem", "A question is about a problem or about the camp. Choose one of them."
        )
    scope, about = live_problem(tx, problem, round) if problem else (scope_to_write(tx, round, camp), None)
    if scope and scope.virtual_login:
        raise Refused(
            "virtual", "No jury sits in a virtual run. The day's public answers appear as they came."
        )
    if not text:
        raise Refused("empty_text", "Write your question first.")
    waiting = tx.value(
        "SELECT count(*) FROM questions WHERE round_id IS NOT DISTINCT FROM ? AND login = ? "
        "AND id NOT IN (SELECT question_id FROM answers)",
        *(id_of(scope), tx.user.login),
    )
    if waiting >= rules.MAX_UNANSWERED:
        raise Refused("throttled", "You have {count} open questions. Wait for an answer.", count=waiting)
    question: int = tx.insert(
        "questions",
        round_id=id_of(scope),
        login=tx.user.login,
        problem_id=about and about.id,
        text=text,
        asked_at=tx.now,
    )
    Tx(tx, tx.contest, DAEMON).log("question_asked", question=question)  # the log must not name them either
    return question


def _find(tx: Tx, question: int) -> tuple[Record, rules.Question]:
    if not rules.may_answer(tx.user.role, tx.settings.judges_answer):
        raise Refused(
            "forbidden", "Only the chief judge answers questions, unless the admin allows judges to."
        )
    row = tx.row(f"SELECT * FROM questions WHERE id = ? AND {OPEN}", question)
    if row is None:
        raise Refused("unknown_question", "This round has no question {question}.", question=question)
    answered = tx.value("SELECT count(*) > 0 FROM answers WHERE question_id = ?", question)
    return row, rules.Question(answered, row.holder, row.reserved_until)


@command(JURY)
def reserve_question(tx: Tx, question: Id) -> None:
    """Keep a question to yourself for five minutes, so that you can answer it."""
    if refusal := rules.why_not_reserve(_find(tx, question)[1], tx.user.login, tx.now):
        raise refusal
    tx.update("questions", question, holder=tx.user.login, reserved_until=tx.now + rules.RESERVATION_SECONDS)
    tx.log("question_reserved", question=question)


@command(JURY)
def free_question(tx: Tx, question: Id) -> None:
    """Give up your reservation."""
    if _find(tx, question)[1].holder != tx.user.login:
        raise Refused("not_reserved", "You have not reserved this question.")
    tx.update("questions", question, holder=None, reserved_until=None)
    tx.log("question_freed", question=question)


@command(JURY)
def answer_question(
    tx: Tx, question: Id, text: Text = "", public: bool = False, canned: Word = "", wording: Text = ""
) -> None:
    """Answer a question that you have reserved: to its author or, if `public`, to everyone.

    A `canned` reply goes before the `text`. Other teams read `wording`, if given, in place of the question.
    """
    row, state = _find(tx, question)
    if refusal := rules.why_not_answer(state, tx.user.login, tx.now):
        raise refusal
    _write_answer(tx, row, Record(canned=canned, text=text, public=public, wording=wording))
    tx.update("questions", question, holder=None, reserved_until=None)
    tx.log("question_answered", question=question, public=public)


@command(CHIEFS)
def edit_answer(
    tx: Tx,
    question: Id,
    text: Text = "",
    public: bool | None = None,
    canned: Word = "",
    wording: Text | None = None,
) -> None:
    """Replace an answer, which then shows as new. `public` and `wording` stay as they were unless given."""
    row, _state = _find(tx, question)
    last = tx.row("SELECT * FROM answers WHERE question_id = ? ORDER BY revision DESC LIMIT 1", question)
    if last is None:
        raise Refused("not_answered", "This question has no answer yet. Reserve it, and answer it.")
    answer = Record(
        canned=canned,
        text=text,
        public=last.public if public is None else public,
        wording=last.wording if wording is None else wording,
    )
    if answer != last.pick(*answer):
        _write_answer(tx, row, answer)
        tx.log("answer_edited", question=question, public=answer.public)


def _write_answer(tx: Tx, question: Record, answer: Record) -> None:
    if not (answer.canned or answer.text):
        raise Refused("empty_text", "Write an answer, or choose a canned reply.")
    tx.insert("answers", question_id=question.id, **signature(tx, question.round_id), **answer)


@command(CHIEFS)
def set_canned_replies(tx: Tx, replies: Annotated[list[Name], Field(max_length=30)]) -> None:
    """Replace the list of canned replies. Answers already given stay as they were."""
    tx.change_settings(canned_replies=tuple(dict.fromkeys(replies)))


@view(JURY, shared=True)
def canned_replies(tx: Tx) -> list[CannedReply]:
    """The canned replies: each as it is stored (`reply`), and in your language (`shown`)."""
    return [CannedReply(reply=reply, shown=_translated(reply)) for reply in tx.settings.canned_replies]


def _translated(reply: str) -> str:
    return _(reply) if reply in CANNED_REPLIES else reply


def _spoken(answer: Record) -> str:
    return "\n".join(filter(None, [_translated(answer.canned), answer.text]))


def read_revisions(tx: Tx) -> set[int]:
    return set(tx.column("SELECT revision FROM read_marks WHERE login = ?", tx.user.login))


@view(PLAYERS)
def clarifications(tx: Tx, round: Id | None = None, camp: bool = False) -> list[Clarification]:
    """The questions of a `round` or of the `camp`, the latest news first. By default, of both.

    A team gets its own, and those answered to everyone. `answer` is None until there is one.
    The jury also gets each reservation, and every revision as `history`.
    """
    shown = [each for scope in scopes_to_read(tx, round, camp) for each in questions_of(tx, scope)]
    return sorted(shown, key=lambda each: (each.revision is not None, -(each.revision or each.id)))


def questions_of(tx: Tx, scope: Round | None) -> list[Clarification]:
    is_jury = tx.user.role in JURY
    questions = tx.rows(
        "SELECT q.*, letter FROM questions q LEFT JOIN problems p ON p.id = problem_id "
        "WHERE q.round_id IS NOT DISTINCT FROM $1 "
        "AND ($2 OR login = $3 OR q.id IN (SELECT question_id FROM answers WHERE public)) ORDER BY q.id DESC",
        *(id_of(scope), is_jury, tx.user.login),
    )
    histories = defaultdict(list)
    answers = tx.rows(
        "SELECT * FROM answers WHERE question_id IN "
        "(SELECT id FROM questions WHERE round_id IS NOT DISTINCT FROM ?) ORDER BY revision",
        id_of(scope),
    )
    for answer in written_so_far(tx, scope, answers):
        histories[answer.question_id].append(answer)
    read, started = read_revisions(tx), has_begun(tx, scope)
    shown = []
    for question in questions:
        history = histories[question.id]
        record = _shown(tx, question, history, read)
        if is_jury:
            record.update(question.pick("asked_at", "holder", "reserved_until"))
            record.update(history=[AnswerRevision(each, answer=_spoken(each)) for each in history])
        if is_jury or rules.team_may_read(own=record.own, public=record.public, started=started):
            shown.append(record)
    return shown


def _shown(tx: Tx, question: Record, history: list[Record], read: set[int]) -> Clarification:
    own, last = question.login == tx.user.login, history[-1] if history else None
    reworded = last and not own and tx.user.role not in JURY and last.wording
    return Clarification(
        id=question.id,
        round_id=question.round_id,
        problem=question.letter,
        question=reworded or question.text,
        own=own,
        answer=last and _spoken(last),
        public=bool(last and last.public),
        answered_at=last and last.written_at,
        revision=last and last.revision,
        edited=len(history) > 1,
        unread=bool(last and last.revision not in read and last.author != tx.user.login),
    )


def unanswered(tx: Tx) -> list[Record]:
    return tx.rows(
        "SELECT id, round_id, asked_at, holder, reserved_until FROM questions "
        f"WHERE {OPEN} AND id NOT IN (SELECT question_id FROM answers) ORDER BY id"
    )


@view(JURY, follows=["time"], shared=True)
def open_questions(tx: Tx) -> OpenQuestions:
    """Whether you `may_answer`, and the `questions` that wait: each one's id, and who holds it now."""
    waiting = [
        OpenQuestion(
            id=row.id, holder=rules.Question(False, row.holder, row.reserved_until).holder_at(tx.now)
        )
        for row in unanswered(tx)
    ]
    return OpenQuestions(
        may_answer=rules.may_answer(tx.user.role, tx.settings.judges_answer), questions=waiting
    )
