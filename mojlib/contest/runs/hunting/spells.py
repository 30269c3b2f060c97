"""What idle graders search next, and the record of what they found."""

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.lookups import runs_by_id
from mojlib.contest.engine.round import all_rounds
from mojlib.contest.engine.state import ContestState
from mojlib.contest.runs.jobs import graded_name
from mojlib.grading.cache import key_of
from mojlib.grading.generate.hunting import Assignment, HuntOutcome
from mojlib.grading.generate.search import Counterexample, Suspect, can_be_searched
from mojlib.grading.job import Difference
from mojlib.record import Record
from mojlib.store.files import DamagedFile, paths_in

HUNT_SECONDS = 120  # on a problem, after each change of its package and each new accepted run
SPELL_SECONDS = 30
PRACTICE_SECONDS = 15
SMALL_BYTES = 4096


@dataclass(frozen=True)
class Spell:
    problem_id: int
    package_digest: str
    runs: tuple[tuple[int, ...], ...]  # for each suspect, those that have its source
    assignment: Callable[[], Assignment]  # it reads files, so call it outside a transaction
    target: str = ""  # empty for a student's request


def is_huntable(tx: Tx, package_digest: str) -> bool:
    return tx.contest.memo(package_digest, _is_huntable, tx.contest, package_digest)


def _is_huntable(contest: ContestState, package_digest: str) -> bool:
    try:
        return can_be_searched(contest.package(package_digest))
    except (DamagedFile, OSError):
        return False


def basis_of(tx: Tx, package_digest: str) -> str:
    """What was found stands for as long as this stays the same."""
    return tx.contest.memo(package_digest, _basis, tx.contest, package_digest)


def _basis(contest: ContestState, package_digest: str) -> str:
    package = contest.package(package_digest)
    models = [test.model_solution for test in package.tests]
    correct = [one.program for one in package.solutions if one.is_correct][:1]
    programs = paths_in([models, correct, package.validators, package.checker, package.interactor])
    return key_of(sorted({path.name for path in programs}), repr(package.comparison))


def next_spell(tx: Tx) -> Spell | None:
    """A student who is waiting comes first, and then the problem that has had the least time."""
    if request := tx.row("SELECT * FROM small_inputs WHERE waiting ORDER BY seconds, submission_id LIMIT 1"):
        return _for_a_student(tx, request)
    if not tx.settings.hunt_weak_tests:
        return None
    problems = tx.rows(
        "SELECT p.id, p.round_id, p.package_digest, h.target, h.seconds FROM problems p "
        "JOIN rounds r ON r.id = p.round_id AND r.state = 'live' LEFT JOIN hunts h ON h.problem_id = p.id"
    )
    spells = []
    for problem in problems:
        if is_huntable(tx, problem.package_digest) and (spell := _for_the_chief(tx, problem)):
            spells.append((problem.seconds if spell.target == problem.target else 0, problem.id, spell))
    seconds, _id, spell = min(spells, default=(HUNT_SECONDS, 0, None))
    return spell if seconds < HUNT_SECONDS else None


def _for_a_student(tx: Tx, request: Record) -> Spell:
    [run] = runs_by_id(tx, [request.submission_id])
    terms = partial(
        Assignment,
        seconds=max(PRACTICE_SECONDS - request.seconds, 1),
        accept_presentation=all_rounds(tx)[run.round_id].settings.accept_pe,
        max_bytes=SMALL_BYTES,
        failed_test=run.failed_test or "",
    )
    load = partial(_assignment, tx.contest, run.package_digest, [Record(run)], terms)
    return Spell(run.problem_id, run.package_digest, ((run.id,),), load)


def _for_the_chief(tx: Tx, problem: Record) -> Spell | None:
    earlier = tx.rows(
        "SELECT state, disputed, failures FROM counterexamples "
        "WHERE problem_id = ? AND basis = ? AND state != 'practice'",
        *(problem.id, basis_of(tx, problem.package_digest)),
    )
    if any(each.disputed and each.state == "open" for each in earlier):
        return None  # the model solution is in doubt
    caught = {run for each in earlier for run, _verdict in json.loads(each.failures)}
    accepted = tx.rows(
        "SELECT id, language, filename, source_digest FROM runs WHERE problem_id = ? AND machine = 'AC' "
        "AND coalesce(verdict, 'AC') = 'AC' AND kind = 'official' "
        "AND login IN (SELECT login FROM accounts WHERE role = 'team') ORDER BY id",
        problem.id,
    )
    by_source = defaultdict(list)
    for run in accepted:
        by_source[run.language, run.source_digest].append(run)
    runs = tuple(tuple(run.id for run in same) for same in by_source.values())
    cleared = frozenset(index for index, same in enumerate(runs) if not caught.isdisjoint(same))
    if len(cleared) == len(runs):
        return None
    accept_pe = all_rounds(tx)[problem.round_id].settings.accept_pe
    terms = partial(Assignment, seconds=SPELL_SECONDS, accept_presentation=accept_pe, cleared=cleared)
    load = partial(
        _assignment, tx.contest, problem.package_digest, [same[0] for same in by_source.values()], terms
    )
    return Spell(
        problem.id, problem.package_digest, runs, load, f"{problem.package_digest} {accepted[-1].id}"
    )


def _assignment(
    contest: ContestState, package_digest: str, runs: list[Record], terms: Callable[..., Assignment]
) -> Assignment:
    package = contest.package(package_digest)
    contest.files.check_model(package)
    suspects = (
        Suspect(run.language, graded_name(package, run), contest.files.read(run.source_digest))
        for run in runs
    )
    return terms(package, tuple(suspects))


def record_spell(
    caller: Caller, spell: Spell, outcome: HuntOutcome, seconds: float, *, interrupted: bool
) -> None:
    """Call it while the files of what was found are still there."""
    found = outcome.found and _stored(caller.contest, spell, outcome.found)
    with caller.writing() as tx:
        number = None
        if found:
            state, basis = "open" if spell.target else "practice", basis_of(tx, spell.package_digest)
            number = tx.insert("counterexamples", state=state, basis=basis, found_at=tx.now, **found)
            tx.log("counterexample_found", problem=spell.problem_id, counterexample=number)
        if spell.target:
            before = tx.row("SELECT * FROM hunts WHERE problem_id = ?", spell.problem_id)
            seconds += before.seconds if before and before.target == spell.target else 0
            inputs = outcome.tried + (before.inputs if before else 0)
            hunt = spell.problem_id, spell.target, seconds, inputs
            tx.run("INSERT OR REPLACE INTO hunts VALUES (?, ?, ?, ?)", *hunt)
        else:
            tx.run(
                f"UPDATE small_inputs SET waiting = $1 AND seconds + $2 < {PRACTICE_SECONDS}, seconds = seconds + $2, "
                "inputs = inputs + $3, counterexample_id = $4 WHERE submission_id = $5",
                *(interrupted and not found, seconds, outcome.tried, number, spell.runs[0][0]),
            )


def _stored(contest: ContestState, spell: Spell, found: Counterexample) -> dict[str, object]:
    test, files = found.test, contest.files
    failures = sorted(
        (run, each.result.verdict) for each in found.failures for run in spell.runs[each.suspect]
    )
    return {
        "problem_id": spell.problem_id,
        "test": test.name,
        "command": test.generation.command if test.generation else "",
        "input_digest": files.put(test.input),
        "answer_digest": files.put(test.answer),
        "difference_digest": files.put_model(found.failures[0].difference or Difference(b"", b"", b"")),
        "disputed": found.disputed,
        "accepted": sum(map(len, spell.runs)),
        "failures": json.dumps(failures),
    }
