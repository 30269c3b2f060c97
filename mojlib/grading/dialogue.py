"""A submission and an interactor, each in its box, joined by two pipes.

Which of the two happens to end first decides nothing. We hold both reading ends, so neither gets SIGPIPE,
and the interactor sees the end of its input only after a submission that ended well. So a rejection is
always of something that the submission wrote, never of its having died.

An interactor that runs into its limits with a full pipe before it may have been flooded. We then read in its
place, to see whether the submission would ever have stopped. One that waits for a reply is left waiting: at the
end of its input, a correct program may well ask again for ever.
"""

import os
import select
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

from mojlib.sandbox.box import CHECK_MILLISECONDS, Box
from mojlib.sandbox.runs import Command, Report, Stop

Party = tuple[Box, Command]
EXHAUSTED = (Stop.CPU, Stop.MEMORY, Stop.OUTPUT)  # how endless queries can end a sound interactor


def pipe(stack: ExitStack) -> tuple[BinaryIO, BinaryIO]:
    reading, writing = os.pipe()
    os.fchmod(reading, 0o666)  # for programs that open /dev/stdin
    return stack.enter_context(os.fdopen(reading, "rb", 0)), stack.enter_context(os.fdopen(writing, "wb", 0))


def _new_sink(source: BinaryIO) -> BinaryIO:
    return Path(f"/proc/self/fd/{source.fileno()}").open("wb", 0)


def _is_full(sink: BinaryIO) -> bool:
    room = select.poll()
    room.register(sink, select.POLLOUT)
    return not room.poll(0)


def converse(
    submission: Party,
    interactor: Party,
    ended_well: Callable[[Report], bool],
    accepts: Callable[[Report], bool],
    cancelled: Callable[[], bool],
) -> tuple[Report, Report]:
    """Both reports. An interactor that was left waiting by a failed submission is stopped on request."""
    (team, team_command), (jury, jury_command) = submission, interactor
    with ExitStack() as stack:
        (queries, query_sink), (replies, reply_sink) = pipe(stack), pipe(stack)
        jury.start(jury_command, queries.fileno(), reply_sink.fileno())
        reply_sink.close()
        team.start(team_command, replies.fileno(), query_sink.fileno())

        events, reports = select.poll(), dict[Box, Report]()
        events.register(team, select.POLLIN)
        events.register(jury, select.POLLIN)
        while len(reports) < 2:
            ready = [descriptor for descriptor, _ in events.poll(CHECK_MILLISECONDS)]
            if cancelled():
                team.stop()
                jury.stop()
            for unread in (queries, replies):
                if unread.fileno() in ready and not unread.read(1 << 16):
                    events.unregister(unread)
            if team.fileno() in ready:
                events.unregister(team)
                reports[team] = team.finish()
                if ended_well(reports[team]):
                    query_sink.close()
                    events.register(replies, select.POLLIN)  # nobody else reads them now
                else:
                    jury.stop_when_idle()
            if jury.fileno() in ready:
                events.unregister(jury)
                reports[jury] = jury.finish()
                if reports[jury].stopped in EXHAUSTED and team not in reports and _is_full(query_sink):
                    stack.enter_context(_new_sink(replies))
                    events.register(queries, select.POLLIN)
                elif not accepts(reports[jury]):
                    team.stop()
        return reports[team], reports[jury]
