"""Tries statements in a confined process, so that one which would stall or crash a server never reaches it."""

from collections.abc import Iterable

from mojlib.formats import confined
from mojlib.grading.problem import Problem, Statement
from mojlib.rules.refusal import Refused


def check_statements(problems: Iterable[Problem]) -> None:
    """Refuses the first that cannot become HTML within the caps."""
    texts = [
        (problem, statement)
        for problem in problems
        for statement in problem.statements
        if not statement.file.name.lower().endswith(".pdf")
    ]
    if not texts:
        return
    try:
        confined.read_each(f"{__name__}:_convert", [statement for _problem, statement in texts])
    except confined.Overrun as overrun:
        problem, statement = texts[overrun.index]
        raise Refused(
            "statement_too_complex",
            "The statement {file} of {name} cannot be converted within {seconds} s and {mib} MiB. "
            "Look for a macro that calls itself or brackets that never close, or replace it with a PDF.",
            file=statement.file.name,
            name=problem.name,
            seconds=confined.CPU_SECONDS,
            mib=confined.MEMORY_MIB,
        ) from None


def _convert(statement: Statement) -> None:
    from mojlib.formats.statements.statement import to_html

    to_html(statement)
