"""Promotes in each folder given, and is killed at a later moment each time. It prints how each attempt ended.

The first four die after one of the promotion's writes, the next ones around its commit, and the last after it.
"""

import json
import os
import signal
import sys
import threading
import time
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from types import SimpleNamespace

from mojlib.contest import Contest
from mojlib.contest.engine.context import OWNER, Tx

WRITES = 4


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def promote(folder, now, attempt, is_last):
    writes = count(1)

    def dying_after(write):
        def wrapped(*arguments, **named):
            write(*arguments, **named)
            done = next(writes)
            if done == attempt:
                die()
            if done == WRITES and not is_last:
                threading.Timer((attempt - WRITES - 1) * 0.001, die).start()

        return wrapped

    contest = Contest(folder, clock=lambda: now)
    contest.graders = SimpleNamespace(capacity=1)
    Tx.update, Tx.log = dying_after(Tx.update), dying_after(Tx.log)
    contest.call(OWNER, "promote", {})
    time.sleep(0 if is_last else 1)
    die()


if __name__ == "__main__":
    now, *folders = sys.argv[1:]
    endings = []
    for attempt, folder in enumerate(folders, 1):
        arguments = (Path(folder), float(now), attempt, attempt == len(folders))
        child = get_context("fork").Process(target=promote, args=arguments)
        child.start()
        child.join()
        endings.append(child.exitcode)
    print(json.dumps(endings))
