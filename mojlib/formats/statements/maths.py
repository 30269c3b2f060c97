"""LaTeX formulas as MathML, which browsers draw with no script and no font to fetch."""

import html
import re
from collections.abc import Mapping

from math_core import LatexError, LatexToMathML

MATHML_TAGS = {
    *("math", "semantics", "mrow", "mstyle", "mpadded", "mphantom"),
    *("mi", "mn", "mo", "ms", "mtext", "mspace"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mmultiscripts", "mprescripts", "mtable", "mtr", "mtd"),
}
MATHML_ATTRIBUTES = {
    *("display", "displaystyle", "scriptlevel", "mathvariant", "linethickness", "columnspan", "rowspan"),
    *("accent", "accentunder", "form", "stretchy", "symmetric", "largeop", "movablelimits"),
    *("lspace", "rspace", "minsize", "maxsize", "width", "alttext"),
}
SYNONYMS = {"mbox": r"\text{#1}", "t": r"\texttt{#1}", "emph": r"\textit{#1}"}


def to_mathml(latex: str, display: bool, macros: Mapping[str, str] | None = None) -> str:
    """A formula that cannot be converted is shown as its source."""
    used = {name: body for name, body in (SYNONYMS | dict(macros or {})).items() if f"\\{name}" in latex}
    try:
        converter = LatexToMathML(macros=used, allow_unreliable_rendering=True, fancy_error=False)
        mathml: str = converter.convert_with_local_state(latex.replace("\\\n", "\\ \n"), displaystyle=display)
    except LatexError:
        return f"<code>{html.escape(latex)}</code>"
    definitions = (
        f"\\newcommand{{\\{name}}}[{max(re.findall('#([1-9])', body), default=0)}]{{{body}}}"
        for name, body in used.items()
    )
    source = "".join(definitions) + latex  # for screen readers, and for the booklet
    return mathml.replace("<math", f'<math alttext="{html.escape(source)}"', 1)
