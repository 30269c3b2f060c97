"""Kattis/ICPC packages."""

from mojlib.formats.packages.kattis.reader import read

__all__ = ["read"]
