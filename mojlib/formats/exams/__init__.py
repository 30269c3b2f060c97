"""NOI-style exams: a folder of tasks and players."""
