"""What a coach asks after a day: how fast problems fell, which tests caught teams, and who is stuck on what.

Only teams' released verdicts count. Narrow the camp first, as in `solve_curves(camp.round("Day 2"))`.
"""

import pandas as pd
from matplotlib.ticker import MaxNLocator

from mojlib.analysis.camp import Camp
from mojlib.analysis.style import Chart, drawing
from mojlib.i18n import _
from mojlib.rules.roles import Role


def _team_runs(camp: Camp) -> pd.DataFrame:
    teams = camp.accounts.loc[camp.accounts["role"] == Role.TEAM, ["login", "name"]]
    runs = camp.submissions[camp.submissions["verdict"].notna() & ~camp.submissions["late"]]
    runs = runs.merge(teams, on="login").sort_values("id")
    return runs.assign(problem=runs["problem_id"].map(camp.problem_labels()))


def solve_times(camp: Camp) -> pd.DataFrame:
    """Each team's first accepted run of each problem, on the day: problem, login, name and minute."""
    runs = _team_runs(camp)
    accepted = runs[(runs["verdict"] == "AC") & ~runs["practice"] & ~runs["virtual"]]
    accepted = accepted.drop_duplicates(["problem_id", "login"])
    return accepted[["problem", "login", "name", "minute"]].reset_index(drop=True)


def solve_curves(camp: Camp) -> Chart:
    """How many teams had solved each problem by each minute."""
    times = solve_times(camp)
    with drawing(_("Teams that had solved each problem"), height_inches=3.6) as chart:
        if times.empty:
            chart.say(_("No problem has been solved yet."))
            return chart
        end = max(camp.rounds["minutes"].max(), times["minute"].max())
        colours = camp.problems.set_index("id")["colour"]
        for problem_id, label in camp.problem_labels().items():
            minutes = times.loc[times["problem"] == label, "minute"].tolist()
            solved = [*range(len(minutes) + 1), len(minutes)]
            chart.axes.step([0, *minutes, end], solved, where="post", label=label, color=colours[problem_id])
        chart.axes.set(xlabel=_("Minute"), xlim=(0, end), ylim=(0, None))
        chart.axes.yaxis.set_major_locator(MaxNLocator(integer=True))
        chart.figure.legend(loc="outside right upper", ncols=1 + len(colours) // 14)
    return chart


def catching_tests(camp: Camp) -> pd.DataFrame:
    """The tests by how many teams had a run that failed there first, with the commonest verdict."""
    runs = _team_runs(camp)
    failed = runs[runs["failed_test"].notna() & (runs["verdict"] != "AC")].rename(
        columns={"failed_test": "test"}
    )
    tests = failed.groupby(["problem", "test"], as_index=False).agg(
        teams=("login", "nunique"), runs=("id", "size"), verdict=("verdict", lambda each: each.mode()[0])
    )
    tests["teams_trying"] = tests["problem"].map(runs.groupby("problem")["login"].nunique())
    return tests.sort_values(["teams", "runs"], ascending=False, kind="stable", ignore_index=True)


def stuck(camp: Camp) -> pd.DataFrame:
    """Who has tried a problem and never solved it, practice included, with the most attempts first."""
    runs = _team_runs(camp)
    accepted = runs["verdict"] == "AC"
    unsolved = runs[~accepted.groupby([runs["login"], runs["problem"]]).transform("any").astype(bool)]
    efforts = unsolved.groupby(["login", "name", "problem"], as_index=False).agg(
        attempts=("id", "size"),
        in_practice=("practice", "sum"),
        best_score=("score", "max"),
        last_verdict=("verdict", "last"),
        last_failed_test=("failed_test", lambda tests: tests.iloc[-1]),
        last_run=("id", "last"),
    )
    efforts["solved_by"] = efforts["problem"].map(runs[accepted].groupby("problem")["login"].nunique())
    efforts["solved_by"] = efforts["solved_by"].fillna(0).astype(int)
    return efforts.sort_values(["attempts", "solved_by"], ascending=False, kind="stable", ignore_index=True)
