"""The kernel of a viewer who is no chief.

All that a kernel prints reaches its browser, shown or not. This one sends no traceback or warning, and only those
prints that the notebook directs into an `ipywidgets.Output`.
"""

from typing import Any
from weakref import WeakSet

from ipykernel.iostream import OutStream
from ipykernel.ipkernel import IPythonKernel
from ipykernel.zmqshell import ZMQInteractiveShell
from ipywidgets import Output, Widget
from traitlets import Type

from mojlib.client.viewer import viewer
from mojlib.rules.roles import CHIEFS

_outputs: WeakSet[Output] = WeakSet()


class DiscreetStream(OutStream):
    def write(self, string: str) -> int:
        if self.name == "stdout" and any(output.msg_id for output in _outputs):
            super().write(string)
        return len(string)


class DiscreetShell(ZMQInteractiveShell):
    def _showtraceback(self, etype: type, evalue: BaseException, stb: list[str]) -> None:
        self._last_traceback = stb  # for the reply, which goes to the gateway alone


class DiscreetKernel(IPythonKernel):
    shell_class = Type(DiscreetShell)


def _note(widget: Widget) -> None:
    if isinstance(widget, Output):
        _outputs.add(widget)


def options_for_viewer() -> dict[str, Any]:
    """Of `IPKernelApp`."""
    if (served := viewer()) and served.role in CHIEFS:
        return {}
    Widget.on_widget_constructed(_note)
    return {"kernel_class": DiscreetKernel, "outstream_class": f"{__name__}.DiscreetStream"}
