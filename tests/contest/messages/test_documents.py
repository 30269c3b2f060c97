import io
import subprocess

import pytest
from PIL import Image
from pypdf import PdfReader, PdfWriter

from mojlib import Refused
from mojlib.formats.statements import pdf
from tests.table import refusal_of, write_problem

KINDS = ("info_sheet", "booklet", "time_limits")


def pages_of(content):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(content)).pages]


def generated(table, kind, **options):
    return pages_of(table.chief.document_file(table.chief.generate_document(kind, **options)))


def blank_pdf(path, pages=1, password=None):
    writer = PdfWriter()
    for _ in range(pages):
        writer.add_blank_page(200, 200)
    if password:
        writer.encrypt(password)
    writer.write(path)
    return path


def promote_to(table, *problems, **options):
    table.admin.add_round("Day 1", problems=list(problems), **options)
    table.admin.end_round()
    table.admin.promote()


def listed(client, kind):
    return next(each for each in client.documents() if each.kind == kind)


def test_the_info_sheet_states_the_real_compilers_and_goes_stale_with_them(table):
    [page] = generated(table, "info_sheet")
    assert subprocess.check_output(["g++", "-dumpfullversion"], text=True).strip() in page
    assert "-std=gnu++20" in page
    assert "plus 20 for each" in page
    assert listed(table.t1, "info_sheet").published is None
    assert (
        refusal_of(table.t1.document_file, 1) == refusal_of(table.j1.document_file, 1) == "unknown_document"
    )
    table.chief.publish_document("info_sheet")
    table.admin.set_quorum(1)
    assert listed(table.chief, "info_sheet").published.stale == []

    table.admin.configure(penalty_minutes=10, languages=["c"])
    assert set(listed(table.chief, "info_sheet").published.stale) == {
        "the compilers and flags",
        "the scoring rules",
    }
    assert "Stale" in table.screen(table.chief, "chief", "tab=documents")
    assert refusal_of(table.chief.publish_document, "info_sheet") == "stale_document"
    assert "plus 10 for each" in generated(table, "info_sheet")[0]
    assert listed(table.t1, "info_sheet").published.id == 1
    table.chief.publish_document("info_sheet")
    assert "document_file?edition=2" in table.screen(table.t1, "team", "tab=files")
    table.chief.unpublish_document("info_sheet")
    assert refusal_of(table.t1.document_file, 2) == "unknown_document"


def test_the_booklet_takes_every_kind_of_statement(table, tmp_path):
    statements = {
        "statement.md": "# Ação\n\nA soma $\\sum_{i=1}^{n} a_i \\le 10^9$ não é 零。\n\n![](dot.svg) ![](png.jpg)",
        "statement.tex": "\\problemname{Tex}\n$x \\oplus y \\cap z$, \\textbf{print} it.\n\\section*{Input}\nTwo.",
        "statement.html": "<p>Hyper \\(\\sqrt{n}\\) text</p><script>evil()</script>",
    }
    packages = [write_problem(tmp_path, f"p{number}") for number in range(4)]
    for package in packages:
        (package / "statement.md").unlink()
    for package, (name, text) in zip(packages, statements.items(), strict=False):
        (package / name).write_text(text, "utf-8")
    (packages[0] / "dot.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="9"/></svg>'
    )
    Image.new("RGB", (9, 9)).save(packages[0] / "png.jpg", "PNG")
    blank_pdf(packages[3] / "statement.pdf", pages=2)
    promote_to(table, *packages)

    cover, markdown, latex, hypertext, before_pdf, *inserted = generated(table, "booklet")
    assert all(each in cover for each in ("Camp", "Day 1", "Ação"))
    assert all(each in markdown for each in ("Problem A", "∑", "≤", "não é", "零", "Time limit: 1 s"))
    assert all(each in latex for each in ("⊕", "∩", "print", "Input"))
    assert "√" in hypertext
    assert "evil" not in hypertext
    for number, page in enumerate((markdown, latex, hypertext, before_pdf), 2):
        assert "Sample input 1" in page
        assert "1 2" in page
        assert "20 22" not in page
        assert page.endswith(str(number))
    assert inserted == ["", ""]


def test_a_changed_limit_makes_the_sheet_stale(table):
    assert "A Problem add All 1 s 256 MiB" in generated(table, "time_limits")[0]
    table.admin.edit_problem("A", cpu_seconds=2.5)
    assert listed(table.chief, "time_limits").draft.stale == ["the limits"]


def test_what_reveals_the_problems_waits_for_the_start_and_stays_with_its_round(table, tmp_path):
    table.chief.set_document_template("info_sheet", "Ours: {{round}}")
    table.chief.set_cover(blank_pdf(tmp_path / "cover.pdf", pages=3))
    old = table.chief.upload_document("booklet", blank_pdf(tmp_path / "ours.pdf"))
    table.chief.publish_document("booklet")
    assert table.t1.document_file(old) == (tmp_path / "ours.pdf").read_bytes()

    promote_to(table, write_problem(tmp_path, "secret"))
    assert [(each.published, each.draft) for each in table.chief.documents()] == [(None, None)] * 3
    assert table.t1.document_file(old).startswith(b"%PDF")
    assert f"edition={old}" in table.screen(table.t1, "team", "tab=files&round=1")
    assert table.chief.documents(round=1)[1].draft.id == old
    assert refusal_of(table.chief.publish_document, "booklet") == "no_document"

    assert generated(table, "info_sheet")[0].startswith("Ours: Day 1")
    assert len(generated(table, "booklet")) == 4
    table.chief.upload_document("time_limits", tmp_path / "ours.pdf")
    for kind in KINDS:
        table.chief.publish_document(kind)
    assert [each.kind for each in table.t1.documents() if each.published] == ["info_sheet"]
    booklet = listed(table.j1, "booklet").published.id
    assert refusal_of(table.t1.document_file, booklet) == "unknown_document"
    table.admin.start_round()
    assert table.t1.document_file(booklet).startswith(b"%PDF")
    assert [each.published.stale for each in table.chief.documents()] == [[], [], []]


def test_a_planned_round_has_its_documents_ready_for_its_promotion(table, tmp_path):
    day = table.admin.add_round("Day 1", problems=[write_problem(tmp_path, "secret")])
    booklet = table.admin.generate_document("booklet", round=day)
    assert all(each in pages_of(table.admin.document_file(booklet))[0] for each in ("Day 1", "secret"))
    sheet = table.admin.upload_document("info_sheet", blank_pdf(tmp_path / "ours.pdf"), round=day)
    for kind in ("booklet", "info_sheet"):
        table.admin.publish_document(kind, round=day)
    assert f"edition={booklet}" in table.screen(table.admin, "admin", f"tab=documents&round={day}")
    assert not any(each.published or each.draft for each in table.admin.documents())
    for reader in (table.t1, table.j1, table.chief):
        assert refusal_of(reader.document_file, sheet) == "unknown_document"

    table.admin.end_round()
    table.admin.promote()
    assert listed(table.t1, "info_sheet").published.id == sheet
    assert refusal_of(table.t1.document_file, booklet) == "unknown_document"
    table.admin.start_round()
    assert table.t1.document_file(booklet).startswith(b"%PDF")
    assert listed(table.chief, "booklet").published.stale == []


def test_the_archive_keeps_the_edition_that_teams_had(table, tmp_path):
    had = table.chief.upload_document("booklet", blank_pdf(tmp_path / "ours.pdf"))
    table.chief.publish_document("booklet")
    later = table.chief.upload_document("booklet", blank_pdf(tmp_path / "ours.pdf", pages=2))
    promote_to(table, write_problem(tmp_path, "next"))
    archive = table.screen(table.admin, "admin", "tab=documents&round=1")
    assert f"edition={had}" in archive
    assert f"edition={later}" not in archive
    assert refusal_of(table.t1.document_file, later) == "unknown_document"
    assert refusal_of(table.admin.publish_document, "booklet", round=1) == "closed"


def test_a_title_is_in_the_language_of_its_reader_or_document(table, tmp_path):
    package = write_problem(tmp_path, "bread")
    (package / "statement.pt.md").write_text("# Padaria\n\nSome.", "utf-8")
    promote_to(table, package)
    judge = table.as_("j1.judge", "pt_BR")
    assert [each.problems()[0].title for each in (table.chief, judge)] == ["Problem bread", "Padaria"]
    assert all("Padaria" in page for page in generated(table, "booklet", language="pt_BR"))
    assert listed(table.chief, "booklet").draft.stale == []
    table.admin.edit_problem("A", title="Ours")
    assert judge.problems()[0].title == "Ours"


def test_a_stale_upload_can_be_confirmed(table, tmp_path):
    table.chief.upload_document("info_sheet", blank_pdf(tmp_path / "ours.pdf"))
    table.chief.publish_document("info_sheet")
    table.admin.configure(languages=["c"])
    assert listed(table.chief, "info_sheet").published.stale
    table.chief.publish_document("info_sheet")
    assert listed(table.chief, "info_sheet").published.stale == []


def test_the_set_up_list_does_not_count_a_stale_document(table, tmp_path):
    promote_to(table, write_problem(tmp_path, "next"))
    table.chief.upload_document("info_sheet", blank_pdf(tmp_path / "ours.pdf"))
    table.chief.publish_document("info_sheet")
    assert "Documents published: 1 of 3." in table.screen(table.admin, "admin", "tab=rounds")
    table.admin.configure(languages=["c"])
    assert "Documents published: 0 of 3." in table.screen(table.admin, "admin", "tab=rounds")


def test_only_a_pdf_that_opens_is_taken(table, tmp_path):
    (tmp_path / "word.pdf").write_bytes(b"PK\x03\x04")
    (tmp_path / "empty.pdf").touch()
    blank_pdf(tmp_path / "locked.pdf", password="x")
    for name in ("word.pdf", "empty.pdf", "locked.pdf"):
        assert refusal_of(table.chief.upload_document, "booklet", tmp_path / name) == "bad_pdf"
        assert refusal_of(table.chief.set_cover, tmp_path / name) == "bad_pdf"


def test_text_stays_text_and_a_template_reads_no_file(table, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("classified")
    name = '#panic("x") *a* $b$ {{round}} <c> ]'
    table.admin.configure(name=name)
    table.chief.set_document_template(
        "info_sheet",
        f'{{{{contest}}}}.\n\n#read("{secret}")\n\n```{{=typst}}\n#read("data.json")\n```\n\n![]({secret})\n\n'
        '$\\text{a") #panic() b} + \\frac{{x}}{2}$ // kept',
    )
    [page] = generated(table, "info_sheet")
    assert page.startswith(name + ".")
    assert all(each in page for each in ('#read("data.json")', "#panic()", "// kept"))
    assert "classified" not in page


def test_the_info_sheet_cannot_name_the_problems(table):
    assert refusal_of(table.chief.set_document_template, "info_sheet", "{{ problems }}") == "unknown_field"
    table.chief.set_document_template("info_sheet", "$x {{problems}}$ {&#123;problems}}")
    assert "add" not in generated(table, "info_sheet")[0]
    assert "{{contest}}" in table.screen(table.chief, "chief", "tab=template&kind=info_sheet")


@pytest.mark.parametrize(("language", "words"), [("pt_BR", "entrada padrão"), ("zh_CN", "比赛须知")])
def test_the_standard_templates_in_other_languages(table, language, words):
    assert words in generated(table, "info_sheet", language=language)[0]
    for kind in KINDS:
        assert pdf.fields_in(pdf.standard_template(kind, language)) == pdf.fields_in(
            pdf.standard_template(kind, "en")
        )


def test_a_character_that_no_font_has_is_refused():
    with pytest.raises(Refused, match="fonts-noto-cjk") as caught:
        pdf.typeset(pdf.Document("Sheet", "", "en", [pdf.TemplatePage("A \U00018b00", {})]))
    assert caught.value.values == {"part": "Sheet", "text": "\U00018b00"}
