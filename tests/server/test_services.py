import asyncio
from contextlib import closing

import pytest

from mojlib.server import services


@pytest.mark.parametrize(("longest_seconds", "waits"), [(600, True), (0, False)])
def test_upkeep_waits_for_a_lull_in_the_commands_but_not_for_ever(table, monkeypatch, longest_seconds, waits):
    monkeypatch.setattr(services, "LONGEST_RUSH_SECONDS", longest_seconds)
    answers, wait = [], services.Subscription.wait

    async def wait_during_two_submissions(subscription, seconds):
        if len(answers) < 2:
            table.submit()
        answers.append(await wait(subscription, 600 if len(answers) < 2 else 0))
        return answers[-1]

    async def lull():
        with closing(services.Services(table.contest, table.folder)) as daemon:
            await daemon.lull()

    monkeypatch.setattr(services.Subscription, "wait", wait_during_two_submissions)
    asyncio.run(lull())
    assert (answers == [True, True, False]) is waits
