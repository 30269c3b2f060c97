"""Narrated analyses and set-up guides for JupyterLab."""
