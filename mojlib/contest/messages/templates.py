"""The documents' templates, and the booklet's cover. They outlive rounds."""

from typing import Annotated, Literal

from pydantic import StringConstraints

from mojlib.contest.engine.arguments import File
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.operations import command, view
from mojlib.contest.messages.facts import fields_of
from mojlib.formats.statements import pdf
from mojlib.i18n import _, nearest_locale
from mojlib.record import Struct
from mojlib.rules.documents import Kind
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import CHIEFS

Locale = Literal["en", "pt_BR", "zh_CN"]
COVER = "cover"


class DocumentTemplate(Struct):
    language: str
    text: str
    edited: bool
    fields: dict[str, str]  # what each one means
    uploaded_cover: bool


def source_digest(tx: Tx, name: str) -> str | None:
    digest: str | None = tx.value("SELECT digest FROM document_sources WHERE name = ?", name)
    return digest


def template_text(tx: Tx, kind: Kind, language: str) -> str:
    digest = source_digest(tx, f"{kind}.{language}")
    return tx.files.read(digest).decode() if digest else pdf.standard_template(kind, language)


def _store(tx: Tx, name: str, digest: str | None) -> None:
    if digest:
        tx.run("INSERT OR REPLACE INTO document_sources VALUES (?, ?)", name, digest)
    else:
        tx.run("DELETE FROM document_sources WHERE name = ?", name)
    tx.log("document_source_set", name=name, digest=digest)


@view(CHIEFS, shared=True)
def document_template(tx: Tx, kind: Kind, language: Locale | None = None) -> DocumentTemplate:
    """A document's template in Markdown, with the `{{fields}}` that it may name. The booklet's is its cover."""
    chosen = language or nearest_locale(tx.user.locale)
    return DocumentTemplate(
        language=chosen,
        text=template_text(tx, kind, chosen),
        edited=source_digest(tx, f"{kind}.{chosen}") is not None,
        fields={name: _(meaning) for name, meaning in fields_of(kind).items()},
        uploaded_cover=source_digest(tx, COVER) is not None,
    )


@command(CHIEFS)
def set_document_template(
    tx: Tx,
    kind: Kind,
    text: Annotated[str, StringConstraints(max_length=50_000)] = "",
    language: Locale | None = None,
) -> None:
    """Replace a template, in your own language by default. With no text, go back to the standard one."""
    for name in pdf.fields_in(text):
        if name not in fields_of(kind):
            raise Refused(
                "unknown_field",
                "This template cannot use the field “{name}”. Choose among: {known}.",
                name=name[:100],
                known=", ".join(fields_of(kind)),
            )
    name = f"{kind}.{language or nearest_locale(tx.user.locale)}"
    _store(tx, name, tx.files.put(text.encode()) if text.strip() else None)


@command(CHIEFS, slow=True)
def set_cover(caller: Caller, file: File | None = None) -> None:
    """Use a PDF as the booklet's cover, in this round and later ones. With no file, go back to the template."""
    if file:
        pdf.count_pages(file.data, file.name)
    digest = caller.contest.files.put(file.data) if file else None
    with caller.writing() as tx:
        _store(tx, COVER, digest)
