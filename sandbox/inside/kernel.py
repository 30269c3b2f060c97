"""The kernel's facilities that the standard library does not wrap."""

import ctypes
import os
import struct

PTRACE_TRACEME, PTRACE_CONT, PTRACE_SETOPTIONS, PTRACE_GET_SYSCALL_INFO = 0, 7, 0x4200, 0x420E
EVENT_FORK, EVENT_VFORK, EVENT_CLONE, EVENT_EXEC, EVENT_EXIT, EVENT_SECCOMP = 1, 2, 3, 4, 6, 7
EVENTS = (EVENT_FORK, EVENT_VFORK, EVENT_CLONE, EVENT_EXEC, EVENT_EXIT, EVENT_SECCOMP)
TRACE_OPTIONS = sum(1 << event for event in EVENTS)
WAIT_FOR_THREADS_TOO = 0x40000000
CLONE_PARENT = 0x8000

PR_SET_DUMPABLE, PR_SET_SECCOMP, SECCOMP_MODE_FILTER = 4, 22, 2
BPF_INSTRUCTION_BYTES = 8
FORBIDDEN, LARGE_MAPPING, LARGE_REMAPPING = 1, 2, 3  # why the filter hands a call to the supervisor

LANDLOCK_CREATE_RULESET, LANDLOCK_ADD_RULE, LANDLOCK_RESTRICT_SELF = 444, 445, 446
LANDLOCK_WRITE_FILE, LANDLOCK_REMOVE_AND_MAKE = 0x2, 0x1FF0
LANDLOCK_ASK_VERSION, LANDLOCK_SCOPE_SIGNAL = 1, 2

Call = tuple[object, tuple[int, ...]]  # a function of libc, and its arguments

libc = ctypes.CDLL(None, use_errno=True)
_ptrace, _prctl, _syscall = libc.ptrace, libc.prctl, libc.syscall
_ptrace.argtypes = (ctypes.c_long, ctypes.c_long, ctypes.c_void_p, ctypes.c_void_p)
_prctl.argtypes = (ctypes.c_int, ctypes.c_ulong, ctypes.c_void_p, ctypes.c_ulong, ctypes.c_ulong)
_referred_to: list[object] = []  # memory whose address is in a Call

CAN_FENCE_SIGNALS = _syscall(LANDLOCK_CREATE_RULESET, None, ctypes.c_size_t(0), LANDLOCK_ASK_VERSION) >= 6


def _check(name: str, result: int) -> None:
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{name}: {os.strerror(number)}")


def hide_from_other_processes() -> None:
    _check("prctl", _prctl(PR_SET_DUMPABLE, 0, None, 0, 0))


def trace(request: int, task: int, data: object) -> None:
    _check("ptrace", _ptrace(request, task, None, data))


def follow(task: int) -> None:
    trace(PTRACE_SETOPTIONS, task, TRACE_OPTIONS)


def peek(task: int, address: int, size: int) -> bytes:
    """Zeros stand for what is not there."""
    buffer = ctypes.create_string_buffer(size)
    libc.process_vm_readv(task, *_spans(ctypes.addressof(buffer), address, size))
    return buffer.raw


def poke(task: int, address: int, data: bytes) -> None:
    buffer = ctypes.create_string_buffer(data)
    written = libc.process_vm_writev(task, *_spans(ctypes.addressof(buffer), address, len(data)))
    _check("process_vm_writev", written)


def _spans(ours: int, theirs: int, size: int) -> tuple[object, ...]:
    one = ctypes.c_ulong(1)
    return struct.pack("PN", ours, size), one, struct.pack("PN", theirs, size), one, ctypes.c_ulong(0)


def resume(task: int, signal: int = 0) -> None:
    _ptrace(PTRACE_CONT, task, None, signal)  # fails only if the task was killed meanwhile


def _stop_info(task: int) -> bytes:
    info = ctypes.create_string_buffer(88)
    _ptrace(PTRACE_GET_SYSCALL_INFO, task, len(info), info)
    return info.raw


def stack_pointer(task: int) -> int:
    """Of a task that is stopped for any reason."""
    return int(struct.unpack_from("Q", _stop_info(task), 16)[0])


def trapped_call(task: int) -> tuple[int, list[int], int]:
    """The number and arguments of the call that the filter stopped, and its reason (0 if the task died)."""
    number, *arguments, reason = struct.unpack_from("7QI", _stop_info(task), 24)
    return number, arguments, reason


def cpu_clock(process: int) -> int:
    return (~process << 3) | 2


def filter_calls(program: bytes) -> list[Call]:
    """What a process calls to put itself under this filter."""
    code = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // BPF_INSTRUCTION_BYTES, ctypes.addressof(code))
    described = ctypes.create_string_buffer(header)
    _referred_to.extend((code, described))
    return [(_prctl, (PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(described), 0, 0))]


def fence(folder: str) -> int:
    """Landlock's rules, or -1 where the kernel has none.

    They are a second lock, after mounts and modes, on all but `folder`. A process that takes them on cannot read
    the memory of any that it did not start, nor, from Linux 6.12, signal one.
    """
    changes = LANDLOCK_WRITE_FILE | LANDLOCK_REMOVE_AND_MAKE
    handled = struct.pack("3Q", changes, 0, LANDLOCK_SCOPE_SIGNAL if CAN_FENCE_SIGNALS else 0)
    ruleset: int = _syscall(LANDLOCK_CREATE_RULESET, handled, ctypes.c_size_t(len(handled)), 0)
    for path, allowed in ((folder, changes), (os.devnull, LANDLOCK_WRITE_FILE)) if ruleset >= 0 else ():
        place = os.open(path, os.O_PATH)
        _check("landlock", _syscall(LANDLOCK_ADD_RULE, ruleset, 1, struct.pack("Qi", allowed, place), 0))
        os.close(place)
    return ruleset


def fence_calls(ruleset: int) -> list[Call]:
    return [(_syscall, (LANDLOCK_RESTRICT_SELF, ruleset, 0))] if ruleset >= 0 else []
