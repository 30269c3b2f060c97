problem_format_version: 2023-07-draft
name: Best Stretch
limits:
  time_limit: 1.0
  memory: 256
