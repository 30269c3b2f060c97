"""What a comparison is given, and what it finds."""

from dataclasses import dataclass
from pathlib import Path

Lines = tuple[tuple[int, int], ...]
"""Stretches of a source, each as its first and last line."""


@dataclass(frozen=True)
class Source:
    id: int
    team: str
    problem: str
    syntax: str  # a language's `lexer`
    path: Path


@dataclass(frozen=True)
class Side:
    id: int
    team: str
    lines: Lines


@dataclass(frozen=True)
class Pair:
    """The two most alike sources of two teams for one problem. The left one came first."""

    problem: str
    share: float  # of the smaller source's own fingerprints, those that the other has too
    left: Side
    right: Side


@dataclass(frozen=True)
class SimilarityResult:
    sources: int
    too_plain: int  # those with too little of their own to tell a copy by
    found: int
    pairs: tuple[Pair, ...]  # the most alike of those found, first
