"""The daemon: login, HTTP API, push, the grading queue, team pages, and the way to the Voilà gateway."""

__all__ = ["daemon", "proxy", "tls"]
