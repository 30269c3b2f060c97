"""NOI-style exams: a folder of tasks and players."""

__all__ = ["arbiter", "bare", "exam", "lemon"]
