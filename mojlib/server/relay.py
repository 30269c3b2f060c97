"""Carries runs to one remote judge and their verdicts back, a request at a time.

A judging is marked in `graded_on` before it is sent, and gets its remote id there after. So whenever the daemon
dies, it sends nothing twice: a mark with no id becomes a judge error, for the chief to look into.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from mojlib.cluster.node import Profile
from mojlib.contest import Contest
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.review.intake import record_result
from mojlib.contest.runs import jobs
from mojlib.contest.runs.machines import note_node
from mojlib.contest.runs.visibility import progress_topic
from mojlib.grading.job import Job, Result
from mojlib.i18n import _
from mojlib.remote.adapter import Adapter, Outage, RemoteError, RemoteResult, Unsure
from mojlib.remote.adapters import adapter_for
from mojlib.remote.judges import load_judges
from mojlib.rules.fairness import Usage
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Status, Verdict
from mojlib.store.files import DamagedFile

MAX_AWAITED = 10  # submissions at the remote judge at once
POLL_SECONDS = 2
FIRST_BACKOFF_SECONDS = 2
MAX_BACKOFF_SECONDS = 60
MAX_WAIT_SECONDS = 3600  # however long a judge asks for
PATIENCE_MINUTES = 60  # for a verdict, from a judge that is up all that time

OURS = "p.id IN (SELECT problem_id FROM remote_problems WHERE judge = ?)"
MARKED = "j.id IN (SELECT judging_id FROM graded_on)"


class Relay:
    def __init__(self, contest: Contest, judge: str) -> None:
        self._contest, self._caller, self._name = contest, Caller(contest), judge
        self._adapter: Adapter | None = None
        self._send_at = self._resume_at = 0.0
        self._poll_at: dict[int, float] = {}  # by judging
        self._pending_since: dict[int, float] = {}
        self._backoff_seconds = 0.0
        self._usage = Usage()  # a run is charged from its sending to its verdict

    def step(self) -> bool:
        """Does the one thing that is most due, and returns whether there was any."""
        with self._caller.reading() as tx:
            awaited = jobs.tickets_where(tx, 100 * MAX_AWAITED, f"{OURS} AND {MARKED}", self._name)
            self._forget_all_but(awaited)
            unsent = jobs.tickets_where(tx, 1, f"{OURS} AND NOT {MARKED}", self._name, usage=self._usage)
        if not awaited and not unsent:
            self._note_outage(None)
            return False
        try:
            adapter, now = self._current_adapter(), self._contest.clock()
            due = min(awaited, key=lambda ticket: self._poll_at[ticket.judging_id], default=None)
            poll_at = self._poll_at[due.judging_id] if due else math.inf
            send_at = self._send_at if unsent and len(awaited) < MAX_AWAITED else math.inf
            if now < max(self._resume_at, min(poll_at, send_at)):
                return False
            if due and poll_at <= send_at:  # by turns, or a run that is slow to ask after would stop the rest
                self._attempt(self._poll, adapter, due)
            else:
                self._send_at = now
                self._attempt(self._send, adapter, unsent[0])
        except Outage as outage:
            self._back_off(outage)
            return False
        self._backoff_seconds = 0
        self._note_outage(None)
        return True

    def _attempt(
        self, request: Callable[[Adapter, jobs.Ticket], None], adapter: Adapter, ticket: jobs.Ticket
    ) -> None:
        try:
            request(adapter, ticket)
        except DamagedFile as damage:
            self._record(ticket, Result(Verdict.JE, message=damage.sentence(_)))

    def _current_adapter(self) -> Adapter:
        """A corrected password or address is tried at once."""
        try:
            judge = load_judges(self._contest.folder).get(self._name)
        except Refused as refusal:
            raise Outage(refusal.sentence(_)) from None
        if judge is None:
            raise Outage(_("It is not set up on this machine. Add it with mojlib remote add."))
        if self._adapter is None or self._adapter.judge != judge:
            self._adapter = adapter_for(judge)
            self._send_at = self._resume_at = self._backoff_seconds = 0
        return self._adapter

    def _back_off(self, outage: Outage) -> None:
        self._backoff_seconds = min(MAX_BACKOFF_SECONDS, 2 * self._backoff_seconds or FIRST_BACKOFF_SECONDS)
        wait_seconds = max(self._backoff_seconds, min(outage.wait_seconds, MAX_WAIT_SECONDS))
        self._resume_at = self._contest.clock() + wait_seconds
        self._pending_since.clear()
        self._note_outage(str(outage))

    def _note_outage(self, message: str | None) -> None:
        with self._caller.reading() as tx:
            known = tx.row("SELECT * FROM remote_outages WHERE judge = ?", self._name)
        if message != (known and known.message):
            with self._caller.writing() as tx:
                if message is None:
                    tx.run("DELETE FROM remote_outages WHERE judge = ?", self._name)
                else:
                    since = known.since if known else tx.now
                    tx.run(
                        "INSERT OR REPLACE INTO remote_outages VALUES (?, ?, ?)", self._name, message, since
                    )

    def _forget_all_but(self, awaited: list[jobs.Ticket]) -> None:
        poll_at = {ticket.judging_id: self._poll_at.get(ticket.judging_id, 0.0) for ticket in awaited}
        for judging in self._poll_at.keys() - poll_at.keys():
            self._stop_awaiting(judging)
        self._poll_at = poll_at
        self._usage.end_all_but(poll_at, self._contest.clock())

    def _stop_awaiting(self, judging: int) -> None:
        self._contest.in_flight.pop(judging, None)
        self._contest.topics.touch(progress_topic(judging))
        self._pending_since.pop(judging, None)

    def _send(self, adapter: Adapter, ticket: jobs.Ticket) -> None:
        with self._caller.writing() as tx:
            problem = self._remote_problem(tx, ticket)
            note_node(tx, ticket.judging_id, Profile(self._name, "remote", cores=0), ticket.job.language)
        try:
            remote_id = adapter.send(problem, ticket.job)
        except Outage:
            with self._caller.writing() as tx:
                tx.run("DELETE FROM graded_on WHERE judging_id = ?", ticket.judging_id)
            raise
        except RemoteError as failure:
            self._fail(ticket, failure)
        else:
            self._poll_at[ticket.judging_id] = self._contest.clock() + POLL_SECONDS
            self._usage.start(ticket.judging_id, ticket.share, self._contest.clock())
            self._contest.in_flight[ticket.judging_id] = Status.RUNNING
            with self._caller.writing() as tx:
                tx.run(
                    "UPDATE graded_on SET remote_id = ? WHERE judging_id = ?", remote_id, ticket.judging_id
                )
                tx.log("sent_remote", ticket.run.id, judge=self._name, remote_id=remote_id)
                tx.touch(progress_topic(ticket.judging_id))
        self._send_at = self._contest.clock() + adapter.judge.seconds_between

    def _poll(self, adapter: Adapter, ticket: jobs.Ticket) -> None:
        with self._caller.reading() as tx:
            problem = self._remote_problem(tx, ticket)
            remote_id = tx.value("SELECT remote_id FROM graded_on WHERE judging_id = ?", ticket.judging_id)
        if remote_id is None:
            self._fail(ticket, Unsure(_("mojlib stopped while sending it.")))
            return
        self._poll_at[ticket.judging_id] = self._contest.clock() + POLL_SECONDS * len(self._poll_at)
        try:
            judgement = adapter.poll(problem, remote_id)
        except Outage:
            raise
        except RemoteError as failure:
            self._fail(ticket, failure)
            return
        if judgement:
            message = _("{judge} judged it as submission {id}: {verdict}.").format(
                judge=self._name, id=remote_id, verdict=adapter.excerpt(judgement.words)
            )
            result = result_of(judgement, ticket.job)
            self._record(ticket, replace(result, message=f"{message} {result.message}".strip()))
        elif self._waited_seconds(ticket) > PATIENCE_MINUTES * 60:
            cause = _("Submission {id} had no verdict there after {minutes} minutes.")
            self._fail(ticket, RemoteError(cause.format(id=remote_id, minutes=PATIENCE_MINUTES)))

    def _waited_seconds(self, ticket: jobs.Ticket) -> float:
        now = self._contest.clock()
        return now - self._pending_since.setdefault(ticket.judging_id, now)

    def _remote_problem(self, tx: Tx, ticket: jobs.Ticket) -> str:
        return str(
            tx.value("SELECT remote_problem FROM remote_problems WHERE problem_id = ?", ticket.run.problem_id)
        )

    def _fail(self, ticket: jobs.Ticket, failure: RemoteError) -> None:
        message = (
            _("This run may or may not have reached {judge}, so it was not sent again. {cause}")
            if isinstance(failure, Unsure)
            else _("{judge} did not grade this run. {cause}")
        )
        self._record(ticket, Result(Verdict.JE, message=message.format(judge=self._name, cause=failure)))

    def _record(self, ticket: jobs.Ticket, result: Result) -> None:
        digest = self._contest.files.put_model(result)
        self._stop_awaiting(ticket.judging_id)
        with self._caller.writing() as tx:
            record_result(tx, ticket, result, digest, retries=0)


def result_of(judgement: RemoteResult, job: Job) -> Result:
    """Here AC means full marks, so an accept with less is a wrong answer with a score.

    A score that comes with no maximum is out of the problem's points, and shows them to be wrong if it is more.
    """
    full, share, message = job.problem.points, judgement.share, ""
    if judgement.score is not None:
        figures = {"score": float(judgement.score), "full": float(full)}
        message = _("It scored {score:g}, and full marks are set here as {full:g}.").format(**figures)
        if judgement.score > full:
            remedy = _("Have the admin correct them, and grade it again.")
            return Result(Verdict.JE, message=f"{message} {remedy}")
        share = judgement.score / full
    if share is None:
        share = Fraction(judgement.verdict is Verdict.AC)
    share = min(max(share, Fraction(0)), Fraction(1))
    verdict = Verdict.WA if judgement.verdict is Verdict.AC and share < 1 else judgement.verdict
    return Result(verdict, share * full, message=message)
