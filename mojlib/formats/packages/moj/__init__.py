"""MOJ's packages."""

from mojlib.formats.packages.moj.reader import read

__all__ = ["read"]
