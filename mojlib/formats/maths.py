"""LaTeX formulas as MathML, which browsers draw with no script and no font to fetch."""

import html
from collections.abc import Mapping

from math_core import LatexError, LatexToMathML

MATHML_TAGS = {
    *(
        "math",
        "mrow",
        "mi",
        "mn",
        "mo",
        "ms",
        "mtext",
        "mspace",
        "mstyle",
        "mpadded",
        "mphantom",
        "semantics",
    ),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mmultiscripts", "mprescripts", "mtable", "mtr", "mtd"),
}
MATHML_ATTRIBUTES = {
    *("display", "displaystyle", "scriptlevel", "mathvariant", "linethickness", "columnspan", "rowspan"),
    *("accent", "accentunder", "form", "stretchy", "symmetric", "largeop", "movablelimits"),
    *("lspace", "rspace", "minsize", "maxsize", "width"),
}
SYNONYMS = {"mbox": r"\text{#1}", "t": r"\texttt{#1}", "emph": r"\textit{#1}"}


def to_mathml(latex: str, display: bool, macros: Mapping[str, str] | None = None) -> str:
    """A formula that cannot be converted is shown as its source."""
    used = {name: body for name, body in (SYNONYMS | dict(macros or {})).items() if f"\\{name}" in latex}
    try:
        converter = LatexToMathML(macros=used, allow_unreliable_rendering=True, fancy_error=False)
        return converter.convert_with_local_state(latex.replace("\\\n", "\\ \n"), displaystyle=display)
    except LatexError:
        return f"<code>{html.escape(latex)}</code>"
