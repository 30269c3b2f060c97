"""Statements and documents, as HTML and as PDF."""

__all__ = ["check", "pdf", "statement"]
