"""Statements and documents, as HTML and as PDF."""
