"""Whether this machine can grade, and in which languages."""

import os
import shutil
from pathlib import Path

from mojlib.grading.job import Executor, Job, Result
from mojlib.grading.languages.definitions import Language
from mojlib.grading.problem import Limits, Problem, Test
from mojlib.i18n import _
from mojlib.rules.refusal import Refused
from mojlib.rules.verdicts import Verdict
from mojlib.sandbox.box import Box
from mojlib.sandbox.runs import Command, Quota, SandboxError
from mojlib.sandbox.view import INTERPRETER, View

SELF_TEST_LIMITS = Limits(cpu_seconds=10, memory_mib=64)


def check_sandbox() -> None:
    """Raises Refused, with the cause and the fix, if no program can be run safely here."""
    try:
        with Box(View()) as box:
            true = shutil.which("true", path="/usr/bin:/bin")
            argv = (true,) if true else (str(INTERPRETER), "-V")
            report = box.run(
                Command(argv, Quota(cpu_seconds=10, wall_seconds=30, memory_mib=256, output_mib=1))
            )
        if report.stopped or report.exit_code:
            raise SandboxError(report.forbidden_call or report.stderr.decode(errors="replace"))
    except (SandboxError, OSError) as error:
        raise diagnose(str(error)) from error


def diagnose(error: str, root: Path = Path("/"), uid: int | None = None) -> Refused:
    """The likeliest cause of this failure to start, from the settings of the machine at `root`."""

    def setting(name: str) -> str:
        try:
            return (root / "proc/sys" / name).read_text().strip()
        except OSError:
            return ""

    ordinary_user = (os.getuid() if uid is None else uid) != 0
    if "bwrap is not installed" in error or "Unknown option" in error:
        return Refused(
            "no_bubblewrap",
            "The sandbox needs bubblewrap 0.8 or later. Install it: sudo apt install bubblewrap, or"
            " conda install -c conda-forge bubblewrap. ({error})",
            error=error,
        )
    if "libseccomp" in error:
        return Refused(
            "no_libseccomp", "The sandbox needs libseccomp. Install it: sudo apt install libseccomp2."
        )
    if "Microsoft" in setting("kernel/osrelease"):  # WSL 2 spells it in lower case
        return Refused(
            "wsl_1",
            "WSL 1 has no namespaces or seccomp. In PowerShell, move to WSL 2: wsl --set-version NAME 2.",
        )
    if "ptrace" in error and setting("kernel/yama/ptrace_scope") in ("2", "3"):
        return Refused(
            "strict_yama",
            "Yama forbids the tracing by which programs are measured. Allow it:"
            " sudo sysctl kernel.yama.ptrace_scope=1 (from 3, set it in /etc/sysctl.d and restart).",
        )
    if (root / ".dockerenv").exists() or (root / "run/.containerenv").exists():
        return Refused(
            "container",
            "This container may not make namespaces. Start it with --privileged, or run mojlib outside it."
            " ({error})",
            error=error,
        )
    if ordinary_user and setting("kernel/apparmor_restrict_unprivileged_userns") == "1":
        return Refused(
            "apparmor",
            "AppArmor keeps ordinary users from making user namespaces, as on Ubuntu 24.04. Allow it:"
            " sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0 (/etc/sysctl.d keeps it).",
        )
    for name, value in (("kernel/unprivileged_userns_clone", "1"), ("user/max_user_namespaces", "15000")):
        if ordinary_user and setting(name) == "0":
            assignment = f"{name.replace('/', '.')}={value}"
            return Refused(
                "no_user_namespaces",
                "User namespaces are switched off. Switch them on: sudo sysctl {setting}.",
                setting=assignment,
            )
    return Refused(
        "no_sandbox",
        "The sandbox cannot start, so nothing will be run: {error}. It needs Linux 5.3 or later, with"
        " namespaces, seccomp and ptrace allowed.",
        error=error,
    )


def self_test(grader: Executor, language: Language) -> str:
    """What is wrong with this language here, after building and running a program in it. Empty if nothing."""
    test = Test("1", Path(__file__).with_name("self_test.in"), Path(__file__).with_name("self_test.ans"))
    problem = Problem("twice", "Twice", (test,), SELF_TEST_LIMITS)
    job = Job(problem, language.id, f"twice{language.extensions[0]}", language.self_test.encode())
    result = grader.submit(job).result()
    return "" if result.verdict is Verdict.AC else _complaint(result)


def _complaint(result: Result) -> str:
    stderr = result.difference.stderr.decode(errors="replace") if result.difference else ""
    details = (result.compiler_output, *(test.message for test in result.tests), stderr)
    return result.message or _("A correct program got {verdict}. {details}").format(
        verdict=result.verdict, details=" ".join(detail.strip() for detail in details if detail)
    )
