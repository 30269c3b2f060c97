"""What documents state, from the live settings, in the language being spoken."""

import shlex
from dataclasses import asdict, dataclass

from mojlib.cluster.node import version_here
from mojlib.contest.engine.context import Tx
from mojlib.contest.engine.lookups import Round, problems_of
from mojlib.contest.engine.problems import languages_for, title_of
from mojlib.contest.engine.stand_ins import package_or_stand_in
from mojlib.contest.rounds.problems import best_statement
from mojlib.contest.runs.submissions import MAX_SOURCE_KIB
from mojlib.grading.languages.definitions import LANGUAGES, Language
from mojlib.grading.problem import Limits, Problem
from mojlib.i18n import N_, _, current_locale
from mojlib.rules.documents import Kind
from mojlib.rules.scoring import Counting
from mojlib.rules.verdicts import Verdict
from mojlib.store.rows import ProblemRow

GENERAL_FIELDS = {
    "contest": N_("the contest's name"),
    "round": N_("the round's name"),
    "start": N_("the start time"),
    "duration": N_("the duration"),
    "scoring": N_("the scoring rules"),
    "freeze": N_("the freeze"),
    "languages": N_("the compilers and flags"),
    "verdicts": N_("the verdicts"),
    "size": N_("the limit on a source's size"),
}
PROBLEM_FIELDS = {"problems": N_("the list of problems"), "limits": N_("the limits")}
FACT_NAMES = (
    GENERAL_FIELDS
    | PROBLEM_FIELDS
    | {"statements": N_("a statement or a sample"), "template": N_("the template"), "cover": N_("the cover")}
)


@dataclass(frozen=True)
class FactTable:
    headings: list[str]
    rows: list[list[str]]
    code_columns: tuple[int, ...] = ()


def fields_of(kind: Kind) -> dict[str, str]:
    """What a template of this kind may name. One that teams read before the start cannot name the problems."""
    return GENERAL_FIELDS | (PROBLEM_FIELDS if kind.reveals_problems else {})


def field_values(tx: Tx, round_: Round) -> dict[str, object]:
    settings, starts_at = round_.settings, round_.clock.starts_at
    problems = [(row, package_or_stand_in(tx, row.package_digest)) for row in problems_of(tx, round_)]
    tables = {
        "languages": FactTable(
            [_("Language"), _("Version"), _("Flags")],
            [_language_row(LANGUAGES[each]) for each in settings.languages if each in LANGUAGES],
            code_columns=(2,),
        ),
        "verdicts": FactTable([_("Verdict"), _("Meaning"), _("Costs a penalty")], _verdict_rows(round_)),
        "problems": FactTable(
            [_("Problem"), _("Title")], [[row.letter, title_of(tx, row)] for row, _package in problems]
        ),
        "limits": FactTable(
            [_("Problem"), _("Title"), _("Language"), _("Time limit"), _("Memory limit")],
            [line for row, package in problems for line in _limit_rows(tx, round_, row, package)],
        ),
    }
    return {
        "contest": settings.name,
        "round": round_.name,
        "start": f"{settings.local_time(starts_at):%Y-%m-%d %H:%M}" if starts_at else _("to be announced"),
        "duration": _duration(round_),
        "scoring": _scoring(round_),
        "freeze": _freeze(round_),
        "size": f"{MAX_SOURCE_KIB} KiB",
    } | {name: asdict(table) for name, table in tables.items()}


def _duration(round_: Round) -> str:
    clock = round_.clock
    if round_.homework and (deadline_at := clock.ends_at() or clock.deadline_at):
        return _("until {time}").format(time=f"{round_.settings.local_time(deadline_at):%Y-%m-%d %H:%M}")
    if clock.endless:
        return _("no deadline")
    hours, minutes = divmod(round(clock.duration_seconds / 60), 60)
    return f"{hours} h {minutes:02} min"


def statement_files(tx: Tx, round_: Round) -> list[object]:
    """Changes with what the booklet prints of a problem, and not with its secret tests."""
    printed: list[object] = []
    for row in problems_of(tx, round_):
        package, locale = package_or_stand_in(tx, row.package_digest), current_locale.get()
        texts = package.statements
        statement = best_statement(texts, locale, pdf=False) or best_statement(texts, locale, pdf=True)
        files = [*((statement.file, *statement.assets) if statement else ()), *package.transcripts]
        paths = [file.path for file in files]
        for test in package.tests:
            if test.sample:
                paths += [test.shown_input or test.input, test.shown_answer or test.answer]
        printed.append([package.input_file, package.output_file, *(path.name for path in paths)])
    return printed


def _language_row(language: Language) -> list[str]:
    version = version_here(language) or _("not installed on the server")
    name = f"{language.name} ({' '.join(language.extensions)})"
    return [name, version, shlex.join(language.flags) or "–"]


def _verdict_rows(round_: Round) -> list[list[str]]:
    settings = round_.settings
    return [
        [
            option.verdict,
            _(option.label),
            _("yes") if option.penalty and settings.scoring.rule.has_penalty else "–",
        ]
        for option in settings.options
        if not (option.verdict is Verdict.PE and settings.accept_pe)
    ]


def _limit_rows(tx: Tx, round_: Round, row: ProblemRow, package: Problem) -> list[list[str]]:
    """One row for each set of languages that share their limits. Limits that vary by test are a range."""
    groups: dict[tuple[str, str], list[str]] = {}
    for language in languages_for(tx, round_, package):
        limits = {package.limits_for(language, test) for test in package.tests or [None]}
        groups.setdefault(_spans(limits), []).append(LANGUAGES[language].name)
    shared = len(groups) == 1 and not package.allowed_languages
    return [
        [row.letter, title_of(tx, row), _("All") if shared else ", ".join(names), *spans]
        for spans, names in groups.items()
    ]


def _spans(limits: set[Limits]) -> tuple[str, str]:
    def span(values: list[float]) -> str:
        return "–".join(f"{value:g}" for value in sorted({min(values), max(values)}))

    seconds, mib = span([each.cpu_seconds for each in limits]), span([each.memory_mib for each in limits])
    return f"{seconds} s", f"{mib} MiB"


def _scoring(round_: Round) -> str:
    settings = round_.settings
    if settings.scoring.rule.has_penalty:
        return _(
            "Teams are ranked by problems solved, and then by penalty time: for each solved problem, the "
            "minutes until its first accept, plus {minutes} for each earlier rejection."
        ).format(minutes=settings.penalty_minutes)
    counting = {
        Counting.BEST: _("Teams are ranked by points. The best run on each problem counts."),
        Counting.LAST: _("Teams are ranked by points. The last run on each problem counts."),
    }
    return counting.get(
        settings.counting, _("Teams are ranked by points. The best run on each subtask counts.")
    )


def _freeze(round_: Round) -> str:
    if round_.settings.feedback.hides_verdicts:
        return _("Verdicts, scores and the scoreboard are hidden until the end.")
    if round_.settings.hidden_board:
        return _("The scoreboard is hidden until the end.")
    if round_.freeze_minutes:
        return _("The scoreboard is frozen for the last {minutes} minutes.").format(
            minutes=round_.freeze_minutes
        )
    return _("The scoreboard is live until the end.")
