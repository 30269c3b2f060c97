"""Tries statements in a confined process, so that one which would stall or crash a server never reaches it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from mojlib.formats import confined
from mojlib.grading.problem import Problem, Statement
from mojlib.grading.verify.report import Diagnostic, Level
from mojlib.i18n import _
from mojlib.rules.refusal import Refused

if TYPE_CHECKING:
    from mojlib.formats.statements.statement import Rendering

MAX_FINDINGS = 20  # of each kind, in one statement


def check_statements(problems: Iterable[Problem]) -> tuple[Diagnostic, ...]:
    """What they cannot show. Refuses the first, or the first editorial, that cannot become HTML within the caps."""
    texts = [
        (problem, statement)
        for problem in problems
        for statement in (*problem.statements, *problem.editorials)
        if not statement.file.name.lower().endswith(".pdf")
    ]
    if not texts:
        return ()
    try:
        renderings = confined.read_each(f"{__name__}:_convert", [statement for _problem, statement in texts])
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
    return tuple(
        finding
        for (problem, statement), rendering in zip(texts, renderings, strict=True)
        if statement in problem.statements
        for finding in findings_in(statement.file.name, rendering)
    )


def _convert(statement: Statement) -> "Rendering":
    from mojlib.formats.statements.statement import render

    return replace(render(statement), html="")


def findings_in(file: str, rendering: "Rendering") -> Iterator[Diagnostic]:
    for source, reason in list(rendering.unset_formulas.items())[:MAX_FINDINGS]:
        sentence = _(
            "{file}: the formula “{formula}” cannot be set, so teams see its source. Rewrite it. {reason}"
        )
        formula = " ".join(source.split())[:200]
        yield Diagnostic(
            Level.WARNING, "bad_formula", sentence.format(file=file, formula=formula, reason=reason)
        )
    for name in rendering.missing_pictures[:MAX_FINDINGS]:
        sentence = _(
            "{file}: the picture {name} is missing or unusable. Put it beside the statement, as PNG, JPEG or SVG."
        )
        yield Diagnostic(Level.WARNING, "missing_picture", sentence.format(file=file, name=name))
