"""Nothing that is done in a round changes a byte that a team outside it can read, but for the public board."""

import random
from contextlib import suppress

import pytest

from mojlib import Refused
from mojlib.contest.engine.operations import OPERATIONS
from mojlib.dashboards.pages import TEAM
from mojlib.rules.roles import Role
from tests.contest.engine.random_calls import Calls
from tests.contest.runs.test_secrecy import calls
from tests.divisions import divide, run_in

PUBLIC = ("board", "live_boards", "camp_standings", "practice_ranking", "progress", "ratings")
"""The boards, and once a round has closed their sums."""
FIXED = ("operations", "openapi")
FOR_EVERYONE = ("open_practice",)


def readings(table, live, ids):
    """Every view with any round and id, and every screen."""
    found = {}
    for name, operation in OPERATIONS.items():
        if operation.writes or Role.TEAM not in operation.roles or name in (*PUBLIC, *FIXED):
            continue
        has_round = any(each.name == "round" for each in operation.parameters)
        for arguments in calls(operation, ids):
            for given in (arguments, *([arguments | {"round": live.seniors}] if has_round else [])):
                try:
                    found[name, str(given)] = table.t1.transport.post(name, given).body
                except Refused as refusal:
                    found[name, str(given)] = str(refusal)
    found["days"] = table.t1.progress().days
    found["own board"] = table.t1.board()
    for screen in TEAM.screens:
        for route in (
            f"tab={screen.name}&id={ids[0]}",
            f"tab={screen.name}&id={ids[1]}&round={live.seniors}",
        ):
            if screen.name not in ("board", "camp"):
                found[route] = table.screen(table.t1, "team", route)
                assert "could not be drawn" not in found[route]
    return found


def stir(table, seniors, chance, calls_):
    """Each command that can name a round, in a random order, with runs and rulings between them."""
    commands = [
        each
        for each in OPERATIONS.values()
        if each.writes
        and each.name not in FOR_EVERYONE
        and any(one.name == "round" for one in each.parameters)
    ]
    later = ("end_round", "close_round", "promote", "generate_document", "verify_problems", "compare_sources")
    for operation in chance.sample(commands, len(commands)):
        if operation.name not in later:
            user = chance.choice(
                [each for each in calls_.users(operation) if each.role is not Role.TEAM] or [None]
            )
            arguments = calls_.arguments(operation, optional=0.3) | {"round": seniors}
            arguments = {name: value for name, value in arguments.items() if name not in ("logins", "groups")}
            with suppress(Refused):
                table.as_(user.login if user else "t3").transport.post(operation.name, arguments).value()
                yield operation.name
        if chance.random() < 0.2:
            with suppress(Refused):
                run = run_in(table, seniors, "t3", chance.choice(["AC", "WA", "CE"]))
                table.chief.decide(run, "AC")


@pytest.mark.parametrize("seed", [1, 2])
def test_a_team_reads_nothing_of_another_round(table, seed, tmp_path):
    live, chance, admin = divide(table), random.Random(seed), table.admin
    own = run_in(table, live.juniors, "t1")
    ids = [own, own + 1, live.seniors + 1]
    before = readings(table, live, ids)

    def differences():
        return [key for key, value in readings(table, live, ids).items() if value != before[key]]

    run_in(table, live.seniors, "t3")
    table.chief.reserve_question(question := table.t3.ask("Why?", round=live.seniors))
    table.chief.answer_question(question, "So.", public=True)
    done = list(stir(table, live.seniors, chance, Calls(table, chance, tmp_path)))
    assert len(done) > 8
    assert differences() == []

    for rejudge in admin.rejudges():
        admin.drop_rejudge(rejudge.id)
    for run in admin.submissions(round=live.seniors, verdict="pending"):
        admin.decide(run.id, "WA")
    admin.end_round(live.seniors)
    with suppress(Refused):
        admin.unfreeze(live.seniors)
    admin.add_round("Seniors 2", groups=["Seniors"])
    admin.promote(live.seniors)
    assert differences() == []
