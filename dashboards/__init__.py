"""The screens: the notebooks that Voilà serves, their widgets, templates, scripts and styles."""

__all__ = ["addresses", "console", "exports", "markup", "pages", "presenters", "widgets"]
