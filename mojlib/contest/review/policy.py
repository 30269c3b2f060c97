"""Changing the settings. Each change settles the open items anew, so that none is stranded."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

from mojlib.contest.engine.arguments import Id, Name
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import (
    current_round,
    find_round,
    live_rounds,
    meant_problem,
    problems_of,
    voters,
)
from mojlib.contest.engine.operations import command, view
from mojlib.contest.engine.round import languages_in_use
from mojlib.contest.engine.schema import FieldsOf
from mojlib.contest.engine.settings import Settings
from mojlib.contest.review.settling import settle_all
from mojlib.contest.storage.backups import choose_second_folder
from mojlib.grading.languages.definitions import LANGUAGES
from mojlib.record import Struct
from mojlib.rules.matrix import Rule, releases
from mojlib.rules.refusal import Refused
from mojlib.rules.review import Option, check_quorum
from mojlib.rules.roles import ADMINS, CHIEFS, JURY
from mojlib.rules.verdicts import RELEASABLE, Verdict

SET_APART = ("options", "matrix")  # settings that have commands of their own
Wildcard = BeforeValidator(lambda axis: None if axis == "*" else axis)


class OptionRow(BaseModel, extra="forbid"):
    label: Name
    verdict: Verdict
    penalty: bool


class RuleRow(BaseModel, extra="forbid"):
    problem: Annotated[Id | Name | None, Wildcard] = None  # an id, or a letter or name in the live round
    language: Annotated[Name | None, Wildcard] = None
    verdict: Annotated[Verdict | None, Wildcard] = None
    release: bool = True


RuleRows = Annotated[list[RuleRow], Field(max_length=2000)]


class MatrixEffect(Struct):
    problem: str
    released: dict[str, list[str]]  # languages, by verdict


@view(CHIEFS, shared=True)
def settings(tx: Tx) -> Settings:
    """All of the contest's settings."""
    return tx.settings


@view(JURY, shared=True)
def options(tx: Tx) -> tuple[Option, ...]:
    """What a judge can vote for."""
    return tx.settings.options


@command(ADMINS)
def configure(tx: Tx, /, **changes: Annotated[Any, FieldsOf(Settings, without=SET_APART)]) -> None:
    """Change settings by name, such as `configure(manual_verdict=True, freeze_minutes=60)`.

    Rounds follow them, but for their own rules. While a board is frozen, `freeze_minutes` could show frozen
    verdicts, so only `move_freeze` changes it.
    """
    before = tx.settings
    if own := sorted(changes.keys() & SET_APART):
        raise Refused("bad_argument", "Change {name} with set_{name}.", name=own[0])
    with changing_rules(tx):
        tx.change_settings(**changes)
        if tx.settings.quorum != before.quorum:
            check_quorum(tx.settings.quorum, len(voters(tx)))
        if tx.settings.backup_folder != before.backup_folder:
            choose_second_folder(tx)


@contextmanager
def changing_rules(tx: Tx) -> Iterator[None]:
    """Round a change of the settings, or of a round's own rules."""
    frozen = {
        each.id: each.freeze_minutes for each in live_rounds(tx) if each.frozen_since(tx.now) is not None
    }
    languages = languages_in_use(tx)
    yield
    if any(each.freeze_minutes != frozen.get(each.id, each.freeze_minutes) for each in live_rounds(tx)):
        raise Refused(
            "frozen", "The scoreboard is frozen. Move the freeze on the Clock tab, or reveal it first."
        )
    for language in languages_in_use(tx):
        if language not in languages:
            check_language(language)
    settle_all(tx)


@command(CHIEFS)
def set_quorum(tx: Tx, quorum: int) -> None:
    """Set N, the number of equal votes that release a verdict."""
    check_quorum(quorum, len(voters(tx)))
    configure(tx, quorum=quorum)


@command(CHIEFS)
def set_options(tx: Tx, options: Annotated[list[OptionRow], Field(min_length=1, max_length=30)]) -> None:
    """Replace what judges can vote for: dicts of `label`, `verdict` and `penalty`. Cast votes stay as cast."""
    labels = [each.label.casefold() for each in options]
    for each in options:
        if labels.count(each.label.casefold()) > 1:
            raise Refused("bad_options", "Two options are called “{label}”. Rename one.", label=each.label)
        if each.penalty and each.verdict in (Verdict.AC, Verdict.JE):
            raise Refused(
                "bad_options", "{verdict} never costs a penalty. Clear that mark.", verdict=each.verdict
            )
    tx.change_settings(options=[Option(each.label, each.verdict, each.penalty) for each in options])


def matrix_from(tx: Tx, rows: list[RuleRow]) -> list[Rule]:
    rules = []
    for row in rows:
        problem = row.problem
        if isinstance(problem, str):
            problem = meant_problem(tx, problem, None if live_rounds(tx) else current_round(tx).id)[1].id
        elif problem is not None and not tx.row("SELECT id FROM problems WHERE id = ?", problem):
            raise Refused("unknown_problem", "No problem has the id {problem}.", problem=problem)
        if row.language is not None:
            check_language(row.language)
        rules.append(Rule(problem, row.language, row.verdict, row.release))
    return list(dict.fromkeys(rules))


@command(CHIEFS)
def set_matrix(tx: Tx, rules: RuleRows) -> None:
    """Replace the auto-verdict matrix: dicts of `problem`, `language`, `verdict` and `release`.

    An axis that is left out, or is `*`, matches anything.
    """
    tx.change_settings(matrix=matrix_from(tx, rules))
    settle_all(tx)


@view(CHIEFS, shared=True)
def matrix_effect(tx: Tx, round: Id | None = None) -> list[MatrixEffect]:
    """For each problem of a round, the languages in which the matrix releases each verdict."""
    round_, effect = find_round(tx, round), []
    for problem in problems_of(tx, round_):
        released = defaultdict(list)
        for verdict, language in product(RELEASABLE, round_.settings.languages):
            if releases(tx.settings.matrix, problem.id, language, verdict):
                released[verdict].append(language)
        effect.append(MatrixEffect(problem=problem.letter, released=dict(released)))
    return effect


@command(CHIEFS)
def hold_problem(tx: Tx, problem: Name, held: bool = True, round: Id | None = None) -> None:
    """Keep a problem's verdicts from the teams while it is being fixed, or let them flow again."""
    _round, row = meant_problem(tx, problem, round)
    tx.update("problems", row.id, held=held)
    tx.log("problem_held", problem=row.id, held=held)
    settle_all(tx)


def check_language(language: str) -> None:
    if language not in LANGUAGES:
        raise Refused(
            "unknown_language",
            "There is no language {language}. Choose from: {known}.",
            language=language,
            known=", ".join(LANGUAGES),
        )
