"""Two contests that differ in secret verdicts alone must look the same, byte for byte, to those kept from them.

Every view in the registry and every screen of every page is read, so a new one is covered as it is added.
"""

import itertools
import shutil
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from mojlib import Refused
from mojlib.contest.engine.operations import OPERATIONS
from mojlib.contest.review.intake import RETRIES
from mojlib.dashboards.pages import PAGES
from mojlib.rules.roles import Role, role_of
from tests.table import Table

MINUTE = 60
VERDICTS = ["AC", "WA", "TLE", "CE", "JE"]
ARGUMENTS = {
    "problem": ["A"],
    "public": [False],
    "final": [True],
    "round": [1],
    "verdict": ["AC", "pending"],
    "team": ["t1"],
    "login": ["t1"],
    "name": ["statement.md"],
    "endpoint": ["scoreboard", "judgements", "runs", "submissions", "awards", "state"],
}
"""Values to try, by parameter. One that a view requires and this lacks is taken for an id."""


@dataclass(frozen=True)
class Sent:
    team: str
    problem: str
    verdicts: tuple[str, str]  # in each of the two contests


def sent(teams, *, secret):
    pairs = [(a, b) for a in VERDICTS for b in VERDICTS if (a != b if secret else a == b != "JE")]
    return st.builds(Sent, st.sampled_from(teams), st.sampled_from("AB"), st.sampled_from(pairs))


def few(count):
    return settings(max_examples=count, phases=[Phase.explicit, Phase.generate])


@pytest.fixture(scope="module")
def two_contests(new_contest, tmp_path_factory):
    @contextmanager
    def opened():
        tables = [Table(shutil.copytree(new_contest, tmp_path_factory.mktemp("twin") / "camp")) for _ in "ab"]
        try:
            yield tables
        finally:
            for table in tables:
                table.contest.close()

    return opened


def play(table, which, runs):
    ids = []
    for run in runs:
        table.wait(MINUTE)
        ids.append(table.submit(run.team, run.problem))
        verdict = run.verdicts[which]
        score = {"AC": 100, "WA": 30}.get(verdict, 0)
        for _ in range(1 + RETRIES * (verdict == "JE")):
            details = {"subtask_scores": (Fraction(score),), "compiler_output": f"{verdict} log"}
            table.grade(ids[-1], verdict, score, **details)
    return ids


def calls(operation, ids):
    """With only what it requires, and then with each further parameter in turn."""
    required = [each.name for each in operation.parameters if each.default is each.empty]
    plain = [
        dict(zip(required, values, strict=True))
        for values in itertools.product(*(ARGUMENTS.get(name, ids) for name in required))
    ]
    optional = [each.name for each in operation.parameters if each.name not in required]
    return plain + [plain[0] | {name: value} for name in optional for value in ARGUMENTS.get(name, [])]


def readable(table, login, ids, pages=None):
    client, role = table.as_(login), role_of(login) if login else Role.PUBLIC
    found = {}
    for name, operation in OPERATIONS.items():
        if not operation.writes and role in operation.roles and pages is None:
            for arguments in calls(operation, ids):
                try:
                    found[name, str(arguments)] = client.transport.post(name, arguments).body
                except Refused as refusal:
                    found[name, str(arguments)] = str(refusal)
    for page in PAGES.values():
        if role in page.roles and page.name in (pages or PAGES):
            for screen in page.screens_for(role):
                html = table.screen(client, page.name, f"tab={screen.name}&id={ids[-1]}")
                assert "could not be drawn" not in html
                found[page.name, screen.name] = html
    return found


def differences(tables, login, ids, pages=None):
    first, second = (readable(table, login, ids, pages) for table in tables)
    return [key for key in first if first[key] != second[key]]


@few(4)
@example([], [Sent("t1", "A", ("AC", "WA")), Sent("t1", "A", ("CE", "AC"))], "icpc")
@given(
    st.lists(sent(["t1", "t2", "t3"], secret=False), max_size=3),
    st.lists(sent(["t1"], secret=True) | sent(["t2", "t3"], secret=False), min_size=1, max_size=4),
    st.sampled_from(["icpc", "points"]),
)
def test_a_frozen_verdict_changes_nothing_that_others_can_read(two_contests, before, after, scoring):
    with two_contests() as tables:
        for which, table in enumerate(tables):
            table.admin.configure(manual_verdict=False, freeze_minutes=60, scoring=scoring)
            play(table, which, before)
            table.wait(240 * MINUTE)
            ids = play(table, which, [*after, Sent("t1", "B", ("AC", "TLE"))])
        assert tables[0].t1.submissions() != tables[1].t1.submissions()
        for login in ("", "t2", "tv.screen", "desk.staff"):
            assert differences(tables, login, ids) == []

        for table in tables:
            table.wait(60 * MINUTE)
        for login in ("", "t2", "tv.screen"):
            assert differences(tables, login, ids) == []


def test_the_reveal_shows_nothing_of_a_cell_until_it_is_opened(two_contests):
    with two_contests() as tables:
        for which, table in enumerate(tables):
            table.admin.configure(manual_verdict=False, freeze_minutes=60)
            play(table, which, [Sent("t1", "A", ("AC", "AC"))])
            table.wait(240 * MINUTE)
            ids = play(table, which, [Sent("t1", "B", ("AC", "WA")), Sent("t3", "B", ("AC", "AC"))])
            table.wait(60 * MINUTE)
        while tables[0].admin.reveal().team != "t1":
            for table in tables:
                table.admin.reveal_next()
            assert differences(tables, "admin.admin", ids, pages=["reveal"]) == []
        for login in ("", "t3", "tv.screen"):
            assert differences(tables, login, ids) == []

        for table in tables:
            table.admin.reveal_next()
        assert {("board", "{}"), ("reveal", "reveal")} <= set(differences(tables, "tv.screen", ids))


@few(4)
@example([Sent("t1", "A", ("CE", "AC")), Sent("t1", "B", ("JE", "WA"))], "review", "points")
@example([Sent("t1", "A", ("CE", "AC")), Sent("t1", "B", ("JE", "WA"))], "hold", "icpc")
@given(
    st.lists(sent(["t1"], secret=True), min_size=1, max_size=3),
    st.sampled_from(["review", "hold", "late"]),
    st.sampled_from(["icpc", "points"]),
)
def test_a_held_verdict_changes_nothing_that_its_team_can_read(two_contests, runs, held_by, scoring):
    with two_contests() as tables:
        for which, table in enumerate(tables):
            table.admin.configure(manual_verdict=held_by == "review", scoring=scoring)
            for letter in "AB" * (held_by == "hold"):
                table.chief.hold_problem(letter)
            if held_by == "late":
                table.admin.end_round()
            ids = play(table, which, runs)
            if held_by == "review" and "JE" not in runs[0].verdicts:
                table.vote(ids[0], j1=runs[0].verdicts[which])
        assert tables[0].chief.submissions() != tables[1].chief.submissions()
        for login in ("t1", ""):
            assert differences(tables, login, ids) == []
