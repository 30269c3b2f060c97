"""The search for inputs that break runs: accepted ones for the chief, and failed practice runs for their authors."""

__all__ = ["spells"]
