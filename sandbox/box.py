"""A box as its owner sees it: started once, it runs one program after another."""

import errno
import os
import resource
import select
import shutil
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from mojlib.sandbox import memory_files, syscalls
from mojlib.sandbox.inside.channel import Channel
from mojlib.sandbox.inside.folders import PROGRAM, WORK
from mojlib.sandbox.memory_files import closing, sealed
from mojlib.sandbox.runs import Command, Content, Files, Report, SandboxError, Stop
from mojlib.sandbox.view import View, bubblewrap_arguments

MIB = 1 << 20
STACK_HEADROOM_MIB = 16  # so that endless recursion is measured over the limit before it crashes
FORKING_STACK_MIB = 512
CHECK_MILLISECONDS = 20


def _launch(view: View, descriptor: int) -> subprocess.Popen[bytes]:
    if not (bubblewrap := shutil.which("bwrap") or shutil.which("bwrap", path=f"{sys.base_prefix}/bin")):
        raise SandboxError("bwrap is not installed")
    with suppress(ValueError):  # only root may; otherwise a run that needs more stack fails as ours
        soft_limit = resource.getrlimit(resource.RLIMIT_STACK)[0]
        resource.setrlimit(resource.RLIMIT_STACK, (soft_limit, resource.RLIM_INFINITY))
    return subprocess.Popen(
        [bubblewrap, *bubblewrap_arguments(view, descriptor)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        pass_fds=[descriptor],
        env={},
        start_new_session=(leaves := _has_terminal()),
        process_group=None if leaves else 0,
    )


def _has_terminal() -> bool:
    """A box must not share it. With none, boxes stay in our session, and so share its priority."""
    try:
        os.close(os.open("/dev/tty", os.O_RDONLY | os.O_NONBLOCK))
    except OSError as error:
        return error.errno != errno.ENXIO
    return True


class Box:
    """For one thread at a time. It ends when it is closed or its owner dies, and after any error."""

    def __init__(self, view: View) -> None:
        """Returns at once: a failure to start shows in the first run."""
        ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            self._process = _launch(view, theirs.fileno())
        self._channel = Channel(ours)
        self._installed: Files | None = None
        try:
            self._send(*syscalls.compile_filters())
        except SandboxError:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def fileno(self) -> int:
        """Readable once the run that was started has ended."""
        return self._channel.fileno()

    def close(self) -> str:
        """Returns the last words of bubblewrap or the supervisor."""
        self._channel.close()
        if self._process.returncode is not None:
            return ""
        return self._process.communicate()[1].decode(errors="replace").strip()

    def install(self, files: Files) -> None:
        """Makes these the contents of /program, unless this very mapping is there already."""
        if files is not self._installed:
            self._installed = None
            self._send("uninstall")
            self._put(PROGRAM, files)
            self._send("installed")
            self._installed = files

    def run(
        self,
        command: Command,
        stdin: Content = b"",
        *,
        merge_output: bool = False,
        cancelled: Callable[[], bool] = bool,
    ) -> Report:
        """With `merge_output`, standard output goes where standard error does."""
        with sealed(stdin) as source, closing(memory_files.create()) as sink:
            self.start(command, source, None if merge_output else sink)
            ending = select.poll()
            ending.register(self, select.POLLIN)
            while not ending.poll(CHECK_MILLISECONDS):
                if cancelled():
                    self.stop()
                    break
            return self.finish(sink)

    def start(self, command: Command, stdin: int, stdout: int | None) -> None:
        quota = command.quota
        stack_mib = FORKING_STACK_MIB if command.may_fork else quota.memory_mib + STACK_HEADROOM_MIB
        request = {
            "argv": command.argv,
            "environment": dict(command.environment),
            "may_fork": command.may_fork,
            "forks_fail": command.forks_fail,
            "starts_once": command.starts_once,
            "output_descriptor": command.output_descriptor,
            "keep": command.keep,
            "cpu_seconds": quota.cpu_seconds,
            "wall_seconds": quota.wall_seconds,
            "memory_bytes": quota.memory_mib * MIB,
            "stack_bytes": stack_mib * MIB,
            "output_bytes": quota.output_mib * MIB,
        }
        self._put(WORK, command.files)
        self._send("run", request, files=(stdin,) if stdout is None else (stdin, stdout))

    def stop(self) -> None:
        self._send("stop")

    def stop_when_idle(self) -> None:
        """Stops the run as soon as it does nothing but wait."""
        self._send("stop_when_idle")

    def finish(self, stdout: int | None = None) -> Report:
        """Waits for the run that was started. `stdout` is the file that it wrote to, if it is wanted."""
        files: dict[str, bytes] = {}
        while True:
            try:
                (kind, body), descriptors = self._channel.receive()
            except (EOFError, OSError) as error:
                raise self._failure() from error
            if kind == "report":
                return _report(body, files, b"" if stdout is None else memory_files.read(stdout))
            with closing(descriptors[0]) as file:
                files[body] = memory_files.read(file)

    def _put(self, folder: str, files: Files) -> None:
        for name, content in files.items():
            if Path(name).is_absolute() or ".." in Path(name).parts:
                raise SandboxError(f"the file name {name!r} leaves its folder")
            source = closing(os.open(content, os.O_RDONLY)) if isinstance(content, Path) else sealed(content)
            with source as file:
                self._send("put", f"{folder}/{name}", files=(file,))

    def _send(self, *message: object, files: tuple[int, ...] = ()) -> None:
        try:
            self._channel.send(*message, files=files)
        except OSError as error:
            raise self._failure() from error

    def _failure(self) -> SandboxError:
        return SandboxError(self.close() or "the box was killed")


def _report(measured: dict[str, Any], files: dict[str, bytes], stdout: bytes) -> Report:
    stopped, number = measured.pop("stopped"), measured.pop("forbidden_call")
    call = syscalls.call_name(number) if stopped == "call" else "execve" if stopped == "exec" else ""
    stop = Stop.CALL if call else Stop(stopped) if stopped else None
    return Report(stopped=stop, forbidden_call=call, files=files, stdout=stdout, **measured)
