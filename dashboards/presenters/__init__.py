"""Python for the screens that need more than a template."""

__all__ = ["agreement"]
