"""Which system calls a program may make. The one module that uses libseccomp, whose import is slow."""

import errno
import fcntl
import mmap
import os
from functools import cache
from typing import Any

from mojlib.sandbox import memory_files
from mojlib.sandbox.inside.kernel import CLONE_PARENT, FORBIDDEN, LARGE_MAPPING, LARGE_REMAPPING
from mojlib.sandbox.inside.watch import LARGE_MAPPING_BYTES
from mojlib.sandbox.runs import SandboxError

ALLOWED = {
    "its files": """read write readv writev pread64 pwrite64 preadv pwritev lseek open openat creat close
        close_range dup dup2 dup3 pipe pipe2 fstat stat lstat newfstatat statx statfs fstatfs access
        faccessat faccessat2 readlink readlinkat getdents getdents64 getcwd chdir fchdir unlink unlinkat
        rename renameat ftruncate fsync fdatasync fadvise64 sendfile umask""",
    "a pair of sockets that lead only to each other, for java.nio and asyncio": "socketpair getsockname",
    "its memory": "brk munmap mprotect madvise mincore msync membarrier",
    "its threads": """futex set_tid_address set_robust_list rseq arch_prctl sched_yield sched_getaffinity
        sched_getparam sched_getscheduler sched_get_priority_min sched_get_priority_max getcpu exit
        exit_group""",
    "signals, which reach nothing else in a box": """rt_sigaction rt_sigprocmask rt_sigreturn
        rt_sigsuspend rt_sigpending rt_sigtimedwait sigaltstack kill tkill tgkill restart_syscall""",
    "clocks and waiting": """clock_gettime clock_getres gettimeofday time times nanosleep clock_nanosleep
        pause alarm setitimer getitimer poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl
        epoll_wait epoll_pwait eventfd2""",
    "facts about itself": """getpid gettid getppid getpgrp getpgid getuid geteuid getgid getegid getresuid
        getresgid getgroups getrlimit getrusage getpriority uname sysinfo getrandom""",
    "its own start; the supervisor ends a single process at a second one": "execve",
}

ALLOWED_IF_FORKING = """fork vfork wait4 waitid setpgid setsid sendto recvfrom sendmsg recvmsg
    mkdir mkdirat rmdir renameat2 link linkat symlink symlinkat chmod fchmod fchmodat utime utimes
    utimensat truncate fallocate flock fcntl"""

FAILING = {  # runtimes try these and do without
    "clone3": errno.ENOSYS,  # its flags lie in memory, where a filter cannot read them
    "prctl": errno.EINVAL,
    "socket": errno.EACCES,
    "getpeername": errno.ENOTSOCK,
    "getsockopt": errno.ENOTSOCK,
    "copy_file_range": errno.ENOSYS,
    "splice": errno.ENOSYS,
    "memfd_create": errno.ENOSYS,  # memory that no measurement would see
    "get_mempolicy": errno.ENOSYS,
    "timer_create": errno.ENOSYS,
}
FAILING_IF_SINGLE = "mkdir mkdirat chmod fchmod fchmodat"  # the installed program stays read-only
PRETENDED = "setrlimit sched_setaffinity setpriority"  # contestants' templates ask for a larger stack

CLONE_THREAD = 0x10000
CLONE_UNTRACED = 0x800000
CLONE_NAMESPACES = 0x7E020000
TERMINAL_REQUESTS = 0x5400  # also FIONREAD and FIOCLEX; a box has no terminal
F_GETPIPE_SZ = 1032
FCNTL_COMMANDS = (*range(fcntl.F_SETLKW + 1), fcntl.F_DUPFD_CLOEXEC, F_GETPIPE_SZ)


def _compile_filter(may_fork: bool) -> bytes:
    try:
        import pyseccomp
    except RuntimeError as error:  # it found no libseccomp
        raise SandboxError(str(error)) from error
    from pyseccomp import ALLOW, EQ, ERRNO, GE, LT, MASKED_EQ, NE, TRACE, Arg

    rules = pyseccomp.SyscallFilter(ERRNO(errno.ENOSYS) if may_fork else TRACE(FORBIDDEN))
    rules.set_attr(pyseccomp.Attr.ACT_BADARCH, pyseccomp.KILL_PROCESS)
    rules.set_attr(pyseccomp.Attr.CTL_OPTIMIZE, 2)  # a search tree, which the kernel loads faster

    def add(action: int, names: str, *conditions: Arg) -> None:
        for name in names.split():
            known = pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name) >= 0
            if known and action != rules.get_attr(pyseccomp.Attr.ACT_DEFAULT):
                rules.add_rule(action, name, *conditions)

    add(ALLOW, " ".join(ALLOWED.values()))
    add(ERRNO(0), PRETENDED)
    for name, number in FAILING.items():
        add(ERRNO(number), name)
    add(ALLOW, "ioctl", Arg(1, MASKED_EQ, 0xFF00, TERMINAL_REQUESTS))
    add(ALLOW, "prlimit64", Arg(2, EQ, 0))
    add(ERRNO(0), "prlimit64", Arg(2, NE, 0))

    # Shared anonymous pages can be dropped from the resident set and still keep their contents.
    shared_anonymous = mmap.MAP_SHARED | mmap.MAP_ANONYMOUS
    add(ERRNO(errno.EPERM), "mmap", Arg(3, MASKED_EQ, shared_anonymous, shared_anonymous))
    for flags in (0, mmap.MAP_SHARED, mmap.MAP_ANONYMOUS):
        kind = Arg(3, MASKED_EQ, shared_anonymous, flags)
        add(ALLOW, "mmap", Arg(1, LT, LARGE_MAPPING_BYTES), kind)
        add(TRACE(LARGE_MAPPING), "mmap", Arg(1, GE, LARGE_MAPPING_BYTES), kind)
    add(ALLOW, "mremap", Arg(2, LT, LARGE_MAPPING_BYTES))
    add(TRACE(LARGE_REMAPPING), "mremap", Arg(2, GE, LARGE_MAPPING_BYTES))

    required = 0 if may_fork else CLONE_THREAD
    add(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_NAMESPACES | CLONE_UNTRACED | required, required))
    if may_fork:
        add(ALLOW, ALLOWED_IF_FORKING)
    else:
        add(ERRNO(errno.EPERM), FAILING_IF_SINGLE)
        for command in FCNTL_COMMANDS:
            add(ALLOW, "fcntl", Arg(1, EQ, command))

    return _exported(rules)


def _compile_no_forks_filter() -> bytes:
    """It joins the single process's filter. Of two answers, the kernel prefers an error to a stop.

    A fork with CLONE_PARENT is left to the supervisor, since that is how it copies a template.
    """
    from pyseccomp import ALLOW, ERRNO, MASKED_EQ, Arg, SyscallFilter

    rules = SyscallFilter(ALLOW)
    rules.add_rule(ERRNO(errno.EPERM), "clone", Arg(0, MASKED_EQ, CLONE_THREAD | CLONE_PARENT, 0))
    for name in ("fork", "vfork"):
        rules.add_rule(ERRNO(errno.EPERM), name)
    return _exported(rules)


def _exported(rules: Any) -> bytes:
    with os.fdopen(memory_files.create(), "w+b") as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


@cache
def compile_filters() -> tuple[bytes, bytes, bytes]:
    """For a single process, for a program that may fork, and the addition for one whose forks fail."""
    return _compile_filter(may_fork=False), _compile_filter(may_fork=True), _compile_no_forks_filter()


def call_name(number: int) -> str:
    import pyseccomp

    try:
        return str(pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, number).decode())
    except (OSError, ValueError):
        return str(number)
