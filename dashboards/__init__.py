"""The screens: the notebooks that Voilà serves, their widgets, templates, scripts and styles."""
