"""Problem packages, one reader a format."""
