"""A comparison in a process of its own, at the lowest priority, so that a live round does not feel it."""

import os
import subprocess
import sys
from collections.abc import Sequence

from pydantic import TypeAdapter

from mojlib.similarity.records import SimilarityResult, Source

LONGEST_SECONDS = 600


def compare_in_subprocess(sources: Sequence[Source]) -> SimilarityResult:
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=TypeAdapter(list[Source]).dump_json(list(sources)),
        stdout=subprocess.PIPE,
        timeout=LONGEST_SECONDS,
        check=True,
    )
    return TypeAdapter(SimilarityResult).validate_json(done.stdout)


def _main() -> None:
    os.nice(19)
    from mojlib.similarity.comparing import compare

    report = compare(TypeAdapter(list[Source]).validate_json(sys.stdin.buffer.read()))
    sys.stdout.buffer.write(TypeAdapter(SimilarityResult).dump_json(report))


if __name__ == "__main__":
    _main()
