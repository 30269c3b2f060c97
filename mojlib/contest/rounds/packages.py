"""Setting up the problems of a live or planned round: packages, letters, colours and limits."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Annotated

from pydantic import StringConstraints

from mojlib.contest.engine.amendments import amend, refuse_if_from_batch, require_reason
from mojlib.contest.engine.arguments import CpuSeconds, Id, MemoryMib, Name, Packages, Reason
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.lookups import Round, editable_round, find_problem, find_round, problems_of
from mojlib.contest.engine.operations import command, view
from mojlib.contest.engine.problems import title_of
from mojlib.contest.engine.stand_ins import package_or_stand_in
from mojlib.contest.review.packages import imported_digest, set_package
from mojlib.contest.rounds.problems import (
    ShownProblem,
    append_problems,
    import_packages,
    read_packages,
    summary_of,
    with_measured_limit,
)
from mojlib.contest.rounds.verification import VerificationSummary, verification_of
from mojlib.formats import scratch
from mojlib.grading.problem import Problem
from mojlib.record import Struct
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS, CHIEFS, Role
from mojlib.store.rows import ProblemRow

Letter = Annotated[
    str, StringConstraints(strip_whitespace=True, to_upper=True, pattern=r"^[A-Za-z][A-Za-z0-9]{0,2}$")
]
Colour = Annotated[str, StringConstraints(to_lower=True, pattern=r"^#[0-9A-Fa-f]{6}$")]


class ProblemLooks(Struct):
    letter: str
    title: str
    colour: str


class ProblemPackage(ShownProblem):
    samples: int
    solutions: int
    statements: int
    time_stated: bool
    limits_chosen: bool
    verification: VerificationSummary | None


@command(ADMINS, slow=True)
def add_problems(caller: Caller, problems: Packages, round: Id | None = None) -> list[str]:
    """Add packages (folders, zips, or folders of those) to a round, the only live one by default.

    It returns their letters. If one cannot be read, none is added.
    """
    if not problems:
        raise Refused("no_package", "Choose a zip, or give the path of a package.")
    with caller.reading() as tx:
        round_ = editable_round(tx, round)
    digests = import_packages(caller, problems, round_.own_rules)
    with caller.writing() as tx:
        round_ = editable_round(tx, round_.id)
        for row in problems_of(tx, round_):
            if imported_digest(row) in digests:
                raise Refused(
                    "same_package",
                    "{title} is already problem {letter}. Leave it out.",
                    **row.pick("title", "letter"),
                )
        return append_problems(tx, round_, digests)


@command(CHIEFS, slow=True)
def replace_package(
    caller: Caller,
    problem: Name,
    package: Packages,
    round: Id | None = None,
    reason: Reason = "",
    official: bool = False,
) -> None:
    """Give a problem new tests, checker and statement. Its letter, colour, runs, chosen limits and added tests stay.

    A package that states no time limit takes over the one in force. Verdicts stand until they are rejudged.
    A closed round has to be named, and needs a `reason`. The package is then for practice alone, unless `official`.
    A chief may do this only for a closed round.
    """
    from mojlib.formats.statements.check import check_statements
    from mojlib.grading.generate.additions import with_tests_added_to

    with caller.reading() as tx:
        round_ = editable_round(tx, None) if round is None else find_round(tx, round)
        if tx.user.role not in ADMINS:
            _check_chiefs_package(tx, round_, package)
        if round_.state == "closed":
            require_reason(round_, reason)
        if official:
            refuse_if_from_batch(tx, round_)
        before = package_or_stand_in(tx, imported_digest(find_problem(tx, round_, problem)))
    with scratch.removed_afterwards():
        found = read_packages(caller.contest, package)
        if len(found) != 1:
            raise Refused("several_problems", "Give exactly one package. That was {count}.", count=len(found))
        check_statements(found)
        new = with_tests_added_to(before, found[0])
        if not new.timing.stated and before.timing.stated:
            new = _with_times_of(before, new)
        elif not before.name:  # it is lost, and its limit with it
            new = with_measured_limit(caller, new, round_.own_rules)
        digest = caller.contest.files.put_model(new)
    with caller.writing() as tx:
        row = find_problem(tx, round_ := find_round(tx, round_.id), problem)
        if round_.state == "closed":
            amend(tx, round_, "package" if official else "practice_package", reason, row.letter)
        if round_.state == "closed" and not official:
            _keep_official_package(tx, round_, row, new)
        else:
            title = new.title if row.title == before.title else row.title
            tx.update(
                "problems", row.id, name=new.name, title=title, points=str(new.points), official_digest=None
            )
        tx.run("DELETE FROM remote_problems WHERE problem_id = ?", row.id)  # with tests, it is graded here
        set_package(tx, row, digest, row.chosen_cpu_seconds, row.chosen_memory_mib)


def _check_chiefs_package(tx: Tx, round_: Round, paths: list[str]) -> None:
    """The server's own folders may hold the problems of planned rounds, which only admins read."""
    if round_.state != "closed":
        raise Refused(
            "not_closed", "Until {name} is closed, only an admin changes its problems.", name=round_.name
        )
    if any(".." in path.parts or path.parent.parent != tx.contest.uploads for path in map(Path, paths)):
        raise Refused("not_uploaded", "Upload the package. Only an admin may give a path on the server.")


def _keep_official_package(tx: Tx, round_: Round, row: ProblemRow, new: Problem) -> None:
    """Upsolving is measured against the day's score, so both must be out of the same points."""
    if round_.settings.scoring.rule.has_scores and new.points != Fraction(row.points):
        raise Refused(
            "other_points",
            "The round gave {points} points for this problem. A package for practice alone must give the same.",
            points=row.points,
        )
    if tx.value("SELECT count(*) FROM remote_problems WHERE problem_id = ?", row.id):
        raise Refused("remote", "Another judge grades this problem. A package for it has to be official too.")
    tx.update("problems", row.id, official_digest=row.official_digest or row.package_digest)


def _with_times_of(before: Problem, package: Problem) -> Problem:
    """Measuring afresh could move a limit in the middle of a round."""
    own = {each.language: each.cpu_seconds for each in before.language_settings if each.cpu_seconds}
    settings = {each.language: each for each in package.language_settings}
    for language, seconds in own.items():
        settings[language] = replace(package.settings_for(language), language=language, cpu_seconds=seconds)
    return replace(
        package,
        limits=replace(package.limits, cpu_seconds=before.limits.cpu_seconds),
        language_settings=tuple(settings.values()),
        timing=replace(package.timing, stated=True),
    )


@command(ADMINS)
def edit_problem(
    tx: Tx,
    problem: Name,
    letter: Letter | None = None,
    title: Name | None = None,
    colour: Colour | None = None,
    cpu_seconds: CpuSeconds | None = None,
    memory_mib: MemoryMib | None = None,
    round: Id | None = None,
) -> ProblemLooks:
    """Change a problem's letter, title, colour (`#rrggbb`) or limits. A letter that is taken is swapped.

    A limit replaces all that the package fixes for single tests and languages.
    """
    round_ = editable_round(tx, round)
    row = find_problem(tx, round_, problem)
    tx.run("UPDATE problems SET letter = ? WHERE round_id = ? AND letter = ?", row.letter, round_.id, letter)
    if title == title_of(tx, row):  # as the form showed it, so it stays in each reader's language
        title = None
    looks = ProblemLooks(letter=letter or row.letter, title=title or row.title, colour=colour or row.colour)
    tx.update("problems", row.id, **looks)
    tx.log("problem_edited", problem=row.id, **looks)

    package = tx.contest.package(row.package_digest)
    if cpu_seconds == package.limits.cpu_seconds and package.timing.stated:
        cpu_seconds = None
    if memory_mib == package.limits.memory_mib:
        memory_mib = None
    if cpu_seconds or memory_mib:
        chosen = cpu_seconds or row.chosen_cpu_seconds, memory_mib or row.chosen_memory_mib
        set_package(tx, row, imported_digest(row), *chosen)
    return looks


@command(ADMINS)
def restore_limits(tx: Tx, problem: Name, round: Id | None = None) -> None:
    """Go back to the package's own limits."""
    row = find_problem(tx, editable_round(tx, round), problem)
    set_package(tx, row, imported_digest(row), None, None)


@command(ADMINS)
def remove_problem(tx: Tx, problem: Name, round: Id | None = None) -> None:
    """Remove a problem to which no team has submitted, along with the jury's own trial runs on it."""
    row = find_problem(tx, editable_round(tx, round), problem)
    by_teams = tx.value(
        "SELECT count(*) FROM submissions JOIN accounts USING (login) WHERE problem_id = ? AND role = ?",
        *(row.id, Role.TEAM),
    )
    if by_teams:
        raise Refused(
            "has_runs",
            "Teams have submitted to problem {letter}, so it stays. Replace its package instead.",
            letter=row.letter,
        )
    drilled = "id IN (SELECT submission_id FROM drill_cases)"
    if tx.value(f"SELECT count(*) FROM submissions WHERE problem_id = ? AND {drilled}", row.id):
        raise Refused(
            "has_runs",
            "A drill uses a run on problem {letter}, so it stays. Replace its package instead.",
            letter=row.letter,
        )
    delete_problem(tx, row)


def delete_problem(tx: Tx, problem: ProblemRow) -> None:
    trials = "SELECT id FROM submissions WHERE problem_id = ?"
    reviews = f"SELECT id FROM reviews WHERE submission_id IN ({trials})"
    tx.run(f"DELETE FROM votes WHERE review_id IN ({reviews})", problem.id)
    for table in ("claims", "releases", "reviews", "judgings"):
        tx.run(f"DELETE FROM {table} WHERE submission_id IN ({trials})", problem.id)
    for table in ("submissions", "remote_problems"):
        tx.run(f"DELETE FROM {table} WHERE problem_id = ?", problem.id)
    tx.run("UPDATE questions SET problem_id = NULL WHERE problem_id = ?", problem.id)
    tx.run("DELETE FROM problems WHERE id = ?", problem.id)
    rules = [rule for rule in tx.settings.matrix if rule.problem != problem.id]
    if len(rules) < len(tx.settings.matrix):
        tx.change_settings(matrix=rules)
    tx.log("problem_removed", round=problem.round_id, **problem.pick("letter", "name", "package_digest"))


@view(ADMINS, shared=True)
def packages(tx: Tx, round: Id | None = None) -> list[ProblemPackage]:
    """A round's problems, with what their packages hold, where their limits come from, and how they verified."""
    found = []
    for row in problems_of(tx, find_round(tx, round)):
        package = package_or_stand_in(tx, row.package_digest)
        verification = verification_of(tx, row.package_digest)
        found.append(
            ProblemPackage(
                summary_of(tx, row),
                samples=sum(test.sample for test in package.tests),
                solutions=len(package.solutions),
                statements=len(package.statements),
                time_stated=package.timing.stated,
                limits_chosen=row.imported_digest is not None,
                verification=verification and verification.summary(),
            )
        )
    return found
