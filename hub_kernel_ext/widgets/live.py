"""Controls over a picture.

The picture is an ordinary output that the controls replace, so it is still there when the notebook is reopened.
JupyterLab forgets on a reload which output that is; `labextension/src/live.ts` finds it again by its metadata.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import copy_context
from threading import Timer
from typing import TYPE_CHECKING, Any

from IPython.core.getipython import get_ipython
from IPython.display import display, update_display

from hub_kernel_ext.base.words import commas, labelled, tr
from hub_kernel_ext.views.heading import Heading
from hub_kernel_ext.views.page import failure_bundle
from hub_kernel_ext.views.render import render

if TYPE_CHECKING:
    from ipywidgets import ValueWidget, Widget

Bundle = dict[str, str]

METADATA_KEY = "ascendc_hub"
PATIENCE_SECONDS = 0.4  # a slower redraw first takes the old picture away

_latest_execution: dict[str, str] = {}  # by the id of a cell that has shown a live view


class LiveView:
    """Shows `draw(**values)` and redraws it when a control changes. `controls` holds the widgets by name."""

    def __init__(self, draw: Callable[..., Bundle], controls: Mapping[str, ValueWidget], *extras: Widget) -> None:
        from ipywidgets import HBox, Layout

        self.controls = dict(controls)
        self._draw = draw
        self._bundle = self._drawn()
        self._changes = self._changes_drawn = 0
        self._displayed = False
        self._shown_by: dict[str, str] = {}  # executions, by cell
        widgets = list(dict.fromkeys([*extras, *self.controls.values()]))
        self._box = HBox(widgets, layout=Layout(flex_flow="row wrap", grid_gap="0 14px"))
        self._box.on_msg(self._found_again)
        for control in self.controls.values():
            # Two choices of a menu may have values that compare equal.
            control.observe(self._changed, "index" if control.has_trait("index") else "value")

    def _ipython_display_(self) -> None:
        request = _request()
        if cell := request.get("metadata", {}).get("cellId"):
            self._shown_by[cell] = _latest_execution[cell] = request["header"]["msg_id"]
        else:
            self._shown_by.clear()
        if self._changes_drawn != self._changes:
            self._redraw()
        text = tr("Run this cell for its controls: {names}.", names=commas(self.controls))
        display(self._box._repr_mimebundle_() | {"text/plain": text}, raw=True)
        display(self._bundle, raw=True, display_id=self._box.model_id, metadata=self._metadata())
        self._displayed = True

    def _drawn(self) -> Bundle:
        return self._draw(**{name: control.value for name, control in self.controls.items()})

    def _changed(self, _change: Any) -> None:
        self._changes += 1
        # A learner's own widget outlives a rerun of the cell, and must not go on driving the view that was replaced.
        if not self._shown_by or self._shown_by.items() & _latest_execution.items():
            self._redraw()

    def _found_again(self, *_message: Any) -> None:
        """A page has this view's output, perhaps as it was saved several moves ago."""
        if not self._shown_by.items() & _latest_execution.items():
            self._shown_by.clear()
        if self._changes_drawn == self._changes:
            self._show(self._bundle)
        else:
            self._redraw()

    def _redraw(self) -> None:
        changes, interrupt = self._changes, None
        try:
            with self._saying_if_slow():
                bundle = self._drawn()
        except KeyboardInterrupt as error:
            interrupt = error
            bundle = _notice(tr("Interrupted"), tr("This setting has no result. Move a control to run again."))
        except (Exception, SystemExit) as error:
            # Once the cell has ended, an exception has no output to appear in.
            bundle = failure_bundle(error)
        # If drawing moved a control, a later setting has been drawn meanwhile.
        if changes > self._changes_drawn:
            self._bundle, self._changes_drawn = bundle, changes
        self._show(self._bundle)
        if interrupt and _request().get("msg_type") == "execute_request":
            raise interrupt  # it is a cell that moves the control, and that must stop too

    @contextmanager
    def _saying_if_slow(self) -> Iterator[None]:
        def say() -> None:
            self._show(
                _notice(tr("No result yet"), tr("This setting is slow to run. Interrupt the kernel to stop it."))
            )

        timer = Timer(PATIENCE_SECONDS, copy_context().run, [say])
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()

    def _show(self, bundle: Bundle) -> None:
        if self._displayed and self._box.comm is not None:
            update_display(bundle, raw=True, display_id=self._box.model_id, metadata=self._metadata())

    def _metadata(self) -> dict[str, Any]:
        widgets = [widget.model_id for widget in self._box.children if widget.comm is not None]
        return {METADATA_KEY: {"view": self._box.model_id, "controls": widgets}}


def _request() -> dict[str, Any]:
    """The message that the notebook's kernel is working on."""
    shell: Any = get_ipython()
    return dict(shell.get_parent() or {}) if hasattr(shell, "kernel") else {}


def _notice(words: str, message: str) -> Bundle:
    html = render("failure.html", heading=Heading("warn", words), message=message)
    return {"text/html": html, "text/plain": labelled(words, message)}
