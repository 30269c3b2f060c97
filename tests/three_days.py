"""A simulated camp: a warm-up, an ICPC day, a day for points, and another ICPC day, all closed."""

from mojlib.contest.engine.context import Caller
from tests.table import write_problem


def configure(table, **settings):
    with Caller(table.contest).writing() as tx:
        tx.change_settings(**settings)


def edit_account(table, login, **columns):
    with Caller(table.contest).writing() as tx:
        tx.update("accounts", login, **columns)


def day_packages(table, name):
    """Two problems, with tests that no other day has."""
    packages = [write_problem(table.folder.parent / "days" / name, problem) for problem in ("one", "two")]
    for package in packages:
        (package / "3.in").write_text(f"0 {int.from_bytes(name.encode())}\n")
        (package / "3.ans").write_text(f"{int.from_bytes(name.encode())}\n")
    return packages


def add_day(table, name):
    return table.admin.add_round(name, problems=day_packages(table, name))


def next_day(table, name, **settings):
    round_id = add_day(table, name)
    if table.admin.overview().round.state == "live":
        table.admin.end_round()
    table.admin.promote()
    configure(table, **settings)
    table.admin.start_round()
    return round_id


def close(table):
    table.admin.end_round()
    table.admin.close_round()


def play(table, *runs):
    """Each run is minutes since the last, team, problem, verdict and maybe a score."""
    for minutes, team, problem, verdict, *score in runs:
        table.wait(60 * minutes)
        table.run(verdict, team, problem, score=score[0] if score else None)


def practise(table, team, round_, problem, verdict="AC", **result):
    table.wait(10)
    run = table.as_(team).practise(round_, problem, text="print(42)", language="python")
    table.grade(run, verdict, **result)
    return run


def hold_camp(table):
    configure(table, manual_verdict=False)
    with Caller(table.contest).writing() as tx:
        tx.update("rounds", 1, warmup=True, name="Warm-up")
    play(table, (1, "t3", "A", "AC"), (1, "t3", "B", "AC"))
    next_day(table, "Day 1")
    play(table, (10, "t1", "A", "AC"), (10, "t2", "A", "AC"), (10, "t1", "B", "AC"), (10, "t3", "A", "WA"))
    next_day(table, "Day 2", scoring="points")
    play(
        table,
        (5, "t1", "A", "WA", 40),
        (5, "t2", "A", "AC"),
        (5, "t2", "B", "WA", 60),
        (5, "t3", "B", "TLE", 80),
    )
    next_day(table, "Day 3", scoring="icpc")
    play(table, (5, "t2", "A", "WA"), (5, "t2", "A", "AC"), (10, "t3", "A", "AC"))
    close(table)
