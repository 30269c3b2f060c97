"""What the engine itself costs: one run of an empty program, a new box, and memory over many sources."""

import os
import resource
import statistics
import tempfile
import time
from pathlib import Path

from mojlib.grading.grader import Grader
from mojlib.grading.job import Job
from mojlib.grading.problem import Problem, Test
from mojlib.sandbox.box import Box
from mojlib.sandbox.runs import Command, Quota
from mojlib.sandbox.view import View

QUOTA = Quota(cpu_seconds=10, wall_seconds=20, memory_mib=512, output_mib=64)
EMPTY = b"int main(void) {}\n"
RUNS = 1000


def median_ms(action, repeats: int) -> float:
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - started)
    return 1000 * statistics.median(seconds)


def in_a_new_box() -> None:
    with Box(View()) as box:
        box.run(Command(("/bin/true",), QUOTA))


def problem_of(folder: Path, count: int) -> Problem:
    for number in range(count):
        (folder / str(number)).touch()
    return Problem(
        "empty", "Empty", tuple(Test(str(n), folder / str(n), folder / str(n)) for n in range(count))
    )


def main(folder: Path) -> None:
    os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
    with Box(View()) as box:
        compiler = ("/usr/bin/env", "gcc", "-static", "a.c")
        built = box.run(Command(compiler, QUOTA, {"PATH": "/usr/bin"}, True, {"a.c": EMPTY}, ("a.out",)))
        box.install(built.files)
        command = Command(("/program/a.out",), QUOTA)
        assert box.run(command).exit_code == 0
        print(f"One run of an empty program: {median_ms(lambda: box.run(command), RUNS):.2f} ms")
    print(f"A new box, one run, and its end: {median_ms(in_a_new_box, 20):.0f} ms")

    with Grader(1) as grader:
        job = Job(problem_of(folder, RUNS), "c", "a.c", EMPTY)
        assert len(grader.submit(job).result().tests) == RUNS
        print(f"One graded test: {median_ms(lambda: grader.submit(job).result(), 3) / RUNS:.2f} ms")

    with Grader(2) as grader:
        problem = problem_of(folder, 10)
        jobs = (Job(problem, "c", "a.c", EMPTY + b"int n = %d;" % number) for number in range(400))
        for count, result in enumerate(grader.grade_all(jobs), 1):
            assert result.verdict == "AC"
            if count in (40, 400):
                print(
                    f"Peak memory after {count} sources: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MiB"
                )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
