"""What is taken for a formula, and that the booklet prints each as the page shows it."""

import html
import io
import re
import unicodedata

import pypdfium2
import pytest

from mojlib.formats.statements import pdf
from mojlib.formats.statements.check import check_statements
from mojlib.formats.statements.statement import to_html
from mojlib.grading.problem import File, Problem, Statement

FORMULAS = [
    r"p \& q \mid r",
    r"{\tt NO} + {\rm div} + {\bf v} + \texttt{a-b} + \t{OK}",
    r"\begin{array}{l|r}17 & 28 \\ \hline 39 & 40\end{array}",
    r"g = \left\{\begin{array}{ll}5 & k < 2\\7 & k \ge 2\end{array}\right.",
    r"\binom{n}{k} \le \frac{n!}{2} \bmod 998244353",
    r"\sum_{i=1}^{m} \lfloor \sqrt{x_i} \rfloor \oplus \max(u, v)",
    r"\text{se $n$ é par} \to \mathbb{Z}, 50%",
    r'\text{") \#panic() "} \color{red}{w} \boxed{z} \{1, 2\}',
    r"a = 1 \\ b = 2",
    r"1 \le n, m \le 200000, -1000 < c_i + d_i < 1000, \left(q, r\right)",
    r"\verb!#_%\^{! \thicksim \color{#6a5acd} 3 \kern{1pt} 4",
    r"\begin{aligned}s &= t + 1 \\ &\ne 0\end{aligned}",
]


@pytest.fixture
def statement(tmp_path):
    def statement(text, name="s.md"):
        (tmp_path / name).write_text(text, "utf-8")
        return Statement(File(name, tmp_path / name))

    return statement


def formulas_in(markup):
    return [html.unescape(each) for each in re.findall(r'<math alttext="([^"]*)"', markup)]


def signs(text):
    """Styled letters count as plain ones. Scripts and limits have no order on paper."""
    plain = unicodedata.normalize("NFKC", text)
    return sorted(each for each in plain if unicodedata.category(each)[0] not in "ZCM" and each != "√")


def printed(*markups):
    parts = [pdf.ProblemPage("", "", [""], f"<p>BEGIN</p>{each}<p>END</p>", []) for each in markups]
    book = pypdfium2.PdfDocument(io.BytesIO(pdf.typeset(pdf.Document("", "", "en", parts))))
    return [page.get_textpage() for page in book]


def test_the_booklet_has_the_signs_of_each_formula_on_the_page(statement):
    shown_alone = [to_html(statement(mark + each + mark)) for each in FORMULAS for mark in ("$", "$$")]
    pages = ["<p>NEXT</p>".join(shown_alone[start::3]) for start in range(3)]
    for page, paper in zip(pages, printed(*pages), strict=True):
        assert len(formulas_in(page)) == page.count("NEXT") + 1
        shown = html.unescape(re.sub(r'<(?:[^>"]|"[^"]*")*>', "", page)).split("NEXT")
        on_paper = re.search("BEGIN(.*)END", paper.get_text_range(), re.DOTALL)[1].split("NEXT")
        assert list(map(signs, on_paper)) == list(map(signs, shown))


def test_the_booklet_keeps_the_shape_of_a_formula_and_its_margins(statement):
    wide = "+".join(f"x_{{{number}}}" for number in range(60))
    array, scripts, *too_wide = printed(
        to_html(statement(r"$$\begin{array}{cc}5&6\\7&8\end{array}$$")),
        to_html(statement(r"\texttt{at $5^6_7$}", "s.tex")),
        to_html(statement(f"$${wide}$$")),
        to_html(statement(f"So ${wide}$, ${wide.replace('+', ',')}$ and ${wide.replace('+', ' ')}$.")),
        to_html(statement(rf"$$\frac{{{wide}}}{{2}}$$")),
    )

    def boxes(page, digits):
        text = [page.get_text_range(index, 1) for index in range(page.count_chars())]
        return [page.get_charbox(text.index(each)) for each in digits]

    five, six, seven = boxes(array, "567")  # left, bottom, right, top
    assert six[0] - five[2] > 5
    assert seven[3] < five[1]
    five, six, seven = boxes(scripts, "567")
    assert seven[1] < five[1] < six[1]
    for page in too_wide:
        edges = [page.get_rect(index) for index in range(page.count_rects())]
        assert 55 < min(each[0] for each in edges) < max(each[2] for each in edges) < 540


@pytest.mark.parametrize("name", ["s.md", "s.html"])
@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("Um custa R$ 1,25 e outro R$ 3,00. Com R$9,00, leve $k$.", ["k"]),
        ("De US$5 a US$7, em R$ ou R$/kg, num raio $R$ 2 vezes $r$.", ["R", "r"]),
        ("Pay $5 or $6, $7 for $n$, $8, $m$ or 9$ and 10$.", ["n", "m"]),
        ("花费$5，而$n$个，小R$1$号，$2$3", ["n", "1", "2"]),
        (r"$ n $, $1 \le m $, $2 x$ and $10 cm$.", [" n ", r"1 \le m ", "2 x", "10 cm"]),
        (r"\(y\), \[z^2\], a\[i\] \(see the rest\) \$1 \$", ["y", "z^2"]),
        (r"$\text{if $a$}$ $b$$c$", [r"\text{if $a$}", "b", "c"]),
        (r"\begin{align*}a\end{align*} <code>$b$</code>", [r"\begin{align*}a\end{align*}"]),
    ],
)
def test_money_and_brackets_are_told_from_formulas(statement, name, text, formulas):
    assert formulas_in(to_html(statement(text, name))) == formulas


def test_markdown_does_not_reach_into_formulas_nor_they_into_code(statement):
    markup = to_html(
        statement(
            "|a|b|c|\n|-|-|-|\n|$|s| < t*u*v$|`p|q`|last|\n\n"
            "`$` $w$\n\n    $x$\n\n```\n$y\n```\n> $$\n> z\n> $$"
        )
    )
    assert formulas_in(markup) == ["|s| < t*u*v", "w", "\nz\n"]
    assert all(each in markup for each in ("<td>last</td>", "<code>p|q</code>", "<code>$x$\n</code>"))


@pytest.mark.parametrize("bold", ["提示：", "「重点」", "(n)", "Note:"])
def test_emphasis_needs_no_blanks_in_chinese(statement, bold):
    assert to_html(statement(f"请看**{bold}**下文")) == f"<p>请看<strong>{bold}</strong>下文</p>"


def test_verbatim_text_in_a_formula_is_as_typed(statement):
    assert "<code>'^~`\\_%</code>" in to_html(statement(r"$\verb|'^~`\_%|$"))


def test_an_array_keeps_its_alignment_and_rules_on_the_page(statement):
    markup = to_html(statement(r"$\begin{array}{r|l}1&2\end{array}$"))
    assert re.search(r'<mtd style="text-align: ?right;[^"]*border-right', markup)
    framed = to_html(statement(r"$\begin{array}{|c|c|}\hline 1&2\\\hline\end{array}$"))
    assert framed.count("<mtr>") == 1
    assert re.search('<mtable style="[^"]*border-top[^"]*border-bottom', framed)


def test_what_a_statement_cannot_show_is_a_finding(statement):
    flawed = statement(r"$\nosuch x$, $x$ and ![](gone.png)")
    formula, picture = check_statements([Problem("p", "P", (), statements=(flawed,))])
    assert (formula.code, picture.code) == ("bad_formula", "missing_picture")
    assert r"s.md: the formula “\nosuch x”" in formula.message
    assert "gone.png" in picture.message
    assert "gone.png is missing" in to_html(flawed)
