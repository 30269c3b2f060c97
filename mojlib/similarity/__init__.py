"""Finding sources that are alike, by winnowing over tokens. It runs as a process of its own: see `process`."""

__all__ = ["process", "records"]
