"""Process 1 of a box. It obeys its owner's messages, and takes the box with it when the owner is gone."""

import _signal  # type: ignore[import-not-found]
import _socket
import os
import resource
import select
import stat

from . import folders, kernel
from .channel import Channel
from .launch import Launcher
from .template import INBOX, IS_POSSIBLE, Template, Unsuitable
from .watch import Watch, end_all_processes, lowered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NOBODY = 65534
MAX_OPEN_FILES = 512
NO_CORE_DUMP = 1  # at 0 the kernel would still start the machine's crash reporter


class Supervisor:
    def __init__(
        self, channel: Channel, single_filter: bytes, forking_filter: bytes, no_forks_filter: bytes
    ) -> None:
        self.channel = channel
        self.fence = kernel.fence(folders.WORK)
        self.single_locks = kernel.fence_calls(self.fence) + kernel.filter_calls(single_filter)
        self.forking_locks = kernel.filter_calls(forking_filter)
        self.no_forks_locks = kernel.filter_calls(no_forks_filter) + self.single_locks
        _signal.pthread_sigmask(_signal.SIG_SETMASK, ())
        self.launcher = Launcher()
        _signal.pthread_sigmask(_signal.SIG_SETMASK, (_signal.SIGCHLD,))
        self.standing_order = ""
        self.template: Template | None = None
        self.template_key: object = None  # all that its start depended on

    def serve(self) -> None:
        while True:
            message, files = self.channel.receive()
            match message:
                case ("uninstall",):
                    self._drop_template()
                    folders.empty(folders.PROGRAM)
                case ("put", path):
                    folders.put(path, files[0])
                    os.close(files[0])
                case ("installed",):
                    folders.lock(folders.PROGRAM)
                case ("run", request):
                    report = self._run(request, *files)
                    self._hand_over(request["keep"])
                    self.channel.send("report", report)
                    folders.empty(folders.WORK)

    def _run(self, request: "dict[str, Any]", stdin: int, stdout: int | None = None) -> "dict[str, Any]":
        self.standing_order = ""
        errors, stderr = os.pipe()
        os.set_blocking(errors, False)
        stdout = os.dup(stderr) if stdout is None else stdout
        resource.setrlimit(resource.RLIMIT_STACK, lowered(resource.RLIMIT_STACK, request["stack_bytes"]))
        pid = self._start(request, (stdin, stdout, stderr))
        # Of a pipe we keep no end, so that its reader learns when the program closes it.
        output_file = os.dup(stdout) if stat.S_ISREG(os.fstat(stdout).st_mode) else None
        os.close(stdin)
        os.close(stdout)
        report = Watch(pid, request, output_file, errors, self._order, self.template).until_the_end()
        for file in (errors, stderr, output_file):
            if file is not None:
                os.close(file)
        return report

    def _start(self, request: "dict[str, Any]", streams: tuple[int, ...]) -> int:
        key, output = None, request["output_descriptor"]
        if IS_POSSIBLE and request["starts_once"] and not request["may_fork"] and output == 1:
            kinds = [stat.S_IFMT(os.fstat(stream).st_mode) for stream in streams]
            key = kinds, [request[name] for name in ("argv", "environment", "forks_fail", "stack_bytes")]
        if key != self.template_key:
            self._drop_template()
            if key:
                self.template, self.template_key = self._new_template(request, streams), key
        if self.template:
            return self.template.copy(streams, self.fence)
        stdin, stdout, stderr = streams
        return self._launch(request, {0: stdin, 1: stderr, 2: stderr} | {output: stdout})

    def _launch(self, request: "dict[str, Any]", files: dict[int, int]) -> int:
        single_locks = self.no_forks_locks if request["forks_fail"] else self.single_locks
        locks = self.forking_locks if request["may_fork"] else single_locks
        return self.launcher.start(request["argv"], request["environment"], files, locks)

    def _new_template(self, request: "dict[str, Any]", streams: tuple[int, ...]) -> Template | None:
        outbox, inbox = _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_DGRAM)
        pid = self._launch(request, dict(enumerate(streams)) | {INBOX: inbox.fileno()})
        inbox.close()
        try:
            return Template(pid, outbox)
        except Unsuitable:
            end_all_processes(stopped=pid)
            return None

    def _drop_template(self) -> None:
        if self.template:
            end_all_processes()
        self.template = self.template_key = None

    def _order(self) -> str:
        if select.select([self.channel], [], [], 0)[0]:
            (self.standing_order,), _ = self.channel.receive()
        return self.standing_order

    def _hand_over(self, patterns: tuple[str, ...]) -> None:
        for path in folders.files_in(folders.WORK) if patterns else ():
            name = path.removeprefix(f"{folders.WORK}/")
            if any(_matches(name, pattern) for pattern in patterns):
                os.chmod(path, 0o600)  # noqa: PTH101
                file = os.open(path, os.O_RDONLY)
                self.channel.send("file", name, files=(file,))
                os.close(file)


def _matches(name: str, pattern: str) -> bool:
    start, star, end = pattern.partition("*")
    return name.startswith(start) and name.endswith(end) if star else name == pattern


def _give_up_root() -> None:
    for folder in (folders.PROGRAM, folders.WORK):
        os.chown(folder, NOBODY, NOBODY)
    os.setgroups([])
    os.setresgid(NOBODY, NOBODY, NOBODY)
    os.setresuid(NOBODY, NOBODY, NOBODY)


def _settle_in(channel: Channel) -> None:
    if os.getpid() != 1:
        raise SystemExit("the supervisor runs only as the first process of a box")
    if os.getuid() == 0:
        _give_up_root()
    kernel.hide_from_other_processes()
    os.umask(0o022)
    os.set_inheritable(channel.fileno(), False)
    for kind, wanted in ((resource.RLIMIT_CORE, NO_CORE_DUMP), (resource.RLIMIT_NOFILE, MAX_OPEN_FILES)):
        resource.setrlimit(kind, lowered(kind, wanted))
    # From inside its namespace, process 1 gets only the signals that it handles or blocks.
    for signal in _signal.valid_signals() - {_signal.SIGKILL, _signal.SIGSTOP}:
        _signal.signal(signal, _signal.SIG_DFL)


def main(descriptor: int) -> None:
    channel = Channel(_socket.socket(fileno=descriptor))
    try:
        os.setpgid(0, 0)  # or a signal to the whole group would reach bubblewrap
        _settle_in(channel)
        filters, _ = channel.receive()
        Supervisor(channel, *filters).serve()
    except (EOFError, ConnectionError):
        pass
    except OSError as error:
        raise SystemExit(str(error)) from error
