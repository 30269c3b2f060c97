"""Hydro's statements, which name the files of `additional_file/` as `file://NAME`."""

import re
from urllib.parse import unquote

from mojlib.formats.documents import parse_json
from mojlib.formats.packages.package import Package
from mojlib.formats.packages.parts import ASSET_SUFFIXES, in_showing_order
from mojlib.formats.packages.settings import Config
from mojlib.grading.problem import File, Statement

FILE_LINK = re.compile(r"""file://([^\s)"'?>]+)(\?[^\s)"'>]*)?""")
EMBEDDED_PDF = re.compile(r"@\[pdf\]\(file://([^)?]+)[^)]*\)", re.IGNORECASE)
USUAL_LANGUAGE = "zh"


def read(
    package: Package, found: tuple[Statement, ...], about: Config, attachments: tuple[File, ...]
) -> tuple[Statement, ...]:
    """`found` are those in files; older exports have them in `problem.yaml`."""
    files = {file.name: file for file in attachments}
    statements = [one for one in found if not one.file.name.endswith(".md")]
    texts = {
        one.language: (package.text(one.file.path), one.assets) for one in found if one not in statements
    }
    texts = texts or {language: (text, ()) for language, text in _in_settings(about).items()}
    for language, (text, beside) in texts.items():
        embedded = (files.get(unquote(name)) for name in EMBEDDED_PDF.findall(text))
        statements += (Statement(file, language) for file in embedded if file)
        if rest := EMBEDDED_PDF.sub("", text).strip():
            linked = (files.get(unquote(link[1])) for link in FILE_LINK.finditer(rest))
            assets = {
                file.name: file for file in linked if file and file.path.suffix.lower() in ASSET_SUFFIXES
            }
            own = (file for file in beside if not file.name.startswith("additional_file/"))
            markdown = File(f"problem.{language}.md", package.derive(FILE_LINK.sub(r"\1", rest).encode()))
            statements.append(Statement(markdown, language, (*assets.values(), *own)))
    return in_showing_order(statements)


def _in_settings(about: Config) -> dict[str, str]:
    """One text, or JSON with one for each language."""
    content = about.text("content")
    if re.match(r'\{\s*"', content):
        try:
            texts = Config(about.source, parse_json(content))
        except ValueError:
            raise about.invalid("content") from None
        return {
            language: texts.text(language) for language in texts.values if re.fullmatch(r"[\w-]+", language)
        }
    return {USUAL_LANGUAGE: content} if content else {}
