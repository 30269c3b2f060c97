"""Documents: generating or uploading an edition, publishing it, and telling when it has gone stale."""

import json
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from mojlib.contest.engine.arguments import Download, File, Id
from mojlib.contest.engine.context import Caller, Tx
from mojlib.contest.engine.lookups import (
    Round,
    editable_round,
    find_round,
    live_round,
    may_read,
    problems_of,
    sees_problems,
)
from mojlib.contest.engine.operations import command, view
from mojlib.contest.engine.round import all_rounds
from mojlib.contest.engine.stand_ins import package_or_stand_in
from mojlib.contest.messages.facts import FACT_NAMES, field_values, fields_of, statement_files
from mojlib.contest.messages.templates import COVER, Locale, source_digest, template_text
from mojlib.contest.rounds.problems import problem_file, statement
from mojlib.formats.statements import pdf
from mojlib.i18n import N_, _, nearest_locale, use_locale
from mojlib.record import Restricted, Struct, Timestamp, tag_of
from mojlib.rules.documents import Kind, changed_facts, team_may_read
from mojlib.rules.refusal import Refused
from mojlib.rules.roles import CHIEFS, JURY, PLAYERS
from mojlib.store.rows import DocumentRow

TITLES = {
    Kind.INFO_SHEET: N_("Info sheet"),
    Kind.BOOKLET: N_("Problem booklet"),
    Kind.TIME_LIMITS: N_("Time-limit sheet"),
}
# An upload is taken to state what a document of its kind is for.
SUBJECTS = {
    Kind.INFO_SHEET: ("languages", "scoring"),
    Kind.BOOKLET: ("problems", "limits", "statements"),
    Kind.TIME_LIMITS: ("limits",),
}


class Edition(Struct):
    id: int
    language: str
    uploaded: bool
    pages: int
    made_at: Timestamp
    published_at: Timestamp | None
    stale: Restricted[list[str]]


class ListedDocument(Struct):
    kind: Kind
    title: str
    from_the_start: bool
    published: Edition | None
    draft: Edition | None


class Attachment(Struct):
    problem: str
    name: str


class DocumentFacts:
    """Fingerprints of what a round's documents can state now."""

    def __init__(self, tx: Tx, round_: Round) -> None:
        self._tx, self._round = tx, round_
        self._in_language = cache(self._values)

    def _values(self, language: str) -> dict[str, object]:
        with use_locale(language):
            statements = statement_files(self._tx, self._round)
            return field_values(self._tx, self._round) | {"statements": statements}

    def of(self, kind: Kind, language: str, names: Iterable[str]) -> dict[str, str]:
        values = self._in_language(language) | {
            "template": template_text(self._tx, kind, language),
            "cover": source_digest(self._tx, COVER),
        }
        return {name: tag_of(json.dumps(values[name]).encode()) for name in names}

    def changed_since(self, edition: DocumentRow) -> list[str]:
        """In the reader's words. An archive is never stale."""
        if self._round.state == "closed":
            return []
        stated = json.loads(edition.facts)
        actual = self.of(Kind(edition.kind), edition.language, stated)
        return [_(FACT_NAMES[name]) for name in changed_facts(stated, actual)]


def _round(tx: Tx, round_id: int | None) -> Round:
    return live_round(tx) if round_id is None else editable_round(tx, round_id)


@command(CHIEFS, slow=True)
def generate_document(
    caller: Caller, kind: Kind, language: Locale | None = None, round: Id | None = None
) -> int:
    """Typeset a new edition, in your own language by default, and return its id. It is a draft until published.

    `kind` is info_sheet, booklet or time_limits. An admin may name a planned `round`.
    """
    chosen = language or nearest_locale(caller.user.locale)
    with use_locale(chosen), replace(caller, user=replace(caller.user, locale=chosen)).reading() as tx:
        round_ = _round(tx, round)
        if kind.reveals_problems and not problems_of(tx, round_):
            raise Refused("no_problems", "This round has no problems yet. Add them first.")
        for row in problems_of(tx, round_) if kind.reveals_problems else ():
            tx.files.check_model(tx.contest.package(row.package_digest))
        template = template_text(tx, kind, chosen)
        stated = ["contest", "round", "template", *pdf.fields_in(template)]
        fields = {name: value for name, value in field_values(tx, round_).items() if name in fields_of(kind)}
        parts: list[pdf.Part] = [pdf.TemplatePage(template, fields, cover=kind is Kind.BOOKLET)]
        if kind is Kind.BOOKLET:
            stated += ["cover", *SUBJECTS[kind]]
            if cover := source_digest(tx, COVER):
                parts = [pdf.Insert(_("the cover"), tx.files.read(cover))]
            parts += [
                part for row in problems_of(tx, round_) for part in _problem_parts(tx, round_, row.letter)
            ]
        facts = DocumentFacts(tx, round_).of(kind, chosen, stated)
        document = pdf.Document(_(TITLES[kind]), f"{tx.settings.name} · {round_.name}", chosen, parts)
    content = pdf.typeset(document)
    return _add_edition(caller, round_, content, kind=kind, language=chosen, uploaded=False, facts=facts)


def _problem_parts(tx: Tx, round_: Round, letter: str) -> list[pdf.Part]:
    """What the problem's page shows. A PDF statement follows a page with its letter, limits and samples."""
    shown = statement(tx, letter, round_.id)
    details = [
        _("Time limit: {seconds} s").format(seconds=f"{shown.cpu_seconds:g}"),
        _("Memory limit: {mib} MiB").format(mib=shown.memory_mib),
        *("{language}: {cpu_seconds:g} s, {memory_mib} MiB".format_map(each) for each in shown.limits),
    ]
    if shown.input_file:
        details.append(_("Input file: {name}").format(name=shown.input_file))
    if shown.output_file:
        details.append(_("Output file: {name}").format(name=shown.output_file))
    samples = [
        {
            _("Sample input {number}").format(number=number): sample["input"],
            _("Sample output {number}").format(number=number): sample["answer"],
        }
        for number, sample in enumerate(shown.samples, 1)
    ] + [
        {_("Sample dialogue {number}").format(number=number): transcript}
        for number, transcript in enumerate(shown.transcripts, 1)
    ]
    label = _("Problem {letter}").format(letter=letter)
    page = pdf.ProblemPage(label, shown.title, details, shown.html or "", samples)
    if shown.html:
        return [page]
    if not shown.pdf:
        raise Refused(
            "no_statement",
            "Problem {letter} has no statement. Add one to its package, or upload the booklet.",
            letter=letter,
        )
    original = pdf.Insert(label, problem_file(tx, letter, shown.pdf, round_.id).read())
    return [replace(page, note=_("The statement begins on the next page.")), original]


@command(CHIEFS, slow=True)
def upload_document(caller: Caller, kind: Kind, file: File, round: Id | None = None) -> int:
    """Take a PDF of your own as a new edition, and return its id. It is a draft until published."""
    with caller.reading() as tx:
        round_ = _round(tx, round)
        language = nearest_locale(tx.user.locale)
        facts = DocumentFacts(tx, round_).of(kind, language, SUBJECTS[kind])
    return _add_edition(caller, round_, file.data, kind=kind, language=language, uploaded=True, facts=facts)


def _add_edition(
    caller: Caller, round_: Round, content: bytes, facts: dict[str, str], **columns: object
) -> int:
    pages = pdf.count_pages(content, _("This file"))
    digest = caller.contest.files.put(content)
    with caller.writing() as tx:
        if find_round(tx, round_.id).state == "closed":
            raise Refused("round_changed", "The round changed meanwhile. Do this again for the new one.")
        edition: int = tx.insert(
            "documents",
            round_id=round_.id,
            digest=digest,
            pages=pages,
            facts=json.dumps(facts),
            made_at=tx.now,
            **columns,
        )
        tx.log("document_made", edition=edition, **columns)
    return edition


def _editions(tx: Tx, round_: Round, kind: Kind) -> list[DocumentRow]:
    return tx.rows_as(
        DocumentRow,
        "SELECT * FROM documents WHERE round_id = ? AND kind = ? ORDER BY id DESC",
        round_.id,
        kind,
    )


@command(CHIEFS, slow=True)
def publish_document(caller: Caller, kind: Kind, round: Id | None = None) -> None:
    """Give teams the latest edition. What reveals the problems reaches them only at the start.

    An edition that is published for a planned `round` waits for its promotion.
    A stale edition that was generated is refused. Publishing a stale upload says that it is still right.
    """
    with caller.reading() as tx:
        round_ = _round(tx, round)
        if not (editions := _editions(tx, round_, kind)):
            raise Refused("no_document", "There is nothing to publish. Generate or upload it first.")
        latest, facts = editions[0], DocumentFacts(tx, round_)
        if not latest.uploaded and (changed := facts.changed_since(latest)):
            raise Refused(
                "stale_document",
                "Changed since this was generated: {changes}. Generate it again.",
                changes=", ".join(changed),
            )
        stated = facts.of(kind, latest.language, json.loads(latest.facts))
    with caller.writing() as tx:
        _unpublish(tx, editable_round(tx, round_.id), kind)
        tx.update("documents", latest.id, published_at=tx.now, facts=json.dumps(stated))
        tx.log("document_published", kind=kind, edition=latest.id)


@command(CHIEFS)
def unpublish_document(tx: Tx, kind: Kind, round: Id | None = None) -> None:
    """Take a document away from the teams."""
    _unpublish(tx, _round(tx, round), kind)
    tx.log("document_unpublished", kind=kind)


def _unpublish(tx: Tx, round_: Round, kind: Kind) -> None:
    tx.run("UPDATE documents SET published_at = NULL WHERE round_id = ? AND kind = ?", round_.id, kind)


def _readable(tx: Tx, round_: Round, edition: DocumentRow) -> bool:
    if not may_read(tx, round_):
        return False
    published, started = edition.published_at is not None, sees_problems(tx, round_)
    return tx.user.role in CHIEFS or team_may_read(Kind(edition.kind), published=published, started=started)


@view(PLAYERS, shared=True)
def documents(tx: Tx, round: Id | None = None) -> list[ListedDocument]:
    """Each kind of document with its `published` edition and, for chiefs, a newer `draft`. Either may be None.

    A closed round keeps what was published. For chiefs that is its `draft` too, whatever was made later.
    For the jury, an edition's `stale` lists what has changed since it was made.
    """
    round_ = find_round(tx, round)
    facts = DocumentFacts(tx, round_)

    def shown(edition: DocumentRow) -> Edition:
        record = Edition(edition.pick("id", "language", "uploaded", "pages", "made_at", "published_at"))
        return Edition(record, stale=facts.changed_since(edition)) if tx.user.role in JURY else record

    listed = []
    for kind in Kind:
        editions = [each for each in _editions(tx, round_, kind) if _readable(tx, round_, each)]
        published = next((each for each in editions if each.published_at is not None), None)
        draft = next((each for each in editions[:1] if each is not published), None)
        if round_.state == "closed" and tx.user.role in CHIEFS:
            draft = published or draft
        listed.append(
            ListedDocument(
                kind=kind,
                title=_(TITLES[kind]),
                from_the_start=kind.reveals_problems,
                published=published and shown(published),
                draft=draft and shown(draft),
            )
        )
    return listed


@view(PLAYERS)
def document_file(tx: Tx, edition: Id) -> Download:
    """An edition as a PDF, by the id that `documents` gives."""
    row = tx.row_as(DocumentRow, "SELECT * FROM documents WHERE id = ?", edition)
    if row is None or not _readable(tx, all_rounds(tx)[row.round_id], row):
        raise Refused("unknown_document", "There is no such document that you may read.")
    return Download(f"{row.kind}.pdf", tx.files.path(row.digest), "application/pdf")


@view(PLAYERS, shared=True)
def attachments(tx: Tx, round: Id | None = None) -> list[Attachment]:
    """The files that come with a round's problems, for `problem_file`. Teams see none before the start."""
    round_ = find_round(tx, round)
    return [
        Attachment(problem=row.letter, name=file.name)
        for row in (problems_of(tx, round_) if sees_problems(tx, round_) else [])
        for file in package_or_stand_in(tx, row.package_digest).attachments
    ]
