"""The typesetting process: a pickled Document in, and a pickled PDF or refusal out.

Typst's root is the scratch folder that it is given, so it can read no other file.
"""

import io
import json
import pickle
import re
import shutil
import sys
from dataclasses import asdict
from pathlib import Path

import typst
from pypdf import PdfWriter

from mojlib.formats.statements.pdf import Document, Insert, ProblemPage, TemplatePage, count_pages
from mojlib.formats.statements.pdf.markup import problem_source, sheet_source
from mojlib.rules.refusal import Refused

CONDA_FONTS = Path(sys.base_prefix, "fonts")  # where typst does not look by itself
NO_GLYPH = re.compile(r'the text [`"\']*(.+?)["`\']* could not be displayed', re.DOTALL)
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff]")


class Typesetter:
    """Sets each part alone, so that a failure names its problem and PDFs can go in between."""

    def __init__(self, document: Document, folder: Path) -> None:
        self._document, self._folder = document, folder
        self._book = PdfWriter()
        self._compiler = typst.Compiler(root=folder, font_paths=[CONDA_FONTS])
        shutil.copy(Path(__file__).with_name("layout.typ"), folder)

    def run(self) -> bytes:
        for part in self._document.parts:
            if isinstance(part, Insert):
                count_pages(part.content, part.label)
                try:
                    self._book.append(io.BytesIO(part.content), import_outline=False)
                except Exception as error:  # a damaged file fails in the parser in many ways
                    raise _refusal(part.label, str(error)) from None
            else:
                bookmark = f"{part.label} · {part.title}" if isinstance(part, ProblemPage) else None
                self._book.append(io.BytesIO(self._set(part)), bookmark, import_outline=False)
        self._book.add_metadata({"/Title": f"{self._document.title} · {self._document.footer}"})
        self._book.write(output := io.BytesIO())
        return output.getvalue()

    def _set(self, part: TemplatePage | ProblemPage) -> bytes:
        if isinstance(part, TemplatePage):
            label, source = self._document.title, sheet_source(part, self._folder)
        else:
            label, source = part.label, problem_source(part, self._folder)
        data = asdict(part) | {
            "footer": self._document.footer,
            "language": self._document.language[:2],
            "first_page": len(self._book.pages) + 1,
        }
        (self._folder / "data.json").write_text(json.dumps(_printable(data)), "utf-8")
        (main := self._folder / "main.typ").write_text(CONTROL_CHARACTERS.sub("", source), "utf-8")
        try:
            # PDF/A makes typst refuse a character that no font has, where it would draw an empty box.
            content = self._compiler.compile(main, format="pdf", pdf_standards="a-2b")
        except typst.TypstError as error:
            raise _refusal(label, error.message) from None
        assert isinstance(content, bytes)
        return content


def _printable(value: object) -> object:
    if isinstance(value, dict):
        return {key: _printable(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_printable(each) for each in value]
    return CONTROL_CHARACTERS.sub("", value) if isinstance(value, str) else value


def _refusal(label: str, message: str) -> Refused:
    if missing := NO_GLYPH.search(message):
        return Refused(
            "missing_font",
            "{part}: no font on the server has “{text}”. Install one and try again: fonts-noto-cjk has Chinese, "
            "fonts-noto-core most other scripts, and fonts-noto-color-emoji emoji.",
            part=label,
            text=missing[1],
        )
    return Refused(
        "typesetting_failed",
        "{part} could not be typeset: {error}. Correct its text, or upload a PDF of your own.",
        part=label,
        error=message[:300],
    )


def main() -> None:
    outcome: bytes | Refused
    try:
        outcome = Typesetter(pickle.load(sys.stdin.buffer), Path(sys.argv[1])).run()
    except Refused as refusal:
        outcome = refusal
    pickle.dump(outcome, sys.stdout.buffer)


if __name__ == "__main__":
    main()
