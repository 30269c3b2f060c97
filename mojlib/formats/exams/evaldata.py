"""A flat folder of every task's tests, `<task><number>.in` and `.ans`, and whose each one is."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from mojlib.formats.exams.exam import Findings, listing
from mojlib.formats.packages.package import entries, natural_key
from mojlib.grading.problem import Test
from mojlib.i18n import _

ANSWER_SUFFIXES = ("ans", "out")


class Evaldata:
    """Stems are matched in any case."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._files = {path.name.casefold(): path for path in entries(folder) if path.is_file()}

    def stems(self, *suffixes: str) -> list[str]:
        endings = {f".{suffix}".casefold() for suffix in suffixes}
        found = {path.stem for path in self._files.values() if path.suffix.casefold() in endings}
        return sorted(found, key=natural_key)

    def file(self, stem: str, suffix: str) -> Path | None:
        return self._files.get(f"{stem}.{suffix}".casefold())

    def tests(
        self, task: str, stems: Mapping[int, str], findings: Findings, suffixes: tuple[str, str | None]
    ) -> dict[int, Test]:
        """The tests that are whole. `suffixes` are the input's and, if one is configured, the answer's."""
        input_suffix, answer_suffix = suffixes
        usual = [suffix for suffix in (answer_suffix, *ANSWER_SUFFIXES) if suffix]
        tests, lacking = {}, defaultdict(list)
        for number, stem in sorted(stems.items()):
            input = self.file(stem, input_suffix)
            answer = next(filter(None, (self.file(stem, suffix) for suffix in usual)), None)
            if input and answer:
                tests[number] = Test(str(number), input, answer, output_name=f"{task}{number}.out")
            if not input:
                lacking["missing_input"].append(f"{stem}.{input_suffix}")
            if not answer:
                lacking["missing_answer"].append(f"{stem}.{usual[0]}")
        for code, names in lacking.items():
            findings.add_missing(code, task, self.folder.name, names)
        others = {test.answer.suffix.lower() for test in tests.values()} - {f".{usual[0].lower()}"}
        if answer_suffix and others:
            sentence = _(
                "{task}: the answer suffix is set to .{wanted}, but answers end in {found}. Those are used."
            )
            findings.warn("answer_suffix", sentence, task=task, wanted=usual[0], found=listing(others))
        return tests


def numbered(task: str, stems: Iterable[str]) -> dict[int, str]:
    """The stems that could be a task's, by number: `sum7`, `sum07` or `sum_7`."""
    pattern = re.compile(rf"{re.escape(task)}[-_.]?([0-9]{{1,6}})", re.IGNORECASE)
    return {int(found[1]): stem for stem in stems if (found := pattern.fullmatch(stem))}


def _run(task: str, stems: Iterable[str], *, gaps: int = 0) -> dict[int, str]:
    """Those whose numbers follow each other from 1."""
    run: dict[int, str] = {}
    last = 0
    for number, stem in sorted(numbered(task, stems).items()):
        if last < number <= last + 1 + gaps:
            run[number], last = stem, number
    return run


def infer_tasks(
    stems: Collection[str], handed_in: Collection[Collection[str]], findings: Findings
) -> dict[str, dict[int, str]]:
    """Each task's stems by number. `handed_in` has the task names that each player used.

    `p111` may be the eleventh test of `p1` or the first of `p11`. The numbering tells which where it can,
    and otherwise the players do.
    """
    firsts = {re.sub(r"(?<![0-9])0+$", "", stem[:-1]).rstrip("-_.") for stem in stems if stem.endswith("1")}
    known = {name.casefold() for name in firsts}
    used = {name for names in handed_in for name in names if name.casefold() not in known}
    tasks: list[str] = []
    for name in sorted((firsts | used) - {""}, key=lambda name: (len(name), name)):
        if not (own := set(_run(name, stems).values())):
            continue
        rival = next((task for task in tasks if own <= set(_run(task, stems, gaps=1).values())), None)
        if rival is None or any(name in names and rival in names for names in handed_in):
            tasks.append(name)
        if rival and any(name in names for names in handed_in):
            sentence = _(
                "The tests {files} are ambiguous: they fit both {one} and {other}, and are taken as {taken}'s. "
                "If that is wrong, put each task's tests in a folder named after it."
            )
            findings.warn(
                "ambiguous_tests",
                sentence,
                files=listing(sorted(own, key=natural_key)),
                one=rival,
                other=name,
                taken=name if name in tasks else rival,
            )
    return _assign(tasks, stems)


def _assign(tasks: list[str], stems: Collection[str]) -> dict[str, dict[int, str]]:
    """Longer names choose first. What is then left lies beyond a gap, or is of a task with no first test."""
    left = set(stems)
    assigned: dict[str, dict[int, str]] = defaultdict(dict)
    for claim in (_run, numbered):
        for task in reversed(tasks):
            claimed = {n: stem for n, stem in claim(task, sorted(left)).items() if n not in assigned[task]}
            assigned[task] |= claimed
            left -= set(claimed.values())
    for stem in sorted(left, key=natural_key):
        own = assigned[re.sub(r"[-_.]?[0-9]*$", "", stem, count=1) or stem]
        own[max(own, default=0) + 1] = stem
    return {task: assigned[task] for task in sorted(assigned, key=natural_key) if assigned[task]}
