"""Runs a reader in a process of its own, under caps on time and memory.

It is for native libraries, which a small file can crash, or send after more memory than the machine has.
"""

import io
import pickle
import pkgutil
import resource
import signal
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

CPU_SECONDS = 10  # for each item; the largest sheet that is allowed takes about 3, and laptops vary
MEMORY_MIB = 512
STACK_MIB = 1  # less than any thread has, so that what fits here fits anywhere


class Overrun(Exception):
    """The item at `index` crashed the reader, or needed more than the caps allow."""

    def __init__(self, index: int) -> None:
        self.index = index


def read_each(reader: str, items: Sequence[object]) -> list[Any]:
    """What the function named `module:function` returns for each item. What it raises is raised here."""
    command = [sys.executable, "-P", "-m", __name__, reader, str(CPU_SECONDS)]
    done = subprocess.run(command, input=pickle.dumps(items), capture_output=True)
    outcomes, results = io.BytesIO(done.stdout), []
    for index in range(len(items)):
        try:
            outcome = pickle.load(outcomes)
        except (EOFError, pickle.UnpicklingError):
            raise Overrun(index) from None
        if isinstance(outcome, MemoryError | RecursionError):
            raise Overrun(index)
        if isinstance(outcome, Exception):
            raise outcome
        results.append(outcome)
    return results


def _main(reader: str, cpu_seconds: float) -> None:
    caps = {resource.RLIMIT_DATA: MEMORY_MIB, resource.RLIMIT_STACK: STACK_MIB, resource.RLIMIT_CORE: 0}
    for kind, mib in caps.items():
        resource.setrlimit(kind, (mib << 20, mib << 20))
    for item in pickle.load(sys.stdin.buffer):
        try:
            read = pkgutil.resolve_name(reader)
            signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
            outcome = read(item)
        except Exception as error:
            outcome = error
        pickle.dump(outcome, sys.stdout.buffer)
        sys.stdout.flush()
        if isinstance(outcome, Exception):
            return


if __name__ == "__main__":
    _main(sys.argv[1], float(sys.argv[2]))
