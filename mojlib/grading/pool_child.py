"""The process behind `LocalGraders`."""

import os
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import closing, suppress
from functools import partial
from multiprocessing.connection import Connection

from mojlib.grading.build import Compiler
from mojlib.grading.doctor import self_test
from mojlib.grading.grader import Grader
from mojlib.grading.job import Result
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.grading.slot import Slot
from mojlib.priority import yield_to_the_daemon
from mojlib.rules.verdicts import Status
from mojlib.sandbox.runs import SandboxError

RETEST_SECONDS = 60  # a toolchain may be installed while the contest runs


class PoolServer:
    def __init__(self, connection: Connection, workers: int) -> None:
        self._connection = connection
        self._sending = threading.Lock()
        self._grader = Grader(workers)

    def serve(self) -> None:
        threading.Thread(target=self._get_ready, daemon=True).start()
        with suppress(EOFError, OSError):
            while True:
                number, job = self._connection.recv()
                future = self._grader.submit(job, partial(self._send, number))
                future.add_done_callback(partial(self._send_result, number))

    def _send(self, number: int, news: frozenset[str] | Status | Result) -> None:
        with self._sending, suppress(OSError):
            self._connection.send((number, news))

    def _send_result(self, number: int, future: Future[Result]) -> None:
        self._send(number, future.result())

    def _get_ready(self) -> None:
        """On a grader of its own, so that a slow compiler's self-test holds up no submission."""
        untested = dict(LANGUAGES)
        while untested:
            with Grader(1) as tester:
                passed = []
                for language in list(untested.values()):
                    if not self_test(tester, language):
                        passed.append(untested.pop(language.id))
                        self._send(-1, frozenset({language.id}))
                with suppress(SandboxError), closing(Slot(tester.workspace)) as slot:
                    for language in passed:
                        Compiler(slot, language).prepare_usual(language.flags)
            time.sleep(RETEST_SECONDS)


if __name__ == "__main__":
    yield_to_the_daemon()
    PoolServer(Connection(int(sys.argv[1])), int(sys.argv[2])).serve()
    os._exit(0)  # the daemon is gone; each box ends as its channel closes
