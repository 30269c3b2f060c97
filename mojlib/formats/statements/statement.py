"""A statement as HTML that is safe to put in a page: no script, style or form, and nothing to fetch."""

import base64
import html
import io
import mimetypes
import re
import threading
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

import nh3
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from mojlib.formats.statements.maths import MATHML_ATTRIBUTES, MATHML_TAGS, to_mathml
from mojlib.grading.problem import File, Statement
from mojlib.text import decode

TAGS = MATHML_TAGS | {
    *("p", "div", "span", "br", "hr", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "center"),
    *("a", "b", "i", "u", "s", "em", "strong", "small", "sub", "sup"),
    *("code", "kbd", "samp", "tt", "var", "del"),
    *("ul", "ol", "li", "dl", "dt", "dd", "img", "figure", "figcaption"),
    *("table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"),
}
DROPPED_WITH_CONTENT = {
    *("script", "style", "title", "svg", "annotation"),
    *("form", "textarea", "select", "button"),
}
ATTRIBUTES = dict.fromkeys(MATHML_TAGS, MATHML_ATTRIBUTES) | {
    "*": set(),
    "a": {"href"},
    "img": {"src", "alt", "width", "height"},
    "ol": {"start", "type"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
}
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".pdf")
INLINE_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp|svg\+xml)[;,]")
MAX_PICTURE_BYTES = 48 << 20  # in one statement; the pictures after that are left out
PDF_PICTURE_PIXELS = 1000
HTML_MATHS = re.compile(
    r"(?P<skipped><(?P<tag>pre|code|math)\b.*?</(?P=tag)>|<[^>]*>)"
    r"|(?P<mark>\${6}|\${3}|\${2})(?P<fenced>[^<$]+)(?P=mark)"
    r"|\\\[(?P<display>[^<]+?)\\\]|\\\((?P<inline>[^<]+?)\\\)"
    r"|\$(?!\s)(?P<dollar>[^<$\n]+)(?<!\s)\$(?!\d)",
    re.DOTALL,
)

_pdfium_lock = threading.Lock()  # PDFium may be used by one thread at a time


def to_html(statement: Statement) -> str:
    """Without the samples, which the page adds. Empty for a PDF, which is served as it is."""
    suffix = PurePosixPath(statement.file.name).suffix.lower()
    if suffix == ".pdf":
        return ""
    text = decode(statement.file.path.read_bytes()).replace("\r\n", "\n")
    if suffix == ".tex":
        from mojlib.formats.statements.latex import latex_to_html

        markup = latex_to_html(text, statement.assets)
    elif suffix == ".md":
        markup = _from_markdown(text)
    else:
        markup = HTML_MATHS.sub(_maths_in_html, _sanitise(text, _keep))
    return re.sub(r"<p>\s*</p>", "", _sanitise(markup, _Links(statement.assets).checked)).strip()


def _from_markdown(text: str) -> str:
    def maths(_renderer: Any, tokens: Any, index: int, *_rest: Any) -> str:
        return to_mathml(tokens[index].content, display=tokens[index].type != "math_inline")

    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    markdown.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    for rule in ("math_inline", "math_inline_double", "math_block"):
        markdown.add_render_rule(rule, maths)
    text = re.sub(r"\A%.*\n|\{\{(nextsample|remainingsamples)\}\}", "", text)  # MOJ's title; Kattis's marks
    text = re.sub(r"(!\[[^\]\n]*\]\([^)\n]*\))\{[^}\n]*\}", r"\1", text)  # pandoc's picture attributes
    return str(markdown.render(text))


def _maths_in_html(match: re.Match[str]) -> str:
    """MathJax's delimiters, and Polygon's three and six dollars."""
    if match["skipped"]:
        return match[0]
    latex = match["fenced"] or match["display"] or match["inline"] or match["dollar"]
    return to_mathml(
        html.unescape(latex), display=bool(match["display"]) or match["mark"] in ("$" * 2, "$" * 6)
    )


def _sanitise(markup: str, attribute_filter: Any) -> str:
    return nh3.clean(
        markup,
        tags=TAGS,
        clean_content_tags=DROPPED_WITH_CONTENT,
        attributes=ATTRIBUTES,
        attribute_filter=attribute_filter,
        url_schemes={"http", "https", "mailto", "data"},
    )


def _keep(_tag: str, _attribute: str, value: str) -> str:
    return value


class _Links:
    """Puts pictures inside the page, and keeps only the links that lead out of the contest's own site."""

    def __init__(self, assets: tuple[File, ...]) -> None:
        self.assets = {asset.name: asset.path for asset in assets}
        self.room_bytes = MAX_PICTURE_BYTES

    def checked(self, _tag: str, attribute: str, value: str) -> str | None:
        if attribute == "href":
            return value if re.match(r"https?://|mailto:", value, re.IGNORECASE) else None
        if attribute == "src":
            return value if INLINE_PICTURE.match(value) else self._inlined(str(PurePosixPath(unquote(value))))
        return value

    def _inlined(self, name: str) -> str | None:
        spellings = (name, *(name + suffix for suffix in PICTURE_SUFFIXES))  # LaTeX may leave the ending out
        found = next(
            (one for one in spellings if one in self.assets and one.lower().endswith(PICTURE_SUFFIXES)), ""
        )
        if not found or self.assets[found].stat().st_size > self.room_bytes:
            return None
        if found.lower().endswith(".pdf"):
            data, kind = _first_page_as_png(self.assets[found]), "image/png"
        else:
            data, kind = self.assets[found].read_bytes(), mimetypes.guess_type(found)[0] or "image/webp"
        self.room_bytes -= len(data)
        return f"data:{kind};base64,{base64.b64encode(data).decode()}" if data else None


def _first_page_as_png(path: Path) -> bytes:
    import pypdfium2

    picture = io.BytesIO()
    try:
        with _pdfium_lock, pypdfium2.PdfDocument(path) as document:
            page = document[0]
            page.render(scale=min(2, PDF_PICTURE_PIXELS / max(page.get_size()))).to_pil().save(picture, "PNG")
    except pypdfium2.PdfiumError:
        return b""
    return picture.getvalue()
