"""An interpreter that is started once, and copied for each run of the installed program.

It starts exactly as for a run, under the same locks, and is held just before it first opens anything in
/program. From then on it executes none of its own code. We have it fork, give the copy its streams and a
Landlock domain of its own, and let the copy go on. So a copy is what an exec would have made by then, and
can neither signal the template nor touch its memory.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import os
import struct

from . import folders, kernel, proc, tracee
from .channel import INT_BYTES, attachment
from .tracee import Tracee

IS_POSSIBLE = os.uname().machine == "x86_64" and kernel.CAN_FENCE_SIGNALS
INBOX = 63  # the template's end of the socket by which a copy gets its files
STREAMS = (0, 1, 2)
FENCE = 3  # a copy is sent the Landlock rules after its streams
AS_GLIBC_FORKS = 0x1200000 | _signal.SIGCHLD  # CLONE_CHILD_SETTID and CLONE_CHILD_CLEARTID
AS_OUR_CHILD = AS_GLIBC_FORKS | kernel.CLONE_PARENT
MALLOC_RANDOM_BYTES = 8
MESSAGE_HEADER = "PiPNPNi"  # msghdr
SPARE_STACK_BYTES, HEADER_BYTES = 1024, 64


class Unsuitable(Exception):
    """Its copies would differ from a fresh start, or would share something."""


class Template:
    def __init__(self, pid: int, outbox: _socket.socket) -> None:
        """Takes over a process that is stopped before its first instruction."""
        self.pid, self._outbox = pid, outbox
        self._process = Tracee(pid)
        if self._process.wait() != _signal.SIGTRAP:
            raise Unsuitable
        kernel.follow(pid)
        self.declared_bytes = proc.size(proc.read(pid, "status"), b"VmData")
        self._thread_id_address = self._run_up_to_the_program()
        if sorted(map(int, os.listdir(f"/proc/{pid}/fd"))) != [*STREAMS, INBOX]:  # noqa: PTH208
            raise Unsuitable
        self._before = self._process.put_off_call()
        self._process.call(self._before, tracee.CLOSE_RANGE, 0, STREAMS[-1], 0)
        self._header_address = self._write_message_header()
        self.file_bytes = proc.size(proc.read(pid, "status"), b"RssFile")

    def _run_up_to_the_program(self) -> int:
        """Returns where glibc keeps the id of its first thread."""
        thread_id_address = random_bytes = 0
        program = folders.PROGRAM.encode()
        while call := self._process.next_call():
            number, arguments = call
            if number == tracee.SET_TID_ADDRESS:
                thread_id_address = arguments[0]
            elif number == tracee.GETRANDOM:
                random_bytes += arguments[1]
            elif number == tracee.OPENAT and kernel.peek(self.pid, arguments[1], len(program)) == program:
                return thread_id_address
            uses_a_stream = number in (tracee.READ, tracee.WRITE) and arguments[0] in STREAMS
            if uses_a_stream or random_bytes > MALLOC_RANDOM_BYTES:
                break
        raise Unsuitable

    def _write_message_header(self) -> int:
        """For a message that is only files, in the unused part of its stack."""
        address = self._before[tracee.STACK] - SPARE_STACK_BYTES
        room = _socket.CMSG_SPACE((FENCE + 1) * INT_BYTES)
        kernel.poke(
            self.pid, address, struct.pack(MESSAGE_HEADER, 0, 0, 0, 0, address + HEADER_BYTES, room, 0)
        )
        return int(address)

    def copy(self, streams: tuple[int, ...], fence: int) -> int:
        """Returns the new process, which is stopped."""
        before = self._before
        self._outbox.sendmsg([b""], attachment((*streams, fence)))
        copy = Tracee(
            self._process.call(before, tracee.CLONE, AS_OUR_CHILD, 0, 0, self._thread_id_address, 0)
        )
        copy.wait()
        copy.call(before, tracee.RECVMSG, INBOX, self._header_address, 0)
        copy.call(before, kernel.LANDLOCK_RESTRICT_SELF, FENCE, 0)
        copy.call(before, tracee.CLOSE_RANGE, FENCE, INBOX, 0)
        copy.place(before)
        return copy.pid
