"""Explore: sliders and menus that rerun a kernel."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any

from hub_kernel_ext.errors import ArgumentError, CompileError, KernelError, Mismatch
from hub_kernel_ext.runtime.run import Run
from hub_kernel_ext.views.live import Bundle, LiveView
from hub_kernel_ext.views.page import failure_bundle, findings_bundle, panel_names, run_bundle

if TYPE_CHECKING:
    from ipywidgets import ValueWidget

MOST_CHOICES = 10_000


def explore(function: Callable[..., Run], /, *, show: str | Sequence[str] | None = None, **controls: Any) -> LiveView:
    """Calls `function` with the controls' values and shows the Run that it returns, again whenever one changes.

        explore(run_add, cores=range(1, 49), tile=[256, 1024, 4096], dtype=["float16", "float32"], show="tiling")

    A range or a list of numbers makes a slider, any other list or a dict of labels a menu, and a bool a checkbox.
    An ipywidgets widget is used as it is. A control starts at the function's default for that parameter, if that is
    one of its choices, or else at the first. `show` names the views that stay open.
    """
    panels = None if show is None else panel_names(show)
    signature = inspect.signature(function)
    try:
        signature.bind(**controls)
    except TypeError as error:
        raise ArgumentError(f"The controls do not match the function's parameters {signature}: {error}.") from None
    defaults = {name: parameter.default for name, parameter in signature.parameters.items()}
    starting = True

    def draw(**values: Any) -> Bundle:
        try:
            run = function(**values)
            if not isinstance(run, Run):
                raise ArgumentError(f"The function must return the Run of a launch, not {type(run).__name__}.")
        except CompileError as error:
            return findings_bundle(error.findings)
        except (KernelError, Mismatch) as error:
            run = error.run
        except Exception as error:
            # Once the cell has ended, an exception has no output to appear in.
            if starting:
                raise
            return failure_bundle(error)
        return run_bundle(run, panels)

    view = LiveView(draw, {name: _control(name, choices, defaults.get(name)) for name, choices in controls.items()})
    starting = False
    return view


def _control(name: str, choices: Any, default: Any) -> ValueWidget:
    from ipywidgets import Checkbox, Dropdown, Layout, SelectionSlider, ValueWidget

    if isinstance(choices, ValueWidget):
        return choices
    look = {"description": name, "style": {"description_width": "initial"}}
    if isinstance(choices, bool):
        return Checkbox(choices, layout=Layout(width="auto", margin="2px 20px 2px 2px"), **look)
    if isinstance(choices, str) or not hasattr(choices, "__len__"):
        raise ArgumentError(f"`{name}` needs choices, such as range(1, 9) or [256, 1024], not {choices!r}.")
    if not 0 < len(choices) <= MOST_CHOICES:
        raise ArgumentError(f"`{name}` has {len(choices)} choices; a control takes 1 to {MOST_CHOICES}.")
    if isinstance(choices, dict):
        options = [(str(label), value) for label, value in choices.items()]
    else:
        options = [(str(getattr(value, "__name__", value)), value) for value in choices]
    index = next((at for at, (_, value) in enumerate(options) if value is default or value == default), 0)
    numeric = all(isinstance(value, Real) and not isinstance(value, bool) for _, value in options)
    if numeric and not isinstance(choices, dict):
        return SelectionSlider(
            options=options, index=index, layout=Layout(width="250px", margin="2px 20px 2px 2px"), **look
        )
    return Dropdown(options=options, index=index, layout=Layout(width="auto", margin="2px 20px 2px 2px"), **look)
