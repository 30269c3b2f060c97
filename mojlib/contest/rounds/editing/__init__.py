"""Making a problem from loose files, and changing any problem. Each change stores a new version of its package."""
