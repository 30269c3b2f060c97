"""Adapters for the ways in which a jury's checker or interactor is called, and answers."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial

from mojlib.grading.messages import worded
from mojlib.grading.problem import MANAGER_PIPES, Protocol, Test
from mojlib.grading.scoring import Outcome
from mojlib.rules.verdicts import Verdict
from mojlib.sandbox.inside.folders import WORK
from mojlib.sandbox.runs import Report
from mojlib.text import decode

INPUT, OUTPUT, ANSWER = "input", "output", "answer"  # in the working folder
FEEDBACK = "feedback/"
MOJ_RESULT = "out"
FULL_SCORE = "{full score}"  # among the arguments, it stands for the test's
NEXT_PASS = f"{FEEDBACK}nextpass.in"
# As CMS runs a manager.
MANAGER = ("/bin/sh", "-c", f'ln {INPUT} input.txt; exec "$@" 3<&0 4>&1 <{INPUT} >{OUTPUT}', "sh")
MESSAGE_CHARACTERS = 2000
NUMBER = rb"[-+]?(\d{1,40}\.?\d{0,400}|\.\d{1,400})([eE][-+]?\d{1,2})?"
TESTLIB_STATUS = re.compile(rb"^(?:ok|wrong answer|wrong output format|points|partially correct) .*", re.M)
TESTLIB_PARTIAL_EXIT_BASES = (0, 50)  # added to the percentage; 50 if it was built for TESTSYS


class NoAnswer(Exception):
    """The jury's program did not answer in its protocol. Any text says how."""


@dataclass(frozen=True)
class Judgement:
    outcome: Outcome
    message: str = ""
    next_input: bytes | None = None  # it asks for another pass
    carried: Mapping[str, bytes] = field(default_factory=dict)  # files that it finds again in that pass
    output: bytes | None = None  # what an interactor hands to the checker, if not its output file


@dataclass(frozen=True)
class CheckerProtocol:
    arguments: tuple[str, ...]
    read: Callable[[Report, Test], Judgement]
    keep: tuple[str, ...] = ()
    files: Mapping[str, bytes] = field(default_factory=dict)
    output_on_stdin: bool = False
    output_name: str = OUTPUT
    launcher: tuple[str, ...] = ()  # a command that starts it

    def arguments_for(self, test: Test) -> tuple[str, ...]:
        return tuple(str(_lemon_full_score(test)) if each == FULL_SCORE else each for each in self.arguments)


def as_message(*texts: bytes) -> str:
    joined = b"\n".join(filter(None, map(bytes.strip, texts)))
    return joined.decode(errors="replace")[:MESSAGE_CHARACTERS]


def _paths(*names: str) -> tuple[str, ...]:
    return tuple(f"{WORK}/{name}" for name in names)


def _number(text: bytes) -> Fraction:
    if not re.fullmatch(NUMBER, text.strip()):
        raise NoAnswer(worded("Its score, {text}, is not a number.", text=repr(as_message(text)[:40])))
    return Fraction(text.decode().strip())


def _file(report: Report, name: str) -> bytes:
    if name not in report.files:
        raise NoAnswer(worded("It wrote no score to {path}.", path=_paths(name)[0]))
    return report.files[name]


def _by_share(share: Fraction) -> Outcome:
    if not 0 <= share <= 1:
        raise NoAnswer(worded("It gave {percent:g}% of the test's points.", percent=float(share * 100)))
    return Outcome(Verdict.AC) if share == 1 else Outcome(Verdict.WA, share=share)


def _kattis(report: Report, _test: Test) -> Judgement:
    files = {name.removeprefix(FEEDBACK): content for name, content in report.files.items()}
    message = as_message(files.get("judgemessage.txt", b""), files.get("teammessage.txt", b""))
    message = message or as_message(report.stderr)
    next_input = report.files.get(NEXT_PASS)
    if report.exit_code == 43 and next_input is None:
        return Judgement(Outcome(Verdict.WA), message)
    if report.exit_code != 42:
        raise NoAnswer(as_message(files.get("judgeerror.txt", b""), files.get("judgemessage.txt", b"")))
    points, share = (
        _number(files[name]) if name in files else None for name in ("score.txt", "score_multiplier.txt")
    )
    carried = {name: content for name, content in report.files.items() if name != NEXT_PASS}
    return Judgement(Outcome(Verdict.AC, points, share), message, next_input, carried)


def _points_given(report: Report) -> Fraction | None:
    """The argument of `quitp`, after which UOJ's copy of testlib exits 0, and every other 7."""
    given = re.findall(rb"^points (\S+)", report.stderr, re.M)
    by_uoj = report.exit_code == 0 and report.stderr.startswith(b"points ")
    return _number(given[-1]) if given and (report.exit_code == 7 or by_uoj) else None


def _testlib(report: Report, test: Test) -> Judgement:
    """Its "wrong output format" is WA here: our PE says that the tokens are right, and may be accepted."""
    message = as_message(report.stderr)
    status = b"".join(TESTLIB_STATUS.findall(report.stderr)[-1:])  # a log above it may quote the submission
    percent = re.match(rb"partially correct \((\d{1,9})\)", status)
    if percent and (report.exit_code - int(percent[1])) % 256 in TESTLIB_PARTIAL_EXIT_BASES:
        return Judgement(_by_share(Fraction(int(percent[1]), 100)), message)
    if (points := _points_given(report)) is not None:
        passed = points > 0 and float(points) >= float(test.points) - 1e-9
        return Judgement(Outcome(Verdict.AC if passed else Verdict.WA, points), message)
    if report.exit_code not in (0, 1, 2, 4, 8):
        raise NoAnswer
    return Judgement(Outcome(Verdict.WA if report.exit_code else Verdict.AC), message)


def _testlib_share(to_share: Callable[[Fraction], Fraction], report: Report, test: Test) -> Judgement:
    if (points := _points_given(report)) is None:
        return _testlib(report, test)
    return Judgement(_by_share(to_share(points)), as_message(report.stderr))


def _hydro_share(points: Fraction) -> Fraction:
    return points / 100 if points > 1 else points


def _uoj(report: Report, _test: Test) -> Judgement:
    """Only the first word counts, so a checker need not use testlib. A share is a whole percentage."""
    word, points = (*report.stderr.split(maxsplit=2), b"", b"")[:2]
    if word in (b"", b"FAIL"):
        raise NoAnswer
    if word == b"points":
        outcome = _by_share(Fraction(math.floor(_number(points) * 100 + Fraction(1, 2)), 100))
    else:
        outcome = Outcome(Verdict.AC if word == b"ok" else Verdict.WA)
    return Judgement(outcome, as_message(report.stderr))


def _syzoj(report: Report, _test: Test) -> Judgement:
    return Judgement(_by_share(_number(report.stdout) / 100), as_message(report.stderr))


def _syzoj_interactor(report: Report, _test: Test) -> Judgement:
    """-1 is "invalid interaction"."""
    percent = _number(_file(report, "score.txt"))
    return Judgement(_by_share(Fraction(0) if percent == -1 else percent / 100), as_message(report.stderr))


def _by_exit_code(report: Report, _test: Test) -> Judgement:
    verdict = Verdict.WA if report.exit_code else Verdict.AC
    return Judgement(Outcome(verdict), as_message(report.stdout, report.stderr))


def _boca(report: Report, _test: Test) -> Judgement:
    verdict = {4: Verdict.AC, 5: Verdict.PE, 6: Verdict.WA}.get(report.exit_code)
    if verdict is None:
        raise NoAnswer(as_message(report.stdout))
    return Judgement(Outcome(verdict), as_message(report.stdout, report.stderr))


def _moj(report: Report, test: Test) -> Judgement:
    """As BOCA, but 5 is "accepted, in another layout"."""
    return _boca(replace(report, exit_code=4) if report.exit_code == 5 else report, test)


def _cms(report: Report, _test: Test) -> Judgement:
    if report.exit_code:
        raise NoAnswer
    share = _number(report.stdout.partition(b"\n")[0])
    return Judgement(_by_share(share), as_message(report.stderr.removeprefix(b"translate:")))


def _cms_manager(report: Report, test: Test) -> Judgement:
    return _cms(replace(report, stdout=report.files.get(OUTPUT, b"")), test)


def _tps_manager(report: Report, _test: Test) -> Judgement:
    """What it prints is for the checker."""
    if report.exit_code:
        raise NoAnswer
    return Judgement(Outcome(Verdict.AC))


def _moj_score(text: bytes) -> Fraction:
    """Whatever is no plain number counts as zero."""
    return _number(text) if re.fullmatch(rb"-?\d{1,40}(\.\d{1,400})?", text.strip()) else Fraction(0)


def _moj_ranking(report: Report, test: Test) -> Judgement:
    judgement = _moj(report, test)
    if judgement.outcome.verdict is not Verdict.AC:
        return judgement
    scores = re.findall(rb"^SCORE=(.*)", b"\n".join((report.stdout, report.stderr)), re.M)
    return replace(judgement, outcome=Outcome(Verdict.AC, _moj_score(b"".join(scores[:1]))))


def _moj_interactor(ranking: bool, report: Report, _test: Test) -> Judgement:
    """The result is the last line of /tmp/out, or else of its stderr, where a crash leaves a line too."""
    written = report.files.get(MOJ_RESULT, b"")
    result = (written or report.stderr).strip().rpartition(b"\n")[2]
    if result.startswith(b"WRONG"):
        return Judgement(Outcome(Verdict.WA), as_message(result))
    if not result or (report.exit_code and not written):
        raise NoAnswer
    outcome = Outcome(Verdict.AC, _moj_score(result) if ranking else None)
    return Judgement(outcome, as_message(result), output=written or result + b"\n")


def _arbiter(report: Report, _test: Test) -> Judgement:
    """The exit code means nothing: Arbiter's own checkers exit 1 on success."""
    message, _newline, score = _file(report, "_eval.score").strip().rpartition(b"\n")
    return Judgement(_by_share(_number(score) / 10), decode(message[:MESSAGE_CHARACTERS]).strip())


def _lemon_full_score(test: Test) -> int:
    return int(test.points) if test.points > 0 and test.points.denominator == 1 else 100


def _lemon_outcome(score: Fraction | float, test: Test) -> Outcome:
    """A score is cut to a whole number, and any above full marks is full marks."""
    full_score = _lemon_full_score(test)
    return _by_share(Fraction(min(int(score), full_score), full_score))


def _lemon(report: Report, test: Test) -> Judgement:
    if report.exit_code:
        raise NoAnswer
    score = _number(b"".join(_file(report, "score").split()[:1]))
    message = decode(report.files.get("message", b"")[:MESSAGE_CHARACTERS]).strip()
    return Judgement(_lemon_outcome(score, test), message)


def _lemon_testlib(report: Report, test: Test) -> Judgement:
    """LemonLime reads the message and not the exit code, and multiplies a share in floating point."""
    status, full_score = b"".join(TESTLIB_STATUS.findall(report.stderr)[-1:]), _lemon_full_score(test)
    if share := re.match(rb"points (\S+)", status):
        outcome = _lemon_outcome(float(_number(share[1])) * full_score, test)
    elif percent := re.match(rb"partially correct \((\d{1,9})\)", status):
        outcome = _lemon_outcome(Fraction(int(percent[1]) * full_score, 100), test)
    elif status:
        outcome = Outcome(Verdict.AC if status.startswith(b"ok") else Verdict.WA)
    else:
        return _testlib(report, test)
    return Judgement(outcome, as_message(report.stderr))


AS_TESTLIB = _paths(INPUT, OUTPUT, ANSWER)
ADAPTERS = {
    Protocol.KATTIS: CheckerProtocol(
        _paths(INPUT, ANSWER, FEEDBACK),
        _kattis,
        keep=(f"{FEEDBACK}*",),
        files={f"{FEEDBACK}.keep": b""},
        output_on_stdin=True,
    ),
    Protocol.TESTLIB: CheckerProtocol(AS_TESTLIB, _testlib),
    Protocol.TESTLIB_SHARE: CheckerProtocol(AS_TESTLIB, partial(_testlib_share, Fraction)),
    Protocol.TESTLIB_PERCENT: CheckerProtocol(
        AS_TESTLIB, partial(_testlib_share, lambda percent: percent / 100)
    ),
    Protocol.LEMON_TESTLIB: CheckerProtocol(AS_TESTLIB, _lemon_testlib),
    Protocol.HYDRO: CheckerProtocol(AS_TESTLIB, partial(_testlib_share, _hydro_share)),
    Protocol.UOJ: CheckerProtocol(AS_TESTLIB, _uoj),
    Protocol.SYZOJ: CheckerProtocol((), _syzoj, output_name="user_out"),
    Protocol.HUSTOJ: CheckerProtocol(_paths(INPUT, ANSWER, OUTPUT), _by_exit_code),
    Protocol.QDUOJ: CheckerProtocol(_paths(INPUT, OUTPUT), _by_exit_code),
    Protocol.MOJ: CheckerProtocol(_paths(OUTPUT, ANSWER, INPUT), _moj),
    Protocol.MOJ_RANKING: CheckerProtocol(_paths(OUTPUT, ANSWER, INPUT), _moj_ranking),
    Protocol.BOCA: CheckerProtocol(_paths(OUTPUT, ANSWER, INPUT), _boca),
    Protocol.CMS: CheckerProtocol(_paths(INPUT, ANSWER, OUTPUT), _cms),
    Protocol.TPS: CheckerProtocol(_paths(INPUT, ANSWER, OUTPUT), _cms),
    Protocol.ARBITER: CheckerProtocol(AS_TESTLIB, _arbiter, keep=("_eval.score",)),
    Protocol.LEMON: CheckerProtocol(
        (*AS_TESTLIB, FULL_SCORE, *_paths("score", "message")), _lemon, keep=("score", "message")
    ),
}
INTERACTOR_ADAPTERS = ADAPTERS | {
    Protocol.MOJ: CheckerProtocol(_paths(INPUT), partial(_moj_interactor, False), keep=(MOJ_RESULT,)),
    Protocol.MOJ_RANKING: CheckerProtocol(_paths(INPUT), partial(_moj_interactor, True), keep=(MOJ_RESULT,)),
    Protocol.UOJ: CheckerProtocol((*_paths(INPUT), "/dev/stdin", *_paths(ANSWER)), _uoj),
    Protocol.SYZOJ: CheckerProtocol((), _syzoj_interactor, keep=("score.txt",)),
    Protocol.CMS: CheckerProtocol((), _cms_manager, launcher=MANAGER),  # the test names its pipes
    Protocol.TPS: CheckerProtocol(MANAGER_PIPES, _tps_manager, launcher=MANAGER),
}
