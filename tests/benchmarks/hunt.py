"""How many wrong solutions the weak-test hunt finds again, once the tests that catch them are gone.

    python -m tests.benchmarks.hunt FOLDER [--seconds 60] [--correct-seconds 60] [--keep-commands]

FOLDER holds packages with labelled solutions. For each wrong solution, every test that it fails here is taken out,
together with its command. Once it has run out of time on three of a generator's tests, that generator's larger ones
are taken out unseen. With --keep-commands the hunt may still vary those commands, and never repeats their inputs.
Then all the correct solutions that pass here are hunted together, and none should be accused.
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

TIMEOUTS = 3


def failed_tests(suspect, runner, stop_at_failure):
    """None if it cannot be built here."""
    try:
        executable = executable_of(runner, suspect)
    except CompileError:
        return None
    failed, timeouts = set(), Counter()
    for test in sorted(runner.problem.tests, key=lambda test: test.input.stat().st_size):
        generator, verdict = test.generation and test.generation.generator.name, Verdict.TLE
        if timeouts[generator] < TIMEOUTS:
            verdict = trial_of(runner, test, executable, 1).run(nullcontext).result.verdict
        timeouts[generator] += verdict is Verdict.TLE
        if verdict is not Verdict.AC:
            failed.add(test.name)
            if stop_at_failure:
                break
    return failed


def hunt(suspects, seconds, runner):
    """Whom it accused first, and a line on how."""

    def spent():
        return runner.workshop.cpu_seconds + time.process_time() - started

    started = runner.workshop.cpu_seconds + time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        search, found = Search(runner.problem, suspects, Path(folder), seed=1), None
        while not found and spent() < seconds:
            found = search.step(runner)
        line = f"{spent():.1f} s, {search.tried} inputs"
        if not found or spent() > seconds:
            return [], line
        test = found.test
        line += f", {found.failures[0].result.verdict}, "
        line += test.generation.command if test.generation else repr(test.input.read_bytes()[:80])
        if found.disputed:
            return [], f"{line}: most agree against the model solution"
        return [each.suspect for each in found.failures], line


def labelled(problem):
    """Each solution but the model one, if its label says whether it passes."""
    model = model_of(problem, problem.tests[-1])
    for solution in problem.solutions:
        main, *others = solution.program.files
        language, is_wrong = (
            find_language(main.name),
            any(one.required or one.partial for one in solution.claims),
        )
        if language and not others and main != model.files[0] and (solution.is_correct or is_wrong):
            yield solution, Suspect(language.id, main.name, main.path.read_bytes())


def measure(problem, options, counts):
    with Workshop(1) as workshop:

        def run(task, problem=problem):
            return workshop.each(problem, [task], "")[0]

        correct = {}
        for solution, suspect in labelled(problem):
            failed = run(partial(failed_tests, suspect, stop_at_failure=solution.is_correct))
            if solution.is_correct and failed == set():
                correct[solution.program.name] = suspect
                continue
            kept = tuple(
                test for test in problem.tests if options.keep_commands or test.name not in (failed or ())
            )
            weakened, outcome, line = replace(problem, tests=kept), "missed", "nothing is left to vary"
            if solution.is_correct or not failed:
                outcome, line = "left out", "it does not behave here as labelled"
            elif not kept:
                outcome, line = "left out", "it fails every test"
            elif can_be_searched(weakened):
                accused, line = run(partial(hunt, [suspect], options.seconds), weakened)
                outcome = "found" if accused else "missed"
            counts[outcome] += 1
            print(
                f"  {solution.program.name}, {len(kept)} of {len(problem.tests)} tests kept: {outcome}, {line}"
            )
        if correct:
            accused, line = run(partial(hunt, list(correct.values()), options.correct_seconds))
            counts.update({"correct, accused": len(accused), "correct, hunted": len(correct)})
            print(f"  {len(correct)} correct: accused {[list(correct)[index] for index in accused]}, {line}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--correct-seconds", type=float, default=60)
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
