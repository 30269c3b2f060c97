"""Writes a Problem as a Kattis package, in the 2023-07 draft as problemtools reads it."""

from mojlib.formats.packages.export.obstacles import Obstacles, obstacles
from mojlib.formats.packages.export.writer import KattisPackage

__all__ = ["KattisPackage", "Obstacles", "obstacles"]
