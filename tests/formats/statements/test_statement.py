import base64
import io
import re

import pytest
from PIL import Image

from mojlib.formats.statements.statement import to_html
from mojlib.grading.problem import File, Statement
from tests.formats.samples import write


@pytest.fixture
def show(tmp_path):
    def show(name, text, assets=None):
        write(tmp_path, {name: text} | (assets or {}))
        return to_html(
            Statement(
                File(name, tmp_path / name), assets=tuple(File(one, tmp_path / one) for one in assets or {})
            )
        )

    return show


def text_of(markup):
    return " ".join(re.sub("<[^>]*>", "", markup).split())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("s.md", "Given $a_i < 2$."),
        ("s.tex", "Given $a_i < 2$."),
        ("s.tex", r"\newcommand{\most}{2}Given \(a_i < \most\)."),
        ("s.html", "<p>Given $$$a_i &lt; 2$$$."),
        ("s.html", r"<p>Given \(a_i &lt; 2\)."),
    ],
)
def test_formulas_become_mathml(show, name, text):
    markup = show(name, text)
    assert "<msub><mi>a</mi><mi>i</mi></msub>" in markup
    assert re.search('<math alttext="[^"]*a_i &lt; ', markup)
    assert text_of(markup) == "Given ai&lt;2."


@pytest.mark.parametrize("name", ["s.md", "s.html"])
def test_prices_and_code_are_no_formulas(show, name):
    assert "<math" not in show(name, "It costs $5 or $6.\n\n<pre>$a$</pre>")


def test_a_formula_that_cannot_be_converted_is_shown_as_text(show):
    assert ">\\nosuch{&lt;b&gt;}</code>" in show("s.md", r"$\nosuch{<b>}$")


HOSTILE = """<script>alert(1)</script><style>*{display:none}</style><link rel=stylesheet href="http://127.0.0.1/x">
<p id="vote" class="alarm" data-command="x" style="position:fixed" onclick="alert(1)" title="t">kept</p>
<form action="/submit"><input name="password"><button>Log in</button></form><iframe src="/x"></iframe>
<img src="http://127.0.0.1/x.png"><img src="//127.0.0.1/x"><img src="/logout" srcset="/x 2x" onerror="alert(1)">
<a href="javascript:alert(1)">a</a><a href="data:text/html,x">b</a>
<a href="/logout">c</a>
<base href="http://127.0.0.1/">

<svg><image href="http://127.0.0.1/x"/></svg><video src="/x"></video><meta http-equiv="refresh" content="0">
<math href="javascript:alert(1)"><mtext><table><mglyph><style><img src=x onerror=alert(1)></style>
</table></mtext></math>

$\\text{</math><script>x</script>}$ $\\color{red}x \\label{vote}$ ![](../secret.png) [d](javascript:alert(1))
"""


@pytest.mark.parametrize("name", ["s.md", "s.html", "s.tex"])
def test_an_author_gets_no_script_style_form_or_request(show, name):
    markup = show(
        name, HOSTILE + r"\href{javascript:x}{e} \includegraphics{http://127.0.0.1/x} \input{/etc/hostname}"
    )
    assert "kept" in markup
    assert set(re.findall(r"<(\w+)", markup)).isdisjoint(
        {
            "script",
            "style",
            "link",
            "form",
            "input",
            "button",
            "iframe",
            "base",
            "svg",
            "video",
            "meta",
            "mglyph",
        }
    )
    attributes = {name for tag in re.findall("<[^>]*>", markup) for name in re.findall(r'([\w-]+)="', tag)}
    assert attributes <= {
        "alt",
        "alttext",
        "rel",
        "mathvariant",
        "lspace",
        "rspace",
        "stretchy",
        "style",
        "data-unset",
        "data-wraps",
    }
    assert "position" not in "".join(re.findall("<[^>]*>", markup))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("s.md", "![a map](./my%20map.png){width=50%}"),
        ("s.html", '<IMG SRC="my map.png">'),
        ("s.tex", r"\includegraphics[width=0.5\textwidth]{my map}"),
        ("s.tex", r"\illustration{0.3}{my map.png}{A map}"),
    ],
)
def test_pictures_are_inlined(show, name, text):
    markup = show(name, text, {"my map.png": b"picture"})
    assert f'src="data:image/png;base64,{base64.b64encode(b"picture").decode()}"' in markup
    assert "{" not in markup


def test_a_pdf_figure_becomes_a_picture(show):
    figure = io.BytesIO()
    Image.new("RGB", (20, 10), "black").save(figure, "PDF")
    markup = show(
        "s.tex",
        r"\includegraphics{good}\includegraphics{bad}",
        {"good.pdf": figure.getvalue(), "bad.pdf": b"?"},
    )
    (encoded,) = re.findall('base64,(.*?)"', markup)
    assert Image.open(io.BytesIO(base64.b64decode(encoded))).getpixel((5, 5))[:3] == (0, 0, 0)


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        ("\\problemname{Title}% note\nOne\n\nTwo", "<p>One</p><p>Two</p>"),
        (
            r"``Caf\'e''~--- 5\% \textbf{a \emph{b}} {\tt c} d",
            "<p>“Café”&nbsp;— 5% <b>a <em>b</em></b> <code>c</code> d</p>",
        ),
        (r"\texttt{--x <y>} \verb|\a%|", r"<p><code>--x &lt;y&gt;</code> <code>\a%</code></p>"),
        (r"\begin{Input}n\end{Input}\section*{Limits}m", "<h2>Input</h2><p>n</p><h2>Limits</h2><p>m</p>"),
        (r"\begin{enumerate}\item a\item b\end{enumerate}", "<ol><li>a</li><li>b</li></ol>"),
        ("\\begin{lstlisting}a % $\\end{lstlisting}", "<pre>a % $</pre>"),
        (
            r"\begin{tabular}{|l|l|}\hline a & b \\ \multicolumn{2}{c}{c} \\ \hline\end{tabular}",
            '<table><tbody><tr><td>a</td><td>b</td></tr><tr><td colspan="2"><span>c</span></td></tr></tbody></table>',
        ),
        (r"\newcommand{\key}[1]{\texttt{#1}}\key{Esc}", "<p><code>Esc</code></p>"),
        (
            r"\begin{problem}{T}{in}{out}{1 s}{1 MB}x\OutputFile y\Example\begin{example}z\end{example}\end{problem}",
            "<p>x</p><h2>Output</h2><p>y</p>",
        ),
    ],
)
def test_latex(show, latex, expected):
    assert show("s.tex", latex).replace("\n", "") == expected


@pytest.mark.parametrize(
    "broken",
    [
        r"\def\a{\a\a\a\a}\a",
        r"\textbf",
        r"\illustration{1}",
        r"\begin{itemize}$x",
        "}" * 5,
        "{" * 2000,
        r"\frac\verb",
        r"\href",
    ],
)
def test_broken_latex_still_shows_the_rest(show, broken):
    assert "Kept" in show("s.tex", f"Kept {broken}")


def test_a_statement_in_a_local_encoding(show):
    assert (
        text_of(show("s.md", "给定两个整数，输出它们的和。\r\n".encode("gbk")))
        == "给定两个整数，输出它们的和。"
    )
