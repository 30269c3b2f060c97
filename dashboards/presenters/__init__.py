"""Python for the screens that need more than a template."""
