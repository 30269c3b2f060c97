"""Keeps a relay running for each remote judge that some problem uses."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor

from mojlib.contest.engine.context import Caller
from mojlib.server.services import Services
from mojlib.store.changes import table_topic

IDLE_SECONDS = 0.5
AFTER_FAULT_SECONDS = 5

log = logging.getLogger(__name__)


async def relay_all(services: Services) -> None:
    def judges_in_use() -> set[str]:
        with Caller(services.contest).reading() as tx:
            return set(tx.column("SELECT judge FROM remote_problems"))

    relayed = set[str]()
    async with services.subscribe(table_topic("remote_problems")) as changes, asyncio.TaskGroup() as running:
        while True:
            for judge in await services.on(services.readers, judges_in_use) - relayed:
                relayed.add(judge)
                running.create_task(_relay(services, judge))
            await changes.wait()


async def _relay(services: Services, judge: str) -> None:
    """On a thread of its own, since a judge may be slow. When stopped, it lets the request in hand finish."""
    from mojlib.server.relay import Relay

    relay = Relay(services.contest, judge)
    with ThreadPoolExecutor(1, "relay") as thread:
        while True:
            try:
                if not await services.on(thread, relay.step):
                    await asyncio.sleep(IDLE_SECONDS)
            except Exception:  # a new relay would forget its pace, and log in again
                log.exception("The relay to %s failed. It will go on.", judge)
                await asyncio.sleep(AFTER_FAULT_SECONDS)
