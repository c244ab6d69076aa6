"""Explore: sliders and menus that rerun a kernel."""

from collections.abc import Callable, Sequence
from typing import Any

from hub_kernel_ext.base.errors import ArgumentError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.records.failures import CompileError, KernelError, Mismatch
from hub_kernel_ext.runs.run import Run
from hub_kernel_ext.views.choices import defaults_of
from hub_kernel_ext.views.page import findings_bundle, panel_names, run_bundle
from hub_kernel_ext.widgets.live import Bundle, LiveView


def explore(function: Callable[..., Run], /, *, show: str | Sequence[str] | None = None, **controls: Any) -> LiveView:
    """Calls `function` with the controls' values and shows the Run that it returns, again whenever one changes.

        explore(run_add, cores=range(1, 49), tile=[256, 1024, 4096], dtype=["float16", "float32"], show="tiling")

    A range or a list of numbers makes a slider, any other list or a dict of labels a menu, and a bool a checkbox.
    An ipywidgets widget is used as it is. A control starts at the function's default for that parameter, if that is
    one of its choices, or else at the first. `show` names the views that stay open.
    """
    from hub_kernel_ext.widgets.controls import control_for  # ipywidgets is slow to import

    panels = None if show is None else panel_names(show)
    defaults = defaults_of(function, list(controls))

    def draw(**values: Any) -> Bundle:
        try:
            run = function(**values)
            if not isinstance(run, Run):
                raise ArgumentError(
                    tr("The function must return the Run of a launch, not {given}.", given=type(run).__name__)
                )
        except CompileError as error:
            return findings_bundle(error.findings)
        except (KernelError, Mismatch) as error:
            run = error.run
        return run_bundle(run, panels)

    return LiveView(draw, {name: control_for(name, choices, defaults.get(name)) for name, choices in controls.items()})
