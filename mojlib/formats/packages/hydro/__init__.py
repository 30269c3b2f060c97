"""Hydro's exported problems, and their `testdata` alone."""

from mojlib.formats.packages.hydro.reader import read

__all__ = ["read"]
