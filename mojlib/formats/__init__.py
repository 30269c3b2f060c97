"""Readers and writers at the edge, one module a format."""
