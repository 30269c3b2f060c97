import pytest

from mojlib.formats import read_problem
from mojlib.formats.statements.statement import to_html
from tests.table import write_problem

SLIDE = r"""\begin{frame}[fragile]
\frametitle{\problemtitle}
\begin{block}{Idea}Sort them.\end{block}\pause
\begin{columns}[T]\begin{column}{0.5\textwidth}
\begin{itemize}[<+->] \item<2-> Take the \alert<3>{least}. \end{itemize}
\end{column}\end{columns}
\end{frame}"""


@pytest.mark.parametrize(
    ("path", "language"),
    [
        ("solution/solution.pt-BR.md", "pt-BR"),
        ("problem_statement/solution.fr.tex", "fr"),
        ("docs/solucao.md", "pt"),
        ("Editorial.md", "en"),
        ("题解.md", "zh"),
    ],
)
def test_a_solution_text_is_found_and_is_no_statement(tmp_path, path, language):
    file = (package := write_problem(tmp_path)) / path
    file.parent.mkdir(exist_ok=True)
    file.write_text("Add them.")
    problem = read_problem(package)
    assert [(each.language, to_html(each)) for each in problem.editorials] == [(language, "<p>Add them.</p>")]
    assert [each.file.name for each in problem.statements] == ["statement.md"]


def test_a_slide_loses_its_overlays_and_keeps_its_words(tmp_path):
    (write_problem(tmp_path) / "solution.tex").write_text(SLIDE)
    html = " ".join(to_html(read_problem(tmp_path / "add").editorials[0]).split())
    assert "<h4>Idea</h4><p>Sort them." in html
    assert "<li>Take the <b>least</b>." in html
    assert not any(left in html for left in ("&lt;", "[", "0.5"))


def test_one_that_cannot_be_read_does_not_refuse_the_problem(tmp_path):
    (write_problem(tmp_path) / "solution.md").symlink_to(tmp_path / "lost.md")
    problem = read_problem(tmp_path / "add")
    assert (problem.editorials, problem.notes) == ((), ("add/solution.md is not honoured.",))
