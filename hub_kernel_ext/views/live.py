"""Controls over a picture.

The picture is an ordinary output that the controls replace, so it is still there when the notebook is reopened.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from IPython.display import DisplayHandle, display

if TYPE_CHECKING:
    from ipywidgets import ValueWidget, Widget

Bundle = dict[str, str]


class LiveView:
    """Shows `draw(**values)` and redraws it when a control changes. `controls` holds the widgets by name."""

    def __init__(self, draw: Callable[..., Bundle], controls: Mapping[str, ValueWidget], *extras: Widget) -> None:
        self.controls = dict(controls)
        self._draw = draw
        self._extras = extras
        self._outputs: list[DisplayHandle] = []
        self._bundle = self._drawn()
        for control in self.controls.values():
            control.observe(self._redraw, "value")

    def _drawn(self) -> Bundle:
        return self._draw(**{name: control.value for name, control in self.controls.items()})

    def _redraw(self, _change: Any) -> None:
        self._bundle = self._drawn()
        for output in self._outputs:
            output.update(self._bundle, raw=True)

    def _ipython_display_(self) -> None:
        from ipywidgets import HBox, Layout

        box = HBox([*self.controls.values(), *self._extras], layout=Layout(flex_flow="row wrap"))
        names = ", ".join(self.controls)
        display(box._repr_mimebundle_() | {"text/plain": f"Run this cell for its controls: {names}."}, raw=True)
        self._outputs.append(display(self._bundle, raw=True, display_id=True))
