"""Importing a past contest's teams as a round's ghosts, and matching its problems to the round's."""

import json
import os
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from mojlib.contest.engine.arguments import Id, Name, Packages, Word
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.entrants import entrants
from mojlib.contest.engine.lookups import Round, find_problem, find_round, problems_of
from mojlib.contest.engine.operations import command, view
from mojlib.contest.results.ghosts import PAST_CONTEST, imports_of, matches_of, past_contest
from mojlib.contest.runs.visibility import board_runs
from mojlib.formats.contests import MAX_CONTEST_BYTES, PastContest, read_contest
from mojlib.i18n import _
from mojlib.paths import expand_home
from mojlib.record import Struct
from mojlib.rules.ghosts import match_problems, same_title
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS
from mojlib.store.rows import GhostImportRow, ProblemRow

MAX_GHOSTS, MAX_GHOST_RUNS = 2500, 100_000  # in one round
MAX_GHOST_PROBLEMS = 100


class Match(BaseModel):
    label: Name
    problem: Word = ""


class GhostProblem(Struct):
    label: str
    title: str
    runs: int
    problem: str | None  # our letter
    problem_id: int | None
    agrees_in: Literal["title", "letter"] | None


class GhostImport(Struct):
    id: int
    name: str
    shown: bool
    teams: int
    runs: int
    unjudged_runs: int
    problems: list[GhostProblem]
    notes: list[str]


@command(ADMINS, slow=True)
def import_ghosts(
    caller: Caller,
    round: Id,
    file: Packages = [],  # noqa: B006 (pydantic copies it)
    from_round: Id | None = None,
    preview: bool = False,
) -> GhostImport:
    """Put a past contest's teams on a round's board, and return how its `problems` were matched, with `notes`.

    Give a `file` that `mojlib standings` reads, or a closed round of ours as `from_round`. A `preview` stays off
    the board until `match_ghosts` confirms it.
    """
    if len(file) + (from_round is not None) != 1:
        raise Refused("one_source", "Choose one file or one closed round to take the ghosts from.")
    with caller.reading() as tx:
        round_ = find_round(tx, round)
        past = None if from_round is None else _our_round(tx, find_round(tx, from_round), round_)
    past = past or _read(file[0])
    if len(past.problems) > MAX_GHOST_PROBLEMS:
        raise Refused("too_large", "A past contest may have up to {most} problems.", most=MAX_GHOST_PROBLEMS)
    _check_room([past])
    digest = caller.contest.files.put(PAST_CONTEST.dump_json(past))
    with caller.writing() as tx:
        round_ = find_round(tx, round)
        matches = _guess(past, round_, problems_of(tx, round_))
        if not matches and not preview:
            raise _nothing_matched()
        tx.run("DELETE FROM ghost_imports WHERE round_id = ? AND NOT shown", round_.id)
        others = imports_of(tx, round_)
        if any(each.digest == digest for each in others):
            raise Refused("repeated", "These ghosts are on the board of {name} already.", name=round_.name)
        _check_room([past, *(past_contest(tx.contest, each.digest) for each in others)])
        source = tx.insert(
            "ghost_imports",
            round_id=round_.id,
            from_round=from_round,
            name=past.name or Path(file[0]).name,
            digest=digest,
            matches=json.dumps(matches),
            shown=not preview,
        )
        tx.log("ghosts_imported", round=round_.id, ghosts=source, shown=not preview)
        return _report(tx, _find(tx, source))


def _read(typed: str) -> PastContest:
    path = expand_home(typed.strip())
    if not (os.access(path, os.R_OK) and path.is_file()):
        raise Refused("no_such_file", "{path} is not a file that can be read. Check its path.", path=path)
    with path.open("rb") as opened:
        return read_contest(opened.read(MAX_CONTEST_BYTES + 1))


def _our_round(tx: Tx, held: Round, round_: Round) -> PastContest:
    if held.state != "closed" or held.clock.skipped or held.id == round_.id:
        raise Refused("not_closed", "Ghosts can come only from another round that has run and is closed.")
    runs = board_runs(tx, held, public=True)
    played = {run.team for run in runs}
    teams = {
        team.login: team.name for team in entrants(tx, held) if team.login in played and not team.disqualified
    }
    problems = {problem.letter: problem.title for problem in problems_of(tx, held)}
    runs = [run for run in runs if run.team in teams]
    return PastContest(held.name, teams, problems, runs, held.settings.scoring)


def _check_room(contests: list[PastContest]) -> None:
    teams, runs = sum(len(each.teams) for each in contests), sum(len(each.runs) for each in contests)
    if teams > MAX_GHOSTS or runs > MAX_GHOST_RUNS:
        raise Refused(
            "too_large",
            "A round may have up to {teams} ghosts, with {runs} runs in all.",
            teams=MAX_GHOSTS,
            runs=MAX_GHOST_RUNS,
        )


def _guess(past: PastContest, round_: Round, problems: list[ProblemRow]) -> dict[str, int]:
    if not problems:
        raise Refused("no_problems", "Add the problems of {name} before its ghosts.", name=round_.name)
    letters = match_problems(past.problems, {each.letter: (each.title, each.name) for each in problems})
    ids = {each.letter: each.id for each in problems}
    return {label: ids[letter] for label, letter in letters.items()}


def _nothing_matched() -> Refused:
    return Refused(
        "nothing_matched", "None of these problems is matched to one of the round. Match them in a preview."
    )


def _find(tx: Tx, ghosts: int) -> GhostImportRow:
    source = tx.row_as(GhostImportRow, "SELECT * FROM ghost_imports WHERE id = ?", ghosts)
    if source is None:
        raise Refused("unknown_ghosts", "These ghosts have been removed. Import them again.")
    return source


@command(ADMINS)
def match_ghosts(
    tx: Tx,
    ghosts: Id,
    problems: Annotated[list[Match], Field(max_length=MAX_GHOST_PROBLEMS)] = [],  # noqa: B006 (pydantic copies it)
) -> GhostImport:
    """Put an import on the board, with any corrections to its `problems`, such as `[{"label": "C", "problem": "A"}]`.

    A label with no `problem` is left out, with its runs.
    """
    source = _find(tx, ghosts)
    round_, labels = find_round(tx, source.round_id), past_contest(tx.contest, source.digest).problems
    matches = matches_of(source, problems_of(tx, round_))
    for each in problems:
        if each.label not in labels:
            raise Refused(
                "unknown_problem",
                "There is no problem {problem}. Choose one of: {letters}.",
                problem=each.label,
                letters=", ".join(labels),
            )
        matches.pop(each.label, None)
        if each.problem:
            matches[each.label] = find_problem(tx, round_, each.problem)
    if not matches:
        raise _nothing_matched()
    [(letter, count)] = Counter(problem.letter for problem in matches.values()).most_common(1)
    if count > 1:
        raise Refused("matched_twice", "Problem {problem} is matched twice. Match it once.", problem=letter)
    ids = {label: problem.id for label, problem in matches.items()}
    tx.update("ghost_imports", ghosts, matches=json.dumps(ids), shown=True)
    tx.log("ghosts_matched", ghosts=ghosts, matches=ids)
    return _report(tx, _find(tx, ghosts))


@command(ADMINS)
def remove_ghosts(tx: Tx, ghosts: Id) -> None:
    """Take an import's ghosts off their round's board."""
    tx.run("DELETE FROM ghost_imports WHERE id = ?", _find(tx, ghosts).id)
    tx.log("ghosts_removed", ghosts=ghosts)


@view(ADMINS, shared=True)
def ghost_imports(tx: Tx, round: Id | None = None) -> list[GhostImport]:
    """Each past contest that a round has ghosts from, and how its problems are matched."""
    return [_report(tx, source) for source in imports_of(tx, find_round(tx, round))]


def _report(tx: Tx, source: GhostImportRow) -> GhostImport:
    round_, past = find_round(tx, source.round_id), past_contest(tx.contest, source.digest)
    ours = problems_of(tx, round_)
    matches, runs = matches_of(source, ours), Counter(run.problem for run in past.runs)
    notes = past.notes()
    if unmatched := [label for label in past.problems if label not in matches]:
        notes.append(
            _("Not matched, so their runs are left out: {labels}.").format(labels=", ".join(unmatched))
        )
    agreements = {label: _agreement(label, past.problems[label], each) for label, each in matches.items()}
    if guessed := [label for label, agrees_in in agreements.items() if agrees_in == "letter"]:
        notes.append(_("Matched by letter alone, so check them: {labels}.").format(labels=", ".join(guessed)))
    if untried := [each.letter for each in ours if each not in matches.values()]:
        notes.append(
            _("Our problems that the ghosts never had: {letters}.").format(letters=", ".join(untried))
        )
    if beyond := sum(run.seconds >= round_.clock.duration_seconds for run in past.runs):
        notes.append(_("Runs after the end of this round, left out: {count}.").format(count=beyond))
    return GhostImport(
        source.pick("id", "name", "shown"),
        teams=len(past.teams),
        runs=len(past.runs),
        unjudged_runs=sum(run.verdict is None for run in past.runs),
        problems=[
            GhostProblem(
                label=label,
                title=title,
                runs=runs[label],
                problem=matches[label].letter if label in matches else None,
                problem_id=matches[label].id if label in matches else None,
                agrees_in=agreements.get(label),
            )
            for label, title in past.problems.items()
        ],
        notes=notes,
    )


def _agreement(label: str, title: str, problem: ProblemRow) -> Literal["title", "letter"] | None:
    if same_title(label, title, (problem.title, problem.name)):
        return "title"
    return "letter" if label.upper() == problem.letter else None
