"""Times the comparator on outputs of 10 MB, beside problemtools' default validator. Run it by hand."""

import importlib.util
import random
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from mojlib.formats.packages.kattis.tests import default_validator
from mojlib.grading.compare.outputs import compare

REPEATS = 5


def cases():
    dice = random.Random(1)
    integers = [b"%d" % dice.randrange(10**9) for _number in range(1_000_000)]
    rows = [b" ".join(integers[start : start + 100]) for start in range(0, len(integers), 100)]
    reals = [dice.random() * 100 for _number in range(800_000)]
    column, table = b"\n".join(integers) + b"\n", b"\n".join(rows) + b"\n"
    nine_digits = b"\n".join(b"%.9f" % real for real in reals)
    tolerance = ("float_tolerance", "1e-6")
    yield "equal bytes", bytes(bytearray(column)), column, ()
    yield "no final line feed", column[:-1], column, ()
    yield "a blank after each of 10,000 lines", table.replace(b"\n", b" \n"), table, ()
    yield "a blank after each of 1,000,000 lines", column.replace(b"\n", b" \n"), column, ()
    yield "CRLF in the answer", column, column.replace(b"\n", b"\r\n"), ()
    yield "spaces for line feeds", b" ".join(integers), column, ()
    yield (
        "irregular blanks",
        b"".join(one + dice.choice([b" ", b" \n", b"\t"]) for one in integers),
        column,
        (),
    )
    yield "the last token wrong", column[:-2] + b"x\n", column, ()
    yield (
        "800,000 floats, each printed otherwise",
        b"\n".join(b"%.7f" % real for real in reals),
        nine_digits,
        tolerance,
    )


def best_ms(action):
    times = []
    for _repeat in range(REPEATS):
        started = time.perf_counter()
        result = action()
        times.append(time.perf_counter() - started)
    return 1000 * min(times), result


def run_peer(folder, flags):
    validator = Path(importlib.util.find_spec("problemtools").origin).parent / "support" / "default_validator"
    with (folder / "output").open("rb") as output:
        return subprocess.run(
            [validator, folder / "answer", folder / "answer", folder, *flags], stdin=output
        ).returncode


def main():
    print("| Output | mojlib, ms | problemtools, ms |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for title, output, answer, flags in cases():
            (folder / "output").write_bytes(output)
            (folder / "answer").write_bytes(answer)
            ours, mismatch = best_ms(partial(compare, output, answer, default_validator(flags, "")))
            theirs, exit_code = best_ms(partial(run_peer, folder, flags))
            assert exit_code == (43 if mismatch else 42)
            print(f"| {title} | {ours:.1f} | {theirs:.0f} |")


if __name__ == "__main__":
    main()
