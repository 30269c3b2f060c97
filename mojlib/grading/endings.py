"""What the way a run ended means: in words, and as a verdict."""

import signal

from mojlib.grading.languages.definitions import Language
from mojlib.grading.messages import worded
from mojlib.grading.problem import Limits
from mojlib.i18n import N_
from mojlib.rules.verdicts import Verdict
from mojlib.sandbox.runs import Quota, Report, Stop

OVERTIME = 1.1  # a run may go on to this multiple of its limit
STOP_VERDICTS = {
    Stop.CPU: Verdict.TLE,
    Stop.WALL: Verdict.TLE,
    Stop.MEMORY: Verdict.MLE,
    Stop.OUTPUT: Verdict.OLE,
}


def quota_for(limits: Limits, waiting_seconds: float = 0) -> Quota:
    """`waiting_seconds` are for a program that has a dialogue with another."""
    wall_seconds = 2 * limits.cpu_seconds + 1 + waiting_seconds
    return Quota(limits.cpu_seconds * OVERTIME, wall_seconds, limits.memory_mib, limits.output_mib)


def describe(report: Report, limits: Limits | Quota) -> str:
    match report.stopped:
        case Stop.MEMORY if report.memory_mib <= limits.memory_mib:
            return worded("It asked for far more memory than the limit of {mib} MiB.", mib=limits.memory_mib)
        case Stop.MEMORY:
            return worded("It went over the memory limit of {mib} MiB.", mib=limits.memory_mib)
        case Stop.OUTPUT:
            return worded("It went over the output limit of {mib} MiB.", mib=limits.output_mib)
        case Stop.WALL:
            sentence = N_(
                "It was idle: the wall-clock limit fired after {wall:.1f} s, with {cpu:.2f} s of CPU time."
            )
            return worded(sentence, wall=report.wall_seconds, cpu=report.cpu_seconds)
        case Stop.CALL:
            return worded("It made the forbidden system call {name}.", name=report.forbidden_call)
        case Stop.TASKS:
            return worded("It started too many threads or processes.")
    if report.cpu_seconds > limits.cpu_seconds:
        return worded("It went over the CPU time limit of {seconds:g} s.", seconds=limits.cpu_seconds)
    if report.exit_code < 0:
        return worded(
            "It was ended by signal {number} ({meaning}).",
            number=-report.exit_code,
            meaning=signal.strsignal(-report.exit_code),
        )
    return worded("It ended with exit code {code}.", code=report.exit_code)


def fault_of(
    report: Report, limits: Limits, language: Language, good_exit: int
) -> tuple[Verdict, str] | None:
    """None for a submission that ended well, whatever it wrote."""
    if report.stopped in STOP_VERDICTS:
        return STOP_VERDICTS[report.stopped], describe(report, limits)
    failed = report.stopped is not None or report.exit_code != good_exit
    if failed and language.out_of_memory and language.out_of_memory.encode() in report.stderr:
        return Verdict.MLE, worded("It went over the memory limit of {mib} MiB.", mib=limits.memory_mib)
    if report.cpu_seconds > limits.cpu_seconds and report.stopped is None:
        return Verdict.TLE, describe(report, limits)
    return (Verdict.RE, describe(report, limits)) if failed else None
