"""The console's parts as ipywidgets. They live in `dashboards/widgets/`, beside their templates."""

from mojlib.dashboards.widgets import *  # noqa: F403
from mojlib.dashboards.widgets import __all__ as __all__
