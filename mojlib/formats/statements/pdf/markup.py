"""Safe HTML as typst source, by way of pandoc for all but the formulas."""

import hashlib
import html
import re
import secrets
import subprocess
from pathlib import Path
from urllib.request import urlopen

import pypandoc

from mojlib.formats.statements.pdf import FIELD, ProblemPage, TemplatePage
from mojlib.formats.statements.pdf.formulas import formula_source
from mojlib.formats.statements.statement import PICTURE, to_html
from mojlib.grading.problem import File, Statement

PREAMBLE = '#import "layout.typ": *\n#show: {layout}\n\n'
PICTURE_DATA = re.compile(r' src="(data:(image/[\w+]+)[;,][^"]*)"')
FORMULA = re.compile(r"<math\b.*?</math>", re.DOTALL)
VERBATIM = re.compile(r"<(code|tt|kbd|samp|var|pre)>.*?</\1>", re.DOTALL)
OWN_TITLE = re.compile(r"\A<h1>.*?</h1>", re.DOTALL)


def sheet_source(sheet: TemplatePage, folder: Path) -> str:
    (path := folder / "template.md").write_text(sheet.template, "utf-8-sig")
    source = _to_typst(to_html(Statement(File(path.name, path))), folder)
    filled = FIELD.sub(lambda found: f"#field.{found[1]};" if found[1] in sheet.fields else found[0], source)
    return PREAMBLE.format(layout="cover" if sheet.cover else "sheet") + filled


def problem_source(page: ProblemPage, folder: Path) -> str:
    return PREAMBLE.format(layout="problem") + _to_typst(OWN_TITLE.sub("", page.html), folder)


def _to_typst(markup: str, folder: Path) -> str:
    """Pandoc never sees a formula, which it would read in its own way. A word keeps the place of each."""
    word, formulas = f"f{secrets.token_hex(8)}x", []

    def formula_as_word(mathml: re.Match[str]) -> str:
        formulas.append(formula_source(mathml[0]))
        return f"{word}{len(formulas) - 1}x"

    def picture_as_file(tag: re.Match[str]) -> str:
        if not (found := PICTURE_DATA.search(tag[0])):
            return ""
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
    markup = VERBATIM.sub(_interrupted_by_formulas, PICTURE.sub(picture_as_file, markup))
    text = FORMULA.sub(formula_as_word, markup)
    source = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True).stdout
    return re.sub(rf"{word}(\d+)x", lambda place: f"#{formulas[int(place[1])]};", source)


def _interrupted_by_formulas(verbatim: re.Match[str]) -> str:
    """Typst's verbatim text can hold nothing else."""
    if "<math" not in verbatim[0]:
        return verbatim[0]
    inside = verbatim[0].removeprefix(f"<{verbatim[1]}>").removesuffix(f"</{verbatim[1]}>")
    parts = "<code>" + FORMULA.sub(r"</code>\g<0><code>", inside) + "</code>"
    return parts.replace("<code></code>", "")
