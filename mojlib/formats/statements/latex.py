"""The LaTeX of Kattis and Polygon statements as HTML, still to be sanitised.

It covers text styles, lists, tables, pictures, verbatim text, formulas, simple macros and Beamer's slides.
An unknown command is left out and its arguments stay as text.
Paragraphs are opened and left for the HTML parser to close.
"""

import re
from html import escape
from typing import Any

from pylatexenc import latexwalker
from pylatexenc.latex2text import LatexNodes2Text
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec

from mojlib.formats.statements.maths import to_mathml
from mojlib.grading.problem import File
from mojlib.i18n import N_, _
from mojlib.text import decode

Node = Any  # pylatexenc has no types

WRAPPERS = {
    "textbf": "b",
    "textit": "i",
    "textsl": "i",
    "emph": "em",
    "alert": "b",
    "frametitle": "h3",
    "texttt": "code",
    "t": "code",
    "underline": "u",
    "sout": "s",
    "textsuperscript": "sup",
    "textsubscript": "sub",
    "caption": "figcaption",
    "section": "h2",
    "subsection": "h3",
    "subsubsection": "h4",
    "paragraph": "h4",
    "centerline": "center",
    **dict.fromkeys(
        ("mbox", "fbox", "text", "textrm", "textsf", "textsc", "textnormal", "textcolor"), "span"
    ),
    **dict.fromkeys(("multirow", "multicolumn", "parbox", "resizebox", "scalebox", "raisebox"), "span"),
}
SWITCHES = {  # they last to the end of their group
    "bf": "b",
    "bfseries": "b",
    "it": "i",
    "itshape": "i",
    "sl": "i",
    "em": "em",
    "tt": "code",
    "ttfamily": "code",
    "small": "small",
    "footnotesize": "small",
    "scriptsize": "small",
    "tiny": "small",
}
BLOCKS = {
    "itemize": "ul",
    "enumerate": "ol",
    "description": "ul",
    "center": "center",
    "quote": "blockquote",
    "quotation": "blockquote",
    "figure": "figure",
    "wrapfigure": "figure",
    "table": "figure",
}
HEADINGS = {
    **dict.fromkeys(("Input", "InputFile"), N_("Input")),
    **dict.fromkeys(("Output", "OutputFile"), N_("Output")),
    **dict.fromkeys(("Note", "Notes", "Explanation", "Explanations"), N_("Notes")),
    "Interaction": N_("Interaction"),
    "Scoring": N_("Scoring"),
}
SILENT = {  # with their arguments; the page has the title and the samples
    **dict.fromkeys(("problemname", "label", "cline", "color", "pagestyle", "thispagestyle"), "{"),
    **dict.fromkeys(("exmp", "exmpfile", "setlength", "addtolength", "setcounter"), "{{"),
    "vspace": "*{",
    "hspace": "*{",
    "rule": "[{{",
    "usepackage": "[{",
    "documentclass": "[{",
    **dict.fromkeys(("newcommand", "renewcommand", "providecommand"), "*{[[{"),
    "def": "{{",
    **dict.fromkeys(("title", "author", "date"), "{"),
}
ARGUMENTS = SILENT | {
    **dict.fromkeys(
        ("t", "sout", "centerline", "fbox", "textsuperscript", "textsubscript", "url", "underline"), "{"
    ),
    **dict.fromkeys(("href", "epigraph", "scalebox", "raisebox"), "{{"),
    **dict.fromkeys(("illustration", "multirow", "multicolumn", "resizebox"), "{{{"),
    **dict.fromkeys(("alert", "frametitle"), "{"),
    "caption": "[{",
    "footnote": "[{",
    "paragraph": "*{",
    "parbox": "[{{",
    "textcolor": "[{{",
}
TITLED_BLOCKS = ("block", "alertblock", "exampleblock")
ENVIRONMENT_ARGUMENTS = {
    "problem": "{{{{{",
    "wrapfigure": "[{{",
    **dict.fromkeys(("minipage", "column"), "[{"),
    **dict.fromkeys(("frame", "columns"), "["),
    **dict.fromkeys(("multicols", "tutorial", *TITLED_BLOCKS), "{"),
}
TABLES = ("tabular", "tabular*", "tabularx", "longtable")
FORMULAS = ("equation", "align", "gather", "multline", "eqnarray", "displaymath")
TYPOGRAPHY = {"<<": "«", ">>": "»"}
LISTING = re.compile(
    r"\\begin\{(lstlisting|Verbatim|minted)\}(?:\[.*?\])?(?:\{\w+\})?(.*?)\\end\{\1\}", re.DOTALL
)
OVERLAY = re.compile(
    r"(\\(?:item|only|onslide|uncover|visible|alert|includegraphics|begin\{\w*block\}))<[-+.,()\d]+>"
)
MAX_EXPANSIONS = 2000
MAX_DEPTH = 10


def latex_to_html(text: str, assets: tuple[File, ...]) -> str:
    try:
        return "<p>" + _Converter(assets).convert(text)
    except (RecursionError, LookupError, TypeError, AttributeError):  # how the parser gives up
        return f"<pre>{escape(text)}</pre>"


class _Converter:
    def __init__(self, assets: tuple[File, ...]) -> None:
        self.assets = {asset.name: asset.path for asset in assets}
        self.macros: dict[str, str] = {}
        self.symbols = LatexNodes2Text()
        self.expansions = self.depth = 0
        self.context = latexwalker.get_default_latex_context_db()
        self.context.add_context_category(
            "statements",
            macros=[MacroSpec(name, arguments) for name, arguments in ARGUMENTS.items()],
            environments=[
                EnvironmentSpec(name, arguments) for name, arguments in ENVIRONMENT_ARGUMENTS.items()
            ],
            prepend=True,
        )

    def convert(self, text: str) -> str:
        self.expansions += 1
        if self.expansions > MAX_EXPANSIONS or self.depth > MAX_DEPTH:
            return ""
        self.depth += 1
        text = LISTING.sub(r"\\begin{verbatim}\2\\end{verbatim}", OVERLAY.sub(r"\1 ", text))
        markup = self._nodes(latexwalker.LatexWalker(text, self.context).get_latex_nodes()[0])
        self.depth -= 1
        return markup

    def _nodes(self, nodes: list[Node]) -> str:
        parts, closing, rest = [], "", list(reversed(nodes))
        while rest:
            node = rest.pop()
            name = getattr(node, "macroname", "")
            if name in SWITCHES:
                parts.append(f"<{SWITCHES[name]}>")
                closing = f"</{SWITCHES[name]}>{closing}"
            elif name in self.macros:
                parts.append(self._expand(self.macros[name], rest) + node.macro_post_space)
            else:
                parts.append(self._node(node))
        return "".join(parts) + closing

    def _expand(self, body: str, following: list[Node]) -> str:
        count = max(map(int, re.findall(r"#(\d)", body)), default=0)
        arguments = [following.pop().latex_verbatim() if following else "" for _each in range(count)]
        return self.convert(re.sub(r"#([1-9])", lambda number: arguments[int(number[1]) - 1], body))

    def _node(self, node: Node) -> str:
        match node:
            case latexwalker.LatexCharsNode():
                text = re.sub("<<|>>", lambda marks: TYPOGRAPHY[marks[0]], node.chars)
                return re.sub(r"\n\s*\n", "\n<p>", escape(text))
            case latexwalker.LatexGroupNode():
                return self._nodes(node.nodelist)
            case latexwalker.LatexMathNode():
                latex = (
                    node.latex_verbatim().removeprefix(node.delimiters[0]).removesuffix(node.delimiters[1])
                )
                return to_mathml(latex, node.displaytype == "display", self.macros)
            case latexwalker.LatexMacroNode():
                return self._macro(node)
            case latexwalker.LatexEnvironmentNode():
                return self._environment(node)
            case latexwalker.LatexSpecialsNode():
                return escape(self.symbols.node_to_text(node))
        return ""

    def _macro(self, node: Node) -> str:
        name, arguments = node.macroname, _arguments(node)
        last = arguments[-1] if arguments else None
        if name in WRAPPERS:
            after = "<p>" if WRAPPERS[name].startswith("h") else ""
            return f"<{WRAPPERS[name]}>{self._styled(WRAPPERS[name], last)}</{WRAPPERS[name]}>{after}"
        if name in HEADINGS:
            return _heading(name)
        match name, arguments:
            case (("newcommand" | "renewcommand" | "providecommand"), [_, defined, _, _, body]) | (
                "def",
                [defined, body],
            ):
                self.macros[_source(defined).lstrip("\\")] = _source(body)
            case "item", _:
                return "<li>" + (f"<b>{self._node(last)}</b> " if last else "")
            case (("\\" | "newline" | "linebreak"), _):
                return "<br>"
            case "par", _:
                return "<p>"
            case "verb", _:
                return f"<code>{escape(getattr(node.nodeargd, 'verbatim_text', ''))}</code>"
            case "includegraphics", [options, file]:
                width = re.search(r"\bwidth\s*=\s*([\d.]*)\s*\\(?:text|line|column)width", _source(options))
                return _picture(_source(file), width[1] or "1" if width else "")
            case "illustration", [width, file, caption]:
                picture = _picture(_source(file), _source(width))
                return f"<figure>{picture}<figcaption>{self._node(caption)}</figcaption></figure><p>"
            case (("href" | "url"), [address, *_]):
                label = escape(_source(address)) if name == "url" else self._node(last)
                return f'<a href="{escape(_source(address))}">{label}</a>'
            case "footnote", _:
                return f" <small>({self._node(last)})</small>"
            case "epigraph", [words, source]:
                return f"<blockquote>{self._node(words)}<br>{self._node(source)}</blockquote><p>"
            case (("input" | "include"), [file]):
                path = self.assets.get(_source(file).removesuffix(".tex") + ".tex")
                return self.convert(decode(path.read_bytes())) if path else ""
            case _ if name not in SILENT:
                return self._symbol(node)
        return ""

    def _symbol(self, node: Node) -> str:
        """An accent or a special character."""
        try:
            return escape(self.symbols.node_to_text(node))
        except (AttributeError, IndexError, KeyError, TypeError, ValueError):  # its arguments are missing
            return ""

    def _styled(self, tag: str, node: Node) -> str:
        """In typewriter type, dashes and quotes are what a program prints, and stay as they are."""
        markup = self._node(node)
        if tag == "code" and "<math" not in markup:
            for typeset, typed in (("—", "---"), ("–", "--"), ("«", "&lt;&lt;"), ("»", "&gt;&gt;")):
                markup = markup.replace(typeset, typed)
        return markup

    def _environment(self, node: Node) -> str:
        name = node.environmentname
        if name == "verbatim":
            return f"<pre>{escape(getattr(node.nodeargd, 'verbatim_text', ''))}</pre><p>"
        if name.rstrip("*") in FORMULAS:
            return to_mathml(node.latex_verbatim(), True, self.macros)
        if name in TABLES:
            return self._table(node.nodelist)
        if name in ("comment", "example", "examplewide"):
            return ""
        if name == "tikzpicture":
            return f"<p><i>{escape(_('[A drawing that only LaTeX can make is left out here.]'))}</i><p>"
        body = self._nodes(node.nodelist)
        if name in TITLED_BLOCKS:
            return f"<h4>{self._nodes(_arguments(node))}</h4><p>{body}<p>"
        if tag := BLOCKS.get(name.rstrip("*")):
            return f"<{tag}>{body}</{tag}><p>"
        return _heading(name) + body if name in HEADINGS else body

    def _table(self, nodes: list[Node]) -> str:
        rows: list[list[list[Node]]] = [[[]]]
        for node in nodes:
            if getattr(node, "macroname", "") == "\\":
                rows.append([[]])
            elif getattr(node, "specials_chars", "") == "&":
                rows[-1].append([])
            else:
                rows[-1][-1].append(node)
        lines = ("".join(map(self._cell, row)) for row in rows)
        return (
            "<table>" + "".join(f"<tr>{line}</tr>" for line in lines if line != "<td></td>") + "</table><p>"
        )

    def _cell(self, nodes: list[Node]) -> str:
        spans = (_arguments(node) for node in nodes if getattr(node, "macroname", "") == "multicolumn")
        span = next((f' colspan="{escape(_source(arguments[0]))}"' for arguments in spans if arguments), "")
        return f"<td{span}>{self._nodes(nodes).replace('<p>', '').strip()}</td>"


def _arguments(node: Node) -> list[Node]:
    return list(node.nodeargd.argnlist) if node.nodeargd else []


def _source(node: Node) -> str:
    """An argument as it was typed, without its braces."""
    if node is None:
        return ""
    text = str(node.latex_verbatim())
    return (text[1:-1] if isinstance(node, latexwalker.LatexGroupNode) else text).strip()


def _heading(name: str) -> str:
    return f"<h2>{escape(_(HEADINGS[name]))}</h2><p>"


def _picture(name: str, share_of_width: str) -> str:
    sized = re.fullmatch(r"\d*\.?\d+", share_of_width)
    width = f' width="{min(float(share_of_width), 1):.0%}"' if sized else ""
    return f'<img src="{escape(name)}" alt="{escape(name)}"{width}>'
