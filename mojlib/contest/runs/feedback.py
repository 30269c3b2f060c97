"""What a team learns of its runs beside their verdicts, by the round's level of feedback.

A secret test is told by its number alone. Its name, and a checker's words about it, could give its data away.
"""

from fractions import Fraction
from operator import itemgetter

from mojlib.contest.engine.arguments import Id
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import as_runs, find_round, find_run, problems_of, sees_problems
from mojlib.contest.engine.operations import view
from mojlib.contest.engine.round import all_rounds
from mojlib.contest.engine.stand_ins import package_or_stand_in, result_or_stand_in
from mojlib.contest.runs.evidence import Excerpt, LoggedTest, as_text, log_of
from mojlib.contest.runs.visibility import audience_of, feedback_in, released_judging
from mojlib.grading.job import Result, SampleRun
from mojlib.grading.messages import translated
from mojlib.grading.problem import Problem, Test
from mojlib.grading.samples import runs_alone, samples_of
from mojlib.grading.scoring_groups import full_marks, identical_tests, subtasks
from mojlib.record import Struct
from mojlib.rules.feedback import Feedback
from mojlib.rules.roles import PLAYERS, TEAMS
from mojlib.rules.rounds import RunKind
from mojlib.rules.verdicts import FREE, Verdict
from mojlib.store.rows import RunRow, StoredJudging

LIMIT_VERDICTS = (Verdict.TLE, Verdict.MLE, Verdict.OLE)


class ShownSample(Struct):
    number: int
    verdict: str
    message: str
    cpu_seconds: float
    memory_mib: float
    excerpt: Excerpt | None  # None where the jury's programs or files take part


class SubtaskScore(Struct):
    number: int
    score: float
    points: float


class ShownSubtask(SubtaskScore):
    tests: list[str]  # by name among the feedback's `tests`


class RunFeedback(Struct):
    level: Feedback
    samples: list[ShownSample]
    subtasks: list[ShownSubtask]
    tests: list[LoggedTest]


class ProblemScore(Struct):
    problem: str
    score: float | None  # as the round counts it
    points: float
    subtasks: list[SubtaskScore]


@view(PLAYERS)
def run_feedback(tx: Tx, submission: Id) -> RunFeedback:
    """What a run's team is told at the round's `level`: its `samples`, or its `subtasks` and `tests`.

    They are empty until the verdict is released, and if people overruled the machine.
    """
    run = find_run(tx, submission)
    level = (
        Feedback.SUBTASKS if run.kind == RunKind.PRACTICE else feedback_in(tx, all_rounds(tx)[run.round_id])
    )
    shown = RunFeedback(level=level, samples=[], subtasks=[], tests=[])
    if level in (Feedback.COMPILE, Feedback.VERDICT) or not (judging := _upheld_judging(tx, run)):
        return shown
    package = package_or_stand_in(tx, judging.package_digest or run.package_digest)
    result = result_or_stand_in(tx, judging.result_digest or "")
    if level is Feedback.SAMPLES:
        return RunFeedback(shown, samples=shown_samples(package, run.language, result))
    names = _numbers(package) if level is Feedback.TESTS and result.tests else {}
    scores = _subtask_scores(package, result.subtask_scores)
    return RunFeedback(
        shown,
        subtasks=[
            ShownSubtask(score, tests=[names[name] for name in dict.fromkeys(group.test_names()) if names])
            for score, group in zip(scores, subtasks(package), strict=False)
        ],
        tests=_numbered_tests(package, run.language, result) if names else [],
    )


def _upheld_judging(tx: Tx, run: RunRow) -> StoredJudging | None:
    """The machine's result, if it was released just as it is."""
    judging = None if run.late or not run.verdict else released_judging(tx, run)
    if judging is None or not judging.result_digest:
        return None
    machine = judging.verdict, judging.verdict not in FREE, judging.score
    return judging if (run.verdict, run.penalty, run.score) == machine else None


def _numbers(package: Problem) -> dict[str, str]:
    return {test.name: str(number) for number, test in enumerate(package.tests, 1)}


def _numbered_tests(package: Problem, language: str, result: Result) -> list[LoggedTest]:
    logged, run_as = (
        {test.name: test for test in log_of(package, language, result).tests},
        identical_tests(package),
    )
    return [
        LoggedTest(logged[run_as[name].name], name=number, message=None)
        for name, number in _numbers(package).items()
    ]


def _subtask_scores(package: Problem, scores: tuple[Fraction, ...]) -> list[SubtaskScore]:
    tests = {test.name: test for test in package.tests}
    return [
        SubtaskScore(number=number, score=float(score), points=float(full_marks(group, tests)))
        for number, (group, score) in enumerate(zip(subtasks(package), scores, strict=False), 1)
    ]


def shown_samples(package: Problem, language: str, result: Result) -> list[ShownSample]:
    pairs = zip(samples_of(package), result.samples, strict=False)
    return [_sample(number, package, language, *pair) for number, pair in enumerate(pairs, 1)]


def _sample(number: int, package: Problem, language: str, test: Test, run: SampleRun) -> ShownSample:
    """A statement may show something else in place of a sample's own files."""
    result = run.result
    is_open = runs_alone(package, language) and not (test.shown_input or test.shown_answer)
    ours = result.verdict in LIMIT_VERDICTS or (
        is_open and (result.verdict is Verdict.RE or not package.checker)
    )
    return ShownSample(
        number=number,
        verdict=result.verdict,
        message=translated(result.message, result.wording) if ours and result.wording else "",
        cpu_seconds=result.cpu_seconds,
        memory_mib=result.memory_mib,
        excerpt=as_text(run.excerpts) if is_open else None,
    )


@view(TEAMS)
def my_scores(tx: Tx, round: Id | None = None) -> list[ProblemScore]:
    """Your `score` on each problem of a round for points, with your best on each of its `subtasks`.

    The freeze does not hide them from you. The level of feedback may.
    """
    round_ = find_round(tx, round)
    level, scoring = feedback_in(tx, round_), round_.settings.scoring_rules
    if level.hides_verdicts or not scoring.has_scores or not sees_problems(tx, round_):
        return []
    own = tx.find("submissions", login=tx.user.login)
    counting = dict(audience_of(tx, round_, public=False)._replace(virtual=True).runs(own, set()))
    scored = [each for each in own if each.id in counting and any(counting[each.id].subtask_scores)]
    upheld = [run.id for run in as_runs(tx, scored) if level.shows_subtasks and _upheld_judging(tx, run)]
    scores = []
    for row in problems_of(tx, round_):
        score = scoring.cell([run for run in counting.values() if run.problem == row.letter]).score
        package = package_or_stand_in(tx, row.package_digest)
        runs = [counting[each].subtask_scores for each in upheld if counting[each].problem == row.letter]
        count = len(subtasks(package)) if level.shows_subtasks else 0
        fitting = [each for each in runs if len(each) == count]  # the others are of an earlier package
        best = tuple(max(map(itemgetter(index), fitting), default=Fraction(0)) for index in range(count))
        scores.append(
            ProblemScore(
                problem=row.letter,
                score=None if score is None else float(score),
                points=float(Fraction(row.points)),
                subtasks=_subtask_scores(package, best),
            )
        )
    return scores
