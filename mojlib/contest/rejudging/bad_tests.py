"""The bad-test alert: tests on which the teams' failures point at the jury."""

from collections import defaultdict
from collections.abc import Iterator

from mojlib.contest.engine.arguments import Id, Name
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import live_problem, live_rounds, problems_of
from mojlib.contest.engine.operations import command, view
from mojlib.contest.engine.stand_ins import package_or_stand_in
from mojlib.contest.runs.stale import stale_versions, version
from mojlib.record import Record, Struct
from mojlib.rules.bad_tests import SAME_OUTPUT_TEAMS, Sign, TeamCounts, sign_of
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import CHIEFS
from mojlib.store.rows import ProblemRow

EXAMPLES = 3


class SuspectTest(Struct):
    round_id: int
    problem: str
    problem_id: int
    held: bool
    test: str
    sign: Sign
    passed: int
    failing: int
    same_output: int
    verdicts: list[str]
    examples: list[int]


def _furthest_runs(tx: Tx, problem: ProblemRow, stale: list[str]) -> list[Record]:
    """For each team, the run that got furthest through today's tests. An accept has no `failed_test`."""
    return tx.rows(
        f"""
        SELECT id, machine, failed_test, list_position(?, failed_test) AS position,
            if(machine IN ('WA', 'PE'), nullif(output_digest, ''), NULL) AS output
        FROM runs JOIN (SELECT id AS judging_id, output_digest FROM judgings) USING (judging_id)
        WHERE problem_id = ? AND kind = 'official' AND {version()} NOT IN ?
            AND (machine = 'AC' OR (position IS NOT NULL AND machine != 'JE'))
            AND login IN (SELECT login FROM accounts WHERE role = 'team')
        QUALIFY row_number() OVER (PARTITION BY login ORDER BY machine = 'AC' DESC, position DESC, id DESC) = 1
        ORDER BY id
        """,
        [test.name for test in package_or_stand_in(tx, problem.package_digest).tests] or [""],
        problem.id,
        stale,
    )


def _suspects(tx: Tx, problem: ProblemRow, stale: list[str]) -> Iterator[SuspectTest]:
    runs = _furthest_runs(tx, problem, stale)
    stuck_at = defaultdict(list)
    for run in runs:
        if run.machine != "AC":
            stuck_at[run.position].append(run)
    passed = len(runs)
    for _position, stuck in sorted(stuck_at.items()):
        passed -= len(stuck)
        by_output = defaultdict(list)
        for run in stuck:
            if run.output:
                by_output[run.output].append(run)
        alike = max(by_output.values(), key=len, default=[])
        if sign := sign_of(TeamCounts(passed, len(stuck), len(alike))):
            yield SuspectTest(
                round_id=problem.round_id,
                problem=problem.letter,
                problem_id=problem.id,
                held=problem.held,
                test=stuck[0].failed_test,
                sign=sign,
                passed=passed,
                failing=len(stuck),
                same_output=len(alike),
                verdicts=sorted({run.machine for run in stuck}),
                examples=[run.id for run in (alike if sign is Sign.SAME_OUTPUT else stuck)[:EXAMPLES]],
            )


@view(CHIEFS, shared=True)
def bad_tests(tx: Tx) -> list[SuspectTest]:
    """The live rounds' tests that many teams are stuck on, with how many `passed` and print the `same_output`."""
    if not (live := live_rounds(tx)):
        return []
    candidates = tx.column(
        "SELECT problem_id FROM runs WHERE round_id IN ? AND failed_test IS NOT NULL "
        "GROUP BY problem_id, failed_test HAVING count(DISTINCT login) >= ?",
        *([each.id for each in live], SAME_OUTPUT_TEAMS),
    )
    stale = stale_versions(tx) if candidates else []
    cleared = set(tx.tuples("SELECT problem_id, test, sign FROM cleared_tests"))
    return [
        suspect
        for round_ in live
        for problem in problems_of(tx, round_)
        if problem.id in candidates
        for suspect in _suspects(tx, problem, stale)
        if cleared.isdisjoint((problem.id, suspect.test, sign) for sign in (suspect.sign, Sign.SAME_OUTPUT))
    ]


@command(CHIEFS)
def clear_test(tx: Tx, problem: Name, test: Name, round: Id | None = None) -> None:
    """Dismiss a bad-test alert. It comes back only if the teams start to agree on an output."""
    _round, row = live_problem(tx, problem, round)
    for suspect in _suspects(tx, row, stale_versions(tx)):
        if suspect.test == test:
            tx.insert("cleared_tests", problem_id=row.id, test=test, sign=suspect.sign)
            tx.log("test_cleared", problem=row.id, test=test, sign=suspect.sign)
            return
    raise Refused("no_alert", "There is no alert on test {test} of {problem}.", test=test, problem=row.letter)
