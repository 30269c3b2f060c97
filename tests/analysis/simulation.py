"""Simulated judges, whose true error rates are known."""

from datetime import UTC, datetime

import numpy as np
import pandas as pd

from mojlib.analysis import Camp, judge_performance, pair_agreements, table_agreement
from mojlib.contest.engine.context import Caller

VERDICTS = np.array(["AC", "WA", "TLE", "RE", "CE", "PE"])
USUAL_MIX = np.array([0.35, 0.35, 0.12, 0.08, 0.05, 0.05])
FREE = ["AC", "CE"]


def simulate(chance, items, error_rates, mix=USUAL_MIX):
    """Two votes on each run, by two judges picked at random. An error is any other verdict.

    The machine is right, two equal votes are released, and the chief rules each conflict correctly.
    """
    truth = np.repeat(chance.choice(len(VERDICTS), items, p=mix), 2)
    judges = chance.random((items, len(error_rates))).argsort(axis=1)[:, :2].ravel()
    errs = chance.random(2 * items) < np.array(error_rates)[judges]
    votes = (truth + errs * chance.integers(1, len(VERDICTS), 2 * items)) % len(VERDICTS)
    conflict = np.repeat(votes[::2] != votes[1::2], 2)
    final = VERDICTS[np.where(conflict, truth, votes)]
    ids = np.repeat(np.arange(1, items + 1), 2)
    return pd.DataFrame(
        {
            "submission": ids,
            "review": ids,
            "judge": np.array([f"j{number + 1}.judge" for number in range(len(error_rates))])[judges],
            "verdict": VERDICTS[votes],
            "penalty": ~np.isin(VERDICTS[votes], FREE),
            "machine": VERDICTS[truth],
            "final": final,
            "final_penalty": ~np.isin(final, FREE),
            "how": np.where(conflict, "ruling", "votes"),
            "chief": np.where(conflict, "chief.cjudge", None),
            "conflict": conflict,
            "seconds": chance.lognormal(3 + judges / 8, 0.6),
        }
    )


def camp_of(votes):
    """With only what the judges' table reads, since thousands of these are made."""
    logins = sorted(set(votes["judge"]))
    accounts = pd.DataFrame({"login": logins, "name": logins, "role": "judge", "removed": False})
    unused = dict.fromkeys(("rounds", "problems", "submissions", "reviews", "releases", "drill_answers"))
    claims = votes[["judge"]].assign(ending="voted")
    return Camp("Simulated", datetime.now(UTC), 1, accounts=accounts, votes=votes, claims=claims, **unused)


def true_values(error_rate, mix):
    """Of judges with one error rate. Alpha and kappa are then the same."""
    others = len(VERDICTS) - 1
    given = np.where(np.eye(len(VERDICTS), dtype=bool), 1 - error_rate, error_rate / others)
    joint = given.T @ np.diag(mix) @ given
    raw, usual = joint.trace(), joint.sum(axis=0)
    beyond_chance = (raw - usual @ usual) / (1 - usual @ usual)
    with_final = 1 - error_rate + error_rate**2 / others
    return {"alpha": beyond_chance, "kappa": beyond_chance, "raw": raw, "with_final": with_final}


def named(runs, error_rates, seed=0):
    """For each simulated day of 300 runs, the judges who stand out."""
    chance = np.random.default_rng(seed)
    tables = (judge_performance(camp_of(simulate(chance, 300, error_rates))) for _ in range(runs))
    return [set(table.index[table["stands_out"]]) for table in tables]


def coverage(runs, items=300, error_rate=0.03, mix=USUAL_MIX, seed=0):
    """How often each kind of interval, where one is shown, holds the truth, with five judges."""
    chance, truth = np.random.default_rng(seed), true_values(error_rate, mix)
    covered = {name: [] for name in truth}
    for _ in range(runs):
        votes = simulate(chance, items, [error_rate] * 5, mix)
        table = table_agreement(votes)
        estimates = {
            "alpha": [table.coefficient],
            "raw": [table.raw],
            "kappa": pair_agreements(votes)["kappa"],
            "with_final": judge_performance(camp_of(votes))["with_final"],
        }
        for name, found in estimates.items():
            covered[name] += [each.low <= truth[name] <= each.high for each in found if each.known]
    return {name: float(np.mean(hits)) for name, hits in covered.items() if hits}


def store(contest, votes, started_at):
    """Writes simulated votes into a new contest of `make_contest`, as five hours of its first round."""
    source = contest.files.put(b"int main() {}\n")
    with Caller(contest).writing() as tx:
        tx.transaction.cursor().register(
            "simulated", votes.assign(place=range(len(votes)), source_digest=source)
        )
        tx.run(
            "CREATE TEMP TABLE sent AS SELECT *, 18000.0 * place / $1 AS second, $2 + 18000.0 * place / $1 AS sent_at "
            "FROM simulated",
            *(len(votes), started_at),
        )
        tx.run(
            """
            CREATE TEMP TABLE items AS FROM sent WHERE place % 2 = 0;
            INSERT INTO accounts (login, name, role, password_hash)
                SELECT DISTINCT judge, 'Name of ' || judge, 'judge', '' FROM sent ON CONFLICT DO NOTHING;
            INSERT INTO submissions (round_id, problem_id, login, language, filename, source_digest, submitted_at,
                    contest_seconds, verdict, label, penalty, score)
                SELECT 1, 1 + review % 2, 't' || (1 + review % 3),
                    ['c', 'cpp', 'cpp', 'python', 'java'][1 + review % 5],
                    'a.c', source_digest, sent_at, second, final, final, final_penalty, '0'
                FROM items ORDER BY place;
            INSERT INTO judgings (submission_id, current, state, queued_at, graded_at, verdict, score, cpu_seconds)
                SELECT review, true, 'graded', sent_at, sent_at + 2, machine, '0', review % 100 / 100
                FROM items ORDER BY place;
            INSERT INTO reviews (submission_id, judging_id, state, reason, opened_at, conflict_at, closed_at)
                SELECT review, review, 'released', 'matrix', sent_at + 2, if(conflict, sent_at + 60, NULL), sent_at + 90
                FROM items ORDER BY place;
            INSERT INTO claims (review_id, submission_id, judge, claimed_at, expires_at, ended_at, ending)
                SELECT review, review, judge, sent_at, sent_at + 300, sent_at + seconds, 'voted'
                FROM sent ORDER BY place;
            INSERT INTO votes (review_id, judging_id, judge, label, verdict, penalty, claimed_at, voted_at)
                SELECT review, review, judge, verdict, verdict, penalty, sent_at, sent_at + seconds
                FROM sent ORDER BY place;
            INSERT INTO releases (submission_id, review_id, how, chief, reason, label, verdict, penalty, score,
                    released_at)
                SELECT review, review, how, chief, '', final, final, final_penalty, '0', sent_at + 30 + seconds
                FROM items ORDER BY place;
            """
        )
