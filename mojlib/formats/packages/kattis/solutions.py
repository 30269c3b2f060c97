"""The `submissions/` folder of a Kattis package, and what its authors claim of each solution."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import islice, product
from pathlib import Path

from mojlib.formats.packages.package import Package, is_source
from mojlib.formats.packages.parts import SCRIPT_NAMES, program_at
from mojlib.formats.packages.settings import Config, parse_number
from mojlib.grading.problem import Claim, File, Group, Program, Solution, Test
from mojlib.i18n import _
from mojlib.rules.verdicts import Verdict

AC = (Verdict.AC,)
WA = (Verdict.WA, Verdict.PE, Verdict.OLE)
TLE = (Verdict.TLE,)
RTE = (Verdict.RE, Verdict.MLE, Verdict.OLE)
CODES = {
    **dict.fromkeys(("AC", "ACCEPTED", "CORRECT"), AC),
    **dict.fromkeys(("WA", "WRONG_ANSWER", "NO_OUTPUT", "PRESENTATION_ERROR"), WA),
    **dict.fromkeys(("TLE", "TIME_LIMIT_EXCEEDED", "TIMELIMIT"), TLE),
    **dict.fromkeys(("RTE", "RUN_TIME_ERROR", "RUN_ERROR"), RTE),
    "MEMORY_LIMIT": (Verdict.MLE,),
    "OUTPUT_LIMIT": (Verdict.OLE,),
    "COMPILER_ERROR": (Verdict.CE,),
}
CLAIMS = {
    "accepted": Claim(permitted=AC),
    "partially_accepted": Claim(partial=True),
    "rejected": Claim(required=WA + TLE + RTE),
    "wrong_answer": Claim(AC + WA, WA),
    "time_limit_exceeded": Claim(AC + TLE, TLE),
    "run_time_error": Claim(AC + RTE, RTE),
    "brute_force": Claim(AC + RTE + TLE, RTE + TLE),
}
LEGACY_CLAIMS = CLAIMS | {
    "time_limit_exceeded": Claim(AC + WA + TLE, TLE),
    "run_time_error": Claim(required=RTE),
}
SYNONYMS = {
    **dict.fromkeys(
        ("runtime_error", "run_error", "memory_limit_exceeded", "memory_limit"), "run_time_error"
    ),
    **dict.fromkeys(("time_limit", "timelimit", "too_slow"), "time_limit_exceeded"),
    "correct": "accepted",
}
CLAIM_KEYS = ("permitted", "required", "score", "message", "use_for_time_limit")
ABOUT_KEYS = ("authors", "model_solution")
UNHONOURED_KEYS = ("language", "entrypoint")
MAX_SPELLINGS = 1000  # of one glob with braces


def read(
    package: Package, tests: tuple[Test, ...], scoring: Group | None, legacy: bool
) -> tuple[Solution, ...]:
    """`scoring` is None for a pass-fail problem."""
    root = package.folder / "submissions"
    rules = package.yaml(root / "submissions.yaml")
    solutions = []
    for folder in package.entries(root):
        for path in package.entries(folder) if folder.is_dir() else [folder]:
            program = _outputs(package, path) if tests[0].output_name else program_at(package, path)
            if program is None:
                continue
            program = replace(program, name=str(path.relative_to(root)))
            label = folder.name if folder.is_dir() else ""
            solution = Solution(program, label, _claims(package, program, label, scoring, legacy))
            solution = _with_rules(package, solution, rules, tests)
            if legacy:  # only its accepted solutions bound the limit
                solution = replace(solution, timed_tests=())
            if solution.claims:
                solutions.append(solution)
            else:
                sentence = _("{file} is not verified: nothing says what verdict to expect.")
                package.note(sentence.format(file=f"submissions/{program.name}"))
    return tuple(solutions)


def _outputs(package: Package, path: Path) -> Program | None:
    """What solves an answer-only problem: a folder or zip of outputs, or the one output."""
    files = package.files(path) if path.is_dir() else (File(path.name, package.path(path)),)
    return Program(path.name, files) if files and path.name != "submissions.yaml" else None


def _claims(
    package: Package, program: Program, label: str, scoring: Group | None, legacy: bool
) -> tuple[Claim, ...]:
    main = program.files[0]
    source = main.path.read_bytes() if is_source(main.name) or main.name in SCRIPT_NAMES else b""
    label = label.lower().replace("-", "_")
    claim = (LEGACY_CLAIMS if legacy else CLAIMS).get(SYNONYMS.get(label, label))
    if listed := tuple(verdict for code in _tagged(rb"@EXPECTED_RESULTS@:", source) for verdict in code):
        if claim is None or claim.partial or set(listed) & set(claim.required or claim.permitted):
            return (Claim(AC + listed, listed),)  # DOMjudge: any of these
        sentence = _(
            "In {file}, @EXPECTED_RESULTS@ contradicts the folder, whose name is taken as the claim."
        )
        package.note(sentence.format(file=f"submissions/{program.name}"))
    if claim and scoring and legacy and claim.required:  # the folder speaks of the whole, not of each group
        claim = replace(claim, permitted=())
    by_group = zip(_secret_groups(scoring), _tagged(rb"@EXPECTED_GRADES@", source), strict=False)
    claims = [claim] if claim else []
    for group, verdicts in by_group:
        grade = Claim(permitted=AC) if verdicts == AC else Claim(required=verdicts)
        claims.append(replace(grade, tests=tuple(group.test_names()), group=group.name))
    return tuple(claims)


def _tagged(tag: bytes, source: bytes) -> list[tuple[Verdict, ...]]:
    line = re.search(tag + rb"(.*)", source)
    words = re.findall(r"[A-Z_]+", line[1].decode("latin-1").upper().replace("-", "_")) if line else []
    return [CODES[word] for word in words if word in CODES]


def _secret_groups(scoring: Group | None) -> Iterator[Group]:
    for member in scoring.members if scoring else ():
        if isinstance(member, Group) and member.name == "secret":
            yield from (inner for inner in member.members if isinstance(inner, Group))


def _with_rules(package: Package, solution: Solution, rules: Config, tests: tuple[Test, ...]) -> Solution:
    """Applies submissions.yaml."""
    claims, sets_time_limit = list(solution.claims), True
    untimed: list[Claim] = []
    for pattern in rules.values:
        if not _matches(pattern, solution.program.name):
            continue
        rule = rules.section(pattern)
        _note_unchecked(package, rule, [key for key in UNHONOURED_KEYS if key in rule])
        sets_time_limit &= _is_timed(rule)
        if pattern == solution.label and claims:  # naming the folder itself changes its default
            claims[0] = _claim(rule, claims[0])
        else:
            claims.append(_claim(rule, Claim()))
        for part in rule.other_than(CLAIM_KEYS + ABOUT_KEYS + UNHONOURED_KEYS):
            names = tuple(test.name for test in tests if _matches(part, test.name))
            if names:
                claims.append(_claim(rule.section(part), Claim(tests=names, group=part)))
                untimed += [] if _is_timed(rule.section(part)) else claims[-1:]
            else:
                _note_unchecked(package, rule, [part])
    said = tuple(claim for claim in claims if replace(claim, tests=(), group="") != Claim())
    in_time = [
        one for one in said if one.permitted and Verdict.TLE not in one.permitted and one not in untimed
    ]
    timed = (test.name for test in tests if any(not one.tests or test.name in one.tests for one in in_time))
    return replace(solution, claims=said, sets_time_limit=sets_time_limit, timed_tests=tuple(timed))


def _is_timed(rule: Config) -> bool:
    return rule.text("use_for_time_limit").lower() != "false"


def _note_unchecked(package: Package, rule: Config, keys: list[str]) -> None:
    """These bear on `verify` alone, never on a team's verdict."""
    for key in keys:
        package.note(_("In {file}, the setting {key} is not honoured.").format(file=rule.source, key=key))


def _claim(rule: Config, default: Claim) -> Claim:
    def verdicts(key: str, otherwise: tuple[Verdict, ...]) -> tuple[Verdict, ...]:
        if not all(code.upper() in CODES for code in rule.words(key)):
            raise rule.invalid(key)
        return tuple(verdict for code in rule.words(key) for verdict in CODES[code.upper()]) or otherwise

    scores = [parse_number(word) for word in rule.words("score")]
    if None in scores:
        raise rule.invalid("score")
    bound = rule.text("use_for_time_limit")
    return replace(
        default,
        permitted=verdicts("permitted", AC + WA + RTE if bound == "lower" else default.permitted),
        required=verdicts("required", TLE if bound == "upper" else default.required),
        min_score=scores[0] if scores else None,
        max_score=scores[-1] if scores else None,
        message=rule.text("message"),
    )


def _matches(glob: str, name: str) -> bool:
    """Whether the glob, with `*` and braces, matches the name or a folder above it."""
    parts = name.split("/")
    return any(
        len(patterns) <= len(parts) and all(map(fnmatchcase, parts, patterns))
        for patterns in _spellings(glob)
    )


@lru_cache(maxsize=256)
def _spellings(glob: str) -> list[list[str]]:
    """With each choice from its braces, and cut at slashes. `?` and `[` stand for themselves."""
    pieces = re.split(r"\{([^{}]*)\}", re.sub(r"[?[]", r"[\g<0>]", glob.rstrip("/")))
    choices = (piece.split(",") if index % 2 else [piece] for index, piece in enumerate(pieces))
    spellings = list(islice(product(*choices), MAX_SPELLINGS + 1))
    if len(spellings) > MAX_SPELLINGS:
        raise Config("submissions.yaml", {"glob": glob}).invalid("glob")
    return ["".join(spelling).split("/") for spelling in spellings]
