"""The one model that every package format is read into.

A contest stores a Problem as JSON, with each `Path` in it, however deep, replaced by a content-addressed
copy that has lost its name. So a file whose name matters is a `File`, every field is plain data that
pydantic can round-trip, and a new field has a default.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path


@dataclass(frozen=True)
class File:
    name: str
    path: Path


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float = 1.0
    memory_mib: int = 256
    output_mib: int = 64


@dataclass(frozen=True)
class Test:
    name: str
    input: Path
    answer: Path
    sample: bool = False


@dataclass(frozen=True)
class Statement:
    file: File  # the extension gives the format: .md, .html, .tex or .pdf
    language: str = "en"
    assets: tuple[File, ...] = ()  # pictures, named as the statement names them


@dataclass(frozen=True)
class Problem:
    name: str
    title: str
    tests: tuple[Test, ...]
    limits: Limits = field(default_factory=Limits)
    points: Fraction = Fraction(100)  # full marks
    statements: tuple[Statement, ...] = ()
    notes: tuple[str, ...] = ()  # what the reader found odd or could not honour
