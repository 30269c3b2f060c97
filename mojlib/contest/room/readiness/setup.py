"""Whether the settings, problems, documents, machine and backups are fit for the coming round."""

import shutil

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import CHANGEABLE, live_rounds, problems_of
from mojlib.contest.engine.shared_tests import sharing_of
from mojlib.contest.engine.stand_ins import package_or_stand_in
from mojlib.contest.messages.documents import documents
from mojlib.contest.room.readiness.lines import Line, Question, Scope, Status, listing, worst
from mojlib.contest.rounds.lifecycle import blockers
from mojlib.contest.rounds.verification import Verification, verification_of
from mojlib.contest.runs.machines import graders
from mojlib.contest.storage.backups import backup_failures, backup_warnings, folders, last_backup, probe
from mojlib.grading.verify.report import State
from mojlib.i18n import _
from mojlib.remote.judges import load_judges
from mojlib.rules.matrix import releases
from mojlib.rules.refusal import Refused
from mojlib.rules.risk import Risks
from mojlib.rules.verdicts import RELEASABLE, Verdict
from mojlib.store.files import DamagedFile
from mojlib.store.rows import ProblemRow

LEAST_DISK_GIB = 0.5
COMFORTABLE_DISK_GIB = 2
STALLED_SECONDS = 60
UNSAVED_SECONDS = 900  # three automatic backups missed


def promotion(tx: Tx, scope: Scope) -> Line | None:
    if scope.question is Question.START:
        return None
    if found := blockers(tx, scope.current.id):
        evidence, codes = " ".join(each.message for each in found), [each.code for each in found]
        return Line(Status.FAIL, evidence, _("Promotion is refused until each is dealt with."), missing=codes)
    return Line(Status.PASS, _("The round has ended, and every verdict is out."))


def clock_free(tx: Tx, scope: Scope) -> Line | None:
    if not scope.current.clock.is_held:
        return None
    evidence = _("It is held since the machine restarted, so the round will not start or go on by itself.")
    return Line(Status.FAIL, evidence, _("Have the admin say how much time has passed."))


def options_cover(tx: Tx, scope: Scope) -> Line | None:
    if not scope.round.settings.manual_verdict:
        return None
    offered = {option.verdict for option in tx.settings.options}
    needed = [each for each in RELEASABLE if not (each is Verdict.PE and scope.round.settings.accept_pe)]
    if missing := [each.value for each in needed if each not in offered]:
        evidence = _("Judges cannot vote for {verdicts}.").format(verdicts=listing(missing))
        return Line(Status.FAIL, evidence, _("Add an option for each."), missing=missing)
    return Line(Status.PASS, _("Judges can vote for {verdicts}.").format(verdicts=listing(needed)))


def matrix(tx: Tx, scope: Scope) -> Line:
    settings = scope.round.settings
    if not settings.manual_verdict:
        return Line(Status.PASS, _("Manual verdicts are off: every verdict goes straight to its team."))
    problems = [row.id for row in problems_of(tx, scope.round)]
    cells = [(problem, language) for problem in problems for language in settings.languages]
    counts = {each: sum(releases(settings.matrix, *cell, each) for cell in cells) for each in RELEASABLE}
    if cells and set(counts.values()) == {len(cells)} and settings.risks == Risks():
        evidence = _("Manual verdicts are on, but the matrix releases everything. No judge would see a run.")
        return Line(Status.FAIL, evidence, _("Remove a rule, hold a sample, or turn manual verdicts off."))
    released = [
        each.value if count == len(cells) else _("{verdict} (in part)").format(verdict=each)
        for each, count in counts.items()
        if count
    ]
    evidence = _("Released without a vote: {verdicts}.").format(verdicts=listing(released) or _("nothing"))
    named = {rule.problem for rule in settings.matrix} - {None}
    if scope.question is Question.START and named and named.isdisjoint(problems):
        remedy = _(
            "Some rules name problems of earlier rounds only. Write them for this round, or remove them."
        )
        return Line(Status.WARN, evidence, remedy)
    return Line(Status.PASS, evidence)


def grading(tx: Tx, scope: Scope) -> Line:
    fleet = graders(tx)
    if not fleet.capacity:
        return Line(
            Status.FAIL, _("No grader is alive."), _("Start mojlib serve with graders, or add a worker.")
        )
    [(queued_at, graded_at)] = tx.tuples(
        "SELECT min(queued_at) FILTER (state = 'queued'), coalesce(max(graded_at), 0) "
        "FROM judgings JOIN submissions s ON s.id = submission_id "
        f"WHERE {CHANGEABLE} AND problem_id NOT IN (SELECT problem_id FROM remote_problems)"
    )
    if queued_at and not tx.contest.in_flight and tx.now > max(queued_at, graded_at) + STALLED_SECONDS:
        evidence = _("Runs have waited for over a minute, and no grader has taken one.")
        return Line(Status.FAIL, evidence, _("See which runs they are under Status."), queued_at)
    evidence = " ".join([_("Cores: {count}.").format(count=fleet.capacity), *fleet.differences])
    if lost := [each.name for each in fleet.machines if each.state == "lost"]:
        evidence += " " + _("Lost: {names}.").format(names=listing(lost))
        return Line(Status.WARN, evidence, _("Check its network, and start it again."), missing=lost)
    if fleet.differences:
        return Line(Status.WARN, evidence, _("Make the machines alike, or stop the odd one."))
    return Line(Status.PASS, evidence)


def problems_verified(tx: Tx, scope: Scope) -> Line:
    if not (rows := problems_of(tx, scope.target) if scope.target else []):
        return Line(Status.FAIL, _("The coming round has no problems."), _("Plan it, with its packages."))
    findings: dict[tuple[Status, str], list[str]] = {}
    times = []
    for row in rows:
        found = verification_of(tx, row.package_digest)
        findings.setdefault(_standing(tx, row, found), []).append(row.letter)
        if (package := package_or_stand_in(tx, row.package_digest)).name and not package.statements:
            findings.setdefault((Status.WARN, _("No statement: {letters}.")), []).append(row.letter)
        times += [found.verified_at] if found else []
    missing = {
        each for (status, _text), letters in findings.items() if status != Status.PASS for each in letters
    }
    return Line(
        worst(status for status, _text in findings),
        " ".join(text.format(letters=listing(letters)) for (_status, text), letters in findings.items()),
        _("Have the admin verify the problems, and correct what that finds.") if missing else "",
        min(times, default=None),
        sorted(missing),
    )


def _is_set_up(tx: Tx, judge: str) -> bool:
    """A restored contest has none, since backups leave out their credentials."""
    try:
        return judge in load_judges(tx.contest.folder)
    except Refused:
        return False


def _standing(tx: Tx, problem: ProblemRow, found: Verification | None) -> tuple[Status, str]:
    try:
        tx.files.path(problem.package_digest)
        tx.files.check_model(tx.contest.package(problem.package_digest))
    except DamagedFile:
        return Status.FAIL, _("Files are missing or damaged: {letters}.")
    if judge := tx.value("SELECT any_value(judge) FROM remote_problems WHERE problem_id = ?", problem.id):
        if not _is_set_up(tx, judge):
            return Status.FAIL, _("Its remote judge is not set up on this machine: {letters}.")
        return Status.PASS, _("Judged elsewhere: {letters}.")
    if found and not found.report.ok:
        return Status.FAIL, _("Failed: {letters}.")
    if not tx.contest.package(problem.package_digest).solutions:
        return Status.WARN, _("No reference solution: {letters}.")
    if found is None:
        return Status.FAIL, _("Not verified with the present tests and limits: {letters}.")
    if found.report.count(State.SKIPPED):
        return Status.WARN, _("Some solutions could not be run here: {letters}.")
    if any(finding.code == "no_correct_solution" for finding in found.report.findings):
        return Status.WARN, _("No correct solution confirms the answers: {letters}.")
    return Status.PASS, _("Passed: {letters}.")


def tests_unshared(tx: Tx, scope: Scope) -> Line | None:
    """Divisions may share a problem. But homework that has it lets a team read it early, and try it for nothing."""
    target = scope.round
    others = {each.id for each in live_rounds(tx) if each.homework != target.homework}
    if not others:
        return None
    letters = [
        row.letter
        for row in problems_of(tx, target)
        if sharing_of(tx, row.package_digest, among=others).reused
    ]
    if not letters:
        return Line(Status.PASS, _("Homework and contests have no problem in common."))
    evidence = _("Both in homework and in a contest: {letters}.").format(letters=listing(letters))
    return Line(Status.WARN, evidence, _("Take them out of one."), missing=letters)


def documents_published(tx: Tx, scope: Scope) -> Line | None:
    """They are due only after the promotion, which would unpublish them."""
    if scope.question is Question.PROMOTE:
        return None
    listed = documents(tx, scope.current.id)
    due = [each for each in listed if not each.published or each.published.stale]
    at = max(filter(None, (each.published.published_at for each in listed if each.published)), default=None)
    if not due:
        return Line(Status.PASS, listing([each.title for each in listed]) + ".", at=at)
    evidence = " ".join(
        (_("{title}: stale.") if each.published else _("{title}: not published.")).format_map(each)
        for each in due
    )
    return Line(
        Status.FAIL, evidence, _("Generate or upload each, and publish it."), at, [each.kind for each in due]
    )


def disk_space(tx: Tx, scope: Scope) -> Line:
    free_gib = shutil.disk_usage(tx.contest.folder).free / 2**30
    evidence = _("{gib:.1f} GiB free.").format(gib=free_gib)
    if free_gib >= COMFORTABLE_DISK_GIB:
        return Line(Status.PASS, evidence)
    remedy = _("Make room on the contest's disk: {gib} GiB or more.").format(gib=COMFORTABLE_DISK_GIB)
    return Line(Status.FAIL if free_gib < LEAST_DISK_GIB else Status.WARN, evidence, remedy)


def backed_up(tx: Tx, scope: Scope) -> Line:
    remedy = _("Have the admin back up now, and check the backup folder.")
    for folder in folders(tx):
        probe(tx.contest, folder)
    if failures := backup_failures(tx):
        return Line(Status.FAIL, " ".join(failures), remedy)
    if (backup := last_backup(tx)) is None:
        return Line(Status.FAIL, _("There is no backup yet, in one place at least."), remedy)
    unsaved_since = tx.value("SELECT min(logged_at) FROM events WHERE id > ?", backup.event)
    if unsaved_since and tx.now > unsaved_since + UNSAVED_SECONDS:
        return Line(Status.FAIL, _("Changes made over 15 minutes ago are in no backup."), remedy, backup.at)
    if warnings := backup_warnings(tx):
        return Line(Status.WARN, warnings[0].message, warnings[0].remedy, backup.at)
    if not tx.settings.backup_folder:
        evidence = _("It would be lost with this disk: Settings names no second one.")
        return Line(Status.WARN, evidence, _("Choose a folder on another disk."), backup.at)
    return Line(Status.PASS, _("It holds all that is over 15 minutes old."), at=backup.at)
