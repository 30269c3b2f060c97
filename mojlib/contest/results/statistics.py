"""A round's runs in counts, for the jury. No count names a team or tells teams apart."""

from mojlib.contest.engine.arguments import Id
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.entrants import entrants
from mojlib.contest.engine.lookups import find_round, problems_of
from mojlib.contest.engine.operations import view
from mojlib.contest.engine.problems import title_of
from mojlib.record import Struct
from mojlib.rules.roles import JURY
from mojlib.rules.statistics import period_minutes

COUNTED = """
    WITH counted AS (
        SELECT *, coalesce(verdict, 'pending') AS outcome FROM submissions
        WHERE round_id = $1 AND NOT late AND kind = 'official' AND login IN (SELECT unnest($2::TEXT[]))
    )
"""


class ProblemStatistics(Struct):
    letter: str
    colour: str
    title: str
    tried: int
    solved: int
    first_seconds: float | None
    verdicts: dict[str, int]


class LanguageStatistics(Struct):
    language: str
    verdicts: dict[str, int]


class PeriodStatistics(Struct):
    minute: int
    verdicts: dict[str, int]


class Statistics(Struct):
    verdicts: dict[str, int]
    problems: list[ProblemStatistics]
    languages: list[LanguageStatistics]
    period_minutes: int
    periods: list[PeriodStatistics]


@view(JURY, shared=True)
def statistics(tx: Tx, round: Id | None = None) -> Statistics:
    """The board's teams' on-time runs, by released verdict: in all, and by problem, language and period."""
    round_ = find_round(tx, round)
    logins = [team.login for team in entrants(tx, round_)]

    def verdicts_by(key: str, *values: object) -> dict[object, dict[str, int]]:
        counts: dict[object, dict[str, int]] = {}
        query = f"{COUNTED} SELECT {key}, outcome, count(*) FROM counted GROUP BY ALL ORDER BY ALL"
        for group, outcome, count in tx.tuples(query, round_.id, logins, *values):
            counts.setdefault(group, {})[outcome] = count
        return counts

    reach = tx.rows(
        f"""{COUNTED}
        SELECT p.id, count(DISTINCT login) AS tried, count(DISTINCT login) FILTER (verdict = 'AC') AS solved,
            min(contest_seconds) FILTER (verdict = 'AC') AS first_seconds, max(contest_seconds) AS last_seconds
        FROM problems p LEFT JOIN counted ON problem_id = p.id WHERE p.round_id = $1 GROUP BY ALL
        """,
        *(round_.id, logins),
    )
    teams = {row.id: row.pick("tried", "solved", "first_seconds") for row in reach}
    last_minute = max((row.last_seconds or 0 for row in reach), default=0) / 60
    step = period_minutes(last_minute, most=30)
    by_problem = verdicts_by("problem_id")
    by_period = verdicts_by("floor(greatest(contest_seconds, 0) / $3)::INTEGER", step * 60)
    return Statistics(
        verdicts=verdicts_by("true").get(True, {}),
        problems=[
            ProblemStatistics(
                row.pick("letter", "colour") | teams[row.id],
                title=title_of(tx, row),
                verdicts=by_problem.get(row.id, {}),
            )
            for row in problems_of(tx, round_)
        ],
        languages=[
            LanguageStatistics(language=key, verdicts=counts)
            for key, counts in verdicts_by("language").items()
        ],
        period_minutes=step,
        periods=[
            PeriodStatistics(minute=index * step, verdicts=by_period.get(index, {}))
            for index in range(int(last_minute // step) + 1)
        ],
    )
