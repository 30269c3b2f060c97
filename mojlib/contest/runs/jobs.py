"""The grading queue. The database is its record: a job may run twice, and its result counts once."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Set
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice

from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.round import all_rounds
from mojlib.contest.engine.settings import Settings
from mojlib.contest.engine.state import ContestState
from mojlib.contest.runs.keeping import judging_to_build_on, kept_from
from mojlib.contest.runs.stale import digest_in_force
from mojlib.contest.runs.submissions import ANSWERS, neutral_suffix
from mojlib.grading.job import Job
from mojlib.grading.needs import graded_part, jury_languages
from mojlib.grading.problem import Problem
from mojlib.record import Record
from mojlib.rules.fairness import Priority, Share, Usage, Waiting
from mojlib.rules.feedback import Feedback
from mojlib.rules.rounds import RunKind
from mojlib.store.files import DamagedFile
from mojlib.store.rows import StoredJudging, StoredSubmission

FIRST_BATCH = 32  # of a rejudge's runs, to look through for one that a machine can take


@dataclass(frozen=True)
class Ticket:
    """A judging that is being graded."""

    judging_id: int
    run: Record  # its id, login, problem_id, practice and virtual
    package_digest: str
    share: Share
    load: Callable[[], Job]

    @cached_property
    def job(self) -> Job:
        """Its files are first read here, so that a `DamagedFile` stops no other run."""
        return self.load()


def next_tickets(
    tx: Tx,
    count: int,
    languages: Collection[str],
    busy: Collection[int] = (),
    elsewhere: Set[str] = frozenset(),
    usage: Usage | None = None,
) -> list[Ticket]:
    """For a machine with these languages. It leaves the problems whose checkers need one that is only `elsewhere`."""
    remote = tx.column("SELECT problem_id FROM remote_problems")

    def suits(submission: StoredSubmission) -> bool:
        if submission.problem_id in remote or submission.language not in (*languages, ANSWERS):
            return False
        if not elsewhere:
            return True
        try:
            return (
                not jury_languages(tx.contest.package(digest_in_force(tx, submission._asdict()))) & elsewhere
            )
        except DamagedFile:
            return True  # any machine will do for a judge error

    queued = (judging for judging in tx.find("judgings", state="queued") if judging.id not in busy)
    waiting = (_ticket(tx, judging, run) for judging, run in _in_turn(tx, queued, usage) if suits(run))
    return list(islice(waiting, count))


def tickets_where(
    tx: Tx, count: int, condition: str, *values: object, usage: Usage | None = None
) -> list[Ticket]:
    """The condition is on a judging `j`, its submission `s` and its problem `p`."""
    ids = tx.column(
        "SELECT j.id FROM judgings j JOIN submissions s ON s.id = j.submission_id "
        f"JOIN problems p ON p.id = s.problem_id WHERE j.state = 'queued' AND {condition}",
        *values,
    )
    wanted = set(ids)
    queued = [judging for judging in tx.find("judgings", state="queued") if judging.id in wanted]
    return [_ticket(tx, *pair) for pair in islice(_in_turn(tx, queued, usage), count)]


def _in_turn(
    tx: Tx, queued: Iterable[StoredJudging], usage: Usage | None
) -> Iterator[tuple[StoredJudging, StoredSubmission]]:
    """Each judging with its submission. Rejudges, which may be vast, come last and the shortest first."""
    by_rejudge: dict[int | None, list[StoredJudging]] = defaultdict(list)
    for judging in queued:
        by_rejudge[judging.rejudge_id].append(judging)
    runs = {judging.id: (judging, run) for judging, run in _with_submissions(tx, by_rejudge.pop(None, []))}
    waiting = (Waiting(judging.id, _share(judging, run), judging.queued_at) for judging, run in runs.values())
    yield from (runs[judging] for judging in (usage or Usage()).in_order(waiting, tx.now))
    for judgings in sorted(by_rejudge.values(), key=len):
        yield from _with_submissions(tx, judgings[:FIRST_BATCH])
        yield from _with_submissions(tx, judgings[FIRST_BATCH:])


def _share(judging: StoredJudging, run: StoredSubmission) -> Share:
    if judging.rejudge_id is not None:
        return Share(Priority.REJUDGE, "")
    if run.late or run.kind == RunKind.VIRTUAL:
        return Share(Priority.LATE, run.login)
    return Share(Priority.PRACTICE if run.kind == RunKind.PRACTICE else Priority.LIVE, run.login)


def _with_submissions(tx: Tx, judgings: list[StoredJudging]) -> list[tuple[StoredJudging, StoredSubmission]]:
    submissions = tx.find_each("submissions", id=[judging.submission_id for judging in judgings])
    return [(judging, submissions[judging.submission_id][0]) for judging in judgings]


def graded_name(package: Problem, run: Record) -> str:
    """Logs show it to judges, so it is not the team's own, unless the jury's driver could need that.

    A driver may import the submission by name: the name of the reference solutions, where there are any.
    """
    suffix = neutral_suffix(run)
    if not package.settings_for(run.language).files:
        return f"source{suffix}"
    names = (solution.program.files[0].name for solution in package.solutions)
    return str(next((name for name in names if name.endswith(suffix)), run.filename))


def _ticket(tx: Tx, judging: StoredJudging, submission: StoredSubmission) -> Ticket:
    row = Record(submission._asdict())
    run, digest = row.pick("id", "login", "problem_id", "kind"), digest_in_force(tx, row)
    settings = all_rounds(tx)[submission.round_id].settings
    load = partial(job_for, tx.contest, settings, digest, row, judging_to_build_on(tx, judging))
    return Ticket(judging.id, run, digest, _share(judging, submission), load)


def job_for(
    contest: ContestState,
    settings: Settings,
    package_digest: str,
    run: Record,
    earlier: StoredJudging | None = None,
) -> Job:
    package = contest.package(package_digest)
    contest.files.check_model(graded_part(package))
    return Job(
        problem=package,
        language=run.language,
        filename=graded_name(package, run),
        source=contest.files.read(run.source_digest),
        partial_scores=settings.scoring.rule.has_scores or run.kind == RunKind.PRACTICE,
        accept_presentation=settings.accept_pe,
        kept=kept_from(contest, earlier, package_digest) if earlier else None,
        shows_samples=settings.feedback is Feedback.SAMPLES and run.kind != RunKind.PRACTICE,
    )
