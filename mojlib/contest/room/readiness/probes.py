"""Checks that must run something: each language's self-test, and the canary."""

import base64
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

from mojlib.contest.engine.arguments import File
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.lookups import current_round, find_run
from mojlib.contest.engine.operations import command
from mojlib.contest.engine.round import languages_in_use
from mojlib.contest.engine.settings import Rules
from mojlib.contest.review.commands import decide
from mojlib.contest.review.intake import record_result
from mojlib.contest.room.readiness.lines import FRESH_SECONDS, Line, Scope, Status, listing
from mojlib.contest.runs.jobs import Ticket, tickets_where
from mojlib.contest.runs.machines import graders
from mojlib.contest.runs.submissions import store_run
from mojlib.grading.doctor import SELF_TEST_LIMITS, self_test
from mojlib.grading.job import Graders
from mojlib.grading.languages.definitions import LANGUAGES, Language
from mojlib.grading.languages.toolchain import toolchain_identity
from mojlib.grading.problem import Problem, Test
from mojlib.i18n import _
from mojlib.record import tag_of
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import CHIEFS
from mojlib.rules.verdicts import Verdict
from mojlib.store.rows import ProbeRow, ProblemRow

CANARY = "the canary"  # no language has this id


def _languages(tx: Tx) -> list[Language]:
    return [LANGUAGES[each] for each in languages_in_use(tx) if each in LANGUAGES]


def _subjects(tx: Tx) -> dict[str, str]:
    """For each probe, a fingerprint of what it tries: the tools here, their flags, and the machines."""
    grading = (each for each in graders(tx).machines if each.state != "lost" and each.kind != "remote")
    machines = sorted(grading, key=lambda each: each.name)
    tried: dict[str, object] = {
        language.id: (
            language,
            toolchain_identity(language),
            [(each.name, each.languages.get(language.id)) for each in machines],
        )
        for language in _languages(tx)
    }
    tried[CANARY] = (next(iter(tried.values()), None), tx.settings.manual_verdict)
    return {name: tag_of(repr(subject).encode()) for name, subject in tried.items()}


@command(CHIEFS, slow=True)
def run_readiness_checks(caller: Caller) -> dict[str, str]:
    """Run each language's self-test and the canary on the graders. Returns what went wrong with each, or ""."""
    with caller.reading() as tx:
        languages, subjects = _languages(tx), _subjects(tx)
    complaints = {}
    with caller.contest.some_graders() as pool:
        probes = {each.id: partial(self_test, pool, each) for each in languages}
        if languages:
            probes[CANARY] = partial(_fly_canary, caller, pool, languages[0])
        for name, probe in probes.items():
            started = time.monotonic()
            complaints[name] = probe()[:500]
            with caller.writing() as tx:
                outcome = (name, subjects[name], complaints[name], time.monotonic() - started, tx.now)
                tx.run("INSERT OR REPLACE INTO probes VALUES (?, ?, ?, ?, ?)", *outcome)
                tx.log("probed", name=name, passed=not complaints[name])
    return complaints


class _Undo(Exception):
    pass


@contextmanager
def _undone(caller: Caller) -> Iterator[Tx]:
    """A real transaction that is never committed, so that nobody can see what it does."""
    with suppress(_Undo), caller.writing() as tx:
        yield tx
        raise _Undo


def _fly_canary(caller: Caller, pool: Graders, language: Language) -> str:
    """A run goes through submission, a grader, the review rules and release, and leaves no trace.

    No transaction may stay open while it is graded, so it is submitted again to receive its result.
    """
    files = caller.contest.files
    test = Test("1", files.path(files.put(b"21\n")), files.path(files.put(b"42\n")))
    package = files.put_model(Problem("canary", "Canary", (test,), SELF_TEST_LIMITS))
    try:
        with _undone(caller) as tx:
            job = _submit(tx, package, language).job
        result = pool.submit(job).result()
        if result.verdict is not Verdict.AC:
            return result.message or _("A correct program got {verdict}.").format(verdict=result.verdict)
        digest = files.put_model(result)
        with _undone(caller) as tx:
            ticket = _submit(tx, package, language)
            record_result(tx, ticket, result, digest)
            if tx.value("SELECT state = 'open' FROM reviews WHERE submission_id = ?", ticket.run.id):
                decide(tx, ticket.run.id, Verdict.AC)
            verdict = find_run(tx, ticket.run.id).verdict
    except Refused as refusal:
        return refusal.sentence(_)
    return "" if verdict == Verdict.AC else _("The run was graded, but its verdict was not released.")


def _submit(tx: Tx, package: str, language: Language) -> Ticket:
    round_ = current_round(tx)
    tx.update("rounds", round_.id, state="live")  # between two rounds, no run could be reviewed
    round_ = replace(round_, own_rules=Rules(languages=(language.id,)))
    problem = ProblemRow(
        letter="?", name="canary", title="Canary", colour="", points="100", package_digest=package
    )
    problem["id"] = tx.insert("problems", round_id=round_.id, **problem)
    source = File(name=f"twice{language.extensions[0]}", data=base64.b64encode(language.self_test.encode()))
    run = store_run(tx, round_, problem, source, language.id, "")
    [ticket] = tickets_where(tx, 1, "s.id = ?", run)
    return ticket


def _fault(tx: Tx, probe: ProbeRow | None, subject: str | None) -> str:
    if probe is None:
        return _("Not run yet.")
    if probe.subject != subject:
        return _("Lapsed: compilers, graders or settings have changed.")
    if tx.now > probe.probed_at + FRESH_SECONDS:
        return _("Lapsed: it is over 12 hours old.")
    return str(probe.complaint)


def self_tests(tx: Tx, scope: Scope) -> Line:
    probes, subjects = {row.name: row for row in tx.rows_as(ProbeRow, "SELECT * FROM probes")}, _subjects(tx)
    names = {each: LANGUAGES[each].name if each in LANGUAGES else each for each in languages_in_use(tx)}
    faults = {each: _fault(tx, probes.get(each), subjects.get(each)) for each in names}
    at = min((probes[each].probed_at for each in names if each in probes), default=None)
    if not (failing := [each for each in names if faults[each]]):
        return Line(Status.PASS, _("Built and ran: {names}.").format(names=listing([*names.values()])), at=at)
    evidence = " ".join(
        f"{listing([names[each] for each in failing if faults[each] == fault])}: {fault}"
        for fault in dict.fromkeys(faults[each] for each in failing)
    )
    remedy = _("Run the checks. For a language that fails, see mojlib doctor, or turn it off.")
    return Line(Status.FAIL, evidence, remedy, at, failing)


def canary(tx: Tx, scope: Scope) -> Line:
    probe = tx.row_as(ProbeRow, "SELECT * FROM probes WHERE name = ?", CANARY)
    if fault := _fault(tx, probe, _subjects(tx)[CANARY]):
        remedy = _("Run the checks. If it fails again, see mojlib doctor.")
        return Line(Status.FAIL, fault, remedy, probe.probed_at if probe else None)
    assert probe is not None
    evidence = _("Submitted, graded and released in {seconds:.1f} s.").format_map(probe)
    return Line(Status.PASS, evidence, at=probe.probed_at)
