"""What all HTML templates share: escaping, translation, and the shell of a page."""

from pathlib import Path
from typing import TypeVar

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from mojlib.i18n import _, current_locale

E = TypeVar("E", bound=Environment)


def templates_in(folder: Path, kind: type[E]) -> E:
    """Everything is escaped unless a template marks it safe."""
    templates = kind(
        loader=FileSystemLoader([folder, Path(__file__).with_name("templates")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(_=_, locale=current_locale.get)
    return templates
