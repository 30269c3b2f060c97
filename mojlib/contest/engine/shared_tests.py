"""The secret tests of a closed round that a live or planned round uses too, and that practice must not give away."""

from collections.abc import Collection
from dataclasses import dataclass

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.round import all_rounds
from mojlib.contest.engine.state import ContestState
from mojlib.store.files import DamagedFile
from mojlib.store.rows import ProblemRow

CHANCE_BYTES = 32  # unrelated problems may well have an input this small in common
PACKAGES = "SELECT round_id, coalesce(official_digest, package_digest) FROM problems ORDER BY round_id, id"


@dataclass(frozen=True)
class Sharing:
    tests: frozenset[str]  # by name
    rounds: list[str]
    reused: bool  # it is no chance: even its verdicts, times and memory would tell of the other round's tests


def sharing_of(tx: Tx, package_digest: str, among: Collection[int] | None = None) -> Sharing:
    """With all rounds that are not closed, or `among` some. Tests are told by their input, whatever the answer."""
    secret = [test for test in tx.contest.package(package_digest).tests if not test.sample]
    inputs = {test.input.name for test in secret}
    shared, rounds = set[str](), dict[str, None]()
    known = all_rounds(tx)  # in which a round is live for a team in a virtual run of it
    for round_id, digest in tx.tuples(PACKAGES):
        round_ = known[round_id]
        if round_.state == "closed" or (among is not None and round_id not in among):
            continue
        if common := inputs & tx.contest.memo(digest, _inputs, tx.contest, digest):
            shared |= common
            rounds[round_.name] = None
    tests = [test for test in secret if test.input.name in shared]
    reused = 2 * len(tests) > len(secret) or any(
        tx.files.path(digest).stat().st_size > CHANCE_BYTES for digest in shared
    )
    return Sharing(frozenset(test.name for test in tests), list(rounds), reused)


def rounds_reusing(tx: Tx, problem: ProblemRow, among: Collection[int] | None = None) -> list[str]:
    """The names of the other rounds, not closed, that its solution would give away. With a package lost, any might.

    New tests for practice do not make it another problem, so those of the day count too.
    """
    others = {
        id_: each.name
        for id_, each in all_rounds(tx).items()
        if id_ != problem.round_id and each.state != "closed" and (among is None or id_ in among)
    }

    def names(digests: set[str], *_inputs: object) -> list[str]:
        found = [sharing_of(tx, digest, among=others) for digest in sorted(digests)]
        return list(dict.fromkeys(name for each in found if each.reused for name in each.rounds))

    if not others:
        return []
    digests = {problem.package_digest, problem.official_digest or problem.package_digest}
    try:
        return tx.contest.memo(
            (problem.id, *others), names, digests, others, tx.tuples(PACKAGES), name="reusing"
        )
    except DamagedFile:
        tx.follow("backups")
        return list(others.values())


def _inputs(contest: ContestState, package_digest: str) -> frozenset[str]:
    """A stored file's name is its hash."""
    return frozenset(test.input.name for test in contest.package(package_digest).tests)
