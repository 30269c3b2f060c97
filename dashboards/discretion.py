"""What a served kernel lets out, and to whom.

All that a kernel prints reaches its browser, shown or not. Unless a chief looks, this one sends no traceback or
warning, and only those prints that the notebook directs into an `ipywidgets.Output`. Errors go to the daemon, which
tells the chiefs.
"""

import traceback
from pathlib import Path
from typing import Any
from weakref import WeakSet

from ipykernel.iostream import OutStream
from ipykernel.ipkernel import IPythonKernel
from ipykernel.zmqshell import ZMQInteractiveShell
from ipywidgets import Output, Widget
from traitlets import Type

from mojlib.client.viewer import viewer
from mojlib.dashboards.widgets.results import styler_html
from mojlib.rules.roles import CHIEFS

_outputs: WeakSet[Output] = WeakSet()


class DiscreetStream(OutStream):
    def write(self, string: str) -> int:
        if self.name == "stdout" and any(output.msg_id for output in _outputs):
            super().write(string)
        return len(string)


class DiscreetShell(ZMQInteractiveShell):
    def init_display_formatter(self) -> None:
        super().init_display_formatter()  # type: ignore[no-untyped-call]
        formatters: Any = self.display_formatter
        formatters.formatters["text/html"].for_type_by_name("pandas.io.formats.style", "Styler", styler_html)

    def _showtraceback(self, etype: type, evalue: BaseException, stb: list[str]) -> None:
        if (served := viewer()) and _is_the_notebooks(evalue):
            served.report(evalue)
        if _is_for_a_chief():
            super()._showtraceback(etype, evalue, stb)  # type: ignore[no-untyped-call]
        self._last_traceback = stb  # for the reply, which goes to the gateway alone


class DiscreetKernel(IPythonKernel):
    shell_class = Type(DiscreetShell)


def _is_the_notebooks(error: BaseException) -> bool:
    """Whether it came through a cell, or a module beside it. A browser's odd message fails before it reaches either."""
    return any(
        frame.f_globals.get("__name__") == "__main__"
        or Path(frame.f_code.co_filename).is_relative_to(Path.cwd())
        for frame, _line in traceback.walk_tb(error.__traceback__)
    )


def _is_for_a_chief() -> bool:
    return (served := viewer()) is not None and served.role in CHIEFS


def _note(widget: Widget) -> None:
    if isinstance(widget, Output):
        _outputs.add(widget)


def options_for_viewer() -> dict[str, Any]:
    """Of `IPKernelApp`."""
    if _is_for_a_chief():
        return {"kernel_class": DiscreetKernel}
    Widget.on_widget_constructed(_note)
    return {"kernel_class": DiscreetKernel, "outstream_class": f"{__name__}.DiscreetStream"}
