"""The row of each table and view. Do not edit: `python -m tests.generated` writes it from the migrations.

A busy table's is the named tuple that `find` returns. Any other is for `rows_as`, with `SELECT *`.
DuckDB does not say which columns of a view may be NULL, so those are `| Any`.
"""

from typing import Any, NamedTuple

from mojlib.record import Struct


class AccountRow(Struct):
    login: str
    name: str
    role: str
    password_hash: str
    locale: str | None
    guest: bool
    removed: bool
    team_group: str
    last_login_at: float | None
    seat: str | None
    institution: str | None
    details: str | None


class AlarmDrillRow(Struct):
    id: int
    sounded_at: float
    chief: str | None
    session: str | None
    acknowledged_at: float | None
    heard: bool | None


class AmendmentRow(Struct):
    id: int
    round_id: int
    kind: str
    subject: str
    was: str
    became: str
    reason: str
    author: str
    made_at: float
    after_close: bool


class AnswerRow(Struct):
    revision: int
    question_id: int
    canned: str
    text: str
    public: bool
    wording: str
    author: str
    written_at: float
    contest_seconds: float | None


class BalloonRow(Struct):
    problem_id: int
    login: str
    contest_seconds: float
    delivered_by: str
    turn: int | None


class BatchEditRow(Struct):
    id: int
    batch_id: int
    kind: str
    day: int
    task: str
    player: str
    details: str
    path: str
    file_digest: str
    reason: str
    author: str
    made_at: float
    undone: bool


class BatchRoundRow(Struct):
    batch_id: int
    day: int
    round_id: int
    summary_digest: str | None


class BatchRow(Struct):
    id: int
    request: str
    title: str
    added_at: float
    graded_at: float | None
    failure: str
    summary_digest: str
    downloads: str
    work_digest: str | None


class CampMarkRow(Struct):
    round_id: int
    login: str
    team_group: str
    guest: bool


class StoredClaim(NamedTuple):
    id: int
    review_id: int
    submission_id: int
    judge: str
    claimed_at: float
    expires_at: float
    ended_at: float | None
    ending: str | None


class ClearedTestRow(Struct):
    problem_id: int
    test: str
    sign: str


class ComparisonRow(Struct):
    round_id: int
    report_digest: str
    last_submission_id: int
    compared_at: float


class CounterexampleRow(Struct):
    id: int
    problem_id: int
    state: str
    found_at: float
    basis: str
    test: str
    command: str
    input_digest: str
    answer_digest: str
    difference_digest: str
    disputed: bool
    accepted: int
    failures: str


class DashboardFileRow(Struct):
    path: str
    version: str
    digest: str


class DisqualificationRow(Struct):
    round_id: int
    login: str


class DocumentSourceRow(Struct):
    name: str
    digest: str


class DocumentRow(Struct):
    id: int
    round_id: int
    kind: str
    language: str
    uploaded: bool
    digest: str
    pages: int
    facts: str
    made_at: float
    published_at: float | None


class DraftFileRow(Struct):
    draft_id: int
    name: str
    digest: str
    size_bytes: int
    beginning: str
    use: str
    test: str


class DrawRow(Struct):
    review_id: int
    draw: float


class DrillAnswerRow(Struct):
    case_id: int
    judge: str
    verdict: str
    answered_at: float


class DrillCaseRow(Struct):
    id: int
    drill_id: int
    submission_id: int
    judging_id: int
    mode: str
    shown: str | None
    expected: str


class DrillRow(Struct):
    id: int
    name: str
    sent_by: str
    sent_at: float
    closed_at: float | None


class EditorialRow(Struct):
    round_id: int
    shown: str


class EventRow(Struct):
    id: int
    logged_at: float
    actor: str
    kind: str
    submission_id: int | None
    details: str


class ExtraTimeRow(Struct):
    round_id: int
    login: str
    seconds: float


class GhostImportRow(Struct):
    id: int
    round_id: int
    from_round: int | None
    name: str
    digest: str
    matches: str
    shown: bool


class GradedOnRow(Struct):
    judging_id: int
    machine_id: int
    compiler: str | None
    remote_id: str | None


class HuntRow(Struct):
    problem_id: int
    target: str
    seconds: float
    inputs: int


class StoredJudging(NamedTuple):
    id: int
    submission_id: int
    rejudge_id: int | None
    current: bool
    state: str
    failures: int
    queued_at: float
    graded_at: float | None
    package_digest: str | None
    result_digest: str | None
    verdict: str | None
    score: str | None
    subtask_scores: str | None
    cpu_seconds: float | None
    memory_mib: float | None
    failed_test: str | None
    output_digest: str | None


class KnownBrowserRow(Struct):
    login: str
    browser: str
    logged_in_at: float


class LastSeenRow(Struct):
    boot_id: str
    booted_at: float
    seen_at: float


class LineUpRow(Struct):
    round_id: int
    person_id: int
    login: str | None


class MachineRow(Struct):
    id: int
    name: str
    kind: str
    speed: float | None


class MigrationRow(Struct):
    name: str


class NewsRow(Struct):
    id: int
    revision: int
    round_id: int | None
    title: str
    text: str
    withdrawn: bool
    author: str
    written_at: float
    contest_seconds: float | None


class OpeningRow(Struct):
    round_id: int
    judge: str
    opened_at: float


class OverruledRow(Struct):
    submission_id: int | Any


class PersonRow(Struct):
    id: int
    name: str
    team: str | None
    own_login: str | None


class PracticeRoundRow(Struct):
    round_id: int


class PrintoutRow(Struct):
    id: int
    login: str
    filename: str
    text_digest: str
    pages: int
    requested_at: float
    state: str
    round_id: int | None
    taken_by: str | None


class ProbeRow(Struct):
    name: str
    subject: str
    complaint: str
    seconds: float
    probed_at: float


class ProblemDraftRow(Struct):
    id: int
    name: str


class ProblemTagRow(Struct):
    problem_id: int
    tags: str


class ProblemRow(Struct):
    id: int
    round_id: int
    letter: str
    name: str
    title: str
    colour: str
    points: str
    package_digest: str
    held: bool
    imported_digest: str | None
    chosen_cpu_seconds: float | None
    chosen_memory_mib: int | None
    official_digest: str | None


class QuestionRow(Struct):
    id: int
    round_id: int | None
    login: str
    problem_id: int | None
    text: str
    asked_at: float
    holder: str | None
    reserved_until: float | None


class ReadMarkRow(Struct):
    login: str
    revision: int


class RejudgeRow(Struct):
    id: int
    round_id: int
    chief: str
    reason: str
    scope: str
    state: str
    started_at: float
    closed_at: float | None
    closed_by: str | None
    preview_digest: str | None


class RejudgingRow(Struct):
    id: int | Any
    submission_id: int | Any
    rejudge_id: int | Any
    current: bool | Any
    state: str | Any
    failures: int | Any
    queued_at: float | Any
    graded_at: float | Any
    package_digest: str | Any
    result_digest: str | Any
    verdict: str | Any
    score: str | Any
    subtask_scores: str | Any
    cpu_seconds: float | Any
    memory_mib: float | Any
    failed_test: str | Any
    output_digest: str | Any


class ReleaseRow(Struct):
    id: int
    submission_id: int
    review_id: int
    how: str
    chief: str | None
    reason: str
    label: str
    verdict: str
    penalty: bool
    score: str
    released_at: float


class RemoteOutageRow(Struct):
    judge: str
    message: str
    since: float


class RemoteProblemRow(Struct):
    problem_id: int
    judge: str
    remote_problem: str


class RevealedRow(Struct):
    round_id: int
    login: str
    problem_id: int | None
    step: int | None


class StoredReview(NamedTuple):
    id: int
    submission_id: int
    judging_id: int
    state: str
    reason: str | None
    opened_at: float | None
    conflict_at: float | None
    closed_at: float | None


class RoundFileRow(Struct):
    id: int
    round_id: int
    name: str
    digest: str
    size_bytes: int
    editorial: bool
    shown: str
    added_at: float


class RoundWeightRow(Struct):
    round_id: int
    weight: float


class RoundRow(Struct):
    id: int
    name: str
    warmup: bool
    state: str
    starts_at: float | None
    duration_seconds: float
    paused_at: float | None
    paused_seconds: float
    freeze_pinned_seconds: float | None
    thawed: bool
    closed_at: float | None
    final_settings: str | None
    final_entrants: str | None
    position: int | None
    held_at: float | None
    held_start: float | None
    skipped: bool | None
    homework: bool | None
    deadline_at: float | None
    entry: str | None
    rules: str | None


class RunRow(Struct):
    id: int | Any
    round_id: int | Any
    problem_id: int | Any
    login: str | Any
    language: str | Any
    filename: str | Any
    source_digest: str | Any
    submitted_at: float | Any
    contest_seconds: float | Any
    late: bool | Any
    kind: str | Any
    verdict: str | Any
    label: str | Any
    penalty: bool | Any
    score: str | Any
    subtask_scores: str | Any
    problem: str | Any
    held: bool | Any
    points: str | Any
    judging_id: int | Any
    judging_state: str | Any
    machine: str | Any
    machine_score: str | Any
    machine_subtask_scores: str | Any
    cpu_seconds: float | Any
    memory_mib: float | Any
    failed_test: str | Any
    result_digest: str | Any
    package_digest: str | Any


class SessionRow(Struct):
    id: str
    login: str
    locale: str
    expires_at: float
    address: str | None
    started_at: float | None
    used_at: float | None


class SettingRow(Struct):
    key: str
    value: str


class SharedSourceRow(Struct):
    round_id: int


class SmallInputRow(Struct):
    submission_id: int
    login: str
    waiting: bool
    seconds: float
    inputs: int
    counterexample_id: int | None


class StoredSubmission(NamedTuple):
    id: int
    round_id: int
    problem_id: int
    login: str
    language: str
    filename: str
    source_digest: str
    submitted_at: float
    contest_seconds: float
    late: bool
    kind: str
    verdict: str | None
    label: str | None
    penalty: bool | None
    score: str | None
    subtask_scores: str | None


class TeamMachineRow(Struct):
    id: int
    round_id: int
    login: str
    address: str
    first_seen_at: float


class TestlibRow(Struct):
    digest: str


class UncountedRoundRow(Struct):
    round_id: int


class UnreleasedRow(RunRow):
    review_id: int | Any
    review_state: str | Any
    reason: str | Any
    opened_at: float | Any
    conflict_at: float | Any


class VerificationRow(Struct):
    package_digest: str
    report_digest: str
    verified_at: float


class VirtualRoundRow(Struct):
    round_id: int


class VirtualRunRow(Struct):
    id: int
    round_id: int
    login: str
    starts_at: float
    ends_at: float
    counted: bool
    team_group: str | None
    guest: bool | None


class StoredVote(NamedTuple):
    id: int
    review_id: int
    judging_id: int
    judge: str
    label: str
    verdict: str
    penalty: bool
    claimed_at: float
    voted_at: float
    saw_stale: bool | None
