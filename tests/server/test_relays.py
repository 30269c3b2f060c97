import asyncio
from contextlib import closing

from mojlib.remote.judges import RemoteJudge, save_judges
from mojlib.server import relays
from mojlib.server.relay import Relay
from mojlib.server.services import Services


def test_a_fault_of_ours_does_not_start_a_relay_afresh(table, tmp_path, monkeypatch, caplog):
    judge = RemoteJudge(
        name="far", kind="clics", url="http://127.0.0.1:1", contest="1", login="a", secret="b"
    )
    save_judges(table.folder, {"far": judge})
    table.admin.add_remote_problem("far", "hello", "Hello")
    stepped = []

    def step(relay):
        stepped.append(relay)
        raise KeyError("unforeseen")

    async def three_steps():
        with closing(Services(table.contest, tmp_path)) as services:
            running = asyncio.create_task(relays.relay_all(services))
            while len(stepped) < 3 and not running.done():
                await asyncio.sleep(0.01)
            running.cancel()
            await asyncio.wait([running])

    monkeypatch.setattr(Relay, "step", step)
    monkeypatch.setattr(relays, "AFTER_FAULT_SECONDS", 0.01)
    asyncio.run(three_steps())
    assert stepped[:3] == [stepped[0]] * 3
    assert "unforeseen" in caplog.text
