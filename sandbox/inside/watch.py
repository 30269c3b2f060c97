"""Follows one run from exec to its end, measures it, and stops it at its limits."""

# ruff: noqa: SIM105  (contextlib would slow the start of every box)

import _signal  # type: ignore[import-not-found]
import fcntl
import os
import resource
import time

from . import folders, kernel, proc
from .stopwatch import Stopwatch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .template import Template

KIB, MIB = 1 << 10, 1 << 20
POLL_SECONDS = 0.01
MAX_TASKS = 256
MAX_NEW_FILES = 10_000
MAX_OPEN_FILES_IF_SINGLE = 64  # what waits in its pipes and sockets is memory that we do not see
STDERR_BYTES = 16 * KIB
LARGE_MAPPING_BYTES = 256 * MIB  # the filter shows us requests from this size on
FREE_BYTES = 4096 * MIB  # under a high recursion limit, PyPy reserves 1.3 GB for each thread
WALL_FACTOR_WHEN_STARVED = 20
MAX_STACK_DEPTH_BYTES = 1 << 44  # a stack pointer further away is on another stack, or is garbage
EVERY_OTHER_PROCESS = -1  # in the box, of which we are the first
PROT_WRITE = 2
F_SETPIPE_SZ = 1031


def lowered(kind: int, wanted: int) -> tuple[int, int]:
    """A soft limit as near to `wanted` as the hard one allows. Programs cannot change either."""
    hard = resource.getrlimit(kind)[1]
    return (wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)), hard


class Watch:
    def __init__(
        self,
        pid: int,
        request: "dict[str, Any]",
        stdout: int | None,
        stderr: int,
        order: "Callable[[], str]",
        template: "Template | None",
    ) -> None:
        self.pid = pid
        self.template = template  # of which the process is a copy; the only other one in the box
        self.request = request
        self.stdout, self.stderr = stdout, stderr
        self.order = order  # what the owner wants meanwhile: "stop", "stop_when_idle" or nothing
        self.started = time.monotonic()
        self.stopwatch = Stopwatch(self.started)
        self.tasks: set[int] = set()
        self.task_count = 1
        self.running = False  # it got as far as exec
        self.stopped = ""
        self.forbidden_call = -1
        self.cpu_seconds: dict[int, float] = {}  # by process, ended ones included
        self.peak_bytes = self.declared_bytes = self.stack_bytes = self.written_bytes = 0
        self.backstop_bytes = 0
        self.was_refused = False  # memory, by the backstop or at the end of the stack
        self.error_text = b""
        self.initial_usage = folders.usage(folders.WORK)

    def until_the_end(self) -> "dict[str, Any]":
        if self.template:
            self._on_stop(self.pid, _signal.SIGTRAP, 0)
        next_poll = self.started + POLL_SECONDS
        while True:
            task, status, usage = os.wait4(-1, os.WNOHANG | kernel.WAIT_FOR_THREADS_TOO)
            if self.template and task == self.template.pid:
                raise OSError("the interpreter was killed from outside")
            if task and os.WIFSTOPPED(status):
                self._on_stop(task, os.WSTOPSIG(status), status >> 16)
            elif task == self.pid:
                return self._report(status, usage)
            elif task:
                self.tasks.discard(task)
                self.task_count -= 1
            now = time.monotonic()
            if now >= next_poll:
                flooding = self._drain_stderr() > STDERR_BYTES
                self._poll(now)
                next_poll = now + (POLL_SECONDS / 10 if flooding else POLL_SECONDS)
            elif not task:
                _signal.sigtimedwait((_signal.SIGCHLD,), next_poll - now)

    def _stop(self, reason: str) -> None:
        self.stopped = self.stopped or reason
        _kill(self.pid if self.template else EVERY_OTHER_PROCESS)

    def _on_stop(self, task: int, signal: int, event: int) -> None:
        self.tasks.add(task)
        if not self.running:
            self._on_exec(signal)
        elif event == kernel.EVENT_EXIT:
            self._measure(proc.read(task, "status"))
        elif event == kernel.EVENT_SECCOMP:
            self._on_trapped_call(task)
        elif event == kernel.EVENT_EXEC:
            if not self.request["may_fork"]:  # it would start the count of its memory afresh
                self._stop("exec")
        elif event:
            self._on_new_task(task)
        elif signal != _signal.SIGSTOP:  # which is also how each new task reports for tracing
            if signal == _signal.SIGSEGV:
                self._on_segfault(task)
            kernel.resume(task, signal)
            return
        kernel.resume(task)

    def _on_exec(self, signal: int) -> None:
        self.running = True
        if signal != _signal.SIGTRAP:  # the kernel found no room for its static data
            self._stop("memory")
            return
        kernel.follow(self.pid)
        if self.template:
            self.declared_bytes = self.template.declared_bytes
        else:
            self.declared_bytes = proc.size(proc.read(self.pid, "status"), b"VmData")
        self._set_backstop(self.pid)
        for kind, wanted in (
            (resource.RLIMIT_FSIZE, self.request["output_bytes"] + 1),
            (resource.RLIMIT_CPU, int(self.request["cpu_seconds"]) + 5),
        ):
            resource.prlimit(self.pid, kind, lowered(kind, wanted))
        if not self.request["may_fork"]:
            resource.prlimit(self.pid, resource.RLIMIT_NOFILE, (MAX_OPEN_FILES_IF_SINGLE,) * 2)

    def _set_backstop(self, task: int) -> None:
        """Far above the limit, as untouched memory is free. Each thread reserves a whole stack."""
        wanted = FREE_BYTES + self.request["memory_bytes"] + self.task_count * self.request["stack_bytes"]
        self.backstop_bytes = max(self.backstop_bytes, wanted)
        try:
            resource.prlimit(task, resource.RLIMIT_DATA, lowered(resource.RLIMIT_DATA, self.backstop_bytes))
        except ProcessLookupError:
            pass

    def _on_new_task(self, parent: int) -> None:
        self.task_count += 1
        if self.task_count > MAX_TASKS:
            self._stop("tasks")
        else:
            self._set_backstop(parent)

    def _on_segfault(self, task: int) -> None:
        """A local array that is larger than the stack crashes before any of it is touched, or measured."""
        if task == self.pid:
            depth_bytes = proc.stack_start(task) - kernel.stack_pointer(task)
            self.was_refused |= self.request["memory_bytes"] < depth_bytes < MAX_STACK_DEPTH_BYTES

    def _on_trapped_call(self, task: int) -> None:
        number, arguments, reason = kernel.trapped_call(task)
        if reason == kernel.LARGE_MAPPING:
            growth = arguments[1] if arguments[2] & PROT_WRITE else 0
        elif reason == kernel.LARGE_REMAPPING:
            growth = arguments[2] - arguments[1]
        else:
            if reason:
                self.forbidden_call = number
            self._stop("call" if reason else "")
            return
        if proc.size(proc.read(task, "status"), b"VmData") + growth > self.backstop_bytes:
            self.was_refused = True

    def _measure(self, status: bytes) -> None:
        if process := proc.number(status, b"Tgid"):
            self.cpu_seconds[process] = time.clock_gettime(kernel.cpu_clock(process))
            if self.stdout is None:
                self._measure_traffic(process)
        self.peak_bytes = max(self.peak_bytes, proc.size(status, b"VmHWM") + self._unmapped(status))
        self.stack_bytes = max(self.stack_bytes, proc.size(status, b"VmStk"))
        if proc.size(status, b"VmData") + LARGE_MAPPING_BYTES > self.backstop_bytes:
            self.was_refused = True

    def _unmapped(self, status: bytes) -> int:
        """A copy maps the interpreter's files only as it uses them. After an exec they would be resident."""
        return max(0, self.template.file_bytes - proc.size(status, b"RssFile")) if self.template else 0

    def _measure_traffic(self, process: int) -> None:
        counts = b"\n" + proc.read(process, "io")
        self.written_bytes = max(self.written_bytes, proc.number(counts, b"wchar"))

    def _processes(self) -> dict[int, bytes]:
        """The status of one living thread of each process."""
        found = {}
        for task in self.tasks:
            if b"\nVmHWM" in (status := proc.read(task, "status")):
                found[proc.number(status, b"Tgid")] = status
                if not self.request["may_fork"]:
                    break
        return found

    def _poll(self, now: float) -> None:
        order = self.order()
        earlier_cpu_seconds, resident_bytes = sum(self.cpu_seconds.values()), 0
        for status in self._processes().values():
            self._measure(status)
            resident_bytes += (
                proc.size(status, b"VmRSS") + proc.size(status, b"VmPTE") + self._unmapped(status)
            )
        self.peak_bytes = max(self.peak_bytes, resident_bytes)
        cpu_seconds = sum(self.cpu_seconds.values())
        self.stopwatch.poll(now, cpu_seconds - earlier_cpu_seconds, self.tasks)
        is_idle = self.stopwatch.is_asleep and cpu_seconds == earlier_cpu_seconds

        if self.peak_bytes > self.request["memory_bytes"]:
            self._stop("memory")
        elif self._wrote_too_much():
            self._stop("output")
        elif cpu_seconds > self.request["cpu_seconds"]:
            self._stop("cpu")
        elif self._out_of_wall_time(cpu_seconds):
            self._stop("wall")
        elif order == "stop" or (order == "stop_when_idle" and is_idle):
            self._stop("request")

    def _wrote_too_much(self) -> bool:
        (size, count), (initial_size, initial_count) = folders.usage(folders.WORK), self.initial_usage
        written = max(size - initial_size, 0 if self.stdout is None else os.fstat(self.stdout).st_size)
        return written > self.request["output_bytes"] or count - initial_count > MAX_NEW_FILES

    def _out_of_wall_time(self, cpu_seconds: float) -> bool:
        """A program is charged for computing and for sleeping. The rest of the time is the machine's."""
        limit, watch = self.request["wall_seconds"], self.stopwatch
        if watch.asleep_seconds + min(cpu_seconds, watch.awake_seconds) > limit:
            return True
        if watch.asleep_seconds + watch.awake_seconds > limit * WALL_FACTOR_WHEN_STARVED:
            raise OSError("this machine is too busy to give the run a core")
        return False

    def _drain_stderr(self) -> int:
        """Keeps both ends. It is read only now and then, since waking us would cost the writer time."""
        try:
            text = os.read(self.stderr, MIB)
        except BlockingIOError:
            return 0
        if len(text) > STDERR_BYTES:
            try:
                fcntl.fcntl(self.stderr, F_SETPIPE_SZ, MIB)
            except OSError:  # this user's pipes hold their quota already
                pass
        self.error_text += text
        if len(self.error_text) > 2 * STDERR_BYTES:
            self.error_text = (
                self.error_text[:STDERR_BYTES] + b"\n[...]\n" + self.error_text[-STDERR_BYTES // 4 :]
            )
        return len(text)

    def _report(self, status: int, usage: resource.struct_rusage) -> "dict[str, Any]":
        wall_seconds = time.monotonic() - self.started
        if not self.template:
            end_all_processes()
        self._drain_stderr()
        stack_limit = lowered(resource.RLIMIT_STACK, self.request["stack_bytes"])[0]
        if status and stack_limit < self.request["stack_bytes"] and self.stack_bytes + MIB > stack_limit:
            raise OSError(f"the stack is held to {stack_limit // MIB} MiB by `ulimit -Hs`")
        if self.peak_bytes > self.request["memory_bytes"] or (status and self.was_refused):
            self.stopped = self.stopped or "memory"
        if self._wrote_too_much():
            self.stopped = self.stopped or "output"
        return {
            "exit_code": os.waitstatus_to_exitcode(status),
            "stopped": self.stopped,
            "forbidden_call": self.forbidden_call,
            "cpu_seconds": max(sum(self.cpu_seconds.values()), usage.ru_utime + usage.ru_stime),
            "wall_seconds": wall_seconds,
            "awake_seconds": self.stopwatch.awake_seconds,
            "memory_mib": self.peak_bytes / MIB,
            "declared_mib": self.declared_bytes / MIB,
            "written_mib": self.written_bytes / MIB,
            "stderr": self.error_text,
        }


def _kill(pid: int) -> None:
    try:
        os.kill(pid, _signal.SIGKILL)
    except ProcessLookupError:
        pass


def end_all_processes(stopped: int = 0) -> None:
    """One that is known to be `stopped` must be named, since no signal ends a stop at its exit."""
    try:
        task = stopped or os.waitpid(-1, os.WNOHANG | kernel.WAIT_FOR_THREADS_TOO)[0]
        while True:
            _kill(EVERY_OTHER_PROCESS)
            kernel.resume(task)
            task = os.waitpid(-1, kernel.WAIT_FOR_THREADS_TOO)[0]
    except ChildProcessError:
        pass
