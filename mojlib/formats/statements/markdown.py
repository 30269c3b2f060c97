"""Markdown as HTML, still to be sanitised.

Formulas are taken out first, so that no `|`, `*` or backslash in one is read as Markdown.
"""

import html
import re

from markdown_it import MarkdownIt

from mojlib.formats.statements.delimiters import FormulaSpan, replace_formulas
from mojlib.formats.statements.maths import to_mathml

# Markdown takes these private characters for letters.
OPENS, CLOSES, FILLER = "\uf8f0", "\uf8f1", "\uf8f2"
PLACE = re.compile(rf"{OPENS}(\d+){CLOSES}")
CODE_SPAN = r"(?<![`\\])(?P<ticks>`+)(?!`)(?:(?!\n\s*\n).){1,2000}?(?<!`)(?P=ticks)(?!`)"
NO_FORMULAS = (
    r"(?m:^[ >]*(?P<fence>```+(?=[^`\n]*\n)|~~~+).*?(?:^[ >]*(?P=fence)|\Z))"
    rf"|{CODE_SPAN}|<(?P<tag>pre|code)\b.*?</(?P=tag)>|\]\([^()\s]*\)"
)
VERBATIM_OR_PLACE = re.compile(rf"<(pre|code)\b.*?</\1>|<[^<>]*>|{PLACE.pattern}", re.DOTALL)
CJK = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
HANZI = "[\u3400-\u9fff]"
# CommonMark wants a blank beside emphasis that begins or ends with punctuation, and Chinese has no blanks.
BESIDE_EMPHASIS = re.compile(
    rf"(?<=[^\w\s*~\\])(?=(?:\*+|~~)[{CJK}])|(?<=[{CJK}])(?<=\W)(?=(?:\*+|~~)\w)"
    rf"|(?:(?<={HANZI}\*)|(?<={HANZI}\*\*)|(?<={HANZI}~~))(?=[^\w\s*~])"
)


def markdown_to_html(text: str) -> str:
    formulas: list[FormulaSpan] = []

    def set_aside(formula: FormulaSpan) -> str:
        formulas.append(formula)
        return f"{OPENS}{len(formulas) - 1}{CLOSES}"

    def put_back(found: re.Match[str]) -> str:
        if found[2]:
            return _mathml(formulas[int(found[2])])
        return PLACE.sub(lambda place: html.escape(formulas[int(place[1])].source), found[0])

    text = re.sub(f"[{OPENS}{CLOSES}{FILLER}]", "", text)
    text = re.sub(r"\A%.*\n|\{\{(nextsample|remainingsamples)\}\}", "", text)  # MOJ's title; Kattis's marks
    text = re.sub(r"(!\[[^\]\n]*\]\([^)\n]*\))\{[^}\n]*\}", r"\1", text)  # pandoc's picture attributes
    text = replace_formulas(text, NO_FORMULAS, set_aside)
    text = re.sub(r"(?m)^\|.*\|[ \t]*$", lambda row: re.sub(CODE_SPAN, _with_bars_escaped, row[0]), text)
    markup = _parser().render(BESIDE_EMPHASIS.sub(FILLER, text))
    return VERBATIM_OR_PLACE.sub(put_back, markup.replace(FILLER, ""))


def _with_bars_escaped(code: re.Match[str]) -> str:
    """Or they would split its table's cell, and the row would lose its end."""
    return re.sub(r"(?<!\\)\|", r"\\|", code[0])


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # the sanitiser decides
    return parser


def _mathml(formula: FormulaSpan) -> str:
    latex = formula.latex
    if formula.margin.startswith(">"):
        latex = re.sub(r"\n[ >]*", "\n", latex)
    if formula.margin.startswith("|"):
        latex = latex.replace("\\|", "|")  # how a table's cell escapes it
    return to_mathml(re.sub("&(lt|gt|amp);", lambda entity: html.unescape(entity[0]), latex), formula.display)
