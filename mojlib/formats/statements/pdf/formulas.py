"""The page's MathML as typst code, element by element. Its text only ever goes into string literals."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from html.parser import HTMLParser

from mojlib.formats.statements.maths import LONG_CHARACTERS, WRAPS

INVISIBLE = re.compile("[\u2061-\u2064\u200b\ufe00-\ufe0f]")
LENGTH = re.compile(r"-?\d*\.?\d+(em|pt|mm|cm|in)")
OPERANDS = {  # how many children an element must have
    **dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2),
    **dict.fromkeys(("msubsup", "munderover"), 3),
}
SCRIPTS = {
    "msub": ("br",),
    "msup": ("tr",),
    "msubsup": ("br", "tr"),
    "munder": ("b",),
    "mover": ("t",),
    "munderover": ("b", "t"),
}
LINES = "\u0332\u0305‾_"
BRACES = {
    "⏞": "overbrace",
    "⏟": "underbrace",
    "⎴": "overbracket",
    "⎵": "underbracket",
    "⏜": "overparen",
    "⏝": "underparen",
}
ACCENTS = dict(
    zip(
        "ˆ˜¯˙¨ˇ˘´`˚→←↔",
        "\u0302\u0303\u0304\u0307\u0308\u030c\u0306\u0301\u0300\u030a\u20d7\u20d6\u20e1",
        strict=True,
    )
)
OWN_SPACING = {"&": "0.17em", ".": "0.08em"}  # on either side, where typst would leave none
FENCES = "()[]{}|‖⟨⟩⌊⌋⌈⌉⟦⟧"
TEXT_STYLES = {"code": "math.mono", "b": "math.bold", "i": "math.italic", "em": "math.italic"}


@dataclass
class Element:
    tag: str  # empty for text
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Element"] = field(default_factory=list)
    data: str = ""

    @property
    def text(self) -> str:
        return INVISIBLE.sub("", self.data) + "".join(child.text for child in self.children)

    @property
    def parts(self) -> list["Element"]:
        return [child for child in self.children if child.tag]

    @property
    def style(self) -> dict[str, str]:
        return dict(re.findall(r"([\w-]+)\s*:\s*([^;]+)", self.attributes.get("style", "")))


class _Tree(HTMLParser):
    """Of sanitised markup, in which every element is closed."""

    def __init__(self) -> None:
        super().__init__()
        self.open = [Element("mrow")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.open[-1].children.append(element := Element(tag, {name: value or "" for name, value in attrs}))
        if tag not in ("br", "hr", "img"):
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        if self.open[-1].tag == tag:
            self.open.pop()

    def handle_data(self, data: str) -> None:
        self.open[-1].children.append(Element("", data=data))


def formula_source(mathml: str) -> str:
    """An expression for one `<math>` element. It may call the functions in layout.typ."""
    (tree := _Tree()).feed(mathml)
    root = tree.open[0].parts[0]
    if root.attributes.get("display") == "block":
        return f"displayed({_row(root.parts)})"
    if len(root.text) < LONG_CHARACTERS:
        return f"math.equation({_row(root.parts)})"
    pieces: list[list[Element]] = [[]]
    for part in root.parts:  # typst breaks a line at an operator, but not at a comma
        pieces[-1].append(part)
        if WRAPS in root.attributes and part.text.endswith((",", ";")):
            pieces.append([])
    return f"in-pieces({', '.join(map(_row, pieces))})"


def _code(element: Element) -> str:
    code = _bare(element)
    if colour := re.fullmatch(r"#[0-9a-fA-F]{6}", element.style.get("color", "")):
        code = f'text(fill: rgb("{colour[0]}"), {code})'
    if element.tag != "mtable" and "displaystyle" in element.attributes:
        code = f"math.{_size(element)}({code})"
    return code


def _size(element: Element) -> str:
    if element.attributes.get("displaystyle") == "true":
        return "display"
    return {"1": "script", "2": "sscript"}.get(element.attributes.get("scriptlevel", ""), "inline")


def _bare(element: Element) -> str:
    parts = element.parts
    if len(parts) != OPERANDS.get(element.tag, len(parts)):
        return _row(parts)
    match element.tag:
        case "mi" if len(element.text) == 1:
            upright = element.attributes.get("mathvariant") == "normal"
            return f"math.upright({_symbols(element.text)})" if upright else _symbols(element.text)
        case "mi" | "mn" | "ms" | "mtext":
            return _words(element)
        case "mo":
            return _operator(element)
        case "mspace":
            return _space(element.attributes.get("width") or element.style.get("margin-left", ""))
        case "mfrac" if re.fullmatch(r"0\D*", element.attributes.get("linethickness", "")):
            return f"math.vec(delim: none, {_code(parts[0])}, {_code(parts[1])})"
        case "mfrac":
            return f"math.frac({_code(parts[0])}, {_code(parts[1])})"
        case "msqrt":
            return f"math.sqrt({_row(parts)})"
        case "mroot":
            return f"math.root({_code(parts[1])}, {_code(parts[0])})"
        case "mphantom":
            return f"hide({_row(parts)})"
        case "menclose":
            return _enclosed(element.attributes.get("notation", ""), _row(parts))
        case "mmultiscripts" if parts:
            return _multiscripts(*parts)
        case "mtable":
            return _table(element)
        case tag if tag in SCRIPTS:
            return _scripted(element, *parts)
    return _row(parts)


def _joined(codes: Iterable[str]) -> str:
    return "{" + ("; ".join(codes) or "[]") + "}"


def _row(parts: list[Element]) -> str:
    if len(parts) == 1:
        return _code(parts[0])
    codes = [_code(part) for part in parts]
    fenced = len(parts) > 1 and (_stretches(parts[0]) or _stretches(parts[-1]))
    return f"math.lr({_joined(codes)})" if fenced else _joined(codes)


def _stretches(element: Element) -> bool:
    fixed = element.attributes.get("stretchy") == "false" or "minsize" in element.attributes
    return element.tag == "mo" and len(element.text) == 1 and element.text in FENCES and not fixed


def _string(text: str) -> str:
    return '"' + re.sub(r'["\\{}\x00-\x1f]', lambda sign: f"\\u{{{ord(sign[0]):x}}}", text) + '"'


def _symbols(text: str) -> str:
    return f"[#symbol({_string(text)})]" if len(text) == 1 else f"text({_string(text)})"


def _words(element: Element) -> str:
    if not element.tag:
        return f"math.upright(text({_string(element.text)}))"
    if element.tag in TEXT_STYLES:
        return f"{TEXT_STYLES[element.tag]}(text({_string(element.text)}))"
    return _joined(map(_words, element.children))


def _space(length: str) -> str:
    length = length.strip().replace("rem", "em")
    return f"h({length})" if LENGTH.fullmatch(length) else "[]"


def _operator(element: Element) -> str:
    """Typst spaces an operator by its class, as a browser does, unless the element has its own spacing."""
    attributes, text = element.attributes, element.text
    code = _symbols(text) if text else "[]"
    if LENGTH.fullmatch(size := attributes.get("minsize", "")):
        code = f"math.stretch({code}, size: {size})"
    if not text:
        return _joined(_space(attributes.get(side, "")) for side in ("lspace", "rspace"))
    if text in OWN_SPACING:
        return _joined([gap := _space(OWN_SPACING[text]), f'math.class("normal", {code})', gap])
    is_decimal_comma = text == "," and attributes.get("rspace") == "0"
    is_plain = is_decimal_comma or (text == "|" and not _stretches(element))
    return f'math.class("normal", {code})' if is_plain else code


def _scripted(element: Element, base: Element, *scripts: Element) -> str:
    above, mark = element.tag == "mover", scripts[0].text
    if element.tag in ("mover", "munder") and scripts[0].tag == "mo" and len(mark) == 1:
        if mark in LINES:
            return f"math.{'overline' if above else 'underline'}({_code(base)})"
        if mark in BRACES:
            return f"math.{BRACES[mark]}({_code(base)})"
        accent = ACCENTS.get(mark, mark)
        if element.attributes.get("accent") == "true" and unicodedata.combining(accent):
            return f"math.accent({_code(base)}, {_string(accent)})"
    nucleus = _code(base)
    if [each.tag for each in scripts] == ["mspace"]:  # it only widens an arrow's label
        return nucleus
    if element.tag.startswith(("munder", "mover")):
        name = unicodedata.name(base.text, "") if base.tag == "mo" and len(base.text) == 1 else ""
        movable = base.attributes.get("movablelimits", "true" if name.startswith("N-ARY") else "false")
        nucleus = f"math.stretch({nucleus})" if "ARROW" in name else nucleus
        nucleus = f"math.limits({nucleus}, inline: {'false' if movable == 'true' else 'true'})"
    places = (f"{place}: {_code(each)}" for place, each in zip(SCRIPTS[element.tag], scripts, strict=True))
    return f"math.attach({nucleus}, {', '.join(places)})"


def _multiscripts(base: Element, *scripts: Element) -> str:
    split = next((index for index, each in enumerate(scripts) if each.tag == "mprescripts"), len(scripts))
    after, before = list(scripts[:split]), list(scripts[split + 1 :])
    places = {"br": after[::2], "tr": after[1::2], "bl": before[::2], "tl": before[1::2]}
    return f"math.attach({_code(base)}, {', '.join(f'{at}: {_row(each)}' for at, each in places.items())})"


def _enclosed(notation: str, body: str) -> str:
    if "strike" not in notation:
        return f"box(stroke: 0.5pt, inset: (x: 2pt), outset: (y: 3pt), math.equation({body}))"
    up, down = "updiagonal" in notation, "downdiagonal" in notation
    return f"math.cancel({body}, inverted: {str(down and not up).lower()}, cross: {str(up and down).lower()})"


def _table(table: Element) -> str:
    rows = [row.parts for row in table.parts]
    columns = max(map(len, rows), default=0)
    size = _size(table)
    padded = (cell for row in rows for cell in row + [Element("mtd")] * (columns - len(row)))
    cells = ", ".join(_cell(cell, size) for cell in padded)
    return f"cells({columns}, {_rules(table)}, {cells})" if columns else "[]"


def _rules(element: Element) -> str:
    edges = (edge for edge in ("top", "right", "bottom", "left") if f"border-{edge}" in element.style)
    return "(" + (", ".join(f"{edge}: 0.5pt" for edge in edges) or ":") + ")"


def _cell(cell: Element, size: str) -> str:
    style = cell.style
    side = next((each for each in ("left", "right") if each in style.get("text-align", "")), "center")
    paddings = {edge: style.get(f"padding-{edge}", "0.4em").strip() for edge in ("left", "right")}
    inset = (f"{edge}: {length if LENGTH.fullmatch(length) else '0em'}" for edge, length in paddings.items())
    body = _row(cell.parts)
    if paddings["left"] == "0":  # it continues the cell before, so an operator at its start has two sides
        body = _joined(["box()", body])
    return f"(math.{size}({body}), {side}, {_rules(cell)}, ({', '.join(inset)}))"
