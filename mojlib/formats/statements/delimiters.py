"""Finds the formulas in Markdown and HTML, where a dollar may be money and a bracket may just be escaped."""

import re
from collections.abc import Callable
from dataclasses import dataclass

FORMULA = (
    r"(?P<mark>\${6}|\${3}|\${2})(?P<fenced>(?:\\.|(?!(?P=mark))[^\\])+?)(?P=mark)"  # Polygon has 3 and 6
    r"|\\\[(?P<brackets>(?:\\[^\[]|[^\\])+?)\\\]"
    r"|\\\((?P<parentheses>(?:\\[^(]|[^\\])+?)\\\)"
    r"|(?P<bare>\\begin\{(?P<name>(?:equation|align|gather|multline|eqnarray)\*?)\}.{1,10000}?\\end\{(?P=name)\})"
    r"|\$(?P<dollars>(?:\\(?:text\w*|mbox)\{[^{}\n]*\}|\\.|(?!\n\s*\n)[^\\$])++)\$"
    r"|\\[\\$]"
)
CURRENCY = re.compile(r"(?<![A-Za-z\\])(R|US?|AU?|CA?|HK|NT|NZ|S|Cr)\Z")
TEX = re.compile(r"\\[A-Za-z,;&{]|(?<!\\)[\^_{=]")
PROSE = re.compile(r"[^\W\d]{2}\s|\s[^\W\d]{2}|[\u3400-\u9fff]|[，。、；]\Z")
PRICE_IN_A_SENTENCE = re.compile(r"\s*\d+(?:[.,]\d+)*(?:[.,;)*]+|\s+[^\W\d]|\s*\|)\s+")


@dataclass(frozen=True)
class FormulaSpan:
    source: str  # with its delimiters
    latex: str
    display: bool
    margin: str  # how its line begins


def replace_formulas(text: str, skipped: str, replacement: Callable[[FormulaSpan], str]) -> str:
    """`skipped` is a pattern for the stretches that hold no formula, such as code."""
    pattern = re.compile(f"(?:{skipped})|{FORMULA}", re.DOTALL)
    parts, done, position = [], 0, 0
    while found := pattern.search(text, position):
        start, position = found.span()
        kind = next(
            (each for each in ("fenced", "brackets", "parentheses", "bare", "dollars") if found[each]), ""
        )
        if not kind:
            continue
        line_start = text.rfind("\n", 0, start) + 1
        if _is_text(
            kind, text[max(line_start, start - 4) : start], found[kind], text[position : position + 2]
        ):
            position = start + 1
            continue
        margin = text[line_start : min(start, line_start + 20)].lstrip()
        display = kind in ("brackets", "bare") or found["mark"] in ("$" * 2, "$" * 6)
        parts += [text[done:start], replacement(FormulaSpan(found[0], found[kind], display, margin))]
        done = position
    return "".join(parts) + text[done:]


def _is_text(kind: str, before: str, inside: str, after: str) -> bool:
    match kind:
        case "dollars":
            return _is_money(before, inside, after)
        case "brackets":  # a\[i\]
            on_its_own = not before.strip() and not after.partition("\n")[0].strip()
            return not on_its_own and not TEX.search(inside)
        case "parentheses":  # \(see below\)
            return not TEX.search(inside) and bool(PROSE.search(inside.strip()))
    return False


def _is_money(before: str, inside: str, after: str) -> bool:
    """Whether the first of two dollars is no delimiter, as in `R$ 2,50 e R$ 4,00` or `$5 for $n$`."""
    if CURRENCY.search(before):
        return (
            after[:1].isdigit()
            or bool(CURRENCY.search(inside))
            or not re.fullmatch(r"[\w\\^{}]+", inside, re.ASCII)
        )
    amount = inside.lstrip()[:1].isdigit()
    if amount and after[:1].isdigit() and not inside[-1].isalnum():
        return True
    if TEX.search(inside):
        return False
    words = bool(PROSE.search(inside.strip()))
    if inside[0].isspace() or inside[-1].isspace():
        return words or inside.isspace() or bool(PRICE_IN_A_SENTENCE.fullmatch(inside))
    next_price = CURRENCY.search(inside) and after.strip()[:1].isdigit()
    next_formula = words and re.match(r"[A-Za-z\d\\]", after)
    return amount and bool(next_price or next_formula)
