"""LaTeX formulas as MathML. This is their only parse: browsers draw the MathML, and the booklet is set from it."""

import html
import re
from collections.abc import Mapping
from itertools import pairwise

from math_core import LatexError, LatexToMathML

WRAPS = "data-wraps"  # marks a long formula, whose children are the pieces between which a line may end
MATHML_TAGS = {
    *("math", "semantics", "mrow", "mstyle", "mpadded", "mphantom", "menclose"),
    *("mi", "mn", "mo", "ms", "mtext", "mspace"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mmultiscripts", "mprescripts", "mtable", "mtr", "mtd"),
}
MATHML_ATTRIBUTES = {
    *("display", "displaystyle", "scriptlevel", "mathvariant", "linethickness", "columnspan", "rowspan"),
    *("accent", "accentunder", "form", "stretchy", "symmetric", "largeop", "movablelimits"),
    *("lspace", "rspace", "minsize", "maxsize", "width", "alttext", "notation", "style", WRAPS),
}
MATHML_STYLES = {
    *("color", "text-align", "justify-items", "margin-left", "padding-left", "padding-right"),
    *("border-top", "border-right", "border-bottom", "border-left"),
}
LONG_CHARACTERS = 25
BREAKS = re.compile(r"<mo>[,;=≠≈≡≤≥+−×⋅⊕∧∨→⇒]</mo>|<mo>&[lg]t;</mo>")
UNSET = "data-unset"  # marks the source of a formula that cannot be set, and holds the parser's reason

SIZES = (
    "tiny",
    "scriptsize",
    "footnotesize",
    "small",
    "normalsize",
    "large",
    "Large",
    "LARGE",
    "huge",
    "Huge",
)
SYNONYMS = {  # for what LaTeX's packages, Polygon, KaTeX or MathJax know and the parser does not
    **dict.fromkeys(("mbox", "hbox"), r"\text{#1}"),
    **dict.fromkeys((*SIZES, "allowbreak", "nobreak", "protect", "xspace"), ""),
    "t": r"\texttt{#1}",
    "ensuremath": "{#1}",
    "fbox": r"\boxed{\text{#1}}",
    "sout": r"\cancel{#1}",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    "and": r"\land",
    "or": r"\lor",
    "xor": r"\oplus",
    "textquotesingle": r"\text{'}",
    "newline": r"\\",
    "thicksim": r"\sim",
    "thickapprox": r"\approx",
    "LaTeX": r"\text{LaTeX}",
    "TeX": r"\text{TeX}",
}
TEXT_WITH_MATHS = re.compile(r"(\\(?:text\w*|[mh]box))\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
INNER_MATHS = re.compile(r"(?<!\\)\$(.+?)(?<!\\)\$", re.DOTALL)
ENVIRONMENT = re.compile(r"\\begin\{([\w*]+)\}.*\\end\{\1\}|\\substack\{.*\}", re.DOTALL)
VERB = re.compile(r"\\verb\*?([^A-Za-z])(.*?)\1")
TEXT_ESCAPES = {
    **{ord(sign): "\\" + sign for sign in "#$%&_{} "},
    ord("\\"): r"{\textbackslash}",
    ord("^"): r"{\textasciicircum}",
    ord("~"): r"{\textasciitilde}",
}
TYPEWRITER = re.compile("<code>.*?</code>")
AS_TYPED = str.maketrans("ˆ˜‘’", "^~`'")  # in typewriter type, they are what a program reads or prints
VECTOR_ARROW = (">\u20d7</mo>", ' scriptlevel="2">→</mo>')  # Chromium draws the combining one off its letter
LAST_RULE = re.compile(  # the parser gives an array's last \hline a row of its own, one cell wide
    r'<mtable(?: style="([^"]*)")?((?:(?!</?mtable).)*)<mtr><mtd style="border-top:([^;]*);[^"]*"></mtd></mtr></mtable>'
)
RESPELLINGS = (
    (re.compile(r"\\\n"), "\\\\ \n"),
    (re.compile(r"(?<!\\)%(?=.*\Z)"), r"\\%"),  # no comment, since it would hide the formula's own end
    (re.compile(r"\{eqnarray"), "{align"),
    (re.compile(r"\{displaymath\}"), "{equation*}"),
    (re.compile(r"\{split\}"), "{aligned}"),
    (re.compile(r"\\cr\b"), r"\\\\"),
    (re.compile(r"\\(m?kern)\s*\{([^{}]*)\}"), r"\\\1\2 "),
    (re.compile(r"\\((?:text)?color)\{#([0-9a-fA-F]{6})\}"), r"\\\1[HTML]{\2}"),
    (re.compile(r"\\label\{[^{}]*\}"), ""),
)


def to_mathml(latex: str, display: bool, macros: Mapping[str, str] | None = None) -> str:
    """A formula that cannot be set is shown as its source, with the mark `UNSET`."""
    try:
        converter = LatexToMathML(
            macros=_used(SYNONYMS | dict(macros or {}), latex),
            allow_unreliable_rendering=True,
            fancy_error=False,
        )
        mathml: str = converter.convert_with_local_state(_respelt(latex), displaystyle=display)
    except LatexError as error:
        reason = re.sub(r"^\d+: ", "", str(error))
        return f'<code {UNSET}="{html.escape(reason)}">{html.escape(latex)}</code>'
    mathml = TYPEWRITER.sub(lambda code: code[0].translate(AS_TYPED), mathml)
    mathml = mathml.replace(*VECTOR_ARROW)
    mathml = LAST_RULE.sub(r'<mtable style="\1border-bottom:\3;"\2</mtable>', mathml)
    return _in_pieces(mathml).replace("<math", f'<math alttext="{html.escape(latex)}"', 1)


def _in_pieces(mathml: str) -> str:
    """Browsers do not break a formula by themselves."""
    if len(re.sub("<[^>]*>", "", mathml)) < LONG_CHARACTERS:
        return mathml
    opening, _, body = mathml.removesuffix("</math>").partition(">")
    cuts, depth = [0], 0
    for tag in re.finditer("<[^>]*>", body):
        if depth == 0 and (operator := BREAKS.match(body, tag.start())):
            cuts.append(operator.end())
        depth += -1 if tag[0].startswith("</") else 0 if tag[0].endswith("/>") else 1
    pieces = "".join(f"<mrow>{body[start:end]}</mrow>" for start, end in pairwise([*cuts, len(body)]))
    return f"{opening} {WRAPS}>{pieces}</math>" if len(cuts) > 1 else mathml


def _used(macros: Mapping[str, str], latex: str) -> dict[str, str]:
    """Those that the formula needs, perhaps through one another. One for text alone would spoil them all."""
    used: dict[str, str] = {}
    texts = [latex]
    for text in texts:
        for name in re.findall(r"\\([A-Za-z]+)", text):
            if name in macros and name not in used:
                used[name] = INNER_MATHS.sub(r"{\1}", _respelt(macros[name]))
                texts.append(used[name])
    return used


def _respelt(latex: str) -> str:
    """The same formula, in the forms that the parser takes."""
    latex = VERB.sub(lambda verb: rf"\texttt{{{verb[2].translate(TEXT_ESCAPES)}}}", latex)
    for pattern, replacement in RESPELLINGS:
        latex = pattern.sub(replacement, latex)
    latex = TEXT_WITH_MATHS.sub(_maths_out_of_text, latex)
    outside = ENVIRONMENT.sub("", latex)
    if r"\tag" in outside:
        return rf"\begin{{gather*}}{latex}\end{{gather*}}"
    if re.search(r"\\\\|\\newline", outside):  # the parser would run the lines together
        return rf"\begin{{gathered}}{latex}\end{{gathered}}"
    return latex


def _maths_out_of_text(text: re.Match[str]) -> str:
    command, words = text.groups()
    parts = INNER_MATHS.sub(lambda maths: f"}}{{{maths[1]}}}{command}{{", words)
    return text[0] if parts == words else f"{{{command}{{{parts}}}}}"
