"""NOI-style exams: a folder of tasks and players."""

__all__ = ["arbiter", "bare", "evaldata", "exam", "lemon"]
