"""Two divisions and homework, beside each other."""

from typing import NamedTuple

from tests.table import ADD, write_problem


class Divisions(NamedTuple):
    juniors: int  # t1 and t2, under the settings
    seniors: int  # t3, by points
    homework: int  # everyone, with no deadline


def packages(table, *names):
    return [write_problem(table.folder.parent / "divisions", name) for name in names]


def divide(table) -> Divisions:
    """The table's own round becomes the juniors'. All three are running."""
    admin = table.admin
    for login, group in {"t1": "Juniors", "t2": "Juniors", "t3": "Seniors"}.items():
        admin.edit_account(login, group=group)
    admin.edit_round(name="Junior day", groups=["Juniors"])
    seniors = admin.add_round(
        "Senior day", packages(table, "flow"), 180, groups=["seniors"], scoring="points"
    )
    homework = admin.add_round("Bank", packages(table, "bank"), homework=True)
    for each in (seniors, homework):
        admin.open_round(each)
        admin.start_round(round=each)
    table.wait(1)
    return Divisions(1, seniors, homework)


def run_in(table, round_id, team, verdict="AC", score=None):
    """Submits to problem A, and grades."""
    run = table.as_(team).submit("A", text=ADD, language="python", again=True, round=round_id)
    table.grade(run, verdict, score)
    return run
