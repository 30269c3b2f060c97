"""Mistakes in the set-up that are the same whatever its format."""

import difflib
from collections import Counter
from dataclasses import replace
from pathlib import Path

from mojlib.formats.exams.exam import Day, Findings, Level, Task, listing, readable, subfolders
from mojlib.formats.limits import check_limits
from mojlib.grading.problem import Comparison, Mode
from mojlib.i18n import _
from mojlib.rules.refusal import Refused

EXAMINED_BYTES = 1 << 16


def _has_cr(path: Path) -> bool:
    with path.open("rb") as file:
        return b"\r" in file.read(EXAMINED_BYTES)


def _ends_line(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 1))
        return file.read() == b"\n"


def checked(task: Task, findings: Findings) -> Task | None:
    """The task as it will be graded, if it can be."""
    problem = task.problem
    try:
        check_limits(problem)
    except Refused as refusal:
        findings.add_refusal(task.name, refusal)
        return None
    answers = list(dict.fromkeys(test.answer for test in problem.tests))
    if windows := [
        path.name for path in dict.fromkeys(test.input for test in problem.tests) if _has_cr(path)
    ]:
        sentence = _(
            "{task}: the inputs {files} have Windows line ends (CRLF), which can upset a program that reads "
            "characters. “mojlib normalise” makes a copy without them."
        )
        findings.add(Level.NOTE, "crlf_input", sentence, task=task.name, files=listing(windows))
    if huge := [path.name for path in answers if path.stat().st_size > problem.limits.output_mib << 20]:
        sentence = _(
            "{task}: the answers {files} are above the output limit of {mib} MiB. Use smaller tests."
        )
        findings.error(
            "huge_answer", sentence, task=task.name, files=listing(huge), mib=problem.limits.output_mib
        )
    if problem.checker:
        return task
    if empty := [path.name for path in answers if not path.stat().st_size]:
        sentence = _("{task}: the answers {files} are empty. Is that meant?")
        findings.warn("empty_answer", sentence, task=task.name, files=listing(empty))
    return _with_a_fair_comparison(task, answers, findings) if problem.comparison.mode is Mode.EXACT else task


def _with_a_fair_comparison(task: Task, answers: list[Path], findings: Findings) -> Task:
    """An exact comparison that no right program could pass gives way to NOI's."""
    filled = [path for path in answers if path.stat().st_size]
    unended = [path.name for path in filled if not _ends_line(path)]
    if windows := [path.name for path in answers if _has_cr(path)]:
        sentence = _(
            "{task}: the answers {files} have Windows line ends (CRLF), so exact comparison (fulltext) would "
            "fail right programs. NOI's comparison is used."
        )
        findings.warn("crlf_answer", sentence, task=task.name, files=listing(windows))
    elif 0 < len(unended) < len(filled):
        sentence = _(
            "{task}: the answers {files} lack the final newline that the others have, so exact comparison "
            "(fulltext) would fail right programs. NOI's comparison is used."
        )
        findings.warn("uneven_answers", sentence, task=task.name, files=listing(unended))
    else:
        return task
    return replace(task, problem=replace(task.problem, comparison=Comparison()))


def check_names(day: Day, findings: Findings) -> None:
    """A folder that most players have, and that is no task, is the organiser's slip and not theirs."""
    players = subfolders(day.players)
    if not players:
        sentence = _("There are no players' folders in {folder}. Put one there for each player.")
        findings.warn("no_players", sentence, folder=readable(day.players))
    used = Counter(readable(work.name) for player in players for work in subfolders(player))
    stems = [task.stem for task in day.tasks]
    for name, count in used.items():
        if name not in stems and count > max(1, len(players) / 2):
            sentence = _("{count} players have a folder {name}, but day {day} has no such task.")
            if alike := difflib.get_close_matches(
                name.lower(), [stem for stem in stems if not used[stem]], n=1
            ):
                sentence += " " + _("Nobody has {alike}: is that misspelt?")
            values = {"count": count, "name": name, "day": day.number, "alike": "".join(alike)}
            findings.warn("unknown_task", sentence, **values)
