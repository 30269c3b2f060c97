"""How many of the solutions in a folder of packages get a finding from "Why did it fail?".

    python -m tests.benchmarks.diagnoses FOLDER [--cores N] [--verbose]

A rejected solution is diagnosed on its first failing test, as a judge would have it. An accepted one has none, so
it is diagnosed on its slowest test, and a finding there is counted as a false alarm.
"""

import argparse
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from operator import attrgetter
from pathlib import Path

from mojlib.formats import find_problems, read_problem
from mojlib.grading.diagnosis import diagnose
from mojlib.grading.grader import Grader, physical_cores
from mojlib.grading.job import Job
from mojlib.grading.languages.definitions import find_language
from mojlib.grading.verify import with_time_limit
from mojlib.rules.verdicts import Verdict


def jobs_of(problem):
    for solution in problem.solutions:
        file, *others = solution.program.files
        if not others and (language := find_language(file.name)):
            yield Job(problem, language.id, file.name, file.path.read_bytes())


def examine(job, grader):
    """Its verdict, and its diagnosis unless it did not run."""

    def grade(each):
        return grader.submit(each).result()

    result = grade(job)
    if result.verdict in (Verdict.CE, Verdict.JE):
        return result.verdict, None
    failed = [each for each in result.tests if each.verdict is not Verdict.AC]
    chosen = failed[0] if failed else max(result.tests, key=attrgetter("cpu_seconds"))
    [test] = [each for each in job.problem.tests if each.name == chosen.name]
    return result.verdict, diagnose(job, test, chosen.verdict, grade)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cores", type=int, default=physical_cores())
    parser.add_argument(
        "--verbose", action="store_true", help="print each finding, and each summary of a rejection"
    )
    options = parser.parse_args()
    counts, found, placed = Counter(), Counter(), Counter()
    with Grader(options.cores) as grader, ThreadPoolExecutor(options.cores) as threads:
        for package in find_problems(options.folder):
            problem = read_problem(package)
            jobs = list(jobs_of(problem if problem.timing.stated else with_time_limit(problem, grader)))
            for job, (verdict, diagnosis) in zip(
                jobs, threads.map(lambda job: examine(job, grader), jobs), strict=True
            ):
                findings = diagnosis.findings if diagnosis else ()
                counts[kind := (verdict, job.language)] += 1
                found[kind] += bool(findings)
                placed[kind] += any(each.line for each in findings)
                if options.verbose and diagnosis and (findings or verdict is not Verdict.AC):
                    print(problem.name, job.filename, verdict, diagnosis.summary, *findings, flush=True)
    print("| Verdict | Language | Solutions | With a finding | On a line |\n|---|---|---|---|---|")
    for kind in sorted(counts):
        print("|", " | ".join(map(str, (*kind, counts[kind], found[kind], placed[kind]))), "|")


if __name__ == "__main__":
    main()
