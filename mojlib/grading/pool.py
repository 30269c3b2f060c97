"""Graders for the daemon: a `Grader` in a child process, which is replaced if it dies."""

import itertools
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from queue import SimpleQueue

from mojlib.grading.doctor import check_sandbox
from mojlib.grading.grader import stopped_result
from mojlib.grading.job import Job, OnStatus, Result
from mojlib.rules.verdicts import Status

RESTART_SECONDS = 1.0  # at most one start in this time


@dataclass(frozen=True)
class _Waiting:
    future: Future[Result]
    on_status: OnStatus | None


class _Child:
    """One life of the grading process. It ends when its connection does, so also if we are killed."""

    def __init__(self, workers: int) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "mojlib.grading.pool_child", str(theirs.fileno()), str(workers)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C is for the daemon, which then closes us
            )
        self.started = time.monotonic()
        self.connection = Connection(ours.detach())
        self.outbox: SimpleQueue[tuple[int, Job] | None] = SimpleQueue()  # so that `submit` never waits
        self._sender = threading.Thread(target=self._send_all, name="grader-jobs", daemon=True)
        self._sender.start()

    def _send_all(self) -> None:
        with suppress(OSError):
            while message := self.outbox.get():
                self.connection.send(message)

    def end(self) -> None:
        self.process.kill()
        self.process.wait()
        self.outbox.put(None)
        self._sender.join()
        self.connection.close()


class LocalGraders:
    """Callbacks and futures are served by a thread of its own. Raises Refused if the sandbox cannot start."""

    def __init__(self, workers: int) -> None:
        check_sandbox()
        self.capacity = workers
        self.languages: frozenset[str] = frozenset()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._numbers = itertools.count()
        self._waiting: dict[int, _Waiting] = {}
        self._child = _Child(workers)
        self._reader = threading.Thread(target=self._supervise, name="grader-results", daemon=True)
        self._reader.start()

    @property
    def pid(self) -> int:
        return self._child.process.pid

    def submit(self, job: Job, on_status: OnStatus | None = None) -> Future[Result]:
        future = Future[Result]()
        future.set_running_or_notify_cancel()
        with self._lock:
            if self._closed.is_set():
                future.set_result(stopped_result())
            else:
                number = next(self._numbers)
                self._waiting[number] = _Waiting(future, on_status)
                self._child.outbox.put((number, job))
        return future

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            self._child.process.kill()
        self._reader.join()

    def _supervise(self) -> None:
        while True:
            child = self._child
            with suppress(EOFError, OSError):
                while True:
                    self._on_message(*child.connection.recv())
            self._closed.wait(child.started + RESTART_SECONDS - time.monotonic())
            with self._lock:
                lost, self._waiting = self._waiting, {}
                with suppress(OSError):  # out of processes or files: it is tried again in a moment
                    self._child = child if self._closed.is_set() else _Child(self.capacity)
                closed = self._closed.is_set()
            child.end()
            for waiting in lost.values():
                waiting.future.set_result(stopped_result())
            if closed:
                return
            if self._child is child:
                child.started = time.monotonic()

    def _on_message(self, number: int, news: frozenset[str] | Status | Result) -> None:
        if isinstance(news, frozenset):
            self.languages |= news
        elif isinstance(news, Result):
            with self._lock:
                waiting = self._waiting.pop(number)
            waiting.future.set_result(news)
        elif number in self._waiting and (on_status := self._waiting[number].on_status):
            with suppress(Exception):  # a status is only news: failing to show it must not lose the result
                on_status(news)
