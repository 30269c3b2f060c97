import asyncio
import time
from itertools import count
from types import SimpleNamespace

import pytest

from mojlib.server.frames import FRAMES_A_SECOND, FRAMES_IN_A_BURST, FramePacer, Frames


def starts(cpu_seconds, frames):
    pace, now, moments = FramePacer(), 100.0, []
    for _ in range(frames):
        moments.append(now)
        now += cpu_seconds + pace.pause_after(now, cpu_seconds, now + cpu_seconds)
    return moments


def test_a_burst_goes_at_once_and_a_stream_at_the_pace():
    moments = starts(0.001, 40)
    assert moments[FRAMES_IN_A_BURST] - moments[0] == pytest.approx(0.001 * FRAMES_IN_A_BURST)
    assert moments[-1] - moments[-2] == pytest.approx(1 / FRAMES_A_SECOND)


def test_costly_frames_leave_two_thirds_of_the_time_to_commands():
    moments = starts(0.1, 40)
    assert moments[-1] - moments[-2] == pytest.approx(0.3)


def test_looks_share_a_frame_and_fail_alone():
    async def three_looks():
        frames = Frames("test", count(7).__next__, lambda: None)
        found = await asyncio.gather(
            frames.look(str), frames.look(lambda as_of: 1 / 0), frames.look(str), return_exceptions=True
        )
        found.append(await frames.look(str))
        frames.close()
        return found

    first, failure, third, later = asyncio.run(three_looks())
    assert (first, type(failure), third, later) == ("7", ZeroDivisionError, "7", "8")


def test_a_frame_gives_way_to_a_stream_of_commands_for_half_a_second_and_then_goes_on(monkeypatch):
    waits = []
    clock = SimpleNamespace(monotonic=lambda: sum(waits), thread_time=time.thread_time)
    monkeypatch.setattr("mojlib.server.frames.time", clock)

    async def twenty_looks():
        frames = Frames("test", lambda: 7, lambda: waits.append(0.125))
        found = await asyncio.gather(*(frames.look(str) for _ in range(20)))
        frames.close()
        return found

    assert (asyncio.run(twenty_looks()), sum(waits)) == (["7"] * 20, 0.5)
