"""From an empty folder to a package that is fit for a contest."""

import random
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from mojlib.formats import read_problem
from mojlib.formats.packages.building import Build, build_package
from mojlib.formats.packages.package import entries
from mojlib.grading.generate.progress import OnProgress, Progress
from mojlib.grading.generate.search import Counterexample, Search, Suspect
from mojlib.grading.generate.stress import check_compiles, first_failing_test, smallest_counterexample
from mojlib.grading.generate.workshop import Workshop
from mojlib.grading.grader import Grader, physical_cores
from mojlib.grading.languages.definitions import language_for
from mojlib.grading.verify.report import ProblemReport
from mojlib.i18n import N_, _
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Verdict

STARTER = Path(__file__).with_name("starter")


@dataclass(frozen=True)
class Breakage:
    origin: str  # the generator's command, the name of one of the package's tests, or that it is an edit
    input: bytes
    answer: bytes
    output: bytes  # an excerpt, near the fault
    verdict: Verdict
    message: str


@dataclass(frozen=True)
class Stress:
    tried: int  # fresh valid inputs
    found: Breakage | None
    limitation: str = ""  # why the search was narrower than it could be


def new(folder: Path | str) -> Path:
    """Start a Kattis package, with a statement, a generator, a validator and solutions that verify."""
    folder = Path(folder)
    if folder.is_file() or entries(folder):
        raise Refused("not_empty", "{path} is not empty. Name a new folder.", path=folder)
    for path in STARTER.rglob("*.*"):
        if "__pycache__" not in path.parts:
            (copy := folder / path.relative_to(STARTER)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
    with (folder / "problem.yaml").open("a") as settings:
        settings.write(f"uuid: {uuid4()}\n")
    return folder


def build(
    package: Path | str,
    out: Path | str | None = None,
    *,
    jobs: int | None = None,
    on_progress: OnProgress | None = None,
) -> Build:
    """Make the generated tests, in the package or in a copy at `out`. Only what has changed is made again."""
    with Workshop(jobs, on_progress) as workshop:
        return build_package(Path(package), workshop, None if out is None else Path(out))


def verify(
    package: Path | str,
    on_progress: Callable[[ProblemReport], None] | None = None,
    *,
    jobs: int | None = None,
) -> ProblemReport:
    """Check a package against its own solutions and validators. `on_progress` may be a `Grid`'s `show`."""
    from mojlib.formats.statements.check import check_statements
    from mojlib.grading import verify as verification

    problem = read_problem(Path(package), workers=jobs)
    with Grader(jobs or physical_cores()) as grader:
        report = verification.verify(problem, grader, on_progress).with_findings(check_statements([problem]))
    if on_progress:
        on_progress(report)
    return report


def stress(
    package: Path | str,
    source: Path | str,
    seconds: float = 20,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    on_progress: OnProgress | None = None,
) -> Stress:
    """Look for a small input on which a source differs from the model solution."""
    source = Path(source)
    suspect = Suspect(language_for(source.name).id, source.name, source.read_bytes())
    problem = read_problem(Path(package), on_progress, jobs)
    if problem.answer_only:
        raise Refused(
            "answer_only", "This problem takes answers, not programs, so there is nothing to stress."
        )

    def show(_best: Counterexample | None) -> None:
        if on_progress:
            on_progress(Progress(problem.name, N_("Inputs tried"), search.tried, 0))

    with Workshop(jobs, on_progress) as workshop, tempfile.TemporaryDirectory(prefix="mojlib-") as folder:
        check_compiles(problem, suspect, workshop)
        search = Search(problem, [suspect], Path(folder), random.getrandbits(32) if seed is None else seed)
        own = first_failing_test(search, workshop)
        found = smallest_counterexample(search, workshop, seconds, show, own)
        breakage = _breakage(found, is_own=found is own) if found else None
        return Stress(search.tried, breakage, _limitation(search))


def _breakage(found: Counterexample, is_own: bool) -> Breakage:
    test, [failure] = found.test, found.failures
    origin = test.name if is_own else test.generation.command if test.generation else _("(an edited input)")
    texts = (
        test.input.read_bytes(),
        test.answer.read_bytes(),
        failure.difference.output if failure.difference else b"",
    )
    return Breakage(origin, *texts, failure.result.verdict, failure.result.message)


def _limitation(search: Search) -> str:
    if not search.variations:
        return _(
            "Only the package's own tests were tried. Fresh ones need a correct solution, "
            "and a validator or a generator that takes a seed."
        )
    if not search.tried and search.obstacle:
        return search.obstacle.sentence(_)
    if not search.problem.validators:
        return _("The package has no input validator, so only seeds were varied, not sizes.")
    return ""
