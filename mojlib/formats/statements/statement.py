"""A statement as HTML that is safe to put in a page: no script, style or form, and nothing to fetch."""

import base64
import html
import mimetypes
import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

import nh3

from mojlib.formats.statements import pdfium
from mojlib.formats.statements.delimiters import FormulaSpan, replace_formulas
from mojlib.formats.statements.markdown import markdown_to_html
from mojlib.formats.statements.maths import MATHML_ATTRIBUTES, MATHML_STYLES, MATHML_TAGS, UNSET, to_mathml
from mojlib.grading.problem import File, Statement
from mojlib.i18n import _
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
    "code": {UNSET},
    "img": {"src", "alt", "width", "height"},
    "ol": {"start", "type"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
}
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".pdf")
INLINE_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp|svg\+xml)[;,]")
MAX_PICTURE_BYTES = 48 << 20  # in one statement; the pictures after that are left out
PICTURE = re.compile(r'<img\b(?:[^>"]|"[^"]*")*>')
UNSET_FORMULA = re.compile(f'<code {UNSET}="([^"]*)">(.*?)</code>', re.DOTALL)
NO_FORMULAS = r"<(?P<tag>pre|code|math)\b.*?</(?P=tag)>|<[^>]*>"


@dataclass(frozen=True)
class Rendering:
    html: str = ""
    unset_formulas: dict[str, str] = field(default_factory=dict)  # the parser's reason, by their source
    missing_pictures: tuple[str, ...] = ()


def to_html(statement: Statement) -> str:
    """Without the samples, which the page adds. Empty for a PDF, which is served as it is."""
    return render(statement).html


def render(statement: Statement) -> Rendering:
    """The HTML from which both the page and the booklet are made, and what it could not show."""
    suffix = PurePosixPath(statement.file.name).suffix.lower()
    if suffix == ".pdf":
        return Rendering()
    text = decode(statement.file.path.read_bytes()).replace("\r\n", "\n")
    if suffix == ".tex":
        from mojlib.formats.statements.latex import latex_to_html

        markup = latex_to_html(text, statement.assets)
    elif suffix == ".md":
        markup = markdown_to_html(text)
    else:
        markup = replace_formulas(_sanitise(text), NO_FORMULAS, _formula_in_html)
    pictures = _Pictures(statement.assets)
    markup = _sanitise(PICTURE.sub(pictures.inlined, _sanitise(markup)), _only_safe_addresses)
    return Rendering(
        re.sub(r"<p>\s*</p>", "", markup).strip(),
        {html.unescape(source): html.unescape(reason) for reason, source in UNSET_FORMULA.findall(markup)},
        tuple(dict.fromkeys(pictures.missing)),
    )


def _formula_in_html(formula: FormulaSpan) -> str:
    latex = re.sub("<br>", "\n", formula.latex)  # as editors save a formula of several lines
    return formula.source if "<" in latex else to_mathml(html.unescape(latex), formula.display)


def _sanitise(markup: str, attribute_filter: Any = None) -> str:
    return nh3.clean(
        markup,
        tags=TAGS,
        clean_content_tags=DROPPED_WITH_CONTENT,
        attributes=ATTRIBUTES,
        attribute_filter=attribute_filter,
        filter_style_properties=MATHML_STYLES,
        url_schemes={"http", "https", "mailto", "data", "file"},
    )


def _only_safe_addresses(_tag: str, attribute: str, value: str) -> str | None:
    """Pictures inside the page, and links that lead out of the contest's own site."""
    if attribute == "href":
        return value if re.match(r"https?://|mailto:", value, re.IGNORECASE) else None
    return value if attribute != "src" or INLINE_PICTURE.match(value) else None


class _Pictures:
    """Puts pictures inside the page. Where one is missing, the reader is told so."""

    def __init__(self, assets: tuple[File, ...]) -> None:
        self.assets = {asset.name: asset.path for asset in assets}
        self.room_bytes = MAX_PICTURE_BYTES
        self.missing: list[str] = []

    def inlined(self, tag: re.Match[str]) -> str:
        source = re.search(r' src="([^"]*)"', tag[0])
        if source is None or INLINE_PICTURE.match(source[1]):
            return tag[0] if source else ""
        name = unquote(html.unescape(source[1])).removeprefix("file://")  # Hydro's way to a problem's files
        if address := self._address(str(PurePosixPath(name))):
            return tag[0].replace(source[0], f' src="{address}"')
        self.missing.append(name[:200])
        return f"<i>{html.escape(_('[The picture {name} is missing.]').format(name=name[:200]))}</i>"

    def _address(self, name: str) -> str | None:
        spellings = (name, *(name + suffix for suffix in PICTURE_SUFFIXES))  # LaTeX may leave the ending out
        found = next(
            (one for one in spellings if one in self.assets and one.lower().endswith(PICTURE_SUFFIXES)), ""
        )
        if not found or self.assets[found].stat().st_size > self.room_bytes:
            return None
        if found.lower().endswith(".pdf"):
            data, kind = pdfium.first_page_as_png(self.assets[found]), "image/png"
        else:
            data, kind = self.assets[found].read_bytes(), mimetypes.guess_type(found)[0] or "image/webp"
        self.room_bytes -= len(data)
        return f"data:{kind};base64,{base64.b64encode(data).decode()}" if data else None
