"""Starts a program, traced and filtered, without copying the supervisor.

A fork of Python costs more than all the rest of a short run. So the child shares our memory until its exec,
as after vfork, and must run no Python. It runs a list of calls into libc instead: each is a context from
`makecontext` whose successor is the next.
"""

import ctypes
import os
import struct

from . import folders, kernel

SHARE_MEMORY_UNTIL_EXEC = 0x100 | 0x4000 | 17  # CLONE_VM, CLONE_VFORK, and SIGCHLD at the end
SIGKILL = 9
EXEC_FAILED = 127
MAX_CALLS = 10
CONTEXT_BYTES, STACK_BYTES = 8192, 16384
LINK_AND_STACK, LINK_AND_STACK_OFFSET = "PPiN", 8  # uc_link and uc_stack in ucontext_t


def _strings(texts: "list[str] | tuple[str, ...]") -> "ctypes.Array[ctypes.c_char_p]":
    return (ctypes.c_char_p * (len(texts) + 1))(*map(os.fsencode, texts))


class Launcher:
    """Programs get the signal mask that was in force when this was made."""

    def __init__(self) -> None:
        self._memory = ctypes.create_string_buffer((MAX_CALLS + 1) * (CONTEXT_BYTES + STACK_BYTES))
        self._contexts = []
        for offset in range(0, len(self._memory), CONTEXT_BYTES + STACK_BYTES):
            context = ctypes.addressof(self._memory) + offset
            successor, stack = context + CONTEXT_BYTES + STACK_BYTES, context + CONTEXT_BYTES
            kernel.libc.getcontext(ctypes.c_void_p(context))
            struct.pack_into(
                LINK_AND_STACK, self._memory, offset + LINK_AND_STACK_OFFSET, successor, stack, 0, STACK_BYTES
            )
            self._contexts.append(ctypes.c_void_p(context))
        self._first_stack_top = ctypes.c_void_p(ctypes.addressof(self._memory) + len(self._memory))

    def start(
        self,
        argv: tuple[str, ...],
        environment: dict[str, str],
        files: dict[int, int],
        locks: list[kernel.Call],
    ) -> int:
        """Returns the process, which is stopped before its first instruction. `files` are by its numbers."""
        libc = kernel.libc
        path = ctypes.create_string_buffer(os.fsencode(argv[0]))
        arguments = _strings(argv)
        variables = _strings([f"{name}={text}" for name, text in environment.items()])
        calls: list[kernel.Call] = [
            *((libc.dup2, (file, number)) for number, file in files.items()),
            (libc.ptrace, (kernel.PTRACE_TRACEME, 0, 0, 0)),
            *locks,
            (libc.execve, (ctypes.addressof(path), ctypes.addressof(arguments), ctypes.addressof(variables))),
            (libc._exit, (EXEC_FAILED,)),
        ]
        for index, (function, numbers) in enumerate(calls):
            libc.makecontext(self._contexts[index], function, len(numbers), *map(ctypes.c_long, numbers))

        ctypes.set_errno(0)
        pid: int = libc.clone(
            libc.setcontext, self._first_stack_top, SHARE_MEMORY_UNTIL_EXEC, self._contexts[0]
        )
        if number := ctypes.get_errno():  # the child shared our errno too
            problem = f"cannot start {argv[0]} under ptrace and seccomp: {os.strerror(number)}"
            if pid < 0 or not (_failed_at_exec(pid) and argv[0].startswith(folders.PROGRAM)):
                raise OSError(problem)
            os.write(files[2], os.fsencode(problem))  # its own fault: it names a missing loader, say
        return pid


def _failed_at_exec(pid: int) -> bool:
    """If not, a call before it failed, and the program must not run."""
    os.kill(pid, SIGKILL)
    ending = os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    return ending is not None and ending.si_status == EXEC_FAILED
