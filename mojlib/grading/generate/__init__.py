"""Tests that generators make: building them, checking them, and searching for fresh ones that break a source."""

__all__ = ["additions", "builder", "hunting", "progress", "search", "stress", "workshop"]
