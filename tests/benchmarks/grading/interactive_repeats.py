"""Grades each interactive source of the corpus many times, with far more graders than cores.

python -m tests.benchmarks.grading.interactive_repeats [REPEATS]
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from mojlib.grading.grader import Grader, physical_cores
from tests.grading import kit

GRADERS_PER_CORE = 12


def main(repeats: int) -> None:
    sources = kit.corpus_sources("guess")
    verdicts = {source: Counter() for source in sources}
    with tempfile.TemporaryDirectory() as folder, Grader(GRADERS_PER_CORE * physical_cores()) as grader:
        problem = kit.corpus_problem(Path(folder), "guess")
        jobs = [kit.job(problem, source.read_bytes(), source.name) for source in sources]
        for source, result in zip(sources * repeats, grader.grade_all(jobs * repeats), strict=True):
            verdicts[source][result.verdict.value] += 1
    for source, counts in verdicts.items():
        print(f"{source.name:36} {dict(counts)}")
    sys.exit(any(counts.keys() != {kit.expected(source)[0]} for source, counts in verdicts.items()))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
