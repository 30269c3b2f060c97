"""Copies of an interpreter, beside fresh starts of it. test_box.py tries all its guards on copies too."""

import os
import shutil
import signal
import textwrap
from dataclasses import replace
from pathlib import Path

import pytest

from mojlib.sandbox.box import Box
from mojlib.sandbox.inside.template import IS_POSSIBLE
from mojlib.sandbox.runs import Command, Quota, SandboxError, Stop
from mojlib.sandbox.view import INTERPRETER, View
from tests.processes import descendants

pytestmark = pytest.mark.skipif(not IS_POSSIBLE, reason="templates need Linux 6.12 on x86-64")

QUOTA = Quota(cpu_seconds=5, wall_seconds=10, memory_mib=256, output_mib=1)
MAIN = b"import os, sys; exec(open('code').read())"
OTHERS = "sorted({int(name) for name in os.listdir('/proc') if name.isdigit()} - {1, os.getpid()})"


class Interpreter:
    def __init__(self, path, box):
        self.box = box
        environment = {"PYTHONHASHSEED": "0", "PYPY_GC_NURSERY": "4MB"}
        self.command = Command((path, "-B", "-S", "/program/main.py"), QUOTA, environment, starts_once=True)
        box.install({"main.py": MAIN})

    def run(self, code, stdin=b"", **changes):
        files = {"code": textwrap.dedent(code).encode()}
        return self.box.run(replace(self.command, files=files, **changes), stdin)

    def value(self, expression, **changes):
        report = self.run(f"print(repr({expression}))", **changes)
        assert (report.exit_code, report.stderr) == (0, b"")
        return eval(report.stdout)


@pytest.fixture(scope="module", params=[str(INTERPRETER), "pypy3"])
def python(request):
    if not (path := shutil.which(request.param)):
        pytest.skip("PyPy is not installed")
    with Box(View(prefixes=(Path(path).resolve().parents[1],))) as box:
        yield Interpreter(path, box)


def test_one_template_serves_a_program_and_is_gone_before_anything_else_runs(python):
    (template,) = python.value(OTHERS)
    assert python.run("while True: pass", quota=replace(QUOTA, cpu_seconds=0.02)).stopped is Stop.CPU
    assert python.run("os.fork()").stopped is Stop.CALL
    assert python.value(OTHERS) == [template]
    python.box.install({"main.py": MAIN})
    assert python.value(OTHERS) > [template]
    assert python.value(OTHERS, may_fork=True) == []


SIGHTS = [
    "print(sorted(sys.modules), sys.argv, sys.path, sys.flags, os.environ, hash('a'), os.getppid(), os.getpgrp())",
    "print(os.listdir('/proc/self/fd'), sys.stdin.tell(), input(), open('/dev/stdin').read(), sys.stdout.seekable())",
    """
    kinds = ('SigPnd', 'SigBlk', 'SigIgn', 'SigCgt', 'Cap', 'Seccomp', 'NoNewPrivs')
    print(open('/proc/self/limits').read(), [one for one in open('/proc/self/status') if one.startswith(kinds)])
    """,
    "import atexit; atexit.register(print, 'last'); print('first', end=''); sys.exit(3)",
    "def down(depth):\n  try: return down(depth + 1)\n  except RecursionError: return depth\nprint(down(0)); 1 / 0",
    """
    import signal, threading
    signal.signal(signal.SIGUSR1, lambda *_: print('caught'))
    thread = threading.Thread(target=signal.pthread_kill, args=(threading.get_ident(), signal.SIGUSR1))
    thread.start(), thread.join(), os.abort()
    """,
]


def test_a_copy_behaves_and_is_measured_as_a_fresh_start(python):
    copies, fresh = (
        [python.run(code, b"a\nb\n", starts_once=once) for code in SIGHTS] for once in (True, False)
    )
    assert [report.exit_code for report in fresh] == [0, 0, 0, 3, 1, -signal.SIGABRT]
    for ours, theirs in zip(copies, fresh, strict=True):
        for name in ("stdout", "stderr", "exit_code", "stopped", "declared_mib"):
            assert getattr(ours, name) == getattr(theirs, name)
        assert 0.8 * theirs.memory_mib < ours.memory_mib < theirs.memory_mib + 2


def test_nothing_passes_from_one_copy_to_the_next(python):
    code = """
        import builtins, random, signal
        print(hasattr(builtins, 'note'), os.umask(0), os.getcwd(), signal.alarm(9), os.get_blocking(0), input())
        print(random.random())
        builtins.note = os.chdir('/usr'), os.set_blocking(0, False)
    """
    first, second = (python.run(code, b"in\n").stdout.splitlines() for _ in range(2))
    assert first[0] == second[0] == b"False 18 /tmp 0 True in"
    assert first[1] != second[1]


def test_a_copy_cannot_reach_its_template(python):
    (template,) = python.value(OTHERS)
    report = python.run(f"""
        attempts = [lambda name=name: open('/proc/{template}/' + name).close() for name in ('mem', 'maps', 'fd/63')]
        attempts += [lambda number=number: os.kill({template}, number) for number in (9, 15, 18)]
        for attempt in attempts:
            try:
                attempt()
            except PermissionError:
                print('refused')
        sys.stdout.flush(), os.kill(-1, 9), os.kill(0, 9)
    """)
    assert (report.stdout.split(), report.exit_code) == ([b"refused"] * 6, -signal.SIGKILL)
    assert python.value(OTHERS) == [template]


@pytest.mark.parametrize(
    "start",
    [
        "import random",
        "kept = open('/dev/null')",
        "text = input()",
        "import _thread; _thread.start_new_thread(int, ())",
    ],
)
def test_a_start_that_copies_would_share_is_made_afresh(python, start):
    argv = (*python.command.argv[:-1], "-c", f"{start}\nexec(open('/program/main.py').read())")
    assert python.run(f"print({OTHERS})", b"a\n", argv=argv).stdout == b"[]\n"


def test_an_interpreter_that_never_opens_the_program_ends_as_usual(python):
    assert python.run("", argv=(*python.command.argv[:-1], "-c", "raise SystemExit(4)")).exit_code == 4


def test_a_template_that_is_killed_from_outside_is_the_sandboxs_failure():
    with Box(View()) as box:
        python = Interpreter(str(INTERPRETER), box)
        python.run("")
        family = descendants(box._process.pid)
        (template,) = (pid for pid in family if b"main.py" in Path(f"/proc/{pid}/cmdline").read_bytes())
        os.kill(template, signal.SIGKILL)
        with pytest.raises(SandboxError):
            python.run("")
