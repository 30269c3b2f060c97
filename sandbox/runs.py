"""What a box is asked to run, and what it reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

Content = bytes | Path
Files = Mapping[str, Content]  # by relative name


class SandboxError(Exception):
    """The sandbox failed, not the program in it."""


@dataclass(frozen=True)
class Quota:
    cpu_seconds: float  # over all threads
    wall_seconds: float  # computing or asleep: waits for a free core and pauses do not count
    memory_mib: int  # resident
    output_mib: int  # on standard output, and again in files


@dataclass(frozen=True)
class Command:
    argv: tuple[str, ...]  # the first is a path in the box
    quota: Quota
    environment: Mapping[str, str] = field(default_factory=dict)
    may_fork: bool = False  # for compilers and the jury's programs
    files: Files = field(default_factory=dict)  # copied into the working folder
    keep: tuple[str, ...] = ()  # files to bring back from it: names, each with at most one "*"
    forks_fail: bool = False  # without `may_fork`, an attempt gets an error, and does not end the run
    starts_once: bool = False  # an interpreter, whose start may serve many runs: see `inside/template.py`
    output_descriptor: int = 1  # if it is another, standard output goes where standard error does


class Stop(StrEnum):
    """Why a run did not end in its own way."""

    CPU = "cpu"
    WALL = "wall"
    MEMORY = "memory"
    OUTPUT = "output"
    TASKS = "tasks"  # too many threads or processes
    CALL = "call"  # a forbidden system call
    REQUEST = "request"  # the box's owner asked


@dataclass(frozen=True)
class Report:
    exit_code: int  # negative for a signal
    stopped: Stop | None
    forbidden_call: str
    cpu_seconds: float
    wall_seconds: float
    awake_seconds: float  # computing, or waiting for a core
    memory_mib: float
    declared_mib: float  # static data, touched or not
    written_mib: float  # to anywhere; counted only if standard output is a pipe, which has no size
    stderr: bytes  # its beginning and its end
    files: Mapping[str, bytes]
    stdout: bytes = b""
