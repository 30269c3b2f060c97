"""A stopped process that we step from one system call to the next, or have make calls of ours. For x86-64."""

import _signal  # type: ignore[import-not-found]
import ctypes
import errno
import os

from . import kernel

READ, WRITE, GETPID, RECVMSG, CLONE, SET_TID_ADDRESS, OPENAT, GETRANDOM = 0, 1, 39, 47, 56, 218, 257, 318
CLOSE_RANGE = 436
PTRACE_SINGLESTEP, PTRACE_GETREGS, PTRACE_SETREGS, PTRACE_SYSCALL = 9, 12, 13, 24

Registers = ctypes.c_long * 27  # user_regs_struct
RESULT, CALL, INSTRUCTION, STACK = 10, 15, 16, 19  # rax, orig_rax, rip and rsp in it
ARGUMENTS = (14, 13, 12, 7, 9, 8)
SYSCALL_INSTRUCTION_BYTES = 2
PATIENCE_SECONDS = 60


class Tracee:
    def __init__(self, pid: int) -> None:
        self.pid = pid
        self.registers = Registers()  # as they were when last read

    def wait(self) -> int:
        """The signal of its next stop, with any event in the byte above; 0 if it has ended."""
        while True:
            task, status = os.waitpid(self.pid, os.WNOHANG)
            if task:
                return status >> 8 if os.WIFSTOPPED(status) else 0
            if not _signal.sigtimedwait((_signal.SIGCHLD,), PATIENCE_SECONDS) and self._is_stuck():
                raise OSError("the interpreter hangs as it starts")

    def _is_stuck(self) -> bool:
        """Unless it was we who were paused."""
        return not os.waitid(os.P_PID, self.pid, os.WSTOPPED | os.WNOHANG | os.WNOWAIT)

    def next_call(self) -> tuple[int, list[int]] | None:
        """Lets it go as far as its next call, which is not made yet. None if anything else stops it first."""
        while self._advance(PTRACE_SYSCALL) == _signal.SIGTRAP:
            kernel.trace(PTRACE_GETREGS, self.pid, self.registers)
            if self.registers[RESULT] == -errno.ENOSYS:
                return self.registers[CALL], [self.registers[place] for place in ARGUMENTS]
        return None

    def put_off_call(self) -> "ctypes.Array[ctypes.c_long]":
        """After `next_call`. Returns the registers with which it would make that call after all."""
        before = Registers.from_buffer_copy(self.registers)
        before[RESULT], before[CALL] = before[CALL], -1
        before[INSTRUCTION] -= SYSCALL_INSTRUCTION_BYTES
        self.registers[CALL] = GETPID
        self.place(self.registers)
        self._advance(PTRACE_SYSCALL)
        return before

    def call(self, before: "ctypes.Array[ctypes.c_long]", number: int, *arguments: int) -> int:
        """Makes this call in place of the one that was put off, even if its filter would forbid it."""
        registers = Registers.from_buffer_copy(before)
        registers[RESULT] = number
        for place, argument in zip(ARGUMENTS, arguments, strict=False):
            registers[place] = argument
        self.place(registers)
        while (stop := self._advance(PTRACE_SINGLESTEP)) != _signal.SIGTRAP:
            if stop >> 8 not in (kernel.EVENT_SECCOMP, kernel.EVENT_FORK):
                raise OSError("the interpreter was disturbed from outside")
        kernel.trace(PTRACE_GETREGS, self.pid, self.registers)
        if (result := self.registers[RESULT]) < 0:
            raise OSError(-result, f"call {number} in the interpreter: {os.strerror(-result)}")
        return int(result)

    def place(self, registers: "ctypes.Array[ctypes.c_long]") -> None:
        kernel.trace(PTRACE_SETREGS, self.pid, registers)

    def _advance(self, request: int) -> int:
        kernel.trace(request, self.pid, None)
        return self.wait()
