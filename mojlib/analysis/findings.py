"""What a study shows, in plain sentences."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from mojlib.analysis.coefficients import Agreement
from mojlib.analysis.estimates import CONFIDENCE, FEWEST_ITEMS, chance_of_so_many
from mojlib.analysis.measures import Measures
from mojlib.analysis.trends import clock_label
from mojlib.i18n import _, ngettext

FEWEST_FOR_A_PATTERN = 3
MOST_PAIRS = 3


@dataclass(frozen=True, repr=False)
class Finding:
    text: str
    tone: str = ""  # warn or bad
    cases: dict[str, Any] | None = field(default=None, compare=False)  # arguments for `Study.cases`

    def __repr__(self) -> str:
        return self.text


def findings_of(study: Measures) -> list[Finding]:
    sources = (_table, _judges, _pairs, _confusion, _drift, _overturns, _drills, _sample)
    return [finding for source in sources for finding in source(study)]


def _alpha(agreement: Agreement) -> str:
    alpha = agreement.coefficient
    if not alpha.known:
        return _("Alpha is undefined, because every vote was the same.")
    return _("Alpha is {alpha} ({interval}).").format(alpha=alpha.text, interval=alpha.interval)


def _table(study: Measures) -> Iterator[Finding]:
    raw, departed = study.table.raw, study.departed.raw
    if raw.known:
        text = _("The judges agreed on {share} of the {count} runs with two votes or more.")
        text = f"{text.format(share=raw.text, count=raw.count)} {_alpha(study.table)}"
    else:
        text = _("Too few runs have two votes to measure agreement: {count}, and it takes {fewest}.")
        text = text.format(count=raw.count, fewest=FEWEST_ITEMS)
    yield Finding(text, cases={"kind": "with_colleagues"} if raw.count else None)
    if departed.known:
        text = _("On the {count} runs where someone departed from the machine, they agreed on {share}.")
        yield Finding(text.format(count=departed.count, share=departed.text), cases={"kind": "departed"})
    elif raw.known and not study.blind.raw.count:
        yield Finding(
            _(
                "They seldom departed from the machine, so they may agree only through it. Send a blind drill."
            ),
            "warn",
        )


def _judges(study: Measures) -> Iterator[Finding]:
    records = study.judges["with_final"]
    for judge in study.judges.index[study.judges["stands_out"]]:
        own, others = records[judge], records.drop(judge)
        text = _(
            "{judge} differed from the final verdict on {misses} of {count} votes ({rate:.0%}), against "
            "{usual:.0%} for the others. That is more than chance explains."
        )
        usual = sum(each.misses for each in others) / sum(each.count for each in others)
        text = text.format(judge=judge, misses=own.misses, count=own.count, rate=1 - own.value, usual=usual)
        yield Finding(text, "bad", {"kind": "with_final", "judge": judge})


def _mostly(rows: pd.DataFrame, column: str) -> tuple[Any, pd.DataFrame] | None:
    """The value that more than half of the rows have, with those rows."""
    counts = rows[column].value_counts()
    if counts.empty or counts.iloc[0] < FEWEST_FOR_A_PATTERN or 2 * counts.iloc[0] <= len(rows):
        return None
    return counts.index[0], rows[rows[column] == counts.index[0]]


def _pattern(study: Measures, differing: pd.DataFrame) -> tuple[str, int, dict[str, Any]] | None:
    """What most of these disagreements are about: in words, their number, and as cases."""
    if not (commonest := _mostly(differing, "confused")):
        return None
    confused, rows = commonest
    one, other = confused.split("/")
    what = _("{one} against {other}") if one != other else _("the penalty for {one}")
    what = what.format(one=one, other=other)
    if (place := _mostly(rows, "problem_id")) and 2 * len(place[1]) > len(differing):
        problem = study.camp.problem_labels()[place[0]]
        what = _("{what} in problem {problem}").format(what=what, problem=problem)
        return what, len(place[1]), {"confused": confused, "problem_id": int(place[0])}
    return what, len(rows), {"confused": confused}


def _pairs(study: Measures) -> Iterator[Finding]:
    patterns = []
    for _names, rows in study.disagreements.groupby(["judge", "other"]):
        if pattern := _pattern(study, rows):
            what, count, cases = pattern
            pair = {"judge": rows["judge"].iloc[0], "other": rows["other"].iloc[0]}
            text = _("{judge} and {other} differ mostly on {what}: {count} of their {total} conflicts.")
            text = text.format(what=what, count=count, total=len(rows), **pair)
            patterns.append((count, Finding(text, "warn", pair | cases)))
    for _count, finding in sorted(patterns, key=lambda each: -each[0])[:MOST_PAIRS]:
        yield finding


def _confusion(study: Measures) -> Iterator[Finding]:
    conflicts = study.disagreements.drop_duplicates(["review", "confused"])
    if pattern := _pattern(study, conflicts):
        what, count, cases = pattern
        text = _("Most conflicts are about {what}: {count} of {total}. Agree on a rule for it.")
        yield Finding(text.format(what=what, count=count, total=len(conflicts)), "warn", cases)


def _drift(study: Measures) -> Iterator[Finding]:
    """One test, of the later half of the periods against the earlier, so that no cut is picked to suit."""
    middle = len(study.periods) // 2
    halves = study.periods["raw"][:middle], study.periods["raw"][middle:]
    early, late = ((sum(each.misses for each in half), sum(each.count for each in half)) for half in halves)
    if min(early[1], late[1]) < FEWEST_ITEMS:
        return
    start, end = int(study.periods["start"].iloc[middle]), int(study.periods["end"].iloc[-1])
    values = {"early": early[0] / early[1], "late": late[0] / late[1], "time": clock_label(start)}
    cases = {"kind": "conflicts", "start": start, "end": end}
    if chance_of_so_many(*late, *early) < (1 - CONFIDENCE) / 2:
        text = _("Conflicts rose from {early:.0%} of runs to {late:.0%} after {time}.")
        yield Finding(text.format(**values), "warn", cases)
    elif chance_of_so_many(*early, *late) < (1 - CONFIDENCE) / 2:
        text = _("Conflicts fell from {early:.0%} of runs to {late:.0%} after {time}.")
        yield Finding(text.format(**values), cases=cases)


def _overturns(study: Measures) -> Iterator[Finding]:
    changes = [
        (int(count), machine, final)
        for machine, row in study.overturns.iterrows()
        for final, count in row.items()
        if count and machine != final
    ]
    if changes:
        count, machine, final = max(changes, key=lambda change: change[0])
        text = _(
            "People overturned {total} of {checked} machine verdicts, most often {machine} to {final} ({count})."
        )
        values = {"total": sum(change[0] for change in changes), "checked": study.overturns.to_numpy().sum()}
        cases = {"machine": machine, "final": final}
        yield Finding(text.format(count=count, **values, **cases), cases=cases)


def _drills(study: Measures) -> Iterator[Finding]:
    raw = study.blind.raw
    if raw.count:
        text = ngettext(
            "In blind drills the judges all agreed on {agreed} of {count} case.",
            "In blind drills the judges all agreed on {agreed} of {count} cases.",
            raw.count,
        ).format(agreed=raw.count - raw.misses, count=raw.count)
        yield Finding(f"{text} {_alpha(study.blind)}" if raw.known else text)
    for judge, row in study.drills[study.drills["misled"] > 0].iterrows():
        text = ngettext(
            "{judge} followed a wrong reference in {misled} of {count} drill case.",
            "{judge} followed a wrong reference in {misled} of {count} drill cases.",
            int(row["wrong"]),
        )
        yield Finding(text.format(judge=judge, misled=row["misled"], count=row["wrong"]), "warn")


def _sample(study: Measures) -> Iterator[Finding]:
    bound = study.sample
    if bound.sampled and bound.unseen:
        text = _(
            "People overturned {overturned} of {sampled} sampled verdicts. With 95% confidence, the error rate of "
            "the {unseen} released unseen is at most {rate:.1%}, or about {errors} runs."
        )
        values = vars(bound) | {"rate": bound.highest_rate, "errors": bound.most_errors}
        yield Finding(text.format(**values), "warn" if bound.overturned else "", {"kind": "sample"})
    if unknown := bound.uncovered + (0 if bound.sampled else bound.unseen):
        text = ngettext(
            "{count} verdict was released unseen, with no sample to bound its errors.",
            "{count} verdicts were released unseen, with no sample to bound their errors.",
            unknown,
        )
        yield Finding(text.format(count=unknown))
