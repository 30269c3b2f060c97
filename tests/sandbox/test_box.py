"""What a program in a box cannot do, tried on files and servers that the tests set up themselves."""

import itertools
import json
import os
import signal
import socket
import subprocess
import sys
import textwrap
import time
from dataclasses import replace
from pathlib import Path

import pytest

from mojlib.sandbox.box import Box
from mojlib.sandbox.inside import watch
from mojlib.sandbox.inside.template import IS_POSSIBLE
from mojlib.sandbox.runs import Command, Quota, SandboxError, Stop
from mojlib.sandbox.view import INTERPRETER, View
from tests.processes import descendants, wait_until_gone

QUOTA = Quota(cpu_seconds=5, wall_seconds=10, memory_mib=128, output_mib=4)
PROCESSES = "sum(name.isdigit() for name in os.listdir('/proc'))"
PRELUDE = """
import os; os.listdir('/program')  # a template stops here
import ctypes, json, mmap, resource, signal, sys, threading, time
def works(action):
    try:
        action()
    except OSError:
        return False
    return True
"""


class CopyingBox(Box):
    def start(self, command, stdin, stdout):
        super().start(replace(command, starts_once=True), stdin, stdout)


@pytest.fixture(scope="module", params=[Box, CopyingBox])
def box(request):
    if request.param is CopyingBox and not IS_POSSIBLE:
        pytest.skip("templates need Linux 6.12 on x86-64")
    with request.param(View()) as box:
        assert value_of(box, PROCESSES) == (3 if request.param is CopyingBox else 2)
        yield box


def python(code, quota=QUOTA, **options):
    argv = (str(INTERPRETER), "-S", "-c", PRELUDE + textwrap.dedent(code))
    return Command(argv, quota, {"PYTHONHASHSEED": "0"}, **options)


def value_of(box, expression, stdin=b"", **options):
    report = box.run(python(f"print(json.dumps({expression}))", **options), stdin)
    assert (report.exit_code, report.stopped) == (0, None), report
    return json.loads(report.stdout)


def test_streams_and_exit_code_come_back(box):
    report = box.run(python("print(input()[::-1]); print('aside', file=sys.stderr); sys.exit(3)"), b"abc\n")
    assert (report.stdout, report.stderr, report.exit_code, report.stopped) == (b"cba\n", b"aside\n", 3, None)


@pytest.mark.parametrize("may_fork", [False, True])
def test_answers_and_the_contest_folder_are_not_there(box, tmp_path, may_fork):
    answer = tmp_path / "contest" / "1.ans"
    answer.parent.mkdir()
    answer.write_text("42")
    places = [str(answer), str(answer.parent), f"/proc/1/root{answer}", f"/proc/self/root{answer}", __file__]
    assert value_of(box, f"[path for path in {places} if os.path.exists(path)]", may_fork=may_fork) == []


def test_a_toolchain_shows_its_tools_and_not_its_neighbours(tmp_path):
    for name in ("bin/tool", "lib/secrets/1.ans", "share/contest/1.ans", "contest/1.ans"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    for path in tmp_path.rglob("*"):
        path.chmod(0o755)
    view = View(prefixes=(tmp_path,), hidden=(tmp_path / "lib/secrets",))
    with Box(view) as box:
        found = value_of(box, f"[name for _, _, names in os.walk({str(tmp_path)!r}) for name in names]")
        assert not value_of(box, f"works(lambda: open({str(tmp_path / 'note')!r}, 'w'))", may_fork=True)
        assert box.run(python("open('made', 'w')", keep=("*",))).files == {"made": b""}
    assert found == ["tool"]
    assert [path.name for path in tmp_path.rglob("*") if path.is_file() and view.shows(path)] == ["tool"]


def test_it_inherits_no_file_variable_or_privilege(box):
    assert value_of(box, "sorted(os.listdir('/proc/self/fd'))") == ["0", "1", "2", "3"]  # 3 is the listing
    assert value_of(box, "open('/proc/self/environ').read()") == "PYTHONHASHSEED=0\0"
    status = value_of(box, "open('/proc/self/status').read()")
    for line in ("Uid:\t65534\t65534\t65534", "CapEff:\t0000000000000000", "NoNewPrivs:\t1", "Seccomp:\t2"):
        assert line in status


def test_it_cannot_change_its_input(box, tmp_path):
    test = tmp_path / "1.in"
    test.write_text("21")
    test.chmod(0o666)
    assert not value_of(box, "works(lambda: os.write(os.open('/proc/self/fd/0', os.O_WRONLY), b'0'))", test)
    assert test.read_text() == "21"


@pytest.mark.parametrize("may_fork", [False, True])
def test_it_cannot_connect(box, may_fork):
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempt = f"works(lambda: __import__('_socket').socket().connect({server.getsockname()}))"
        assert not value_of(box, attempt, may_fork=may_fork)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert value_of(box, "os.readlink('/proc/self/ns/net')") != str(Path("/proc/self/ns/net").readlink())


@pytest.mark.parametrize(
    ("code", "call"),
    [
        ("os.fork()", "clone"),
        ("os.posix_spawn('/bin/true', ['true'], {})", "clone"),
        ("os.execv('/bin/true', ['true'])", "execve"),
        ("ctypes.CDLL(None).shmget(0, 4096, 0o1600)", "shmget"),
        ("ctypes.CDLL(None).unshare(0x10000000)", "unshare"),
        ("ctypes.CDLL(None).ptrace(16, 1, 0, 0)", "ptrace"),
    ],
)
def test_a_forbidden_call_ends_the_run_and_is_named(box, code, call):
    report = box.run(python(f"{code}; print('went on')"))
    assert (report.stopped, report.forbidden_call, report.stdout) == (Stop.CALL, call, b"")


def test_the_calls_that_make_a_copy_are_forbidden_to_a_run_whose_forks_fail(box):
    assert not value_of(box, "works(os.fork)", forks_fail=True)
    for call, arguments in {"clone": "56, 0x8011, 0, 0, 0, 0", "recvmsg": "47, 63, 0, 0"}.items():
        report = box.run(python(f"ctypes.CDLL(None).syscall({arguments})", forks_fail=True))
        assert (report.stopped, report.forbidden_call) == (Stop.CALL, call)


def test_it_cannot_disturb_the_supervisor(box):
    state = (
        "[open('/proc/1/limits').read(), os.getpriority(os.PRIO_PROCESS, 1), sorted(os.sched_getaffinity(1))]"
    )
    before = value_of(box, state)
    report = box.run(
        python("""
            for number in signal.valid_signals():
                works(lambda: os.kill(1, number))
            works(lambda: resource.prlimit(1, resource.RLIMIT_NOFILE, (0, 0)))
            works(lambda: os.setpriority(os.PRIO_PROCESS, 1, 19))
            works(lambda: os.sched_setaffinity(1, [0]))
            print(works(lambda: open('/proc/1/mem')), works(lambda: os.listdir('/proc/1/fd')))
            print(works(lambda: open('/proc/1/oom_score_adj', 'w')))
        """)
    )
    assert report.stdout.split() == [b"False"] * 3
    assert value_of(box, state) == before


def test_it_cannot_stop_itself_to_hold_the_box(box):
    assert box.run(python("os.kill(os.getpid(), signal.SIGSTOP); print('on')")).stdout == b"on\n"


def test_it_leaves_nothing_behind(box):
    box.install({"main": b"original"})
    report = box.run(
        python("""
            os.close(os.open('/tmp/note', os.O_CREAT, 0))
            threading.Thread(target=time.sleep, args=[60]).start()
            for folder in ('/', '/program', '/dev', '/usr/lib', '/etc', '/supervisor'):
                assert not works(lambda: open(folder + '/note', 'w')), folder
            for change in (lambda: os.chmod('/program/main', 0o777), lambda: os.unlink('/program/main'),
                           lambda: open('/program/main', 'w'), lambda: os.chmod('/tmp', 0)):
                assert not works(change)
            os._exit(0)
        """)
    )
    assert (report.exit_code, report.stderr) == (0, b"")
    assert value_of(box, "[os.listdir('/tmp'), open('/program/main').read()]") == [[], "original"]


def test_a_forking_program_leaves_no_process_or_folder(box):
    code = "os.makedirs('a/b'); os.chmod('a', 0); os.fork() or (os.setsid(), time.sleep(60))"
    assert box.run(python(code, may_fork=True)).exit_code == 0
    assert value_of(box, f"[os.listdir('/tmp'), {PROCESSES}]", may_fork=True) == [[], 2]


def test_it_cannot_keep_memory_out_of_sight(box):
    attempts = "(lambda: mmap.mmap(-1, 4096), lambda: open('/dev/zero'))"
    assert value_of(box, f"list(map(works, {attempts}))") == [False] * 2
    assert value_of(box, "ctypes.CDLL(None).memfd_create(b'a', 0)") == -1
    assert not value_of(box, "works(lambda: [__import__('_socket').socketpair() for _ in range(40)])")


@pytest.mark.parametrize(
    ("code", "may_fork", "stop"),
    [
        ("while True: pass", False, Stop.CPU),
        ("threading.Thread(target=lambda: [0 for _ in iter(int, 1) if 0]).start()", False, Stop.CPU),
        ("while True: os.fork() or (sum(range(10**6)), os._exit(0)); os.wait()", True, Stop.CPU),
        ("time.sleep(60)", False, Stop.WALL),
        ("big = b'x' * (100 << 20)", False, Stop.MEMORY),
        ("os.fork(); os.fork(); part = b'x' * (20 << 20); time.sleep(60)", True, Stop.MEMORY),
        ("os.write(1, bytes(2 << 20))", False, Stop.OUTPUT),
        ("for n in range(9): open(str(n), 'wb').write(bytes(1 << 19))", False, Stop.OUTPUT),
        ("for n in range(20000): os.close(os.open(str(n), os.O_CREAT))", False, Stop.OUTPUT),
        ("for n in range(300): threading.Thread(target=time.sleep, args=[60]).start()", False, Stop.TASKS),
    ],
)
def test_limits_stop_it(box, code, may_fork, stop):
    quota = Quota(
        0.3 if stop is Stop.CPU else 5, 0.3 if stop is Stop.WALL else 20, memory_mib=64, output_mib=1
    )
    assert box.run(python(code, quota, may_fork=may_fork)).stopped is stop
    assert value_of(box, "6 * 7") == 42


def test_stderr_is_cut_short_and_limits_nothing(box):
    report = box.run(python("sys.stderr.write('first' + 'x' * (20 << 20) + 'last')"))
    assert (report.exit_code, report.stopped) == (0, None)
    assert (report.stderr[:5], report.stderr[-4:]) == (b"first", b"last")
    assert len(report.stderr) < 40_000


def test_files_go_in_and_only_plain_ones_come_back(box):
    code = "open('b.out', 'w').write(open('in/a').read()); os.symlink('/etc/ld.so.cache', 'c.out')"
    report = box.run(python(code, files={"in/a": b"text"}, keep=("*.out",), may_fork=True))
    assert report.files == {"b.out": b"text"}


def test_a_run_can_be_cancelled(box):
    assert box.run(python("time.sleep(60)"), cancelled=lambda: True).stopped is Stop.REQUEST


def test_failing_before_exec_is_the_sandboxs_failure():
    with Box(View()) as box, pytest.raises(SandboxError, match="No such file"):
        box.run(Command(("/usr/bin/no-such-program",), QUOTA))


def test_a_box_dies_with_its_owner():
    code = f"""
from mojlib.sandbox.box import Box, Command, View
from mojlib.sandbox.inside import watch
from mojlib.sandbox.runs import Quota
Box(View()).run(Command(("/bin/sleep", "60"), {Quota(60, 60, 64, 1)}))
"""
    with subprocess.Popen([sys.executable, "-c", code]) as owner:
        while len(family := descendants(owner.pid)) < 3:  # bubblewrap, the supervisor, the program
            assert owner.poll() is None
            time.sleep(0.02)
        os.kill(owner.pid, signal.SIGKILL)
    wait_until_gone(family)


def test_a_run_that_the_machine_starves_is_our_failure_and_not_idle(monkeypatch):
    run = object.__new__(watch.Watch)
    run.request, run.stopwatch = {"wall_seconds": 1}, watch.Stopwatch(0)
    ticks = itertools.count(0.25, 0.25)

    def after(seconds, *, awake):
        monkeypatch.setattr(watch.proc, "is_awake", lambda task: awake)
        for now in itertools.islice(ticks, int(4 * seconds)):
            run.stopwatch.poll(now, 0, {2})
        return run._out_of_wall_time(0.1)

    assert not after(19, awake=True)
    with pytest.raises(OSError, match="too busy"):
        after(2, awake=True)
    assert after(1, awake=False)


def test_a_signal_to_the_whole_group_stays_in_the_box(box):
    assert box.run(python("os.kill(0, signal.SIGKILL)", may_fork=True)).exit_code != 0
    assert box.run(python("print(os.getpgrp())")).stdout == b"1\n"


def test_a_box_never_shares_its_owners_terminal():
    code = (
        "from mojlib.sandbox.box import Box; from mojlib.sandbox.view import View; import os\n"
        "with Box(View()) as box: print('apart', os.getsid(box._process.pid) != os.getsid(0))"
    )
    main, terminal = os.openpty()
    command = ["setsid", "--ctty", "--wait", sys.executable, "-c", code]
    done = subprocess.run(command, stdin=terminal, capture_output=True, text=True)
    os.close(main), os.close(terminal)
    assert done.stdout == "apart True\n", done.stderr
