"""The client's methods and results. Do not edit: `python -m tests.generated` writes it."""

# ruff: noqa
# mypy: disable-error-code="empty-body, performance-limit"
from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, overload

from mojlib.client.tables import Records, BoardTable, TestTable, WithRows
from mojlib.record import Record, Struct, Timestamp

Path = str | PathLike[str]


class AcceptedRun(Struct):
    id: int
    name: str
    language: str
    cpu_seconds: float | None
    practice: bool


class AcceptedSource(Struct):
    id: int
    name: str
    language: str
    cpu_seconds: float | None
    practice: bool
    source: str


class Access(Struct):
    sessions: Records[Session]
    machines: list[str]
    locked_at: list[str]


class AccessAlert(Struct):
    login: str
    machines: list[str]
    locked_at: list[str]


class Account(Struct):
    login: str
    name: str
    role: Literal["public", "team", "judge", "cjudge", "admin", "screen", "staff"]
    group: str
    guest: bool
    seat: str
    institution: str
    members: Records[Member]
    details: dict[str, str]
    removed: bool
    last_login_at: Timestamp | None
    present: bool


class Alarm(Struct):
    key: int
    id: int
    kind: Literal["conflict", "judge_error"]
    reason: str | None


class Amendment(Struct):
    id: int
    round_id: int
    kind: Literal[
        "package",
        "practice_package",
        "rejudge",
        "regraded",
        "correction",
        "disqualified",
        "reinstated",
        "guest",
        "not_guest",
        "group",
        "line_up",
        "left_out",
        "counted",
    ]
    subject: str
    was: str
    became: str
    reason: str
    author: str
    made_at: Timestamp
    after_close: bool


class AnswerRevision(Struct):
    revision: int
    question_id: int
    canned: str
    text: str
    answer: str
    public: bool
    wording: str
    author: str
    written_at: Timestamp
    contest_seconds: float


class AnsweredCase(Struct):
    id: int
    drill: int
    submission: int
    mode: Literal["shown", "hidden", "wrong"]
    shown: str | None
    expected: str
    answers: dict[str, str]


class Attachment(Struct):
    problem: str
    name: str


class Attempt(Struct):
    source: str
    verdict: str | None


class Author(Struct):
    login: str
    name: str


class Backup(Struct):
    at: float
    reason: str
    path: str
    event: int


class BackupWarning(Struct):
    message: str
    remedy: str


class Balloon(Struct):
    key: str
    round_id: int
    login: str
    name: str
    group: str
    seat: str
    problem: BalloonProblem
    seconds: float
    first: bool
    state: Literal["due", "delivered", "withdrawn"]
    delivered_by: str | None
    turn: int


class BalloonProblem(Struct):
    id: int
    letter: str
    title: str
    colour: str


class Ballot(Struct):
    judge: str
    label: str
    verdict: str
    penalty: bool
    claimed_at: Timestamp
    voted_at: Timestamp


class Batch(WithRows):
    id: int
    title: str
    added_at: Timestamp
    graded_at: Timestamp | None
    failure: str
    source: str
    progress: BatchProgress | None
    days: list[int]
    players: int
    tasks: Records[BatchTask]
    findings: Records[Notice]
    partial: bool
    incomplete: bool
    identical: Records[SameSource]
    rows: Records[BatchPlayer]
    corrected: list[str]
    slips: Records[BatchSlip]
    downloads: list[str]
    rounds: Records[BatchRound]
    edits: Records[BatchEdit]
    comparators: list[str]


class BatchAsRound(Struct):
    round: int
    newcomers: list[str]
    replaced: list[int]


class BatchEdit(Struct):
    id: int
    kind: str
    day: int
    task: str
    player: str
    details: dict[str, str]
    file: str
    reason: str
    author: str
    made_at: Timestamp
    undone: bool


class BatchFailure(Struct):
    """Excerpts of the first failing test."""

    input: str
    answer: str
    output: str


class BatchMark(Struct):
    score: float
    verdict: str | None
    if_fixed: float | None
    explanation: str


class BatchPlayer(Struct):
    rank: int
    id: str
    name: str
    province: str
    marks: Records[BatchMark]
    day_totals: list[float]
    total: float


class BatchProgress(Struct):
    done: int
    total: int


class BatchRound(Struct):
    day: int
    id: int
    name: str
    counted: bool
    outdated: bool


class BatchSheet(Struct):
    title: str
    id: str
    name: str
    rank: int
    total: float
    tasks: Records[BatchWork]


class BatchSlip(Struct):
    score: float
    verdict: str | None
    if_fixed: float | None
    explanation: str
    key: str
    id: str
    task: str


class BatchSource(Struct):
    name: str
    language: str
    text: str


class BatchTask(Struct):
    label: str
    points: float
    terms: dict[str, str]


class BatchTest(Struct):
    name: str
    verdict: str
    points: float
    cpu_seconds: float
    memory_mib: float
    message: str


class BatchWork(TestTable):
    score: float
    verdict: str | None
    if_fixed: float | None
    explanation: str
    label: str
    day: int
    task: str
    points: float
    digest: str
    compiler_output: str
    tests: Records[BatchTest]
    failure: BatchFailure | None
    sources: Records[BatchSource]


class Blocker(Struct):
    code: str
    message: str


class Board(BoardTable):
    round: str
    round_id: int
    scoring: Literal["icpc", "points"]
    hidden: bool
    frozen_minute: int | None
    public: bool
    amended: bool
    counted: bool
    virtual_login: str
    ghosts: int
    groups: list[str]
    problems: Records[BoardProblem]
    rows: Records[BoardRow]


class BoardCell(Struct):
    rejections: int
    pending: int
    minute: int | None
    score: float | None
    first: bool


class BoardPlace(Struct):
    rank: int | None
    solved: int
    penalty: int
    score: float


class BoardProblem(Struct):
    letter: str
    title: str
    colour: str
    solved: int
    solved_by_ghosts: int


class BoardRow(Struct):
    login: str
    name: str
    guest: bool
    group: str
    institution: str
    rank: int | None
    disqualified: bool
    ghost: bool
    virtual: bool
    ghost_rank: int | None
    solved: int
    penalty: int
    score: float
    cells: dict[str, BoardCell]


class BrokenRun(Struct):
    id: int
    name: str
    language: str
    verdict: str


class CampFormula(Struct):
    measure: Literal["relative", "absolute"]
    best: int
    upsolving: float


class CampResults(Struct):
    name: str
    public: bool
    standings: GroupedStandings
    people: GroupedStandings
    line_ups: Records[RoundLineUps]
    ranking: PracticeRanking
    boards: Records[GroupedBoard]
    progress: Records[TeamProgress]


class CampRound(Struct):
    id: int
    name: str
    weight: float


class CampRow(Struct):
    """A person has their own name, and the rest of their latest team's."""

    login: str
    name: str
    guest: bool
    group: str
    institution: str
    person: int | None
    rank: int | None
    total: float
    days: Records[DayScore]


class CampStandings(WithRows):
    formula: CampFormula
    by: Literal["team", "person"]
    groups: list[str]
    rounds: Records[CampRound]
    rows: Records[CampRow]


class CannedReply(Struct):
    reply: str
    shown: str


class ChangedResult(Struct):
    id: int
    login: str
    name: str
    problem: str
    language: str
    released: str | None
    before: str | None
    after: str
    failed_before: str | None
    failed_test: str | None
    score_before: float | None
    score_after: float | None


class Claim(Struct):
    id: int
    expires_at: Timestamp


class Clarification(Struct):
    id: int
    round_id: int | None
    problem: str | None
    question: str
    own: bool
    answer: str | None
    public: bool
    answered_at: Timestamp | None
    revision: int | None
    edited: bool
    unread: bool
    asked_at: Timestamp
    holder: str | None
    reserved_until: Timestamp | None
    history: Records[AnswerRevision]


class ClicsEvent(Struct):
    type: Literal[
        "contest",
        "judgement-types",
        "languages",
        "problems",
        "groups",
        "organizations",
        "teams",
        "persons",
        "submissions",
        "judgements",
        "awards",
        "state",
        "scoreboard",
        "access",
        "account",
    ]
    id: str | None
    data: Record


class CurrentRound(Struct):
    id: int
    name: str
    warmup: bool
    state: Literal["live", "closed"]
    phase: Literal["waiting", "running", "paused", "ended"]
    overtime: bool
    skipped: bool
    starts_at: Timestamp | None
    ends_at: Timestamp | None
    length_seconds: float | None
    paused_with_seconds: float | None
    frozen: bool
    homework: bool
    virtual: bool


class Damage(Struct):
    path: str
    use: str


class DashboardFailure(Struct):
    name: str
    replaced: bool
    roles: list[Literal["public", "team", "judge", "cjudge", "admin", "screen", "staff"]]
    error: str
    traceback: str


class DayProgress(Struct):
    score: float
    counted: bool
    place: int | None
    result: float | None
    gain: float
    team: str | None
    guest: bool
    disqualified: bool
    id: int
    name: str
    by_points: bool
    is_open: bool
    field: int
    camp_rank: int | None
    problems: Records[ProblemProgress]


class DayScore(Struct):
    score: float
    counted: bool
    place: int | None
    result: float | None
    gain: float
    team: str | None
    guest: bool
    disqualified: bool


class DecidingTest(Struct):
    cpu_seconds: float
    cpu_limit_seconds: float
    memory_mib: float
    memory_limit_mib: int
    output_limit_mib: int
    crash: str
    excerpt: Excerpt | None


class Description(Struct):
    doc: str | None
    writes: bool
    roles: list[Literal["public", "team", "judge", "cjudge", "admin", "screen", "staff"]]
    parameters: Records[Parameter]
    takes_more: bool


class Diagnosis(Struct):
    state: Literal["waiting", "running", "done", "failed"] | None
    findings: Records[ShownFinding]
    summary: str


class Diagnostic(Struct):
    level: Literal["error", "warning"]
    code: str
    message: str


class DocumentTemplate(Struct):
    language: str
    text: str
    edited: bool
    fields: dict[str, str]
    uploaded_cover: bool


class DraftFile(Struct):
    name: str
    size_bytes: int
    beginning: str
    use: Literal[
        "unknown",
        "statement",
        "picture",
        "sample",
        "input",
        "answer",
        "checker",
        "interactor",
        "validator",
        "header",
        "solution",
        "editorial",
        "attachment",
        "unused",
    ]
    test: str


class DraftSummary(Struct):
    id: int
    name: str


class Drill(Struct):
    id: int
    name: str
    sent_by: str
    sent_at: Timestamp
    closed_at: Timestamp | None
    judges: list[str]
    cases: Records[AnsweredCase]


class DrillCase(Struct):
    id: int
    name: str
    closed: bool
    answer: str | None
    waiting: bool
    expected: str | None
    title: str
    language: str
    source: str
    reference: str | None
    compiler_output: str
    test: DecidingTest | None


class EditableSubtask(Struct):
    name: str
    points: float
    tests: list[str]
    aggregation: str
    requires: list[str]


class Edition(Struct):
    id: int
    language: str
    uploaded: bool
    pages: int
    made_at: Timestamp
    published_at: Timestamp | None
    stale: list[str]


class Editorial(Struct):
    problems: Records[ExplainedProblem]
    shown: Literal["start", "end", "never"]
    missing: list[str]


class Event(Struct):
    id: int
    logged_at: Timestamp
    actor: str
    kind: str
    details: Record


class Evidence(Struct):
    id: int
    round_id: int
    problem: str
    language: str
    submitted_at: Timestamp
    late: bool
    practice: bool
    virtual: bool
    seconds: int
    status: str
    verdict: str | None
    label: str | None
    score: float | None
    partial: bool
    machine: str | None
    machine_score: float | None
    cpu_seconds: float | None
    memory_mib: float | None
    held: bool
    stale: bool
    login: str
    name: str
    filename: str
    title: str
    source: str
    log: Log | None
    previous: Attempt | None


class Excerpt(Struct):
    input: str
    answer: str
    output: str
    stderr: str
    first_line: int
    output_bytes: int | None
    input_is_cut: bool


class ExplainedProblem(Struct):
    id: int
    letter: str
    colour: str
    title: str
    waits_for: list[str]


class ExportObstacles(Struct):
    fatal: list[str]
    losses: list[str]


class ExtraTime(Struct):
    login: str
    name: str
    seconds: float


class FastSolution(Struct):
    rank: int
    id: int | None
    name: str | None
    language: str
    cpu_seconds: float
    memory_mib: float
    practice: bool


class FlowBar(Struct):
    since: Timestamp
    arrivals: int
    releases: int


class GhostImport(Struct):
    id: int
    name: str
    shown: bool
    teams: int
    runs: int
    unjudged_runs: int
    problems: Records[GhostProblem]
    notes: list[str]


class GhostProblem(Struct):
    label: str
    title: str
    runs: int
    problem: str | None
    problem_id: int | None
    agrees_in: Literal["title", "letter"] | None


class GhostRank(Struct):
    rank: int
    of: int


class GradingMachine(Struct):
    name: str
    kind: str
    state: Literal["ready", "testing", "lost"]
    cores: int
    languages: dict[str, str]
    speed: float | None
    differences: list[str]
    since: Timestamp | None


class GradingMachines(Struct):
    capacity: int
    languages: list[str]
    machines: Records[GradingMachine]
    differences: list[str]


class GroupedBoard(BoardTable):
    round: str
    round_id: int
    scoring: Literal["icpc", "points"]
    hidden: bool
    frozen_minute: int | None
    public: bool
    amended: bool
    counted: bool
    virtual_login: str
    ghosts: int
    groups: list[str]
    problems: Records[BoardProblem]
    rows: Records[BoardRow]
    warmup: bool
    by_group: dict[str, Board]


class GroupedStandings(WithRows):
    formula: CampFormula
    by: Literal["team", "person"]
    groups: list[str]
    rounds: Records[CampRound]
    rows: Records[CampRow]
    by_group: dict[str, CampStandings]


class HeldRound(Struct):
    id: int
    name: str
    since: Timestamp
    gap_seconds: float
    starts_at: Timestamp | None
    left_seconds: float | None


class Hunt(Struct):
    round_id: int
    problem: str
    inputs: int


class IdenticalRun(Struct):
    login: str
    name: str
    id: int
    problem: str


class IdenticalSource(Struct):
    digest: str
    size_bytes: int
    runs: Records[IdenticalRun]


class JudgeRow(Struct):
    judge: str
    name: str
    votes: int
    mean_seconds: float | None
    agreements: int
    conflicts: int


class Judging(Struct):
    id: int
    current: bool
    state: str
    rejudge: int | None
    rejudge_state: str | None
    graded_at: Timestamp | None
    verdict: str | None
    score: float | None
    cpu_seconds: float | None
    memory_mib: float | None
    failed_test: str | None
    machine: str | None
    speed: float | None
    compiler: str | None
    remote_id: str | None


class Juror(Struct):
    name: str
    present: bool
    claim: WallClaim | None


class KnownLanguage(Struct):
    id: str
    name: str
    ready: bool


class LanguageLimits(Struct):
    language: str
    cpu_seconds: float
    memory_mib: int


class LanguageStatistics(Struct):
    language: str
    verdicts: dict[str, int]


class LateRun(Struct):
    id: int
    login: str
    name: str
    problem: str
    submitted_at: Timestamp
    late_by_seconds: float


class LatestClaim(Struct):
    id: int
    expires_at: Timestamp
    ending: str | None


class Lead(Struct):
    round: str
    round_id: int
    problem: str
    share: float
    left: int
    right: int


class LeftOutRow(Struct):
    line: int
    text: str


class LineUp(Struct):
    login: str
    name: str
    guest: bool
    group: str
    institution: str
    members: Records[Member]


class ListedBatch(Struct):
    id: int
    title: str
    added_at: Timestamp
    graded_at: Timestamp | None
    failure: str
    source: str
    progress: BatchProgress | None


class ListedDashboard(Struct):
    name: str
    title: str
    on_wall: bool


class ListedDocument(Struct):
    kind: Literal["info_sheet", "booklet", "time_limits"]
    title: str
    from_the_start: bool
    published: Edition | None
    draft: Edition | None


class ListedPerson(Struct):
    id: int
    name: str
    team: str | None
    own_login: str | None


class ListedRound(Struct):
    id: int
    name: str
    warmup: bool
    state: Literal["planned", "live", "closed"]
    phase: Literal["waiting", "running", "paused", "ended"]
    skipped: bool
    starts_at: Timestamp | None
    minutes: float | None
    homework: bool


class ListedTest(Struct):
    name: str
    sample: bool
    input_bytes: int
    answer_bytes: int
    subtasks: list[str]


class LiveBoard(Struct):
    id: int
    name: str
    phase: Literal["waiting", "running", "paused", "ended"]


class Log(TestTable):
    compiler_output: str
    message: str
    tests: Records[LoggedTest]
    difference: Excerpt | None


class LoggedTest(Struct):
    name: str
    verdict: str | None
    cpu_seconds: float | None
    cpu_limit_seconds: float
    memory_mib: float | None
    memory_limit_mib: int
    message: str | None
    kept: bool | None


class LoginSlip(Struct):
    login: str
    name: str
    password: str
    seat: str


class MatrixEffect(Struct):
    problem: str
    released: dict[str, list[str]]


class Member(Struct):
    id: int
    name: str


class MissedRun(Struct):
    id: int
    problem: str
    machine: str
    verdict: str
    round: str


class MyCase(Struct):
    id: int
    name: str
    closed: bool
    answer: str | None
    waiting: bool
    expected: str | None


class MyRound(Struct):
    runs: Records[ShownRun]
    count: int
    solved: list[str]


class NewsItem(Struct):
    id: int
    round_id: int | None
    revision: int
    title: str
    text: str
    written_at: Timestamp
    edited: bool
    unread: bool
    withdrawn: bool
    history: Records[NewsRevision]


class NewsRevision(Struct):
    id: int
    revision: int
    round_id: int | None
    title: str
    text: str
    withdrawn: bool
    author: str
    written_at: Timestamp
    contest_seconds: float


class Notice(Struct):
    level: Literal["error", "warning", "note"]
    code: str
    text: str
    day: int | None


class OpenItem(Struct):
    id: int
    round_id: int
    problem: str
    language: str
    submitted_at: Timestamp
    late: bool
    practice: bool
    virtual: bool
    seconds: int
    status: str
    verdict: str | None
    label: str | None
    score: float | None
    partial: bool
    machine: str | None
    machine_score: float | None
    cpu_seconds: float | None
    memory_mib: float | None
    held: bool
    stale: bool
    login: str
    name: str
    filename: str
    reason: str | None
    opened_at: Timestamp
    conflict_at: Timestamp | None
    holders: list[str]
    votes: int
    quorum: int
    for_chief: bool
    has_place: bool
    ballots: Records[Ballot]


class OpenQuestion(Struct):
    id: int
    holder: str | None


class OpenQuestions(Struct):
    may_answer: bool
    questions: Records[OpenQuestion]


class Option(Struct):
    """What a judge can vote for."""

    label: str
    verdict: Literal["AC", "PE", "WA", "TLE", "MLE", "OLE", "RE", "CE", "JE", "CS"]
    penalty: bool


class Overview(Struct):
    login: str
    name: str
    role: Literal["public", "team", "judge", "cjudge", "admin", "screen", "staff"]
    locale: str
    contest: str
    time_zone: str
    scoring: Literal["icpc", "points"]
    penalty_minutes: int
    feedback: Literal["auto", "compile", "samples", "verdict", "subtasks", "tests"]
    try_runs: bool
    private_board: bool
    languages: dict[str, str]
    manual_verdict: bool | None
    round: CurrentRound
    live: Records[CurrentRound]


class PairedRun(Struct):
    login: str
    name: str
    id: int


class Parameter(Struct):
    name: str
    kind: Literal["value", "file", "packages"]
    default: Any


class PeriodStatistics(Struct):
    minute: int
    verdicts: dict[str, int]


class PersonRating(Struct):
    login: str
    name: str
    group: str
    person: int | None
    rank: int | None
    rating: int | None
    deviation: int | None
    rounds: int
    inseparable: bool


class PolicyReplay(Struct):
    rounds: Records[ReplayedRound]
    misses: Records[MissedRun]
    quorum: int
    vote_seconds: float
    vote_seconds_measured: bool
    sample_percent: float
    names_problems: bool


class PracticeFeedback(Struct):
    round: int
    log: Log | None


class PracticeProblem(Struct):
    id: int
    letter: str
    colour: str
    title: str
    solvers: int
    state: str


class PracticeRanking(WithRows):
    groups: list[str]
    rows: Records[PracticeRow]


class PracticeRound(Struct):
    id: int
    name: str
    languages: dict[str, str]
    try_runs: bool
    problems: Records[PracticeProblem]


class PracticeRow(Struct):
    login: str
    name: str
    guest: bool
    group: str
    institution: str
    solved: int
    upsolved: int
    rank: int | None
    total: int


class PrintRequest(Struct):
    id: int
    pages: int


class Printout(Struct):
    id: int
    pages: int
    login: str
    name: str
    group: str
    seat: str
    filename: str
    requested_at: Timestamp
    state: Literal["waiting", "delivered", "declined", "cancelled"]
    taken_by: str | None


class PrintoutText(Struct):
    id: int
    pages: int
    login: str
    name: str
    group: str
    seat: str
    filename: str
    requested_at: Timestamp
    state: Literal["waiting", "delivered", "declined", "cancelled"]
    taken_by: str | None
    sheets: list[list[list[int | None | str]]]


class ProblemDraft(Struct):
    id: int
    name: str
    files: Records[DraftFile]
    tests: int
    samples: int
    faults: list[str]


class ProblemJudging(Struct):
    mode: Literal[
        "lines",
        "tokens",
        "spaced_tokens",
        "line_tokens",
        "filled_lines",
        "squeezed_lines",
        "strict_lines",
        "integers",
        "no_whitespace",
        "no_newlines",
        "exact",
        "anything",
    ]
    case_sensitive: bool
    absolute_tolerance: float | None
    relative_tolerance: float | None
    checker: str | None
    protocol: (
        Literal[
            "kattis",
            "testlib",
            "moj",
            "arbiter",
            "lemon",
            "testlib_share",
            "testlib_percent",
            "lemon_testlib",
            "moj_ranking",
            "hydro",
            "uoj",
            "syzoj",
            "hustoj",
            "qduoj",
            "boca",
            "cms",
            "tps",
        ]
        | None
    )
    interactor: str | None
    subtasks: Records[EditableSubtask]


class ProblemLooks(Struct):
    letter: str
    title: str
    colour: str


class ProblemPackage(Struct):
    id: int
    letter: str
    name: str
    title: str
    colour: str
    points: float
    cpu_seconds: float
    memory_mib: int
    held: bool
    tests: int
    notes: list[str]
    samples: int
    solutions: int
    statements: int
    time_stated: bool
    limits_chosen: bool
    verification: VerificationSummary | None


class ProblemProgress(Struct):
    letter: str
    title: str
    state: str


class ProblemScore(Struct):
    problem: str
    score: float | None
    points: float
    subtasks: Records[SubtaskScore]


class ProblemStatistics(Struct):
    letter: str
    colour: str
    title: str
    tried: int
    solved: int
    first_seconds: float | None
    verdicts: dict[str, int]


class ProtectedProblem(Struct):
    problem: str
    tests: int
    rounds: list[str]
    reused: bool


class QueueHead(Struct):
    first: Records[OpenItem]
    count: int


class QueueItem(Struct):
    id: int
    round_id: int
    problem: str
    language: str
    submitted_at: Timestamp
    late: bool
    practice: bool
    virtual: bool
    seconds: int
    status: str
    verdict: str | None
    label: str | None
    score: float | None
    partial: bool
    machine: str | None
    machine_score: float | None
    cpu_seconds: float | None
    memory_mib: float | None
    held: bool
    stale: bool
    login: str
    name: str
    filename: str
    reason: str | None
    opened_at: Timestamp
    conflict_at: Timestamp | None
    holders: list[str]
    votes: int
    quorum: int
    for_chief: bool
    has_place: bool
    ballots: Records[Ballot]
    voted: bool
    claimable: bool


class RankMove(Struct):
    login: str
    name: str
    before: BoardPlace
    after: BoardPlace


class Readiness(Struct):
    question: Literal["promote", "start"]
    title: str
    status: Literal["pass", "warn", "fail"]
    coming_round: int | None
    rehearsals: list[int]
    lines: Records[ReadinessLine]


class ReadinessLine(Struct):
    key: str
    title: str
    status: Literal["pass", "warn", "fail"]
    evidence: str
    remedy: str
    at: Timestamp | None
    missing: list[str]


class RecurringPair(Struct):
    key: str
    teams: Records[Author]
    rounds: int
    leads: Records[Lead]


class Refusal(Struct):
    code: str
    message: str


class Rejudge(Struct):
    id: int
    round_id: int
    chief: str
    reason: str
    state: Literal["open", "applied", "dropped"]
    started_at: Timestamp
    closed_at: Timestamp | None
    closed_by: str | None
    scope: RejudgeScope
    runs: int
    graded: int


class RejudgePreview(Struct):
    id: int
    round_id: int
    chief: str
    reason: str
    state: Literal["open", "applied", "dropped"]
    started_at: Timestamp
    closed_at: Timestamp | None
    closed_by: str | None
    scope: RejudgeScope
    runs: int
    graded: int
    outdated: int
    held: list[str]
    finished: bool
    changes: Records[ChangedResult]
    ranks: Records[RankMove]
    gained: int
    lost: int


class RejudgeScope(Struct):
    submission: int | list[int] | None
    problem: str
    language: str
    verdict: str
    stale: bool
    fresh: bool


class RemoteJudge(Struct):
    name: str
    kind: str
    url: str
    contest: str


class RemoteOutage(Struct):
    judge: str
    message: str
    since: Timestamp


class RemoteProblem(Struct):
    id: int
    problem: str
    title: str
    judge: str
    remote_problem: str
    points: float


class ReplayedRound(Struct):
    id: int
    name: str
    runs: int
    held: dict[str, int]
    judge_hours: float
    overturned: int
    missed: int
    unchecked: int


class Reveal(Struct):
    board: Board
    stage: Literal["playing", "revealing", "open"]
    team: str | None
    problem: str | None
    cells_left: int
    last: RevealStep | None
    can_go_back: bool


class RevealStep(Struct):
    team: str
    problem: str | None


class Risks(Struct):
    first_solves: bool
    near_limit_percent: float
    sample_percent: float


class RosterColumn(Struct):
    heading: str
    field: str
    number: int
    example: str
    imported: bool


class RosterEffect(Struct):
    login: str
    name: str
    guest: bool
    role: Literal["public", "team", "judge", "cjudge", "admin", "screen", "staff"]
    group: str
    seat: str
    institution: str
    members: list[str]
    notes: list[str]
    effect: Literal["new", "changed", "same", "removed"]


class RosterReading(Struct):
    people: Records[RosterEffect]
    columns: Records[RosterColumn]
    left_out: Records[LeftOutRow]


class RoundClock(Struct):
    starts_at: Timestamp | None
    ends_at: Timestamp | None
    length_seconds: float | None
    paused_seconds: float
    freeze_seconds: float | None
    freeze_minutes: int
    revealed: bool
    extra_time: Records[ExtraTime]
    late_runs: Records[LateRun]


class RoundFile(Struct):
    id: int
    name: str
    size_bytes: int
    editorial: bool
    added_at: Timestamp
    shown: Literal["start", "end", "never"]
    waits_for: list[str]


class RoundLineUps(Struct):
    round: str
    teams: Records[LineUp]


class RoundPlan(Struct):
    id: int
    name: str
    warmup: bool
    state: Literal["planned", "live", "closed"]
    phase: Literal["waiting", "running", "paused", "ended"]
    skipped: bool
    starts_at: Timestamp | None
    minutes: float | None
    homework: bool
    deadline_at: Timestamp | None
    groups: list[str]
    logins: list[str]
    teams: int
    rules: Rules
    own_rules: list[str]


class RoundTotals(Struct):
    closed_at: Timestamp | None
    teams: int
    runs: int
    accepted: int
    late: int
    votes: int


class Rule(Struct):
    """None on an axis is a wildcard. `problem` is the problem's id, which outlives a change of letter."""

    problem: int | None
    language: str | None
    verdict: Literal["AC", "PE", "WA", "TLE", "MLE", "OLE", "RE", "CE", "JE", "CS"] | None
    release: bool


class Rules(Struct):
    """Each is a setting, and a round follows that unless it has its own. `Round.settings` has the outcome."""

    languages: list[str]
    manual_verdict: bool
    scoring: Literal["icpc", "points"]
    penalty_minutes: int
    rounding: Literal["per-problem", "total"]
    counting: Literal["best", "last", "subtask"]
    accept_pe: bool
    freeze_minutes: int
    hidden_board: bool
    feedback: Literal["auto", "compile", "samples", "verdict", "subtasks", "tests"]
    try_runs: bool


class RunCounts(Struct):
    runs: int
    released: int
    grading: int
    graders: int
    ungradable: Records[UngradableRun]


class RunFeedback(Struct):
    level: Literal["auto", "compile", "samples", "verdict", "subtasks", "tests"]
    samples: Records[ShownSample]
    subtasks: Records[ShownSubtask]
    tests: Records[LoggedTest]


class RunningBuild(Struct):
    problem: str
    stage: str
    done: int
    total: int


class SameSource(Struct):
    task: str
    ids: list[str]


class Sample(Struct):
    input: str
    answer: str


class Session(Struct):
    number: int
    address: str | None
    started_at: Timestamp | None
    used_at: Timestamp | None


class Settings(Struct):
    languages: list[str]
    manual_verdict: bool
    scoring: Literal["icpc", "points"]
    penalty_minutes: int
    rounding: Literal["per-problem", "total"]
    counting: Literal["best", "last", "subtask"]
    accept_pe: bool
    freeze_minutes: int
    hidden_board: bool
    feedback: Literal["auto", "compile", "samples", "verdict", "subtasks", "tests"]
    try_runs: bool
    name: str
    time_zone: str
    address: str
    backup_folder: str
    quorum: int
    options: Records[Option]
    matrix: Records[Rule]
    risks: Risks
    hunt_weak_tests: bool
    private_board: bool
    bind_teams: bool
    judges_answer: bool
    canned_replies: list[str]
    camp_measure: Literal["relative", "absolute"]
    camp_best: int
    camp_upsolving: float


class ShownFinding(Struct):
    line: int | None
    sentence: str
    detail: str


class ShownProblem(Struct):
    id: int
    letter: str
    name: str
    title: str
    colour: str
    points: float
    cpu_seconds: float
    memory_mib: int
    held: bool
    tests: int
    notes: list[str]


class ShownRun(Struct):
    id: int
    round_id: int
    problem: str
    language: str
    submitted_at: Timestamp
    late: bool
    practice: bool
    virtual: bool
    seconds: int
    status: str
    verdict: str | None
    label: str | None
    score: float | None
    partial: bool
    machine: str | None
    machine_score: float | None
    cpu_seconds: float | None
    memory_mib: float | None
    held: bool
    stale: bool
    login: str
    name: str
    filename: str


class ShownSample(Struct):
    number: int
    verdict: str
    message: str
    cpu_seconds: float
    memory_mib: float
    excerpt: Excerpt | None


class ShownStatement(Struct):
    id: int
    letter: str
    name: str
    title: str
    colour: str
    points: float
    cpu_seconds: float
    memory_mib: int
    held: bool
    tests: int
    notes: list[str]
    damage: str | None
    html: str | None
    pdf: str | None
    samples: Records[Sample]
    transcripts: list[str]
    attachments: list[str]
    input_file: str
    output_file: str
    limits: Records[LanguageLimits]


class ShownSubtask(Struct):
    number: int
    score: float
    points: float
    tests: list[str]


class ShownTest(Struct):
    name: str
    input: str
    answer: str


class SimilarPair(Struct):
    key: str
    problem: str
    share: float
    left: PairedRun
    right: PairedRun


class SimilarSources(Struct):
    round: str
    round_id: int
    compared_at: Timestamp | None
    runs_since: int
    sources: int
    too_plain: int
    found: int
    pairs: Records[SimilarPair]


class SmallInput(Struct):
    state: Literal["offered", "waiting", "found", "not_found"]
    inputs: int
    verdict: str | None
    difference: Excerpt | None


class SolutionText(Struct):
    html: str | None
    pdf: bool


class SourcePair(Struct):
    round_id: int
    share: float | None
    identical: bool
    sides: Records[SourceSide]


class SourceSide(Struct):
    login: str
    name: str
    id: int
    problem: str
    language: str
    verdict: str | None
    contest_seconds: float
    source: str
    lines: list[list[int]]


class StaleProblem(Struct):
    round_id: int
    problem: str
    problem_id: int
    held: bool
    runs: int
    rejudging: int


class StatementPreview(Struct):
    preview: str
    html: str


class StatementSource(Struct):
    language: str
    languages: list[str]
    markup: str
    text: str
    html: str
    pictures: list[str]
    pdf: str | None
    warnings: list[str]


class Statistics(Struct):
    verdicts: dict[str, int]
    problems: Records[ProblemStatistics]
    languages: Records[LanguageStatistics]
    period_minutes: int
    periods: Records[PeriodStatistics]


class Submission(Struct):
    id: int
    round_id: int
    problem: str
    language: str
    submitted_at: Timestamp
    late: bool
    practice: bool
    virtual: bool
    seconds: int
    status: str
    verdict: str | None
    label: str | None
    score: float | None
    partial: bool
    machine: str | None
    machine_score: float | None
    cpu_seconds: float | None
    memory_mib: float | None
    held: bool
    stale: bool
    login: str
    name: str
    filename: str
    source: str
    receipt: str | None
    compiler_output: str


class SubtaskScore(Struct):
    number: int
    score: float
    points: float


class SuggestedCase(Struct):
    submission: int
    mode: Literal["shown", "hidden", "wrong"]


class Suggestion(Struct):
    login: str
    name: str
    round: int
    round_name: str
    id: int
    letter: str
    colour: str
    title: str
    chance: float
    tried: bool
    weak_topics: list[str]


class SuspectTest(Struct):
    round_id: int
    problem: str
    problem_id: int
    held: bool
    test: str
    sign: Literal["same_output", "many_fail"]
    passed: int
    failing: int
    same_output: int
    verdicts: list[str]
    examples: list[int]


class TaggedProblem(Struct):
    id: int
    letter: str
    colour: str
    title: str
    tags: list[str]
    edited: bool


class TeamProgress(Struct):
    login: str
    name: str
    guest: bool
    group: str
    institution: str
    rank: int | None
    total: float
    days: Records[DayProgress]
    solved: int
    upsolved: int
    tried: int


class Timeline(Struct):
    id: int
    round_id: int
    problem: str
    language: str
    submitted_at: Timestamp
    late: bool
    practice: bool
    virtual: bool
    seconds: int
    status: str
    verdict: str | None
    label: str | None
    score: float | None
    partial: bool
    machine: str | None
    machine_score: float | None
    cpu_seconds: float | None
    memory_mib: float | None
    held: bool
    stale: bool
    login: str
    name: str
    filename: str
    receipt: str
    judgings: Records[Judging]
    events: Records[Event]


class Times(Struct):
    """All in CPU seconds on this machine."""

    limit: float
    stated: bool
    slowest_correct: float | None
    fastest_too_slow: float | None
    too_slow_was_stopped: bool
    proposed: float | None
    proposed_by_language: dict[str, float]
    slowest_correct_language: str


class TopicStrength(Struct):
    login: str
    name: str
    group: str
    person: int | None
    topic: str
    finding: Literal["weak", "as expected", "strong", "too few"]
    problems: int
    solved: float
    expected: float
    low: float | None
    high: float | None


class TryRun(Struct):
    id: int
    round_id: int
    problem: str
    language: str
    filename: str
    sent_at: Timestamp
    own_input: bool
    judged: bool
    state: Literal["waiting", "running", "done", "failed"]
    compiler_output: str | None
    samples: Records[ShownSample]


class UngradableRun(Struct):
    id: int
    problem: str
    language: str


class VerificationReport(Struct):
    ok: bool
    verified_at: Timestamp
    agree: int
    differ: int
    skipped: int
    warnings: int
    times: Times
    findings: Records[Diagnostic]
    solutions: Records[VerifiedSolution]


class VerificationSummary(Struct):
    ok: bool
    verified_at: Timestamp
    agree: int
    differ: int
    skipped: int
    warnings: int


class VerifiedSolution(Struct):
    name: str
    label: str
    state: Literal["waiting", "running", "agrees", "differs", "skipped"]
    verdict: str | None
    cpu_seconds: float
    memory_mib: float
    message: str


class VirtualRound(Struct):
    id: int
    name: str
    length_seconds: float
    state: Literal["offered", "running", "done"]


class VirtualRun(Struct):
    login: str
    name: str
    starts_at: Timestamp
    ends_at: Timestamp
    running: bool
    counted: bool


class VirtualRuns(Struct):
    allowed: bool
    runs: Records[VirtualRun]


class Wall(Struct):
    oldest_since: Timestamp | None
    grading: int
    arrivals: int
    releases: int
    graded: int
    reviewed: int
    machine_seconds: float | None
    human_seconds: float | None
    counters: dict[str, int]
    omits_runs: bool
    conflict_since: Timestamp | None
    questions: int
    question_since: Timestamp | None
    cores: int
    jury: Records[Juror]
    flow: Records[FlowBar]
    drain_seconds: int | None
    overdue: bool


class WallCheck(Struct):
    title: str
    status: str


class WallClaim(Struct):
    since: Timestamp
    problem: str | None
    run: int | None


class WallProblem(Struct):
    letter: str
    colour: str
    solved: int
    tried: int
    pending: int


class WallReadiness(Struct):
    title: str
    status: str
    lines: Records[WallCheck]


class WeakTest(Struct):
    id: int
    round_id: int
    problem: str
    found_at: Timestamp
    disputed: bool
    broken: int
    accepted: int


class WeakTestDetail(Struct):
    id: int
    round_id: int
    problem: str
    found_at: Timestamp
    disputed: bool
    broken: int
    accepted: int
    state: str
    command: str
    input_bytes: int
    difference: Excerpt
    runs: Records[BrokenRun]


class Operations:
    def accepted_runs(self, round: int, problem: str) -> Records[AcceptedRun]:
        """The first accepted run of each of the first 100 teams to solve a problem, if you may read their sources."""

    def accepted_source(self, submission: int) -> AcceptedSource:
        """One of the `accepted_runs`, with its source."""

    def access(self, login: str) -> Access:
        """An account's `sessions`, its `machines` in the current round, and the addresses that it is `locked_at`."""

    def access_alerts(self) -> Records[AccessAlert]:
        """The accounts that are `locked_at` some addresses, or have been on several `machines` in the current round."""

    def accounts(self) -> Records[Account]:
        """Every account, removed ones too, and whether it has a page open."""

    def acknowledge_alarm_drill(self, heard: bool) -> None:
        """End the drill, and say whether it could be heard. The banner asks only once sound is on."""

    def add_account(
        self,
        login: str,
        name: str = "",
        password: str = "",
        guest: bool = False,
        group: str = "",
        members: Sequence[str] = [],
        seat: str = "",
        institution: str = "",
    ) -> LoginSlip:
        """Add one account, and return its `login`, `name` and `password`. The login's suffix gives the role."""

    def add_batch(
        self,
        folder: Path | Sequence[Path],
        roster: Path | Mapping[str, object] | None = None,
        day: int | None = None,
        players: str = "",
        tasks: str = "",
        time_limit: float | None = None,
        memory_limit: int | None = None,
        stdio: bool = False,
        allow_pragmas: bool = False,
    ) -> int:
        """Check an Arbiter, LemonLime or bare folder, or a zip of one, and return the batch's id.

        Nothing is graded yet. `players` and `tasks` choose some, between commas. The rest is as in `mojlib batch`.
        """

    def add_batch_day(self, batch: int, day: int, folder: Path | Sequence[Path]) -> int:
        """Add a day, or give one other players' folders, from a folder or zip of them. Returns the change's id."""

    def add_batch_players(
        self, batch: int, player: str = "", name: str = "", roster: Path | Mapping[str, object] | None = None
    ) -> int:
        """Add or rename one player by ID, or those of a roster. Returns the change's id."""

    def add_batch_round(
        self, batch: int, day: int = 1, name: str = "", minutes: float = 240, separate: bool = False
    ) -> BatchAsRound:
        """Bring a graded day in as a closed round, scored by points. Returns its id as `round`, and `newcomers`.

        A player is the team whose login, or else whose name, is their ID. The others are the `newcomers`: they
        get accounts that are marked as removed, which keeps them off the live board. Earlier rounds of the same
        exam are `replaced`: they become warm-ups, which count for nothing. With `separate`, other batches' stay.
        """

    def add_batch_task(self, batch: int, task: str, folder: Path | Sequence[Path], day: int = 1) -> int:
        """Add a task under NOI's defaults, from a folder or zip of its tests. Returns the change's id."""

    def add_exam(self, title: str) -> int:
        """Make an empty batch, and return its id. Give it days, tasks and players with `add_batch_day` and the like."""

    def add_loose_files(self, files: Path | Sequence[Path], draft: int | None = None) -> int:
        """Start a problem from any files, folders or zips, or add them to a `draft`. It returns the draft's id.

        A file replaces one of the same name. `problem_draft` shows what each was taken for.
        """

    def add_problems(self, problems: Path | Sequence[Path], round: int | None = None) -> list[str]:
        """Add packages (folders, zips, or folders of those) to a round, the only live one by default.

        It returns their letters. If one cannot be read, none is added.
        """

    def add_remote_problem(
        self,
        judge: str,
        remote_problem: str,
        title: str,
        statement: Path | Mapping[str, object] | None = None,
        cpu_seconds: float = 1,
        memory_mib: int = 256,
        round: int | None = None,
        points: float = 100,
    ) -> str:
        """Add a problem that a remote `judge` grades, by its id there, and return its letter.

        The limits are only shown to the teams: the remote judge applies its own. `points` should be the full
        marks there, since DOMjudge and MOJ's ranking problems give a score and no maximum.
        """

    def add_round(
        self,
        name: str,
        problems: Path | Sequence[Path] = [],
        minutes: float | None = None,
        start: str | None = None,
        warmup: bool = False,
        groups: Sequence[str] = [],
        logins: Sequence[str] = [],
        homework: bool = False,
        deadline: str | None = None,
        *,
        languages: Sequence[str] | None = ...,
        manual_verdict: bool | None = ...,
        scoring: Literal["icpc", "points"] | None = ...,
        penalty_minutes: int | None = ...,
        rounding: Literal["per-problem", "total"] | None = ...,
        counting: Literal["best", "last", "subtask"] | None = ...,
        accept_pe: bool | None = ...,
        freeze_minutes: int | None = ...,
        hidden_board: bool | None = ...,
        feedback: Literal["auto", "compile", "samples", "verdict", "subtasks", "tests"] | None = ...,
        try_runs: bool | None = ...,
    ) -> int:
        """Plan a round, and return its id. With no `start` time, it waits for `start_round` once it is live.

        It is for the teams in `groups` and `logins`, or else for all. A contest lasts 300 `minutes` by default.
        `homework` runs beside anything until its `deadline`, if it has one, and by default skips review.
        Rules such as `scoring="points"` are its own; in the others it follows the settings.
        """

    def add_round_file(
        self,
        file: Path | Mapping[str, object],
        shown: Literal["start", "end", "never"] = "end",
        editorial: bool = False,
        round: int | None = None,
    ) -> int:
        """Give a round a file, such as slides or an `editorial`, and return its id. It replaces one of the same name.

        Teams get it from the round's `start`, from its `end`, or `never`. The round may be planned, live or closed.
        """

    def add_test(
        self,
        problem: str,
        input: str = "",
        answer: str = "",
        input_file: Path | Sequence[Path] = [],
        answer_file: Path | Sequence[Path] = [],
        name: str = "",
        sample: bool = False,
        subtask: str = "",
        round: int | None = None,
    ) -> str:
        """Add a test, as text or from files, and return its name. With no answer, a correct solution makes it.

        It joins the `subtask`, by default the last, and no other. Full marks stay the same.
        """

    def add_weak_test(self, counterexample: int) -> int:
        """Add one of `weak_tests` to its problem, and return the id of a rejudge of that problem's runs.

        New runs meet the test at once. No earlier verdict changes until `apply_rejudge`.
        """

    def alarm_drill(self) -> int | None:
        """The drill that is ringing for you, if any. It rings for an admin only where there is no chief."""

    def alarms(self) -> Records[Alarm]:
        """What only a chief can settle: conflicts and judge errors. Each has a `key` that is never used again."""

    def allow_virtual(self, round: int, allowed: bool = True) -> None:
        """Let each team that sent nothing to a closed round sit it once. Withdrawing that stops no run under way."""

    def amend_entrant(
        self, team: str, round: int, reason: str, guest: bool | None = None, group: str | None = None
    ) -> None:
        """Change the guest mark or the group that a team had in a closed round. Its account is left alone."""

    def amendments(self, round: int | None = None) -> Records[Amendment]:
        """What was amended in a round, or in any, oldest first: by whom, why, what it `was` and what it `became`."""

    def answer_drill(self, case: int, verdict: str) -> None:
        """Answer a drill case, once, by a verdict's letters or an option's label."""

    def answer_question(
        self, question: int, text: str = "", public: bool = False, canned: str = "", wording: str = ""
    ) -> None:
        """Answer a question that you have reserved: to its author or, if `public`, to everyone.

        A `canned` reply goes before the `text`. Other teams read `wording`, if given, in place of the question.
        """

    def apply_rejudge(self, rejudge: int, lift_holds: bool = False) -> int:
        """Make a finished rejudge count, as a whole, and return how many results changed.

        An unchanged result keeps its votes and rulings. A changed one is reviewed afresh, and meanwhile the old
        verdict stands. `lift_holds` also frees its problems. Any stale results that wait on them go to the judges.

        In a closed round this is an amendment.
        """

    def ask(self, text: str, problem: str = "", round: int | None = None, camp: bool = False) -> int:
        """Ask the jury about a problem, or a general question, and return its id. Nobody is told who asked.

        With `camp`, or while no round is live, it is a question about the camp, and belongs to no round.
        """

    def attachments(self, round: int | None = None) -> Records[Attachment]:
        """The files that come with a round's problems, for `problem_file`. Teams see none before the start."""

    def back_up(self, to: str = "", backup_folder: str | None = None) -> Records[Backup]:
        """Back up now: to the usual places, or else into the folder `to` on the daemon's machine.

        A file that is damaged on one side is mended from the other. `backup_folder` changes that setting first.
        """

    def backup_failures(self) -> list[str]:
        """Why a usual place gets no backups, as last seen. It asks no disk, since every page of an admin shows it."""

    def backup_warnings(self) -> Records[BackupWarning]:
        """What makes the backups worth less than they seem: each has a `message` and a `remedy`."""

    def backups(self) -> Records[Backup]:
        """The backups in the usual places, newest first."""

    def bad_tests(self) -> Records[SuspectTest]:
        """The live rounds' tests that many teams are stuck on, with how many `passed` and print the `same_output`."""

    def balloons(self) -> Records[Balloon]:
        """The balloons of the contests under way, or of the one that started last, oldest first.

        A `state` is due, delivered, or withdrawn (to be fetched back).
        """

    def batch(self, batch: int) -> Batch:
        """A batch's tasks and `findings`, its ranking as `rows` once it is graded, its `edits`, and its `rounds`."""

    def batch_edits(self, batch: int) -> Records[BatchEdit]:
        """What was changed on top of a batch's folder, the newest first: by whom, why, and whether it is `undone`."""

    def batch_file(self, batch: int, name: str) -> bytes:
        """One of a graded batch's `downloads`: results.csv, results.xlsx, report.html, sheets.zip or result.zip."""

    def batch_sheet(self, batch: int, player: str) -> BatchSheet:
        """One player's work on each of the `tasks`: the score and why, the `tests`, and the `sources`."""

    def batch_source(self, batch: int, player: str, task: str, part: int = 0) -> bytes:
        """A player's source as it was graded, or the zip of their outputs. `part` is its place among the `sources`."""

    def batches(self) -> Records[ListedBatch]:
        """Every batch, the newest first, with its `progress` while it is being graded."""

    def blockers(self, round: int | None = None) -> Records[Blocker]:
        """Every reason why `promote` would be refused now."""

    def board(
        self, round: int | None = None, group: str = "", public: bool = False, ghosts: bool = True
    ) -> Board:
        """The standings of a round, or of one group in it, with any `ghosts` and virtual teams.

        The jury sees past the freeze unless it asks for `public`.
        """

    def builds(self) -> Records[RunningBuild]:
        """The packages that are being imported, and whose tests are being generated."""

    def camp_results(self, public: bool = True, detailed: bool = False) -> CampResults:
        """The camp's `standings`, those of `people`, the practice `ranking`, `boards` and `line_ups`,
        as the public may see them unless `public` is off.

        Each table comes with those of its `by_group`, and each team with its `progress`, if it is `detailed`.
        """

    def camp_standings(self, group: str = "", by: Literal["team", "person"] = "team") -> CampStandings:
        """The standings across the closed rounds, warm-ups left out, `by` team or by person.

        A group is ranked apart by the same scores, from the days that each spent in it. Its table has only its own rounds.
        """

    def cancel_printout(self, printout: int) -> None:
        """Withdraw a printout of yours that still waits."""

    def canned_replies(self) -> Records[CannedReply]:
        """The canned replies: each as it is stored (`reply`), and in your language (`shown`)."""

    def check_storage(self) -> Records[Damage]:
        """Read the database and every file that it needs. Returns those that are missing or damaged."""

    def claim(self, submission: int) -> Claim:
        """Take a run to evaluate, for five minutes."""

    def claim_next(self) -> Claim:
        """Take the oldest run that you may evaluate. If you hold one already, return that.

        Runs that you gave up come last, in the order in which you gave them up.
        """

    def clarifications(self, round: int | None = None, camp: bool = False) -> Records[Clarification]:
        """The questions of a `round` or of the `camp`, the latest news first. By default, of both.

        A team gets its own, and those answered to everyone. `answer` is None until there is one.
        The jury also gets each reservation, and every revision as `history`.
        """

    def clear_lock(self, login: str) -> None:
        """Forget the wrong passwords that were tried for an account, so that it can log in at once."""

    def clear_test(self, problem: str, test: str, round: int | None = None) -> None:
        """Dismiss a bad-test alert. It comes back only if the teams start to agree on an output."""

    def clics(
        self,
        endpoint: Literal[
            "contest",
            "judgement-types",
            "languages",
            "problems",
            "groups",
            "organizations",
            "teams",
            "persons",
            "submissions",
            "judgements",
            "awards",
            "state",
            "scoreboard",
            "access",
            "account",
        ] = "contest",
        round: int | None = None,
        group_id: str = "",
    ) -> Any:
        """One endpoint of the Contest API, for a round. `group_id` narrows the scoreboard."""

    def clics_contests(self) -> Records[Record]:
        """The rounds as the Contest API's `contests`, the newest first."""

    def clics_events(
        self, round: int | None = None, public: bool = False, final: bool = False
    ) -> Records[ClicsEvent]:
        """A round as it stands, as the Contest API's notifications. `public` keeps a chief out of the freeze.

        `final` is for a copy that nothing will follow: it is marked as complete, as a resolver demands, once the
        round has ended and every run has its verdict.
        """

    def clock(self, round: int | None = None) -> RoundClock:
        """A round's start, freeze and end, who has extra time, and the runs that came too late."""

    def close_drill(self, drill: int) -> None:
        """Take no more answers, and let the judges see the right ones."""

    def close_practice(self, round: int | str) -> None:
        """Take no more practice runs for a round. Those made so far stay, and still count as upsolving."""

    def close_round(self, round: int | None = None) -> None:
        """Archive a live round with no successor."""

    def compare_sources(self, round: int | str = "") -> int:
        """Compare the teams' sources of a round, by default the current one. Returns how many pairs are alike."""

    def configure(
        self,
        *,
        languages: Sequence[str] = ...,
        manual_verdict: bool = ...,
        scoring: Literal["icpc", "points"] = ...,
        penalty_minutes: int = ...,
        rounding: Literal["per-problem", "total"] = ...,
        counting: Literal["best", "last", "subtask"] = ...,
        accept_pe: bool = ...,
        freeze_minutes: int = ...,
        hidden_board: bool = ...,
        feedback: Literal["auto", "compile", "samples", "verdict", "subtasks", "tests"] = ...,
        try_runs: bool = ...,
        name: str = ...,
        time_zone: str = ...,
        address: str = ...,
        backup_folder: str = ...,
        quorum: int = ...,
        risks: Mapping[str, object] = ...,
        hunt_weak_tests: bool = ...,
        private_board: bool = ...,
        bind_teams: bool = ...,
        judges_answer: bool = ...,
        canned_replies: Sequence[str] = ...,
        camp_measure: Literal["relative", "absolute"] = ...,
        camp_best: int = ...,
        camp_upsolving: float = ...,
    ) -> None:
        """Change settings by name, such as `configure(manual_verdict=True, freeze_minutes=60)`.

        Rounds follow them, but for their own rules. While a board is frozen, `freeze_minutes` could show frozen
        verdicts, so only `move_freeze` changes it.
        """

    def conflicts(self) -> Records[QueueItem]:
        """The open items whose votes differ, with those votes."""

    def correct(self, submission: int, verdict: str, reason: str, score: float | None = None) -> None:
        """Change a released verdict. The old one stays on record, and so does the score if the verdict's letters do.

        If a rejudge has given the run a result that is not released yet, this settles that too.
        In a closed round it is an amendment.
        """

    def count_round(self, round: int, reason: str) -> None:
        """Undo `leave_out_round`."""

    def count_virtual(self, round: int, team: str, counted: bool = True) -> None:
        """Rank a virtual result with the others, on the round's board and in the camp, from when it has ended."""

    def counters(self) -> dict[str, int]:
        """How many open items are at each stage."""

    def dashboard_failures(self) -> Records[DashboardFailure]:
        """The notebooks that failed for some `roles`, and whether the stock panel has `replaced` each.

        An `error` may quote what the notebook read, so one that an admin met is told to admins alone.
        """

    def dashboards(self) -> Records[ListedDashboard]:
        """Those that you may open, each at `/contest/dashboards/NAME/`.

        They are `on_wall` for a screen alone, since under a jury login they could project what is secret.
        One that fails leaves the wall for a while.
        """

    def decide(self, submission: int, verdict: str, reason: str = "", score: float | None = None) -> None:
        """Release a verdict at once, whatever the votes. It also settles a conflict, or a run not yet graded.

        It reaches the team even while its problem is held.
        """

    def delete_round(self, round: int) -> None:
        """Delete a planned round, with its problems and documents."""

    def deliver_balloon(self, team: str, problem: str) -> None:
        """Take a balloon off the list as you set out with it, so that nobody else does."""

    def diagnose(self, submission: int) -> None:
        """Have a run's first failing test run again, with checks or with more time. `diagnosis` has the outcome.

        It never changes a verdict, and waits behind submissions.
        """

    def diagnosis(self, submission: int) -> Diagnosis | None:
        """What `diagnose` found: `findings` by line of the source, and a `summary`. None if you cannot ask for one."""

    def discard_draft(self, draft: int) -> None:
        """Forget a draft and its files."""

    def dismiss_weak_test(self, counterexample: int) -> None:
        """Leave the tests as they are. The hunt goes on, for runs other than those that this input breaks."""

    def disqualify(self, team: str, reason: str, round: int | None = None) -> None:
        """Take a team's rank in a live or closed round. It stays on the board, last, and scores nothing in the camp."""

    def document_file(self, edition: int) -> bytes:
        """An edition as a PDF, by the id that `documents` gives."""

    def document_template(
        self,
        kind: Literal["info_sheet", "booklet", "time_limits"],
        language: Literal["en", "pt_BR", "zh_CN"] | None = None,
    ) -> DocumentTemplate:
        """A document's template in Markdown, with the `{{fields}}` that it may name. The booklet's is its cover."""

    def documents(self, round: int | None = None) -> Records[ListedDocument]:
        """Each kind of document with its `published` edition and, for chiefs, a newer `draft`. Either may be None.

        A closed round keeps what was published. For chiefs that is its `draft` too, whatever was made later.
        For the jury, an edition's `stale` lists what has changed since it was made.
        """

    def drill_case(self, case: int) -> DrillCase:
        """A case's source, the `reference` verdict if one is given, and what the program did on one test.

        Every case has the same form, with no run number, score, test verdict or checker's message, so that
        nothing but the evidence tells a true reference from a false one.
        """

    def drill_results(self) -> Records[Drill]:
        """Every drill, newest first: the `judges` asked, and its `cases` with their `answers` by judge."""

    def drop_rejudge(self, rejudge: int) -> None:
        """Give a rejudge up, finished or not. No verdict changes, and its judgings stay on record."""

    def edit_account(
        self,
        login: str,
        name: str | None = None,
        guest: bool | None = None,
        group: str | None = None,
        seat: str | None = None,
        institution: str | None = None,
        details: Sequence[Mapping[str, object]] | None = None,
    ) -> None:
        """Change an account; what is left out stays. A guest is on the board, but unranked. Closed rounds are left alone.

        `details` replaces the roster's other cells, as in `[{"heading": "T-shirt", "text": "M"}]`.
        """

    def edit_answer(
        self,
        question: int,
        text: str = "",
        public: bool | None = None,
        canned: str = "",
        wording: str | None = None,
    ) -> None:
        """Replace an answer, which then shows as new. `public` and `wording` stay as they were unless given."""

    def edit_batch_task(
        self,
        batch: int,
        task: str,
        time_limit: float | None = None,
        memory_limit: int | None = None,
        points: float | None = None,
        comparator: str = "",
        checker: Path | Mapping[str, object] | None = None,
        stdio: bool = False,
        answer_only: bool | None = None,
    ) -> int:
        """Set what is given, as `batch.yaml` would. A `checker` stands in for the comparator. Returns the change's id."""

    def edit_news(self, item: int, title: str, text: str = "") -> None:
        """Replace a news item, which then shows as new. One that was withdrawn stays so."""

    def edit_problem(
        self,
        problem: str,
        letter: str | None = None,
        title: str | None = None,
        colour: str | None = None,
        cpu_seconds: float | None = None,
        memory_mib: int | None = None,
        round: int | None = None,
    ) -> ProblemLooks:
        """Change a problem's letter, title, colour (`#rrggbb`) or limits. A letter that is taken is swapped.

        A limit replaces all that the package fixes for single tests and languages.
        """

    def edit_round(
        self,
        round: int | None = None,
        name: str | None = None,
        minutes: float | None = None,
        start: str | None = None,
        warmup: bool | None = None,
        groups: Sequence[str] | None = None,
        logins: Sequence[str] | None = None,
        deadline: str | None = None,
        *,
        languages: Sequence[str] | None = ...,
        manual_verdict: bool | None = ...,
        scoring: Literal["icpc", "points"] | None = ...,
        penalty_minutes: int | None = ...,
        rounding: Literal["per-problem", "total"] | None = ...,
        counting: Literal["best", "last", "subtask"] | None = ...,
        accept_pe: bool | None = ...,
        freeze_minutes: int | None = ...,
        hidden_board: bool | None = ...,
        feedback: Literal["auto", "compile", "samples", "verdict", "subtasks", "tests"] | None = ...,
        try_runs: bool | None = ...,
    ) -> None:
        """Change a planned round or, by default, the only live one. What is left out stays.

        An empty `start` leaves it to be started by hand, and an empty `deadline` gives homework none. A rule that is
        None follows the settings again. Once a round has started, its start and `warmup` cannot change.
        """

    def editorial(self, round: int | None = None) -> Editorial:
        """The `problems` of a round whose solution texts you may read now.

        The jury is also told when they are `shown`, which are `missing`, and the rounds that each `waits_for`.
        """

    def end_round(self, round: int | None = None) -> None:
        """End a live round now, for teams with extra time too.

        Before its start, this skips it: no team ever sees its problems, unless it is started after all.
        """

    def end_virtual(self, round: int, team: str = "") -> None:
        """End your virtual run before its time. The result stands. An admin names the `team`."""

    def evidence(self, submission: int) -> Evidence:
        """A run with its source, its `log` (None until graded), and the same team's `previous` attempt."""

    def explain_add_batch_round(
        self, batch: int, day: int = 1, name: str = "", minutes: float = 240, separate: bool = False
    ) -> str:
        """What `add_batch_round` would do now."""

    def explain_close_round(self, round: int | None = None) -> str:
        """What `close_round` would do now."""

    def explain_disqualify(self, team: str, reason: str = "", round: int | None = None) -> str:
        """What `disqualify` would do now."""

    def explain_move_freeze(self, minutes: int, round: int | None = None) -> str:
        """What `move_freeze` would do now."""

    def explain_open_round(self, round: int) -> str:
        """What `open_round` would do now."""

    def explain_promote(self, round: int | None = None) -> str:
        """What `promote` would do now."""

    def explain_roster(self, roster: Path | Mapping[str, object]) -> RosterReading:
        """How a roster is read: its `people` as in `preview_roster`, its `columns`, and the rows that are `left_out`.

        A column has its `heading`, an `example`, the `field` that it was taken for, and whether that is `imported`.
        """

    def explain_set_line_up(
        self, team: str, members: Sequence[str], round: int | None = None, reason: str = ""
    ) -> str:
        """What `set_line_up` would do now."""

    def export_obstacles(self, problem: str, round: int | None = None) -> ExportObstacles:
        """What a Kattis package cannot say of a problem: what is `fatal`, and the `losses` of a lossy export."""

    def export_problem(self, problem: str, round: int | None = None, lossy: bool = False) -> bytes:
        """A problem as a zipped Kattis package, with the title, tests and limits that it has now.

        What the format cannot say is refused by name. With `lossy`, what the problem can do without is left out.
        """

    def extend(self, submission: int) -> Claim:
        """Add five minutes to your claim."""

    def extend_round(self, minutes: float, round: int | None = None) -> None:
        """Make a live round longer, even after its end. Late runs that now fit are counted."""

    def failing_input(self, submission: int) -> bytes:
        """The whole input of a run's first failing test. A team gets it only where practice shows its beginning."""

    def fastest_solutions(self, round: int, problem: str) -> Records[FastSolution]:
        """The quickest accepted run of each of the ten quickest teams. Judges are not told whose they are."""

    def find_small_input(self, submission: int) -> None:
        """Have idle graders look for a small input that breaks a failed practice run. `small_input` has the result."""

    def finish_printout(self, printout: int, outcome: Literal["delivered", "declined"] = "delivered") -> None:
        """Take a printout off the queue. Its team is shown the outcome."""

    def free_printout(self, printout: int) -> None:
        """Put a printout that someone took back for anyone to take."""

    def free_question(self, question: int) -> None:
        """Give up your reservation."""

    def generate_document(
        self,
        kind: Literal["info_sheet", "booklet", "time_limits"],
        language: Literal["en", "pt_BR", "zh_CN"] | None = None,
        round: int | None = None,
    ) -> int:
        """Typeset a new edition, in your own language by default, and return its id. It is a draft until published.

        `kind` is info_sheet, booklet or time_limits. An admin may name a planned `round`.
        """

    def ghost_imports(self, round: int | None = None) -> Records[GhostImport]:
        """Each past contest that a round has ghosts from, and how its problems are matched."""

    def ghost_rank(self, round: int | None = None) -> GhostRank | None:
        """The `rank` that you would have among a round's ghosts, as the board stands, and `of` how many."""

    def give_extra_time(self, logins: Sequence[str], minutes: float, round: int | None = None) -> None:
        """Let some teams go on after the end. It replaces what they had; 0 takes it away."""

    def give_up(self, submission: int) -> None:
        """Free your claim for another judge."""

    def grade_again(self, submission: int | None = None) -> int:
        """Send a run that is held as a judge error back to the graders, or all such runs. Returns how many.

        It needs no preview, since there is no result to lose.
        """

    def grade_batch(self, batch: int, regrade: bool = False, wait: bool = True) -> None:
        """Grade what has changed in a batch's folder, or with `regrade` all of it.

        With `wait` off it returns at once, and `batch` shows the progress. While a round runs, it takes at most
        half of the graders' places.
        """

    def graders(self) -> GradingMachines:
        """The grading `machines`, with their languages, their speed against the first, and any `differences`.

        A difference is one that could change a verdict. A machine's `state` is ready, testing or lost.
        """

    def has_testlib(self) -> bool:
        """Whether the contest has a testlib.h: from `set_testlib`, a package, or loose files."""

    def held_rounds(self) -> Records[HeldRound]:
        """The rounds that wait for `release_clock`. `gap_seconds` is how long the machine's clock says it has been."""

    def hold_problem(self, problem: str, held: bool = True, round: int | None = None) -> None:
        """Keep a problem's verdicts from the teams while it is being fixed, or let them flow again."""

    def hunts(self) -> Records[Hunt]:
        """The live problems that can be hunted on, and how many fresh `inputs` have been tried on each."""

    def identical_sources(self, round: int | str = "") -> Records[IdenticalSource]:
        """Each source that several teams sent byte for byte, with the first run of each. It needs no comparison."""

    def import_ghosts(
        self,
        round: int,
        file: Path | Sequence[Path] = [],
        from_round: int | None = None,
        preview: bool = False,
    ) -> GhostImport:
        """Put a past contest's teams on a round's board, and return how its `problems` were matched, with `notes`.

        Give a `file` that `mojlib standings` reads, or a closed round of ours as `from_round`. A `preview` stays off
        the board until `match_ghosts` confirms it.
        """

    def import_line_ups(
        self, roster: Path | Mapping[str, object], round: int | None = None, reason: str = ""
    ) -> int:
        """`set_line_up` for each team whose members a roster names, all or none. Returns how many teams those are."""

    def import_roster(self, roster: Path | Mapping[str, object]) -> Records[LoginSlip]:
        """Add a roster's accounts, all or none, and return the new ones with their passwords.

        An account that exists takes whatever the roster fills in, but keeps its password. Closed rounds are left alone.
        """

    def judge_table(self) -> Records[JudgeRow]:
        """For each judge in the current rounds: votes, mean seconds from claim to vote, agreements and conflicts.

        Every voter on an item is credited. An item with a single vote is neither an agreement nor a conflict.
        """

    def judging_log(self, submission: int, judging: int) -> Log:
        """The log of any judging in a run's `timeline`, with the tests and limits of its time."""

    def known_languages(self) -> Records[KnownLanguage]:
        """Every language that a contest can allow, and whether it is `ready`: some grader has tested it."""

    def last_try(self) -> TryRun | None:
        """Your latest try. Once its `state` is done, it has `samples` or `compiler_output`. A restart forgets it."""

    def leave_out_round(self, round: int, reason: str) -> None:
        """Take a closed round out of the camp's standings. Its board and its practice stay."""

    def line_ups(self, round: int | None = None) -> Records[LineUp]:
        """Each team of a round with its `members`, group and guest mark as they were. By default, every team's latest."""

    def live_boards(self) -> Records[LiveBoard]:
        """The live rounds, whoever is in them: each has a public `board`."""

    def log_out(self) -> None:
        """End this login."""

    def make_problem(
        self,
        draft: int,
        title: str = "",
        cpu_seconds: float | None = None,
        memory_mib: int | None = None,
        protocol: Literal[
            "kattis",
            "testlib",
            "moj",
            "arbiter",
            "lemon",
            "testlib_share",
            "testlib_percent",
            "lemon_testlib",
            "moj_ranking",
            "hydro",
            "uoj",
            "syzoj",
            "hustoj",
            "qduoj",
            "boca",
            "cms",
            "tps",
        ]
        | None = None,
        uses: Sequence[Mapping[str, object]] = [],
        round: int | None = None,
    ) -> str:
        """Make a draft a problem of a round, and return its letter.

        `uses` correct what files were taken for, each as `{"name": "x.txt", "use": "answer", "test": "3"}`.
        The title is otherwise the statement's heading. `protocol` is for a checker that is not written with testlib.
        """

    def mark_read(self, revisions: Sequence[int] | None = None) -> None:
        """Mark these revisions of answers and news as read, or all that you can see now."""

    def match_ghosts(self, ghosts: int, problems: Sequence[Mapping[str, object]] = []) -> GhostImport:
        """Put an import on the board, with any corrections to its `problems`, such as `[{"label": "C", "problem": "A"}]`.

        A label with no `problem` is left out, with its runs.
        """

    def matrix_effect(self, round: int | None = None) -> Records[MatrixEffect]:
        """For each problem of a round, the languages in which the matrix releases each verdict."""

    def move_freeze(self, minutes: int, round: int | None = None) -> None:
        """Set `freeze_minutes` even while the board is frozen. Verdicts that the freeze then leaves are shown at once.

        It changes the setting only if this round alone is live and follows it. Otherwise it is the round's own rule.
        """

    def move_remote_problem(
        self,
        problem: str,
        judge: str,
        remote_problem: str,
        round: int | None = None,
        points: float | None = None,
    ) -> None:
        """Correct where a remote problem is graded, or its `points`. Waiting runs follow; the rest can be rejudged."""

    def move_round(self, round: int, place: int) -> None:
        """Put a planned round in another place among the planned ones. Place 1 is promoted first."""

    def my_claim(self) -> LatestClaim | None:
        """Your latest claim. `ending` is None while it is live, and then says what ended it."""

    def my_drills(self) -> Records[MyCase]:
        """The drill cases sent to you, with your `answer` and, once the drill is closed, the `expected` one."""

    def my_round(self, last: int | None = None, round: int | None = None) -> MyRound:
        """Your latest `runs` in a round, the `count` of them all, and the letters that you have `solved`."""

    def my_scores(self, round: int | None = None) -> Records[ProblemScore]:
        """Your `score` on each problem of a round for points, with your best on each of its `subtasks`.

        The freeze does not hide them from you. The level of feedback may.
        """

    def my_votes(self) -> list[int]:
        """The ids of the open items that you have voted on."""

    def news(self, round: int | None = None, camp: bool = False) -> Records[NewsItem]:
        """The news of a `round` or of the `camp`, the latest first: by default, of the current round and the camp.

        The jury also gets withdrawn items, and every revision as `history`.
        """

    def note_opened(self, submission: int) -> None:
        """Record that you have had a graded run's log and source before you. The review screen does this itself."""

    def open_practice(self, round: int | str) -> Records[ProtectedProblem]:
        """Let everyone practise on a closed round, given by name or id, and return its `protected_problems`.

        Teams are then shown the tests that they fail, and those that they failed on the day.
        """

    def open_questions(self) -> OpenQuestions:
        """Whether you `may_answer`, and the `questions` that wait: each one's id, and who holds it now."""

    def open_round(self, round: int) -> None:
        """Make a planned round live beside the others. Unless it is homework, none of its teams may be in a live contest.

        It starts at its time if that is still ahead, and otherwise waits for `start_round`.
        """

    def openapi(self) -> Record:
        """The HTTP API as an OpenAPI 3.1 document, with the types of all arguments and results."""

    def operations(self) -> dict[str, Description]:
        """Every command and view, with its parameters and the roles that may use it."""

    def options(self) -> Records[Option]:
        """What a judge can vote for."""

    def overview(self, round: int | str = "") -> Overview:
        """Who you are, the contest, your `live` rounds, and the rules and clock of the current `round` as it runs for you.

        That is the first of them, unless you give the id of another.
        """

    def packages(self, round: int | None = None) -> Records[ProblemPackage]:
        """A round's problems, with what their packages hold, where their limits come from, and how they verified."""

    def pause_round(self, round: int | None = None) -> None:
        """Stop the clock. Teams cannot submit until it is resumed."""

    def people(self) -> Records[ListedPerson]:
        """Everyone who is or was in a line-up, by name."""

    def post_news(self, title: str, text: str = "", round: int | None = None, camp: bool = False) -> int:
        """Tell a round's teams something, from its start, and return the item's id.

        With `camp`, or while no round is live, it is the camp's news instead: every team reads it at once, and it stays.
        """

    def practice_archive(self) -> Records[PracticeRound]:
        """The rounds that are open for practice. A problem has its number of `solvers`, and your `state` on it."""

    def practice_feedback(self, submission: int) -> PracticeFeedback:
        """A run's `round`, and its `log` as judges see one: each test, and the first that failed.

        It is for practice runs and, while their round is open for practice, for runs whose verdict is the machine's.
        """

    def practice_ranking(self, group: str = "") -> PracticeRanking:
        """Teams by the problems that they have solved of all closed rounds, on the day or since. Warm-ups are left out."""

    def practice_rounds(self) -> list[int]:
        """The ids of the rounds that are open to you for practice."""

    def practice_runs(self, round: int, problem: str = "") -> Records[ShownRun]:
        """Your latest practice runs on a round, oldest first."""

    def practise(
        self,
        round: int | str,
        problem: str,
        source: Path | Mapping[str, object] | None = None,
        language: str = "",
        text: str = "",
        again: bool = False,
    ) -> int:
        """Like `submit`, for a round that is open for practice, given by name or id. No judge reviews the run."""

    def preview_roster(self, roster: Path | Mapping[str, object]) -> Records[RosterEffect]:
        """What `import_roster` would do. Each row's `effect` is `new`, `changed`, `same` or `removed`."""

    def preview_statement(
        self,
        problem: str,
        text: str,
        language: str | Literal[""] = "",
        markup: Literal["md", "html", "tex"] | None = None,
        pictures: Path | Sequence[Path] = [],
        round: int | None = None,
    ) -> StatementPreview:
        """What `set_statement` would show to teams. The problem does not change."""

    def printing_offered(self) -> bool:
        """Whether teams can print, which they can while there is a `.staff` account to do it."""

    def printout(self, printout: int) -> PrintoutText:
        """One printout with its `sheets`: for each page, its lines as a number and a text."""

    def printouts(self) -> Records[Printout]:
        """Those that wait, oldest first, and then the latest that are finished. A team sees its own."""

    def problem_draft(self, draft: int) -> ProblemDraft:
        """What each of a draft's files is taken for, and the first `faults` that keep it from being a problem.

        An input and its answer have the same `test`.
        """

    def problem_drafts(self) -> Records[DraftSummary]:
        """The sets of loose files that are yet to become problems."""

    def problem_file(self, problem: str, name: str, round: int | None = None) -> bytes:
        """A problem's PDF statement or attachment, by the name that `statement` gives."""

    def problem_judging(self, problem: str, round: int | None = None) -> ProblemJudging:
        """A problem's comparison, the `checker` that stands in for it, and its subtasks as `set_subtasks` takes them."""

    def problem_test(self, problem: str, test: str, round: int | None = None) -> ShownTest:
        """The start of a test's input and answer."""

    def problem_test_file(
        self, problem: str, test: str, part: Literal["in", "ans"] = "in", round: int | None = None
    ) -> bytes:
        """A test's whole input or answer."""

    def problem_tests(self, problem: str, round: int | None = None) -> Records[ListedTest]:
        """A problem's tests, with the sizes of their files. A size is 0 if its file is lost."""

    def problems(self, round: int | None = None) -> Records[ShownProblem]:
        """The problems of a round, the current one by default. Teams see none before the start."""

    def progress(self, team: str = "") -> TeamProgress:
        """A team's closed rounds, day by day and problem by problem. By default your own."""

    def promote(self, round: int | None = None) -> int:
        """Archive a round, and make the next planned one for its teams live. Homework is left alone unless it is named.

        If the new round's time has passed, it waits for `start_round`.
        """

    def protected_problems(self, round: int) -> Records[ProtectedProblem]:
        """A closed round's problems that share secret `tests` with `rounds` which are not closed.

        Practice hides those tests, and takes no runs on a `problem` that is `reused`.
        """

    def publish_document(
        self, kind: Literal["info_sheet", "booklet", "time_limits"], round: int | None = None
    ) -> None:
        """Give teams the latest edition. What reveals the problems reaches them only at the start.

        An edition that is published for a planned `round` waits for its promotion.
        A stale edition that was generated is refused. Publishing a stale upload says that it is still right.
        """

    def queue(self) -> Records[QueueItem]:
        """The open items, oldest first. `machine` is the reference verdict, and `status` one of the four counters."""

    def queue_head(self, problem: str = "", machine: str = "", status: str = "") -> QueueHead:
        """The `count` of open items that match, and the `first` hundred, without `voted` and `claimable`."""

    def queue_item(self, submission: int) -> QueueItem | None:
        """One run as `queue` lists it, or None if it is not open."""

    def ratings(self, team: str = "", group: str = "") -> Records[PersonRating]:
        """People's ratings from their teams' places, whoever they played with. It takes three rounds to have one.

        Someone who is `inseparable` played every round beside one same teammate, so the results cannot tell the two apart.
        """

    def readiness(self, round: int | None = None) -> Readiness:
        """Go or no-go: to start a round that is waiting, or else to promote the next one.

        Each of the `lines` has a `status` (pass, warn or fail), its `evidence`, the time `at` which that arose, a
        `remedy`, and who or what is `missing`. The report's own `status` is the worst of them.
        `rehearsals` are the rounds whose evidence counts.
        """

    def recurring_pairs(self) -> Records[RecurringPair]:
        """The pairs of teams whose sources were alike in more than one of the compared rounds."""

    def refreeze(self, round: int | None = None) -> None:
        """Take the reveal back to its start."""

    def reinstate(self, team: str, reason: str, round: int | None = None) -> None:
        """Undo `disqualify`. Both stay on record."""

    def rejudge(
        self,
        submission: int | Sequence[int] | None = None,
        problem: str = "",
        language: str = "",
        verdict: str = "",
        stale: bool = False,
        reason: str = "",
        round: int | None = None,
        fresh: bool = False,
    ) -> int:
        """Grade again a round's runs that match every filter given, and return the rejudge's id.

        `submission` is an id or a list of them. `verdict` is the released one, or else the machine's. `stale` takes
        those that older tests or limits graded, and runs only the tests that changed, unless it is `fresh` or names
        its runs. Nothing changes until `apply_rejudge`. A closed round has to be named, and needs a `reason`.
        """

    def rejudge_preview(self, rejudge: int) -> RejudgePreview:
        """A rejudge's progress, its `changes` of machine result and, once `finished`, the `ranks` that would move.

        `gained` and `lost` count accepts, against what the teams were told. For one that is closed,
        it is what the chief saw when closing it.
        """

    def rejudges(self) -> Records[Rejudge]:
        """The current rounds' rejudges, and any other that is still open, oldest first."""

    def release_clock(self, minutes: float | None = None, round: int | None = None) -> None:
        """Say how many minutes have passed since a round's clock was held: by default, as the machine's clock says."""

    def release_machine(self, login: str) -> None:
        """Let a team move: log it out on its first machine of its live round, and count the next one as its first."""

    def remote_judges(self) -> Records[RemoteJudge]:
        """The judges that `mojlib remote add` has set up. Their accounts are never shown."""

    def remote_outages(self) -> Records[RemoteOutage]:
        """The remote judges that are holding runs up, with the latest `message` and `since` when."""

    def remote_problems(self, round: int | None = None) -> Records[RemoteProblem]:
        """A round's remote problems, each with its `judge`, its id there, and its `points`."""

    def remove_account(self, login: str) -> None:
        """Shut an account out and take it off the board. Its runs and votes are kept, for `restore_account`."""

    def remove_batch(self, batch: int) -> None:
        """Take a batch off the list. Its folder, and any round made of it, stay as they are."""

    def remove_ghosts(self, ghosts: int) -> None:
        """Take an import's ghosts off their round's board."""

    def remove_problem(self, problem: str, round: int | None = None) -> None:
        """Remove a problem to which no team has submitted, along with the jury's own trial runs on it."""

    def remove_round_file(self, round_file: int) -> None:
        """Take a file away from its round."""

    def remove_statement(
        self, problem: str, language: str, pdf: bool = False, round: int | None = None
    ) -> None:
        """Remove a problem's text in one language, or its PDF."""

    def remove_test(self, problem: str, test: str, round: int | None = None) -> None:
        """Remove a test. Full marks stay the same: the tests beside it share its points."""

    def rename_person(self, person: int, name: str) -> None:
        """Correct how a person's name is written, in every round."""

    def rename_tag(self, tag: str, to: str) -> int:
        """Rename a topic in every round, which merges it into any of that name. It returns how many problems had it."""

    def replace_batch_file(
        self,
        batch: int,
        task: str,
        file: Path | Mapping[str, object],
        reason: str,
        player: str = "",
        name: str = "",
    ) -> int:
        """Replace a player's file for a task and grade it; or, with no `player`, one of its inputs or answers.

        `name` says which file, where that of the new one does not. Returns the change's id.
        """

    def replace_batch_folder(self, batch: int, folder: Path | Sequence[Path]) -> None:
        """Give a batch a corrected folder or zip. Its changes stay, and so does its place in the camp."""

    def replace_package(
        self,
        problem: str,
        package: Path | Sequence[Path],
        round: int | None = None,
        reason: str = "",
        official: bool = False,
    ) -> None:
        """Give a problem new tests, checker and statement. Its letter, colour, runs, chosen limits and added tests stay.

        A package that states no time limit takes over the one in force. Verdicts stand until they are rejudged.
        A closed round has to be named, and needs a `reason`. The package is then for practice alone, unless `official`.
        A chief may do this only for a closed round.
        """

    def replace_test(
        self,
        problem: str,
        test: str,
        input: str = "",
        answer: str = "",
        input_file: Path | Sequence[Path] = [],
        answer_file: Path | Sequence[Path] = [],
        round: int | None = None,
    ) -> None:
        """Give a test a new answer, a new input, or both. With only an input, a correct solution makes the answer."""

    def replay_review_policy(
        self,
        rules: Sequence[Mapping[str, object]] | None = None,
        first_solves: bool | None = None,
        near_limit_percent: float | None = None,
        sample_percent: float | None = None,
    ) -> PolicyReplay:
        """What `set_review_policy`, with these arguments, would have meant for the runs so far. It changes nothing.

        For each round: the runs `held` by reason (the sample at its expected size), the `judge_hours` that they
        take, and how many `overturned` verdicts it would have `missed`. `misses` lists the latest of those.
        """

    def request_printout(
        self, source: Path | Mapping[str, object] | None = None, text: str = "", submission: int | None = None
    ) -> PrintRequest:
        """Ask the desk to print a text file, pasted `text`, or one of your runs. Returns its `id` and `pages`."""

    def reread_remote_judges(self) -> None:
        """Bring open panels up to date after a change of remote judges. `mojlib remote` does it by itself."""

    def reserve_question(self, question: int) -> None:
        """Keep a question to yourself for five minutes, so that you can answer it."""

    def reset_passwords(self, logins: Sequence[str], password: str = "") -> Records[LoginSlip]:
        """Give accounts new passwords, log them out, and return each `login`, `name` and `password`.

        The passwords are generated, unless you choose the `password` of a single account. You stay logged in.
        """

    def restore_account(self, login: str) -> None:
        """Undo `remove_account`. The password is the one that it had."""

    def restore_limits(self, problem: str, round: int | None = None) -> None:
        """Go back to the package's own limits."""

    def restore_news(self, item: int) -> None:
        """Show the teams a withdrawn news item again."""

    def resume_round(self, round: int | None = None) -> None:
        """Let the clock run again."""

    def reveal(self, round: int | None = None) -> Reveal:
        """The public board, with the `team` and `problem` that the reveal comes to next, and its `last` step.

        Its `stage` is `playing` until the round ends, then `revealing`, and `open` once nothing is frozen.
        """

    def reveal_back(self, round: int | None = None) -> None:
        """Undo the last `reveal_next` or `unfreeze`."""

    def reveal_next(self, skip: bool = False, round: int | None = None) -> None:
        """Open the next frozen cell, or move up to the next team. Passing the winner ends the freeze.

        `skip` passes all teams up to the next that has a frozen cell.
        """

    def revoke_logins(self, login: str) -> None:
        """Log an account out everywhere."""

    def round_file(self, round_file: int) -> bytes:
        """A round's file, byte for byte, by the id that `round_files` gives. A browser saves it, and never opens it."""

    def round_files(self, round: int | None = None) -> Records[RoundFile]:
        """The files of a round that you may read now.

        The jury gets them all, with when each is `shown`, and the rounds that it `waits_for` as they reuse a problem.
        """

    def round_plan(self, round: int | None = None) -> RoundPlan:
        """Whom a round is for, how many `teams` that is, the `rules` in force, and the names of its `own_rules`."""

    def round_results(self, round: int | str = "", public: bool = True) -> Board:
        """The `board` of a round, given by name or id. By default, of the latest that has started."""

    def round_totals(self, round: int | None = None) -> RoundTotals:
        """How many teams, runs and votes a round had, and when it closed."""

    def rounds(self) -> Records[ListedRound]:
        """The rounds in order. Only admins see those still planned, and a team only its own and those open for practice."""

    def run_feedback(self, submission: int) -> RunFeedback:
        """What a run's team is told at the round's `level`: its `samples`, or its `subtasks` and `tests`.

        They are empty until the verdict is released, and if people overruled the machine.
        """

    def run_readiness_checks(self) -> dict[str, str]:
        """Run each language's self-test and the canary on the graders. Returns what went wrong with each, or ""."""

    def send_drill(self, name: str, cases: Sequence[Mapping[str, object]]) -> int:
        """Send released runs, of any round, to every other judge, and return the drill's id.

        A case is a dict of `submission` and `mode`: the machine's verdict is `shown`, `hidden` or `wrong`.
        For a wrong one, `shown` may say which. The right answer is the verdict that the team got.
        """

    def set_batch_score(
        self,
        batch: int,
        player: str,
        task: str,
        reason: str,
        score: float | None = None,
        if_fixed: bool = False,
    ) -> int:
        """Set a player's `score` on a task, or with `if_fixed` accept that one. Returns the change's id.

        It holds for as long as the work is the same. A round that was made of the day is amended.
        """

    def set_camp_formula(
        self,
        measure: Literal["relative", "absolute"] | None = None,
        best: int | None = None,
        upsolving: float | None = None,
        weights: Sequence[Mapping[str, object]] = [],
    ) -> None:
        """Change how days add up; what is left out stays.

        `measure` is relative or absolute, `best` the number of days that count (0 for all), `upsolving` from 0 to 1,
        and `weights` a list such as `[{"round": 3, "weight": 1.5}]`.
        """

    def set_canned_replies(self, replies: Sequence[str]) -> None:
        """Replace the list of canned replies. Answers already given stay as they were."""

    def set_checker(
        self,
        problem: str,
        files: Path | Sequence[Path],
        protocol: Literal[
            "kattis",
            "testlib",
            "moj",
            "arbiter",
            "lemon",
            "testlib_share",
            "testlib_percent",
            "lemon_testlib",
            "moj_ranking",
            "hydro",
            "uoj",
            "syzoj",
            "hustoj",
            "qduoj",
            "boca",
            "cms",
            "tps",
        ]
        | None = None,
        round: int | None = None,
    ) -> None:
        """Judge a problem with a checker: one source, and any headers. One that does not compile is refused.

        `protocol` is for a checker that is not written with testlib.
        """

    def set_comparison(
        self,
        problem: str,
        mode: Literal[
            "lines",
            "tokens",
            "spaced_tokens",
            "line_tokens",
            "filled_lines",
            "squeezed_lines",
            "strict_lines",
            "integers",
            "no_whitespace",
            "no_newlines",
            "exact",
            "anything",
        ],
        case_sensitive: bool = True,
        absolute_tolerance: float | None = None,
        relative_tolerance: float | None = None,
        round: int | None = None,
    ) -> None:
        """Compare every test's output in this way, and drop any checker. A tolerance goes with `tokens`."""

    def set_cover(self, file: Path | Mapping[str, object] | None = None) -> None:
        """Use a PDF as the booklet's cover, in this round and later ones. With no file, go back to the template."""

    def set_document_template(
        self,
        kind: Literal["info_sheet", "booklet", "time_limits"],
        text: str = "",
        language: Literal["en", "pt_BR", "zh_CN"] | None = None,
    ) -> None:
        """Replace a template, in your own language by default. With no text, go back to the standard one."""

    def set_line_up(
        self, team: str, members: Sequence[str], round: int | None = None, reason: str = ""
    ) -> None:
        """Name a team's members, for every round that has not ended. Someone who is in another team leaves it.

        With a planned `round`, the change waits until that goes live. With one that has ended, it is for that round
        alone, and needs a `reason` once it is closed. Among namesakes write `Ana Lima #12`, or `Ana Lima #new`.
        """

    def set_locale(self, locale: Literal["en", "pt_BR", "zh_CN"]) -> None:
        """Choose the language of your own screens and messages."""

    def set_matrix(self, rules: Sequence[Mapping[str, object]]) -> None:
        """Replace the auto-verdict matrix: dicts of `problem`, `language`, `verdict` and `release`.

        An axis that is left out, or is `*`, matches anything.
        """

    def set_options(self, options: Sequence[Mapping[str, object]]) -> None:
        """Replace what judges can vote for: dicts of `label`, `verdict` and `penalty`. Cast votes stay as cast."""

    def set_quorum(self, quorum: int) -> None:
        """Set N, the number of equal votes that release a verdict."""

    def set_review_policy(
        self,
        rules: Sequence[Mapping[str, object]] | None = None,
        first_solves: bool | None = None,
        near_limit_percent: float | None = None,
        sample_percent: float | None = None,
    ) -> None:
        """Change the matrix, as `set_matrix` does, and what is held on top of it. What is left out stays.

        `near_limit_percent=20` holds runs that took 80% of the time limit or more and were not cut off.
        `sample_percent=10` holds, by lot, a tenth of those that would go straight to their teams.
        """

    def set_samples(self, problem: str, samples: Sequence[str], round: int | None = None) -> None:
        """Name all the tests that teams see under the statement."""

    def set_statement(
        self,
        problem: str,
        text: str,
        language: str | Literal[""] = "",
        markup: Literal["md", "html", "tex"] | None = None,
        pictures: Path | Sequence[Path] = [],
        round: int | None = None,
    ) -> None:
        """Write a problem's statement, by default in the language and markup that it has. No verdict becomes stale."""

    def set_subtasks(
        self, problem: str, subtasks: Sequence[Mapping[str, object]], round: int | None = None
    ) -> None:
        """Score a problem by subtasks such as `{"name": "small", "points": 30, "tests": ["1..4", "edge*"]}`.

        Full marks become their sum. With none, the tests that are not samples share the points equally.
        """

    def set_tags(
        self, problem: str, tags: Sequence[str] | str | None = None, round: int | None = None
    ) -> None:
        """Give a problem its topics, as a list or with commas between. With no `tags` it follows its package again.

        The round may be closed.
        """

    def set_testlib(self, file: Path | Mapping[str, object]) -> None:
        """Give the testlib.h for checkers and other programs that come without one. Stored problems keep theirs."""

    def settings(self) -> Settings:
        """All of the contest's settings."""

    def share_sources(self, round: int | str, shared: bool = True) -> None:
        """Let teams read each other's accepted sources of a round, given by name or id, while it is open for practice."""

    def shared_sources(self) -> list[int]:
        """The ids of the rounds that are open for practice with their accepted sources."""

    def show_editorial(
        self, shown: Literal["start", "end", "never"] = "end", round: int | None = None
    ) -> None:
        """Let teams read the solution texts of a round's packages: from its `start`, from its `end`, or `never`."""

    def show_round_file(self, round_file: int, shown: Literal["start", "end", "never"]) -> None:
        """Change from when teams get a file."""

    def similar_sources(self, round: int | str = "") -> SimilarSources:
        """The `pairs` of a round's latest comparison, the most alike first, and how many `runs_since` it lacks."""

    def small_input(self, submission: int) -> SmallInput | None:
        """How `find_small_input` stands, and how many `inputs` it has tried. Nothing where it cannot be asked for."""

    def small_input_file(self, submission: int) -> bytes:
        """The input that `find_small_input` found."""

    def snapshot(self) -> bytes:
        """The runs and their review at one moment, in the form that `mojlib.load` reads."""

    def snapshot_mark(self) -> str:
        """A word that changes when a snapshot is worth taking again, as at a promotion, but not with each vote."""

    def solution_pdf(self, problem: str, round: int | None = None) -> bytes:
        """A problem's part of the editorial, where its package has that as a PDF."""

    def solution_text(self, problem: str, round: int | None = None) -> SolutionText:
        """A problem's part of the editorial as safe HTML, and whether there is a `pdf` for `solution_pdf`."""

    def sound_alarm_drill(self) -> None:
        """Raise the conflict alarm, marked as a drill, on every page that the chief has open."""

    def source_file(self, submission: int) -> bytes:
        """A run's source, byte for byte."""

    def source_pair(self, left: int, right: int) -> SourcePair:
        """Two runs side by side. If a comparison paired them, each has the stretches of `lines` that match."""

    def sources_for_tools(self, round: int | str = "") -> bytes:
        """A zip for JPlag and Dolos: a folder for each problem and language, with one source of each team.

        That is its last accepted run, or else its last. Each folder's `info.csv` has the names and times for Dolos.
        """

    def stale_runs(self, round: int | None = None) -> Records[StaleProblem]:
        """The problems of a round, or of the current ones, that are held or have runs which older tests or limits graded.

        `runs` counts those, and `rejudging` those of them that are in an open rejudge.
        """

    def start_round(self, at: str = "now", round: int | None = None) -> None:
        """Start a live round now, or schedule it: `14:30` or `2027-01-31 14:30`."""

    def start_virtual(self, round: int) -> None:
        """Sit a closed round from now, on your own clock. You can do it once, if you have sent nothing to that round."""

    def statement(self, problem: str, round: int | None = None) -> ShownStatement:
        """A problem's statement as safe HTML, with its samples and the names of its files."""

    def statement_source(
        self, problem: str, language: str | Literal[""] = "", preview: str = "", round: int | None = None
    ) -> StatementSource:
        """A statement's text as it was written. `html` and `warnings` are of the `preview`, if one is named.

        `languages` are the problem's, and then the rest of mojlib's.
        """

    def statistics(self, round: int | None = None) -> Statistics:
        """The board's teams' on-time runs, by released verdict: in all, and by problem, language and period."""

    def stop_batch(self, batch: int) -> None:
        """Stop grading a batch. What has been graded is kept, so `grade_batch` resumes."""

    def submission(self, submission: int) -> Submission:
        """One run with its source, and the compiler's output if its released verdict is CE."""

    def submissions(
        self,
        problem: str = "",
        verdict: str = "",
        language: str = "",
        team: str = "",
        last: int | None = None,
        before: int | None = None,
        round: int | None = None,
    ) -> Records[ShownRun]:
        """A round's runs, oldest first: a team's own, all of them unnamed for a judge, and named for a chief.

        `verdict` is the released one, or `pending`. `last` and `before` page backwards through them.
        """

    def submit(
        self,
        problem: str,
        source: Path | Mapping[str, object] | None = None,
        language: str = "",
        text: str = "",
        again: bool = False,
        round: int | None = None,
    ) -> int:
        """Submit a file, or pasted `text`, and return the run's id once it is safely stored.

        The language follows from the file's name unless it is given. The same bytes twice within five seconds
        are refused, unless you mean to send them `again`. With several live rounds, say which `round`.
        """

    def submit_try(self, tried: int) -> int:
        """Submit the very source of your latest try, whose id is `tried`, and return the run's id."""

    def successor(self, round: int | None = None) -> int | None:
        """The planned round that `promote` would make live."""

    def suggested_drill(self) -> Records[SuggestedCase]:
        """Cases for `send_drill` that no drill has used: of different verdicts, and contested ones first."""

    def summary(self) -> RunCounts:
        """The current rounds' runs: how many there are, wait for a grader, and have their verdict."""

    def tags(self, round: int | None = None) -> Records[TaggedProblem]:
        """A round's problems with their topics. A team gets only those that it may practise."""

    def take_back_balloon(self, team: str, problem: str) -> None:
        """Note that a team no longer has a balloon. If its problem is still solved, the balloon is due again."""

    def take_printout(self, printout: int) -> None:
        """Say that you will print it, so that nobody else does."""

    def test_results(self, submissions: Sequence[int]) -> bytes:
        """Each test of these runs' current judgings, in the form that `mojlib.load(...).tests` reads."""

    def timeline(self, submission: int) -> Timeline:
        """A run with every one of its `judgings`, and its `events`: claims, votes, rulings, releases and rejudges."""

    def to_upsolve(self, team: str = "", group: str = "", count: int = 5) -> Records[Suggestion]:
        """Each team's next problems in practice: first those on its weak topics, then by its `chance` on the day."""

    def topic_strengths(
        self,
        team: str = "",
        by: Literal["team", "person"] = "team",
        group: str = "",
        topic: str = "",
        notable: bool = False,
    ) -> Records[TopicStrength]:
        """What each team or person `solved` of a topic on the day, against what their other results made `expected`.

        Chance alone keeps it from `low` to `high`. The weakest are first, and `notable` keeps only the weak and the strong.
        """

    def topics(self) -> list[str]:
        """All the tags that you may see, in every round."""

    def try_source(
        self,
        problem: str,
        source: Path | Mapping[str, object] | None = None,
        language: str = "",
        text: str = "",
        input: str = "",
        input_file: Path | Mapping[str, object] | None = None,
        round: int | None = None,
    ) -> int:
        """Run a source, given as to `submit`, on the samples or on your own `input`, and return the try's id.

        It costs nothing, and no judge sees it. It waits behind submissions: `last_try` has the outcome.
        Name a `round` that is open for practice to try one of its problems.
        """

    def undo_batch_edit(self, batch: int, edit: int, reason: str = "") -> None:
        """Take back one of a batch's `edits`. That of a player's file or score needs a reason."""

    def unfreeze(self, round: int | None = None) -> None:
        """Show everyone the final board at once. The round must have ended."""

    def unpublish_document(
        self, kind: Literal["info_sheet", "booklet", "time_limits"], round: int | None = None
    ) -> None:
        """Take a document away from the teams."""

    def unread(self, round: int | None = None) -> list[int]:
        """The revisions of answers and news that you have not read: in a round, or in all current ones and the camp."""

    def upload_document(
        self,
        kind: Literal["info_sheet", "booklet", "time_limits"],
        file: Path | Mapping[str, object],
        round: int | None = None,
    ) -> int:
        """Take a PDF of your own as a new edition, and return its id. It is a draft until published."""

    def upload_statement(
        self,
        problem: str,
        files: Path | Sequence[Path],
        language: str | Literal[""] = "",
        round: int | None = None,
    ) -> None:
        """Give a problem a statement from a file (PDF, Markdown, HTML, LaTeX or plain text), with its pictures."""

    def verification(self, problem: str, round: int | None = None) -> VerificationReport | None:
        """What `verify_problems` found. There is nothing once the problem's tests or limits have changed."""

    def verify_problems(self, problem: str = "", round: int | None = None) -> dict[str, bool]:
        """Run the reference solutions and validators of one problem, or of all in a round, and keep the reports.

        It returns, for each letter, whether the problem is fit for a contest. It shares the graders with the teams.
        """

    def virtual_rounds(self) -> Records[VirtualRound]:
        """The closed rounds that you may sit on your own clock, and those that you have."""

    def virtual_teams(self, round: int) -> VirtualRuns:
        """Whether a round is `allowed` as a virtual run, and the `runs` that teams have started."""

    def void(self, submission: int, reason: str = "") -> None:
        """Close a run that cannot be graded as a judge error, at no cost to its team."""

    def vote(self, submission: int, verdict: str) -> None:
        """Vote on the run that you hold, by a verdict's letters or an option's label. A vote is permanent."""

    def wall(self, details: bool = False) -> Wall:
        """The queue, its pace, and who is at work. `details`, for the jury only, adds runs' ids and frozen runs."""

    def wall_problems(self, round: int | None = None) -> Records[WallProblem]:
        """For each problem, how many teams have solved it, tried it and wait on it, by the public scoreboard."""

    def wall_readiness(self, round: int | None = None) -> WallReadiness | None:
        """Readiness with no evidence and no names. There is none during a round that counts, or a hidden one."""

    def weak_test(self, counterexample: int) -> WeakTestDetail:
        """One of `weak_tests`, with its `runs` and the `difference` between the first of them and the model solution."""

    def weak_test_input(self, counterexample: int) -> bytes:
        """The whole input of one of `weak_tests`."""

    def weak_tests(self) -> Records[WeakTest]:
        """Fresh valid inputs on which some of a live round's `accepted` runs are `broken`.

        One is `disputed` if most of them agree on it, against the model solution.
        """

    def withdraw_news(self, item: int) -> None:
        """Take a news item away from the teams. The jury keeps its history."""

    @overload
    def watch(
        self, view: Literal["accepted_runs"], *, round: int, problem: str
    ) -> Iterator[Records[AcceptedRun]]: ...
    @overload
    def watch(self, view: Literal["accepted_source"], *, submission: int) -> Iterator[AcceptedSource]: ...
    @overload
    def watch(self, view: Literal["access"], *, login: str) -> Iterator[Access]: ...
    @overload
    def watch(self, view: Literal["access_alerts"]) -> Iterator[Records[AccessAlert]]: ...
    @overload
    def watch(self, view: Literal["accounts"]) -> Iterator[Records[Account]]: ...
    @overload
    def watch(self, view: Literal["alarm_drill"]) -> Iterator[int | None]: ...
    @overload
    def watch(self, view: Literal["alarms"]) -> Iterator[Records[Alarm]]: ...
    @overload
    def watch(
        self, view: Literal["amendments"], *, round: int | None = None
    ) -> Iterator[Records[Amendment]]: ...
    @overload
    def watch(
        self, view: Literal["attachments"], *, round: int | None = None
    ) -> Iterator[Records[Attachment]]: ...
    @overload
    def watch(self, view: Literal["backup_failures"]) -> Iterator[list[str]]: ...
    @overload
    def watch(self, view: Literal["backup_warnings"]) -> Iterator[Records[BackupWarning]]: ...
    @overload
    def watch(self, view: Literal["backups"]) -> Iterator[Records[Backup]]: ...
    @overload
    def watch(self, view: Literal["bad_tests"]) -> Iterator[Records[SuspectTest]]: ...
    @overload
    def watch(self, view: Literal["balloons"]) -> Iterator[Records[Balloon]]: ...
    @overload
    def watch(self, view: Literal["batch"], *, batch: int) -> Iterator[Batch]: ...
    @overload
    def watch(self, view: Literal["batch_edits"], *, batch: int) -> Iterator[Records[BatchEdit]]: ...
    @overload
    def watch(self, view: Literal["batch_sheet"], *, batch: int, player: str) -> Iterator[BatchSheet]: ...
    @overload
    def watch(self, view: Literal["batches"]) -> Iterator[Records[ListedBatch]]: ...
    @overload
    def watch(self, view: Literal["blockers"], *, round: int | None = None) -> Iterator[Records[Blocker]]: ...
    @overload
    def watch(
        self,
        view: Literal["board"],
        *,
        round: int | None = None,
        group: str = "",
        public: bool = False,
        ghosts: bool = True,
    ) -> Iterator[Board]: ...
    @overload
    def watch(self, view: Literal["builds"]) -> Iterator[Records[RunningBuild]]: ...
    @overload
    def watch(
        self, view: Literal["camp_results"], *, public: bool = True, detailed: bool = False
    ) -> Iterator[CampResults]: ...
    @overload
    def watch(
        self, view: Literal["camp_standings"], *, group: str = "", by: Literal["team", "person"] = "team"
    ) -> Iterator[CampStandings]: ...
    @overload
    def watch(self, view: Literal["canned_replies"]) -> Iterator[Records[CannedReply]]: ...
    @overload
    def watch(
        self, view: Literal["clarifications"], *, round: int | None = None, camp: bool = False
    ) -> Iterator[Records[Clarification]]: ...
    @overload
    def watch(
        self,
        view: Literal["clics"],
        *,
        endpoint: Literal[
            "contest",
            "judgement-types",
            "languages",
            "problems",
            "groups",
            "organizations",
            "teams",
            "persons",
            "submissions",
            "judgements",
            "awards",
            "state",
            "scoreboard",
            "access",
            "account",
        ] = "contest",
        round: int | None = None,
        group_id: str = "",
    ) -> Iterator[Any]: ...
    @overload
    def watch(self, view: Literal["clics_contests"]) -> Iterator[Records[Record]]: ...
    @overload
    def watch(
        self,
        view: Literal["clics_events"],
        *,
        round: int | None = None,
        public: bool = False,
        final: bool = False,
    ) -> Iterator[Records[ClicsEvent]]: ...
    @overload
    def watch(self, view: Literal["clock"], *, round: int | None = None) -> Iterator[RoundClock]: ...
    @overload
    def watch(self, view: Literal["conflicts"]) -> Iterator[Records[QueueItem]]: ...
    @overload
    def watch(self, view: Literal["counters"]) -> Iterator[dict[str, int]]: ...
    @overload
    def watch(self, view: Literal["dashboard_failures"]) -> Iterator[Records[DashboardFailure]]: ...
    @overload
    def watch(self, view: Literal["dashboards"]) -> Iterator[Records[ListedDashboard]]: ...
    @overload
    def watch(self, view: Literal["diagnosis"], *, submission: int) -> Iterator[Diagnosis | None]: ...
    @overload
    def watch(
        self,
        view: Literal["document_template"],
        *,
        kind: Literal["info_sheet", "booklet", "time_limits"],
        language: Literal["en", "pt_BR", "zh_CN"] | None = None,
    ) -> Iterator[DocumentTemplate]: ...
    @overload
    def watch(
        self, view: Literal["documents"], *, round: int | None = None
    ) -> Iterator[Records[ListedDocument]]: ...
    @overload
    def watch(self, view: Literal["drill_case"], *, case: int) -> Iterator[DrillCase]: ...
    @overload
    def watch(self, view: Literal["drill_results"]) -> Iterator[Records[Drill]]: ...
    @overload
    def watch(self, view: Literal["editorial"], *, round: int | None = None) -> Iterator[Editorial]: ...
    @overload
    def watch(self, view: Literal["evidence"], *, submission: int) -> Iterator[Evidence]: ...
    @overload
    def watch(
        self,
        view: Literal["explain_add_batch_round"],
        *,
        batch: int,
        day: int = 1,
        name: str = "",
        minutes: float = 240,
        separate: bool = False,
    ) -> Iterator[str]: ...
    @overload
    def watch(self, view: Literal["explain_close_round"], *, round: int | None = None) -> Iterator[str]: ...
    @overload
    def watch(
        self, view: Literal["explain_disqualify"], *, team: str, reason: str = "", round: int | None = None
    ) -> Iterator[str]: ...
    @overload
    def watch(
        self, view: Literal["explain_move_freeze"], *, minutes: int, round: int | None = None
    ) -> Iterator[str]: ...
    @overload
    def watch(self, view: Literal["explain_open_round"], *, round: int) -> Iterator[str]: ...
    @overload
    def watch(self, view: Literal["explain_promote"], *, round: int | None = None) -> Iterator[str]: ...
    @overload
    def watch(
        self,
        view: Literal["explain_set_line_up"],
        *,
        team: str,
        members: Sequence[str],
        round: int | None = None,
        reason: str = "",
    ) -> Iterator[str]: ...
    @overload
    def watch(
        self, view: Literal["export_obstacles"], *, problem: str, round: int | None = None
    ) -> Iterator[ExportObstacles]: ...
    @overload
    def watch(
        self, view: Literal["fastest_solutions"], *, round: int, problem: str
    ) -> Iterator[Records[FastSolution]]: ...
    @overload
    def watch(
        self, view: Literal["ghost_imports"], *, round: int | None = None
    ) -> Iterator[Records[GhostImport]]: ...
    @overload
    def watch(
        self, view: Literal["ghost_rank"], *, round: int | None = None
    ) -> Iterator[GhostRank | None]: ...
    @overload
    def watch(self, view: Literal["graders"]) -> Iterator[GradingMachines]: ...
    @overload
    def watch(self, view: Literal["has_testlib"]) -> Iterator[bool]: ...
    @overload
    def watch(self, view: Literal["held_rounds"]) -> Iterator[Records[HeldRound]]: ...
    @overload
    def watch(self, view: Literal["hunts"]) -> Iterator[Records[Hunt]]: ...
    @overload
    def watch(
        self, view: Literal["identical_sources"], *, round: int | str = ""
    ) -> Iterator[Records[IdenticalSource]]: ...
    @overload
    def watch(self, view: Literal["judge_table"]) -> Iterator[Records[JudgeRow]]: ...
    @overload
    def watch(self, view: Literal["judging_log"], *, submission: int, judging: int) -> Iterator[Log]: ...
    @overload
    def watch(self, view: Literal["known_languages"]) -> Iterator[Records[KnownLanguage]]: ...
    @overload
    def watch(self, view: Literal["last_try"]) -> Iterator[TryRun | None]: ...
    @overload
    def watch(self, view: Literal["line_ups"], *, round: int | None = None) -> Iterator[Records[LineUp]]: ...
    @overload
    def watch(self, view: Literal["live_boards"]) -> Iterator[Records[LiveBoard]]: ...
    @overload
    def watch(
        self, view: Literal["matrix_effect"], *, round: int | None = None
    ) -> Iterator[Records[MatrixEffect]]: ...
    @overload
    def watch(self, view: Literal["my_claim"]) -> Iterator[LatestClaim | None]: ...
    @overload
    def watch(self, view: Literal["my_drills"]) -> Iterator[Records[MyCase]]: ...
    @overload
    def watch(
        self, view: Literal["my_round"], *, last: int | None = None, round: int | None = None
    ) -> Iterator[MyRound]: ...
    @overload
    def watch(
        self, view: Literal["my_scores"], *, round: int | None = None
    ) -> Iterator[Records[ProblemScore]]: ...
    @overload
    def watch(self, view: Literal["my_votes"]) -> Iterator[list[int]]: ...
    @overload
    def watch(
        self, view: Literal["news"], *, round: int | None = None, camp: bool = False
    ) -> Iterator[Records[NewsItem]]: ...
    @overload
    def watch(self, view: Literal["open_questions"]) -> Iterator[OpenQuestions]: ...
    @overload
    def watch(self, view: Literal["openapi"]) -> Iterator[Record]: ...
    @overload
    def watch(self, view: Literal["operations"]) -> Iterator[dict[str, Description]]: ...
    @overload
    def watch(self, view: Literal["options"]) -> Iterator[Records[Option]]: ...
    @overload
    def watch(self, view: Literal["overview"], *, round: int | str = "") -> Iterator[Overview]: ...
    @overload
    def watch(
        self, view: Literal["packages"], *, round: int | None = None
    ) -> Iterator[Records[ProblemPackage]]: ...
    @overload
    def watch(self, view: Literal["people"]) -> Iterator[Records[ListedPerson]]: ...
    @overload
    def watch(self, view: Literal["practice_archive"]) -> Iterator[Records[PracticeRound]]: ...
    @overload
    def watch(self, view: Literal["practice_feedback"], *, submission: int) -> Iterator[PracticeFeedback]: ...
    @overload
    def watch(self, view: Literal["practice_ranking"], *, group: str = "") -> Iterator[PracticeRanking]: ...
    @overload
    def watch(self, view: Literal["practice_rounds"]) -> Iterator[list[int]]: ...
    @overload
    def watch(
        self, view: Literal["practice_runs"], *, round: int, problem: str = ""
    ) -> Iterator[Records[ShownRun]]: ...
    @overload
    def watch(self, view: Literal["printing_offered"]) -> Iterator[bool]: ...
    @overload
    def watch(self, view: Literal["printout"], *, printout: int) -> Iterator[PrintoutText]: ...
    @overload
    def watch(self, view: Literal["printouts"]) -> Iterator[Records[Printout]]: ...
    @overload
    def watch(self, view: Literal["problem_draft"], *, draft: int) -> Iterator[ProblemDraft]: ...
    @overload
    def watch(self, view: Literal["problem_drafts"]) -> Iterator[Records[DraftSummary]]: ...
    @overload
    def watch(
        self, view: Literal["problem_judging"], *, problem: str, round: int | None = None
    ) -> Iterator[ProblemJudging]: ...
    @overload
    def watch(
        self, view: Literal["problem_test"], *, problem: str, test: str, round: int | None = None
    ) -> Iterator[ShownTest]: ...
    @overload
    def watch(
        self, view: Literal["problem_tests"], *, problem: str, round: int | None = None
    ) -> Iterator[Records[ListedTest]]: ...
    @overload
    def watch(
        self, view: Literal["problems"], *, round: int | None = None
    ) -> Iterator[Records[ShownProblem]]: ...
    @overload
    def watch(self, view: Literal["progress"], *, team: str = "") -> Iterator[TeamProgress]: ...
    @overload
    def watch(
        self, view: Literal["protected_problems"], *, round: int
    ) -> Iterator[Records[ProtectedProblem]]: ...
    @overload
    def watch(self, view: Literal["queue"]) -> Iterator[Records[QueueItem]]: ...
    @overload
    def watch(
        self, view: Literal["queue_head"], *, problem: str = "", machine: str = "", status: str = ""
    ) -> Iterator[QueueHead]: ...
    @overload
    def watch(self, view: Literal["queue_item"], *, submission: int) -> Iterator[QueueItem | None]: ...
    @overload
    def watch(
        self, view: Literal["ratings"], *, team: str = "", group: str = ""
    ) -> Iterator[Records[PersonRating]]: ...
    @overload
    def watch(self, view: Literal["readiness"], *, round: int | None = None) -> Iterator[Readiness]: ...
    @overload
    def watch(self, view: Literal["recurring_pairs"]) -> Iterator[Records[RecurringPair]]: ...
    @overload
    def watch(self, view: Literal["rejudge_preview"], *, rejudge: int) -> Iterator[RejudgePreview]: ...
    @overload
    def watch(self, view: Literal["rejudges"]) -> Iterator[Records[Rejudge]]: ...
    @overload
    def watch(self, view: Literal["remote_judges"]) -> Iterator[Records[RemoteJudge]]: ...
    @overload
    def watch(self, view: Literal["remote_outages"]) -> Iterator[Records[RemoteOutage]]: ...
    @overload
    def watch(
        self, view: Literal["remote_problems"], *, round: int | None = None
    ) -> Iterator[Records[RemoteProblem]]: ...
    @overload
    def watch(
        self,
        view: Literal["replay_review_policy"],
        *,
        rules: Sequence[Mapping[str, object]] | None = None,
        first_solves: bool | None = None,
        near_limit_percent: float | None = None,
        sample_percent: float | None = None,
    ) -> Iterator[PolicyReplay]: ...
    @overload
    def watch(self, view: Literal["reveal"], *, round: int | None = None) -> Iterator[Reveal]: ...
    @overload
    def watch(
        self, view: Literal["round_files"], *, round: int | None = None
    ) -> Iterator[Records[RoundFile]]: ...
    @overload
    def watch(self, view: Literal["round_plan"], *, round: int | None = None) -> Iterator[RoundPlan]: ...
    @overload
    def watch(
        self, view: Literal["round_results"], *, round: int | str = "", public: bool = True
    ) -> Iterator[Board]: ...
    @overload
    def watch(self, view: Literal["round_totals"], *, round: int | None = None) -> Iterator[RoundTotals]: ...
    @overload
    def watch(self, view: Literal["rounds"]) -> Iterator[Records[ListedRound]]: ...
    @overload
    def watch(self, view: Literal["run_feedback"], *, submission: int) -> Iterator[RunFeedback]: ...
    @overload
    def watch(self, view: Literal["settings"]) -> Iterator[Settings]: ...
    @overload
    def watch(self, view: Literal["shared_sources"]) -> Iterator[list[int]]: ...
    @overload
    def watch(
        self, view: Literal["similar_sources"], *, round: int | str = ""
    ) -> Iterator[SimilarSources]: ...
    @overload
    def watch(self, view: Literal["small_input"], *, submission: int) -> Iterator[SmallInput | None]: ...
    @overload
    def watch(self, view: Literal["snapshot_mark"]) -> Iterator[str]: ...
    @overload
    def watch(
        self, view: Literal["solution_text"], *, problem: str, round: int | None = None
    ) -> Iterator[SolutionText]: ...
    @overload
    def watch(self, view: Literal["source_pair"], *, left: int, right: int) -> Iterator[SourcePair]: ...
    @overload
    def watch(
        self, view: Literal["stale_runs"], *, round: int | None = None
    ) -> Iterator[Records[StaleProblem]]: ...
    @overload
    def watch(
        self, view: Literal["statement"], *, problem: str, round: int | None = None
    ) -> Iterator[ShownStatement]: ...
    @overload
    def watch(
        self,
        view: Literal["statement_source"],
        *,
        problem: str,
        language: str | Literal[""] = "",
        preview: str = "",
        round: int | None = None,
    ) -> Iterator[StatementSource]: ...
    @overload
    def watch(self, view: Literal["statistics"], *, round: int | None = None) -> Iterator[Statistics]: ...
    @overload
    def watch(self, view: Literal["submission"], *, submission: int) -> Iterator[Submission]: ...
    @overload
    def watch(
        self,
        view: Literal["submissions"],
        *,
        problem: str = "",
        verdict: str = "",
        language: str = "",
        team: str = "",
        last: int | None = None,
        before: int | None = None,
        round: int | None = None,
    ) -> Iterator[Records[ShownRun]]: ...
    @overload
    def watch(self, view: Literal["successor"], *, round: int | None = None) -> Iterator[int | None]: ...
    @overload
    def watch(self, view: Literal["suggested_drill"]) -> Iterator[Records[SuggestedCase]]: ...
    @overload
    def watch(self, view: Literal["summary"]) -> Iterator[RunCounts]: ...
    @overload
    def watch(
        self, view: Literal["tags"], *, round: int | None = None
    ) -> Iterator[Records[TaggedProblem]]: ...
    @overload
    def watch(self, view: Literal["timeline"], *, submission: int) -> Iterator[Timeline]: ...
    @overload
    def watch(
        self, view: Literal["to_upsolve"], *, team: str = "", group: str = "", count: int = 5
    ) -> Iterator[Records[Suggestion]]: ...
    @overload
    def watch(
        self,
        view: Literal["topic_strengths"],
        *,
        team: str = "",
        by: Literal["team", "person"] = "team",
        group: str = "",
        topic: str = "",
        notable: bool = False,
    ) -> Iterator[Records[TopicStrength]]: ...
    @overload
    def watch(self, view: Literal["topics"]) -> Iterator[list[str]]: ...
    @overload
    def watch(self, view: Literal["unread"], *, round: int | None = None) -> Iterator[list[int]]: ...
    @overload
    def watch(
        self, view: Literal["verification"], *, problem: str, round: int | None = None
    ) -> Iterator[VerificationReport | None]: ...
    @overload
    def watch(self, view: Literal["virtual_rounds"]) -> Iterator[Records[VirtualRound]]: ...
    @overload
    def watch(self, view: Literal["virtual_teams"], *, round: int) -> Iterator[VirtualRuns]: ...
    @overload
    def watch(self, view: Literal["wall"], *, details: bool = False) -> Iterator[Wall]: ...
    @overload
    def watch(
        self, view: Literal["wall_problems"], *, round: int | None = None
    ) -> Iterator[Records[WallProblem]]: ...
    @overload
    def watch(
        self, view: Literal["wall_readiness"], *, round: int | None = None
    ) -> Iterator[WallReadiness | None]: ...
    @overload
    def watch(self, view: Literal["weak_test"], *, counterexample: int) -> Iterator[WeakTestDetail]: ...
    @overload
    def watch(self, view: Literal["weak_tests"]) -> Iterator[Records[WeakTest]]: ...
    def watch(self, view: str, **arguments: Any) -> Iterator[Any]:
        """A view's value now, and again each time that it changes."""
