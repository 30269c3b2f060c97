"""How many wrong solutions the weak-test hunt finds again, once the tests that catch them are gone.

    python -m tests.benchmarks.hunt FOLDER [--seconds 60] [--keep-commands]

FOLDER holds packages with generators and labelled solutions. For each wrong solution, every test that it fails here is
taken out, together with its command. With --keep-commands the hunt may still vary those commands, and never repeats
their inputs. Then all the correct solutions that pass here are hunted together, and none should be accused.
Seconds are CPU seconds of the programs and of this process, compilers aside, so a busy machine changes little.
"""

import argparse
import tempfile
import time
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

from mojlib.formats import find_problems, read_problem
from mojlib.grading.build import CompileError
from mojlib.grading.generate.search import Search, Suspect, can_be_searched, executable_of, model_of, trial_of
from mojlib.grading.generate.workshop import Workshop
from mojlib.grading.languages.definitions import find_language
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Verdict


def failed_tests(suspect, runner, stop_at_failure):
    """None if it cannot be built here."""
    try:
        executable = executable_of(runner, suspect)
    except CompileError:
        return None
    failed = set()
    for test in runner.problem.tests:
        if trial_of(runner, test, executable, 1).run(nullcontext).result.verdict is not Verdict.AC:
            failed.add(test.name)
            if stop_at_failure:
                break
    return failed


def hunt(suspects, seconds, runner):
    """What it found first, after how many CPU seconds and inputs."""

    def clock():
        return runner.workshop.cpu_seconds + time.process_time()

    started = clock()
    with tempfile.TemporaryDirectory() as folder:
        search, found = Search(runner.problem, suspects, Path(folder), seed=1), None
        while not found and clock() - started < seconds:
            found = search.step(runner)
    return found, clock() - started, search.tried


def measure(problem, options, counts):
    with Workshop(1) as workshop:

        def run(task, problem=problem):
            return workshop.each(problem, [task], "")[0]

        correct = {}
        for solution in problem.solutions:
            main, *others = solution.program.files
            if others or not (language := find_language(main.name)):
                continue
            suspect, name = Suspect(language.id, main.name, main.path.read_bytes()), solution.program.name
            if solution.is_correct and main == model_of(problem, problem.tests[-1]).files[0]:
                continue
            if not solution.is_correct and not any(each.required or each.partial for each in solution.claims):
                continue  # its label lets it pass
            failed = run(partial(failed_tests, suspect, stop_at_failure=solution.is_correct))
            if solution.is_correct and failed == set():
                correct[name] = suspect
            elif solution.is_correct or not failed:
                print(f"  {name}: left out, as it does not behave here as labelled", flush=True)
            else:
                kept = tuple(
                    test for test in problem.tests if options.keep_commands or test.name not in failed
                )
                weakened, outcome, detail = replace(problem, tests=kept), "missed: no command is left", ""
                if can_be_searched(weakened):
                    found, seconds, tried = run(partial(hunt, [suspect], options.seconds), weakened)
                    outcome = "found" if found and seconds <= options.seconds else "missed"
                    detail = f"{seconds:.1f} s, {tried} inputs, {found and found.test.generation.command}"
                counts[outcome] += 1
                print(
                    f"  {name} (fails {len(failed)} of {len(problem.tests)}): {outcome} {detail}", flush=True
                )
        if correct:
            found, seconds, tried = run(partial(hunt, list(correct.values()), options.seconds))
            accused = [list(correct)[failure.suspect] for failure in found.failures] if found else []
            counts.update({"correct, accused": len(accused), "correct, hunted": len(correct)})
            command = found.test.generation.command if found else ""
            print(
                f"  {len(correct)} correct: {seconds:.1f} s, {tried} inputs, accused {accused} {command}",
                flush=True,
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--keep-commands", action="store_true")
    options, counts = parser.parse_args(), Counter()
    for path in find_problems(options.folder):
        print(path.name, flush=True)
        try:
            if can_be_searched(problem := read_problem(path)):
                measure(problem, options, counts)
        except Refused as refusal:
            print(f"  {refusal}")
    print(dict(counts))


if __name__ == "__main__":
    main()
