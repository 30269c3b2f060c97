"""Sources that are alike, for the admin. They are leads for a person: nothing here changes a verdict."""

import csv
import io
import threading
import zipfile
from collections import defaultdict
from itertools import groupby
from typing import cast

from mojlib.contest.engine.arguments import Download, Id, Word
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.lookups import ORDER, Round, current_round, find_run, round_named, rounds_where
from mojlib.contest.engine.operations import command, view
from mojlib.contest.runs.submissions import ANSWERS, extension_of, source_text
from mojlib.formats.tables.table import as_text_cell
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.record import Record, Struct, Timestamp
from mojlib.rules.roles import ADMINS
from mojlib.similarity.process import compare_in_subprocess
from mojlib.similarity.records import Side, SimilarityResult, Source

VERSIONS_COMPARED = 20
TEAM_RUNS = f"""
    SELECT s.id, login, a.name, letter AS problem, language, source_digest, submitted_at, verdict
    FROM submissions s JOIN accounts a USING (login) JOIN problems p ON p.id = s.problem_id
    WHERE s.round_id = ? AND role = 'team' AND kind = 'official' AND language != '{ANSWERS}'
"""

_one_at_a_time = threading.Lock()


class Author(Struct):
    login: str
    name: str


class PairedRun(Author):
    id: int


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
    pairs: list[SimilarPair]


class IdenticalRun(PairedRun):
    problem: str


class IdenticalSource(Struct):
    digest: str
    size_bytes: int
    runs: list[IdenticalRun]


class Lead(Struct):
    round: str
    round_id: int
    problem: str
    share: float
    left: int
    right: int


class RecurringPair(Struct):
    key: str
    teams: list[Author]
    rounds: int
    leads: list[Lead]


class SourceSide(IdenticalRun):
    language: str
    verdict: str | None
    contest_seconds: float
    source: str
    lines: list[tuple[int, int]]


class SourcePair(Struct):
    round_id: int
    share: float | None
    identical: bool
    sides: list[SourceSide]


def _chosen(tx: Tx, name: str) -> Round:
    return round_named(tx, name) if name else current_round(tx)


@command(ADMINS, slow=True)
def compare_sources(caller: Caller, round: Word = "") -> int:
    """Compare the teams' sources of a round, by default the current one. Returns how many pairs are alike."""
    with caller.reading() as tx:
        round_ = _chosen(tx, round)
        last_run = tx.value("SELECT coalesce(max(id), 0) FROM submissions")
        runs = tx.rows(
            f"""
            FROM (SELECT DISTINCT ON (login, problem, source_digest) * FROM ({TEAM_RUNS}) ORDER BY id)
            QUALIFY row_number() OVER (PARTITION BY login, problem ORDER BY id DESC) <= {VERSIONS_COMPARED}
            """,
            round_.id,
        )
    files = caller.contest.files
    sources = [
        Source(run.id, run.login, run.problem, _syntax(run.language), files.path(run.source_digest))
        for run in runs
    ]
    with _one_at_a_time:
        report = compare_in_subprocess(sources)
    digest = files.put_model(report)
    with caller.writing() as tx:
        tx.run("INSERT OR REPLACE INTO comparisons VALUES (?, ?, ?, ?)", round_.id, digest, last_run, tx.now)
        tx.log("sources_compared", round=round_.id, sources=report.sources, pairs=report.found)
    return report.found


def _syntax(language: str) -> str:
    return LANGUAGES[language].lexer if language in LANGUAGES else ""


def _report(tx: Tx, round_id: int) -> SimilarityResult:
    """Of the round's latest comparison. It is empty before the first."""
    if digest := tx.value("SELECT report_digest FROM comparisons WHERE round_id = ?", round_id):
        return cast(
            SimilarityResult, tx.contest.memo(round_id, tx.files.read_model, SimilarityResult, digest)
        )
    return SimilarityResult(0, 0, 0, ())


def _names(tx: Tx) -> dict[str, str]:
    return dict(tx.tuples("SELECT login, name FROM accounts"))


@view(ADMINS, shared=True)
def similar_sources(tx: Tx, round: Word = "") -> SimilarSources:
    """The `pairs` of a round's latest comparison, the most alike first, and how many `runs_since` it lacks."""
    round_ = _chosen(tx, round)
    stored = tx.row("SELECT * FROM comparisons WHERE round_id = ?", round_.id)
    report, names = _report(tx, round_.id), _names(tx)

    def team(side: Side) -> PairedRun:
        return PairedRun(id=side.id, login=side.team, name=names.get(side.team, side.team))

    return SimilarSources(
        round=round_.name,
        round_id=round_.id,
        compared_at=stored and stored.compared_at,
        runs_since=tx.value(
            f"SELECT count(*) FROM ({TEAM_RUNS}) WHERE id > ?",
            round_.id,
            stored.last_submission_id if stored else 0,
        ),
        sources=report.sources,
        too_plain=report.too_plain,
        found=report.found,
        pairs=[
            SimilarPair(
                key=f"{pair.left.id}-{pair.right.id}",
                problem=pair.problem,
                share=pair.share,
                left=team(pair.left),
                right=team(pair.right),
            )
            for pair in report.pairs
        ],
    )


@view(ADMINS, shared=True)
def identical_sources(tx: Tx, round: Word = "") -> list[IdenticalSource]:
    """Each source that several teams sent byte for byte, with the first run of each. It needs no comparison."""
    runs = tx.rows(
        f"""
        FROM (SELECT DISTINCT ON (source_digest, login) * FROM ({TEAM_RUNS}) ORDER BY id)
        QUALIFY count(*) OVER (PARTITION BY source_digest) > 1
        ORDER BY min(id) OVER (PARTITION BY source_digest), id
        """,
        _chosen(tx, round).id,
    )
    return [
        IdenticalSource(
            digest=digest,
            size_bytes=tx.files.path(digest).stat().st_size,
            runs=[run.pick("id", "login", "name", "problem") for run in same],
        )
        for digest, same in groupby(runs, key=lambda run: run.source_digest)
    ]


@view(ADMINS, shared=True)
def recurring_pairs(tx: Tx) -> list[RecurringPair]:
    """The pairs of teams whose sources were alike in more than one of the compared rounds."""
    names, leads = _names(tx), defaultdict(list)
    for round_ in rounds_where(tx, f"NOT warmup ORDER BY {ORDER}"):
        for pair in _report(tx, round_.id).pairs:
            lead = Record(round=round_.name, round_id=round_.id, problem=pair.problem, share=pair.share)
            leads[tuple(sorted((pair.left.team, pair.right.team)))].append(
                Lead(lead, left=pair.left.id, right=pair.right.id)
            )
    found = [
        RecurringPair(
            key="/".join(logins),
            teams=[Author(login=login, name=names.get(login, login)) for login in logins],
            rounds=len({lead.round_id for lead in own}),
            leads=own,
        )
        for logins, own in leads.items()
    ]
    return sorted(
        (each for each in found if each.rounds > 1), key=lambda each: (-each.rounds, -len(each.leads))
    )


@view(ADMINS)
def source_pair(tx: Tx, left: Id, right: Id) -> SourcePair:
    """Two runs side by side. If a comparison paired them, each has the stretches of `lines` that match."""
    runs = [find_run(tx, left), find_run(tx, right)]
    pairs = _report(tx, runs[0].round_id).pairs
    pair = next((each for each in pairs if {each.left.id, each.right.id} == {left, right}), None)
    lines = {side.id: side.lines for side in (pair.left, pair.right)} if pair else {}
    names = _names(tx)
    return SourcePair(
        round_id=runs[0].round_id,
        share=pair and pair.share,
        identical=runs[0].source_digest == runs[1].source_digest,
        sides=[
            SourceSide(
                run.pick("id", "login", "problem", "language", "verdict", "contest_seconds"),
                name=names[run.login],
                source=source_text(tx, run),
                lines=lines.get(run.id, ()),
            )
            for run in runs
        ],
    )


@view(ADMINS)
def sources_for_tools(tx: Tx, round: Word = "") -> Download:
    """A zip for JPlag and Dolos: a folder for each problem and language, with one source of each team.

    That is its last accepted run, or else its last. Each folder's `info.csv` has the names and times for Dolos.
    """
    round_ = _chosen(tx, round)
    runs = tx.rows(
        f"FROM (SELECT DISTINCT ON (problem, language, login) * FROM ({TEAM_RUNS}) "
        "ORDER BY verdict IS DISTINCT FROM 'AC', id DESC) ORDER BY problem, language, login",
        round_.id,
    )
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for folder, members in groupby(runs, key=lambda run: f"{run.problem}-{run.language}"):
            rows = csv.writer(listing := io.StringIO())
            rows.writerow(["filename", "full_name", "created_at"])
            for run in members:
                filename = run.login + extension_of(run.language)
                archive.writestr(f"{folder}/{filename}", source_text(tx, Record(run, filename=filename)))
                sent = tx.settings.local_time(run.submitted_at)
                rows.writerow([filename, as_text_cell(run.name), f"{sent:%Y-%m-%d %H:%M:%S %z}"])
            archive.writestr(f"{folder}/info.csv", listing.getvalue())
    return Download(f"sources-{round_.id}.zip", buffer.getvalue(), "application/zip")
