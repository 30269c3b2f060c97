"""Safe HTML as typst source, by way of pandoc."""

import hashlib
import html
import re
import subprocess
from pathlib import Path
from urllib.request import urlopen

import pypandoc

from mojlib.formats.statements.pdf import FIELD, ProblemPage, Sheet
from mojlib.formats.statements.statement import to_html
from mojlib.grading.problem import File, Statement

PREAMBLE = '#import "layout.typ": *\n#show: {layout}\n\n'
PICTURE = re.compile(r"<img\b(?:[^>\"]|\"[^\"]*\")*>")
PICTURE_DATA = re.compile(r' src="(data:(image/[\w+]+)[;,][^"]*)"')
FORMULA = re.compile(r'<math alttext="([^"]*)"([^>]*)>.*?</math>', re.DOTALL)
OWN_TITLE = re.compile(r"\A<h1>.*?</h1>", re.DOTALL)


def sheet_source(sheet: Sheet, folder: Path) -> str:
    (path := folder / "template.md").write_text(sheet.template, "utf-8-sig")
    source = _to_typst(to_html(Statement(File(path.name, path))), folder)
    filled = FIELD.sub(lambda found: f"#field.{found[1]};" if found[1] in sheet.fields else found[0], source)
    return PREAMBLE.format(layout="cover" if sheet.cover else "sheet") + filled


def problem_source(page: ProblemPage, folder: Path) -> str:
    return PREAMBLE.format(layout="problem") + _to_typst(OWN_TITLE.sub("", page.html), folder)


def _as_latex(formula: re.Match[str]) -> str:
    """Pandoc reads LaTeX faithfully. From MathML it would take a binomial for a fraction."""
    mode = "; mode=display" if 'display="block"' in formula[2] else ""
    latex = html.unescape(formula[1]).replace("<", "< ")  # so that it cannot end its element
    return f'<script type="math/tex{mode}">{latex}</script>'


def _to_typst(markup: str, folder: Path) -> str:
    def picture_as_file(tag: re.Match[str]) -> str:
        if not (found := PICTURE_DATA.search(tag[0])):
            return ""  # the package lacks it
        with urlopen(html.unescape(found[1])) as inline:  # a data: address, which holds its own bytes
            content = inline.read()
        # With no ending, typst goes by the content, as browsers do. Packages hold PNGs that are named .jpg.
        name = hashlib.sha256(content).hexdigest() + (".svg" if found[2] == "image/svg+xml" else "")
        (folder / name).write_bytes(content)
        return tag[0].replace(found[0], f' src="{name}"')

    command = [
        pypandoc.get_pandoc_path(),
        "--sandbox",
        "--from=html-auto_identifiers",
        "--to=typst",
        "--wrap=none",
    ]
    text = FORMULA.sub(_as_latex, PICTURE.sub(picture_as_file, markup))
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True).stdout
