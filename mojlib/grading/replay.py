"""Tells a submission that asks for ever from an interactor that is merely too slow.

Either way the interactor runs out of time first. So the dialogue is held again, through us. If it has long been
going round in circles by then, we go on in the interactor's place, with the replies that it gave. A submission
that still does not stop runs into its own limits. One that asks anything new is left waiting, and is not blamed.
"""

import os
import select
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import BinaryIO

from mojlib.grading.dialogue import EXHAUSTED, Party, pipe
from mojlib.sandbox.box import CHECK_MILLISECONDS
from mojlib.sandbox.runs import Report

MIN_REPEATS = 16
CHUNK_BYTES = 1 << 16
MAX_KEPT_BYTES = 64 << 20


class Transcript:
    """An exchange is all that the submission wrote before a reply, and all that came back before it wrote again."""

    def __init__(self) -> None:
        self.replies: dict[bytes, bytes] = {}
        self.query, self.reply = bytearray(), bytearray()
        self.kept_bytes = self.exchanges = self.repeats = 0  # the repeats are those since anything was new

    def asked(self, data: bytes) -> None:
        if self.reply:
            query, reply = bytes(self.query), bytes(self.reply)
            self.exchanges += 1
            self.repeats = self.repeats + 1 if self.replies.get(query) == reply else 0
            self.kept_bytes += 0 if self.repeats else len(query) + len(reply)
            self.replies[query] = reply
            self.query, self.reply = bytearray(), bytearray()
        self.query += data

    def is_full(self) -> bool:
        return self.kept_bytes + len(self.query) + len(self.reply) > MAX_KEPT_BYTES

    def is_circular(self) -> bool:
        return self.repeats >= max(MIN_REPEATS, self.exchanges // 2)

    def recalled(self) -> bytes:
        """What is still owed of the old reply to the present query."""
        owed = self.replies.get(bytes(self.query), b"")[len(self.reply) :]
        self.reply += owed
        return owed


def _passed_on(data: bytes, sink: BinaryIO) -> bool:
    """A full pipe means that the two do not take turns, and there is nothing to learn."""
    with suppress(BlockingIOError):
        return os.write(sink.fileno(), data) == len(data)
    return False


def replay(submission: Party, interactor: Party, cancelled: Callable[[], bool]) -> Report:
    """The submission's report. It is stopped on request if nothing can be shown."""
    (team, team_command), (jury, jury_command) = submission, interactor
    with ExitStack() as stack:
        (queries, team_output), (team_input, to_team) = pipe(stack), pipe(stack)
        (replies, jury_output), (jury_input, to_jury) = pipe(stack), pipe(stack)
        for sink in (to_team, to_jury):
            os.set_blocking(sink.fileno(), False)
        jury.start(jury_command, jury_input.fileno(), jury_output.fileno())
        team.start(team_command, team_input.fileno(), team_output.fileno())

        events = select.poll()
        for source in (team.fileno(), jury.fileno(), queries.fileno(), replies.fileno()):
            events.register(source, select.POLLIN)
        transcript, standing_in, going = Transcript(), False, True
        while going and not cancelled() and not transcript.is_full():
            ready = [descriptor for descriptor, _ in events.poll(CHECK_MILLISECONDS)]
            if team.fileno() in ready:
                break
            if replies.fileno() in ready:
                transcript.reply += (data := replies.read(CHUNK_BYTES))
                going = _passed_on(data, to_team)
            elif queries.fileno() in ready:
                transcript.asked(data := queries.read(CHUNK_BYTES))
                going = standing_in or _passed_on(data, to_jury)
            elif jury.fileno() in ready:
                events.unregister(jury)
                standing_in = True
                going = jury.finish().stopped in EXHAUSTED and transcript.is_circular()
            elif standing_in and not transcript.reply and transcript.query.endswith(b"\n"):  # a new query
                team.stop_when_idle()
            if going and standing_in:
                going = _passed_on(transcript.recalled(), to_team)
        team.stop()
        if not standing_in:
            jury.stop()
            jury.finish()
        return team.finish()
