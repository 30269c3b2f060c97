"""A stored problem's statements. It has up to one text and one PDF in each language."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, StringConstraints, ValidationError

from mojlib.contest.engine.arguments import Id, Name, Paths
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.operations import command, view
from mojlib.contest.rounds.editing.versions import edit, shown_package, to_edit
from mojlib.contest.rounds.problems import is_pdf
from mojlib.formats import scratch
from mojlib.formats.packages import assembling
from mojlib.grading.problem import File, Problem, Statement
from mojlib.i18n import LOCALES
from mojlib.record import Struct
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import ADMINS
from mojlib.text import decode

Language = Annotated[str, StringConstraints(pattern=r"^[\w-]{1,40}$")]
Markup = Literal["md", "html", "tex"]
Text = Annotated[str, Field(max_length=4 << 20)]
Digest = Annotated[str, StringConstraints(pattern=r"^([0-9a-f]{64})?$")]


class StatementSource(Struct):
    language: str
    languages: list[str]
    markup: str
    text: str
    html: str
    pictures: list[str]
    pdf: str | None
    warnings: list[str]


class StatementPreview(Struct):
    preview: str
    html: str


def _statement_in(package: Problem, language: str, *, pdf: bool = False) -> Statement | None:
    return next(
        (each for each in package.statements if (each.language, is_pdf(each.file)) == (language, pdf)), None
    )


def _language_in(package: Problem, language: str) -> str:
    """As the package spells it, so that `pt_BR` finds `pt`. By default, its first."""
    spelt = [each.language for each in package.statements]
    alike = (each for each in spelt if each[:2].lower() == language[:2].lower() or not language)
    return language if language in spelt else next(alike, language or "en")


@view(ADMINS, shared=True)
def statement_source(
    tx: Tx,
    problem: Name,
    language: Language | Literal[""] = "",
    preview: Digest = "",
    round: Id | None = None,
) -> StatementSource:
    """A statement's text as it was written. `html` and `warnings` are of the `preview`, if one is named.

    `languages` are the problem's, and then the rest of mojlib's.
    """
    from mojlib.formats.statements.check import findings_in
    from mojlib.formats.statements.statement import Rendering, render

    package = shown_package(tx, problem, round)
    language = _language_in(package, language)
    text, pdf = _statement_in(package, language), _statement_in(package, language, pdf=True)
    try:
        shown = tx.files.read_model(Statement, preview) if preview else text
    except ValidationError:
        raise Refused("unknown_preview", "There is no such preview. Ask for it again.") from None
    tx.files.check_model([text, shown])
    spelt = (each.language for each in package.statements)
    rendering = render(shown) if shown else Rendering()
    return StatementSource(
        language=language,
        languages=list(dict.fromkeys([*spelt, *(_language_in(package, locale[:2]) for locale in LOCALES)])),
        markup=Path(text.file.name).suffix[1:].lower() if text else "md",
        text=decode(text.file.path.read_bytes()) if text else "",
        html=rendering.html,
        pictures=[asset.name for asset in text.assets] if text else [],
        pdf=pdf and pdf.file.name,
        warnings=[each.message for each in findings_in(shown.file.name, rendering)] if shown else [],
    )


def _written(
    caller: Caller, package: Problem, language: str, text: str, markup: str | None, pictures: list[str]
) -> str:
    """Stores the statement, once it is known to be safe to show."""
    if not text.strip():
        raise Refused("no_statement", "Write the statement, or upload it.")
    old = _statement_in(package, language := _language_in(package, language))
    name = Path(old.file.name if old else f"statement.{language}.md")
    with scratch.removed_afterwards():
        folder = assembling.blank_package()
        file = File(str(name.with_suffix(f".{markup}") if markup else name), folder.derive(text.encode()))
        new = assembling.statement_of(
            folder, file, language, assembling.gather(pictures)[1] if pictures else []
        )
        return _checked(caller, package, new)


def _checked(caller: Caller, package: Problem, new: Statement) -> str:
    """It keeps the pictures of the one that it replaces, but for those of which it has new ones."""
    from mojlib.formats.statements.check import check_statements

    if not is_pdf(new.file) and (old := _statement_in(package, new.language)):
        caller.contest.files.check_model(old.assets)
        new = replace(new, assets=tuple({each.name: each for each in (*old.assets, *new.assets)}.values()))
    check_statements([replace(package, statements=(new,))])
    return caller.contest.files.put_model(new)


def _with_statement(new: Statement, package: Problem) -> Problem:
    old = _statement_in(package, new.language, pdf=is_pdf(new.file))
    kept = [new if each is old else each for each in package.statements]
    return replace(package, statements=tuple(kept if old else [*kept, new]))


@command(ADMINS, slow=True)
def preview_statement(
    caller: Caller,
    problem: Name,
    text: Text,
    language: Language | Literal[""] = "",
    markup: Markup | None = None,
    pictures: Paths = [],  # noqa: B006 (pydantic copies it)
    round: Id | None = None,
) -> StatementPreview:
    """What `set_statement` would show to teams. The problem does not change."""
    from mojlib.formats.statements.statement import to_html

    with caller.reading() as tx:
        package = shown_package(tx, problem, round)
    digest = _written(caller, package, language, text, markup, pictures)
    return StatementPreview(preview=digest, html=to_html(caller.contest.files.read_model(Statement, digest)))


@command(ADMINS, slow=True)
def set_statement(
    caller: Caller,
    problem: Name,
    text: Text,
    language: Language | Literal[""] = "",
    markup: Markup | None = None,
    pictures: Paths = [],  # noqa: B006 (pydantic copies it)
    round: Id | None = None,
) -> None:
    """Write a problem's statement, by default in the language and markup that it has. No verdict becomes stale."""
    package, save = to_edit(caller, problem, round)
    digest = _written(caller, package, language, text, markup, pictures)
    save(partial(_with_statement, caller.contest.files.read_model(Statement, digest)))


@command(ADMINS, slow=True)
def upload_statement(
    caller: Caller,
    problem: Name,
    files: Paths,
    language: Language | Literal[""] = "",
    round: Id | None = None,
) -> None:
    """Give a problem a statement from a file (PDF, Markdown, HTML, LaTeX or plain text), with its pictures."""
    package, save = to_edit(caller, problem, round)
    with scratch.removed_afterwards():
        new = assembling.statement_among(assembling.gather(files)[1], _language_in(package, language))
        digest = _checked(caller, package, new)
    save(partial(_with_statement, caller.contest.files.read_model(Statement, digest)))


@command(ADMINS)
def remove_statement(
    tx: Tx, problem: Name, language: Language, pdf: bool = False, round: Id | None = None
) -> None:
    """Remove a problem's text in one language, or its PDF."""

    def without_it(package: Problem) -> Problem:
        if (old := _statement_in(package, _language_in(package, language), pdf=pdf)) is None:
            raise Refused("no_statement", "The problem has no such statement.")
        return replace(package, statements=tuple(each for each in package.statements if each is not old))

    edit(tx, problem, round, without_it)
