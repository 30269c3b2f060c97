"""Documents as PDF. Statements and templates become safe HTML, pandoc makes that typst, and typst sets it.

Nobody's text is ever typst source: values travel as JSON, and markup only through pandoc's writer.
"""

import importlib.util
import pickle
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mojlib.formats.statements import pdfium
from mojlib.rules.refusal import Refused

TEMPLATES = Path(__file__).with_name("templates")
FIELD = re.compile(r"\{\{\s*([^{}\s]+)\s*\}\}")
FORMULA = re.compile(r"\$\$.+?\$\$|\$[^$\s][^$\n]*\$", re.DOTALL)
TIMEOUT_SECONDS = 120


@dataclass(frozen=True)
class TemplatePage:
    template: str  # Markdown with {{fields}}
    fields: Mapping[str, object]  # each is text, or a table with headings, rows and code_columns
    cover: bool = False


@dataclass(frozen=True)
class ProblemPage:
    label: str  # such as "Problem A"
    title: str
    details: Sequence[str]
    html: str  # as `statement.to_html` gives it
    samples: Sequence[Mapping[str, str]]  # each has its texts side by side, by heading
    note: str = ""


@dataclass(frozen=True)
class Insert:
    """A PDF, taken as it is."""

    label: str
    content: bytes


Part = TemplatePage | ProblemPage | Insert


@dataclass(frozen=True)
class Document:
    title: str
    footer: str
    language: str
    parts: Sequence[Part]


def standard_template(kind: str, language: str) -> str:
    return (TEMPLATES / f"{kind}.{language}.md").read_text("utf-8")


def fields_in(template: str) -> list[str]:
    """Double braces inside a formula are the formula's."""
    return FIELD.findall(FORMULA.sub("", template))


def count_pages(content: bytes, name: str) -> int:
    """Refuses what is no PDF, or one that teams could not open."""
    if not (pages := pdfium.count_pages(content)):
        raise Refused(
            "bad_pdf", "{name} is not a PDF that opens without a password. Export it again.", name=name
        )
    return pages


def typeset(document: Document) -> bytes:
    """In a process of its own, which keeps typst's memory and any endless layout away from the caller."""
    if not all(map(importlib.util.find_spec, ("typst", "pypandoc", "pypdf"))):
        raise Refused(
            "no_pdf_extra",
            "Generating PDFs needs typst and pandoc: pip install 'mojlib[pdf]'. Or upload a PDF of your own.",
        )
    with tempfile.TemporaryDirectory(prefix="mojlib-pdf-") as folder:
        try:
            done = subprocess.run(
                [sys.executable, "-P", "-m", f"{__name__}.typesetter", folder],
                input=pickle.dumps(document),
                stdout=subprocess.PIPE,
                timeout=TIMEOUT_SECONDS,
                check=True,
            )
        except subprocess.SubprocessError as error:
            raise Refused(
                "typesetting_failed",
                "Typesetting crashed or took over {seconds} s. Shrink the pictures, or upload a PDF of your own.",
                seconds=TIMEOUT_SECONDS,
            ) from error
    outcome: bytes | Refused = pickle.loads(done.stdout)
    if isinstance(outcome, Refused):
        raise outcome
    return outcome
